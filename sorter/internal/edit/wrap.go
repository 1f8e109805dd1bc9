package edit

// This file picks the lines to wrap: those that a fix has made too long. breaks.go says where they break.

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agext/levenshtein"

	"tflint-ruleset-unordered/sorter/internal/source"
)

const (
	// New lines are wrapped at usualWidth, or at narrowWidth in a file that keeps to it.
	usualWidth, narrowWidth = 100, 80
	// A line that its author made long stays whole if at most maxRetouch characters change, unless
	// that takes it past longWidth.
	longWidth, maxRetouch = 120, 24
	// maxPasses bounds how many levels of one expression are broken.
	maxPasses = 24
)

// wrapping knows the lines that a file had before it was edited, which stay as they are.
type wrapping struct {
	newline string
	width   int
	written map[string]bool
	// edited holds the long lines that are gone, by their first word.
	edited map[string][]string
}

func newWrapping(original, staged *source.File) wrapping {
	w := wrapping{newline: original.Newline(), written: map[string]bool{}, edited: map[string][]string{}}
	w.width = widthOf(original)
	kept := map[string]bool{}
	for l := range strings.Lines(string(staged.Bytes)) {
		if len(l) > w.width/2 {
			kept[squeeze(l)] = true
		}
	}
	for l := range strings.Lines(string(original.Bytes)) {
		w.written[squeeze(l)] = true
		if kept[squeeze(l)] {
			continue
		}
		if l = strings.TrimRight(l, "\r\n"); utf8.RuneCountInString(l) > w.width {
			w.edited[firstWord(l)] = append(w.edited[firstWord(l)], l)
		}
	}
	return w
}

// widthOf takes a file to keep to narrowWidth if many lines end just short of it, and few beyond.
func widthOf(file *source.File) int {
	const margin, minNear, ratio = 12, 8, 3
	near, beyond := 0, 0
	for l := range strings.Lines(string(file.Bytes)) {
		switch length := utf8.RuneCountInString(strings.TrimRight(l, "\r\n")); {
		case isLineComment(strings.TrimSpace(l)): // prose is wrapped whatever the code does
		case length > narrowWidth:
			beyond++
		case length > narrowWidth-margin:
			near++
		}
	}
	if near >= max(minNear, ratio*beyond) {
		return narrowWidth
	}
	return usualWidth
}

// isRetouched reports whether a line is one that was long already, with a small change.
func (w wrapping) isRetouched(line string) bool {
	const maxCompared = 40
	line = strings.TrimRight(line, "\r\n")
	candidates := w.edited[firstWord(line)]
	return slices.ContainsFunc(candidates[:min(maxCompared, len(candidates))], func(old string) bool {
		growsTooLong := len(old) <= longWidth && len(line) > longWidth
		if growsTooLong || max(len(old)-len(line), len(line)-len(old)) > 2*maxRetouch {
			return false
		}
		bounded := levenshtein.NewParams().MaxCost(maxRetouch)
		return levenshtein.Distance(squeeze(old), squeeze(line), bounded) <= maxRetouch
	})
}

// squeeze drops the blanks that formatting may change.
func squeeze(line string) string { return strings.Join(strings.Fields(line), " ") }

// mayHoldLongLine is a cheap test that may say yes in error, never no.
func (w wrapping) mayHoldLongLine(text string) bool {
	for l := range strings.SplitSeq(text, "\n") {
		// Indenting with tabs makes a line look shorter than it counts.
		if len(l)+strings.Count(l, "\t") > w.width && !w.written[squeeze(l)] {
			return true
		}
	}
	return false
}

// wrapUnit returns the edits that break the long new lines of a unit. The lines that they add have no
// indentation yet.
func (w wrapping) wrapUnit(file *source.File, unit Span) (edits []Edit) {
	if !w.mayHoldLongLine(file.Text(unit.Start, unit.End)) {
		return nil
	}
	for _, p := range paragraphsIn(file, unit) {
		old := file.Text(p.Start, p.End)
		if !w.mayHoldLongLine(old) {
			continue
		}
		if wrapped := w.wrap(old, w.width-2*p.depth); wrapped != old {
			edits = append(edits, Edit{file, p.Start, p.End, wrapped})
		}
	}
	return edits
}

// wrap breaks the long new lines of a paragraph. Each pass breaks one expression on each such line,
// outermost first.
func (w wrapping) wrap(text string, width int) string {
	for range maxPasses {
		lines := pairLines(text, format(text))
		p := &breaker{text: text, lines: lines, newline: w.newline, width: width, long: map[int]bool{}}
		for i, l := range p.lines {
			isLong := !l.verbatim && p.column(i, l.codeEnd) > width
			if isLong && !w.written[squeeze(l.raw)] && !w.isRetouched(l.raw) {
				p.long[i] = true
			}
		}
		if !p.pass() {
			break
		}
		text = Splice(text, 0, p.breaks)
	}
	return text
}

func firstWord(line string) string {
	word, _, _ := strings.Cut(strings.TrimSpace(line), " ")
	return word
}
