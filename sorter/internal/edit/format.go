package edit

// This file lays out edited text, whose new lines come without indentation. In a block that uses tabs:
//
//	→b = [           →b = [
//	1,          =>   →→1,
//	]                →]
//	→c=2             →c=2

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// layOut formats the edited text of a unit. A unit that `terraform fmt` would change is
// not formatted: only new lines are indented, in the unit's own style.
func (ed *Editor) layOut(old, edited string) string {
	formatted := ed.format(old)
	if formatted == old {
		return ed.format(edited)
	}
	before := pairLines(old, formatted)
	step, regular := indentStyle(before)
	// A line that its author left without indentation is not a new one.
	misplaced := map[string]bool{}
	for _, l := range before {
		misplaced[l.raw] = misplaced[l.raw] || l.level > 0 && l.indent() == ""
	}
	var out strings.Builder
	anchor := line{} // the last old line, from which an irregular unit's new ones take their indentation
	for _, l := range pairLines(edited, ed.format(edited)) {
		switch {
		case l.verbatim || l.content() == "":
			out.WriteString(l.raw)
		case l.level > 0 && l.indent() == "" && !misplaced[l.raw]:
			indent := anchor.indent() + strings.Repeat(step, max(0, l.level-anchor.level))
			for range anchor.level - l.level {
				indent = strings.TrimSuffix(indent, step)
			}
			if regular {
				indent = strings.Repeat(step, l.level)
			}
			out.WriteString(indent + strings.TrimLeft(l.formatted, " "))
		case regular:
			out.WriteString(strings.Repeat(step, l.level) + strings.TrimLeft(l.raw, " \t"))
		default:
			anchor = l
			out.WriteString(l.raw)
		}
	}
	return out.String()
}

// format adds the newline that a final heredoc needs, and takes it off again.
func format(text string) string {
	return strings.TrimSuffix(string(hclwrite.Format([]byte(text+"\n"))), "\n")
}

func (ed *Editor) format(text string) string {
	ed.mu.Lock()
	formatted, ok := ed.formatted[text]
	ed.mu.Unlock()
	if ok {
		return formatted
	}
	formatted = format(text)
	ed.mu.Lock()
	defer ed.mu.Unlock()
	ed.formatted[text], ed.formatted[formatted] = formatted, formatted
	return formatted
}

// line is a line as it stands and as `terraform fmt` would write it, which keeps every line break.
type line struct {
	start          int
	raw, formatted string
	level          int
	// verbatim lines start inside a heredoc or a comment.
	verbatim bool
	// codeEnd is the offset at which the last token but a comment ends.
	codeEnd int
}

func (l line) content() string { return strings.TrimSpace(l.raw) }

func (l line) indent() string { return l.raw[:len(l.raw)-len(strings.TrimLeft(l.raw, " \t"))] }

func pairLines(text, formattedText string) []line {
	raw, formatted := strings.SplitAfter(text, "\n"), strings.SplitAfter(formattedText, "\n")
	lines := make([]line, len(raw))
	start := 0
	for i := range raw {
		l := line{start: start, codeEnd: start, raw: raw[i], formatted: formatted[min(i, len(formatted)-1)]}
		l.level = (len(l.formatted) - len(strings.TrimLeft(l.formatted, " "))) / 2
		lines[i], start = l, start+len(raw[i])
	}
	tokens, _ := hclsyntax.LexConfig([]byte(text+"\n"), "", hcl.InitialPos)
	heredocs := 0
	for _, t := range tokens {
		first, last := min(t.Range.Start.Line, len(lines))-1, min(t.Range.End.Line, len(lines))-1
		lines[first].verbatim = lines[first].verbatim || heredocs > 0
		switch t.Type {
		case hclsyntax.TokenOHeredoc:
			heredocs++
		case hclsyntax.TokenCHeredoc:
			heredocs--
		case hclsyntax.TokenComment:
			for i := first + 1; i <= last && strings.HasPrefix(string(t.Bytes), "/*"); i++ {
				lines[i].verbatim = true
			}
		case hclsyntax.TokenNewline, hclsyntax.TokenEOF:
		default:
			lines[first].codeEnd = min(t.Range.End.Byte, lines[first].start+len(lines[first].raw))
		}
	}
	return lines
}

// indentStyle returns what lines indent a level with, and whether every one keeps to it.
func indentStyle(lines []line) (step string, regular bool) {
	step, regular = "  ", true
	found := false
	for _, l := range lines {
		if l.verbatim || l.content() == "" {
			continue
		}
		if l.level == 1 && !found {
			step, found = l.indent(), true
		}
		regular = regular && l.indent() == strings.Repeat(step, l.level)
	}
	return step, regular
}
