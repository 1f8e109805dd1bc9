package source

import (
	"slices"

	"github.com/apparentlymart/go-textseg/v15/textseg"
	"github.com/hashicorp/hcl/v2"
)

// markSpacing is about the most bytes that Pos reads. A generated file can be one line of megabytes.
const markSpacing = 512

// Pos returns the position of a byte offset.
func (f *File) Pos(offset int) hcl.Pos {
	offset = min(offset, len(f.Bytes))
	from := hcl.Pos{Line: f.Line(offset), Column: 1, Byte: min(f.LineStart(offset), offset)}
	if offset-from.Byte > markSpacing {
		marks := f.marks()
		next, _ := slices.BinarySearchFunc(marks, offset+1, func(mark hcl.Pos, at int) int { return mark.Byte - at })
		if next > 0 && marks[next-1].Line == from.Line {
			from = marks[next-1]
		}
	}
	for from.Byte < offset {
		from = f.nextColumn(from, offset)
	}
	return from
}

// nextColumn steps over one character as people count them, which ends by an offset.
func (f *File) nextColumn(at hcl.Pos, end int) hcl.Pos {
	size, _, _ := textseg.ScanGraphemeClusters(f.Bytes[at.Byte:end], true)
	return hcl.Pos{Line: at.Line, Column: at.Column + 1, Byte: at.Byte + max(size, 1)}
}

// findMarks returns positions along the long lines, from which columns can be counted on.
func (f *File) findMarks() (marks []hcl.Pos) {
	starts := f.lineStarts()
	for i, start := range starts {
		end := len(f.Bytes)
		if i+1 < len(starts) {
			end = starts[i+1]
		}
		at := hcl.Pos{Line: i + 1, Column: 1, Byte: start}
		for last := start; end-last > markSpacing; {
			if at = f.nextColumn(at, end); at.Byte-last >= markSpacing {
				marks, last = append(marks, at), at.Byte
			}
		}
	}
	return marks
}
