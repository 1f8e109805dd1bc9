// Package span turns byte offsets and rewritten files into the lines, UTF-16 columns and text edits
// that both LSP and SARIF speak.
package span

import (
	"bytes"
	"sort"
	"unicode/utf16"
)

// BOM is the UTF-8 byte order mark.
const BOM = "\ufeff"

// Position is a line and a column in UTF-16 code units. Both start at 0.
type Position struct{ Line, Column int }

// Range runs from Start up to, but not including, End.
type Range struct{ Start, End Position }

// Edit replaces Range with Text.
type Edit struct {
	Range Range
	Text  string
}

// Index locates the bytes of one file.
type Index struct {
	text       []byte
	lineStarts []int
}

// NewIndex indexes text. A byte order mark takes a column only if countBOM is set: readers drop it
// when they decode a file.
func NewIndex(text []byte, countBOM bool) Index {
	index := Index{text: text, lineStarts: []int{0}}
	if !countBOM && bytes.HasPrefix(text, []byte(BOM)) {
		index.lineStarts[0] = len(BOM)
	}
	for i, b := range text {
		if b == '\n' {
			index.lineStarts = append(index.lineStarts, i+1)
		}
	}
	return index
}

// Range locates the bytes from start to end, clamped to the text.
func (x Index) Range(start, end int) Range {
	return Range{x.position(start), x.position(max(start, end))}
}

func (x Index) position(offset int) Position {
	offset = min(max(offset, x.lineStarts[0]), len(x.text))
	at := Position{Line: sort.SearchInts(x.lineStarts, offset+1) - 1}
	for _, r := range string(bytes.TrimSuffix(x.text[x.lineStarts[at.Line]:offset], []byte("\r"))) {
		at.Column += utf16.RuneLen(r)
	}
	return at
}

// Edits returns the replacements of whole lines that turn the indexed text into after.
func (x Index) Edits(after []byte) []Edit {
	hidden := x.lineStarts[0]
	after = bytes.TrimPrefix(after, x.text[:hidden])
	var edits []Edit
	for _, e := range Lines(string(x.text[hidden:]), string(after)) {
		edits = append(edits, Edit{x.Range(hidden+e.Start, hidden+e.End), e.New})
	}
	return edits
}
