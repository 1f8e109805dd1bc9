// Package edit changes files by splicing text at byte ranges, so that untouched bytes stay as they
// are. It wraps and formats what it touched, and checks that the result parses.
//
// Files never pass through hclwrite's parser, which drops the key of x[true] and x[null].
package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"tflint-ruleset-unordered/sorter/internal/parallel"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// Span is a range of bytes.
type Span struct{ Start, End int }

// Edit replaces a range of a file. Text has \n line endings, and new lines need no indentation.
type Edit struct {
	File       *source.File
	Start, End int
	Text       string
}

// ErrOverlap means that two edits want the same bytes.
var ErrOverlap = errors.New("two edits overlap")

// Apply returns the new state of each edited file, sorted by path. Identical edits count once.
func Apply(edits []Edit) ([]*source.File, error) { return NewEditor().apply(edits, true) }

// Editor edits files in several steps. Formatting is most of that work, so it remembers what it has
// made of each text.
type Editor struct {
	mu        sync.Mutex
	formatted map[string]string
}

// NewEditor returns an Editor that has formatted nothing yet.
func NewEditor() *Editor { return &Editor{formatted: map[string]string{}} }

// Stage is Apply without wrapping, for text that further edits may shorten again. See Finish.
func (ed *Editor) Stage(edits []Edit) ([]*source.File, error) { return ed.apply(edits, false) }

// Finish wraps the lines that staged edits have added to each of the originals. A file that needs no
// wrapping is returned as it is.
func (ed *Editor) Finish(originals, staged []*source.File) []*source.File {
	finished := make([]*source.File, len(staged))
	parallel.Each(len(staged), func(i int) { finished[i] = ed.finish(originals[i], staged[i]) })
	return finished
}

func (ed *Editor) finish(original, staged *source.File) *source.File {
	w := newWrapping(original, staged)
	var edits []Edit
	for _, unit := range units(staged) {
		if breaks := w.wrapUnit(staged, unit); len(breaks) > 0 {
			edits = append(edits, Edit{staged, unit.Start, unit.End, ed.applyToUnit(staged, unit, breaks)})
		}
	}
	if len(edits) == 0 {
		return staged
	}
	finished := source.NewFile(staged.Path, []byte(Splice(string(staged.Bytes), 0, edits)))
	if _, err := finished.Items(); err != nil {
		return staged
	}
	return finished
}

func (ed *Editor) apply(edits []Edit, wraps bool) ([]*source.File, error) {
	seen := map[Edit]bool{}
	edits = slices.DeleteFunc(slices.Clone(edits), func(e Edit) bool {
		repeated := seen[e]
		seen[e] = true
		return repeated
	})
	slices.SortStableFunc(edits, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	var byFile [][]Edit
	for len(edits) > 0 {
		count := leading(edits, func(e Edit) bool { return e.File.Path == edits[0].File.Path })
		byFile, edits = append(byFile, edits[:count]), edits[count:]
	}
	files, errs := make([]*source.File, len(byFile)), make([]error, len(byFile))
	parallel.Each(len(byFile), func(i int) {
		original := byFile[i][0].File
		if files[i], errs[i] = ed.applyToFile(original, byFile[i]); errs[i] == nil && wraps {
			files[i] = ed.finish(original, files[i])
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return files, nil
}

// leading counts the edits at the start that pass a test.
func leading(edits []Edit, pass func(Edit) bool) int {
	if i := slices.IndexFunc(edits, func(e Edit) bool { return !pass(e) }); i >= 0 {
		return i
	}
	return len(edits)
}

func (ed *Editor) applyToFile(file *source.File, edits []Edit) (*source.File, error) {
	for i := range edits {
		if i > 0 && edits[i].Start < edits[i-1].End {
			return nil, ErrOverlap
		}
		edits[i].Text = strings.ReplaceAll(edits[i].Text, "\r\n", "\n")
		edits[i].Text = strings.ReplaceAll(edits[i].Text, "\n", file.Newline())
	}
	var laidOut []Edit
	for _, unit := range units(file) {
		before := leading(edits, func(e Edit) bool { return e.Start < unit.Start })
		laidOut, edits = append(laidOut, edits[:before]...), edits[before:]
		if inside := leading(edits, func(e Edit) bool { return e.End <= unit.End }); inside > 0 {
			text := ed.applyToUnit(file, unit, edits[:inside])
			laidOut, edits = append(laidOut, Edit{file, unit.Start, unit.End, text}), edits[inside:]
		}
	}
	edited := source.NewFile(file.Path, []byte(Splice(string(file.Bytes), 0, append(laidOut, edits...))))
	if err := parse(edited); err != nil {
		return nil, fmt.Errorf("the result would not parse: %w", err)
	}
	return edited, nil
}

func parse(file *source.File) (err error) {
	switch {
	case !source.IsData(file.Path):
		_, err = file.Items()
	case file.IsJSON():
		_, err = file.JSON()
	default:
		_, err = file.YAML()
	}
	return err
}

// units returns the stretches that are formatted independently: each top-level block, or all of a
// tfvars file, whose entries align with each other.
func units(file *source.File) (spans []Span) {
	if file.IsJSON() || source.IsData(file.Path) {
		return nil
	}
	if source.IsVariables(file.Path) {
		return []Span{{file.LineStart(0), len(file.Bytes)}}
	}
	items, _ := file.Items()
	for _, item := range items {
		spans = append(spans, Span{headOf(file, item.Start), item.End})
	}
	return spans
}

// itemsIn returns the top-level items of a unit.
func itemsIn(file *source.File, unit Span) []*source.Item {
	items, _ := file.Items()
	startsAt := func(item *source.Item, at int) int { return item.Start - at }
	first, _ := slices.BinarySearchFunc(items, unit.Start, startsAt)
	end, _ := slices.BinarySearchFunc(items, unit.End, startsAt)
	return items[first:end]
}

// Splice applies sorted edits to text, which stands at offset in their file.
func Splice(text string, offset int, edits []Edit) string {
	var out strings.Builder
	done := 0
	for _, e := range edits {
		out.WriteString(text[done : e.Start-offset])
		out.WriteString(e.Text)
		done = e.End - offset
	}
	out.WriteString(text[done:])
	return out.String()
}
