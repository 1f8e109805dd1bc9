package edit

// This file cuts a unit into the stretches that can be wrapped on their own, so that a long line costs
// what its neighbours do, and not what its whole block does:
//
//	resource "a" "b" {
//	  name = "x"        ⎫ one paragraph, since
//	  size = 1          ⎭ their equals signs align
//	  tags = {          ⎫
//	    team = "y"      ⎬ another
//	  }                 ⎭
//	}

import (
	"bytes"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tflint-ruleset-unordered/sorter/internal/source"
)

// paragraph is the whole lines of some attributes, without the last line break.
type paragraph struct {
	Span
	// depth counts the blocks around it.
	depth int
	// aligns is set if an attribute on the next line would be aligned with its last one.
	aligns bool
}

// paragraphsIn returns the paragraphs of a unit, in order.
func paragraphsIn(file *source.File, unit Span) []paragraph {
	var members []paragraph
	for _, item := range itemsIn(file, unit) {
		if item.IsBlock {
			members = append(members, membersOf(file, item.Block(), 0)...)
		} else {
			members = append(members, memberAt(file, item.Start, item.End, 0))
		}
	}
	return join(file, members, unit)
}

// membersOf returns a paragraph for each attribute in a block, or one for a block that has a single line.
func membersOf(file *source.File, block *hclsyntax.Block, depth int) (members []paragraph) {
	start, end := block.TypeRange.Start.Byte, block.CloseBraceRange.End.Byte
	if file.Line(start) == file.Line(end-1) {
		return []paragraph{memberAt(file, start, end, depth)}
	}
	for _, a := range block.Body.Attributes {
		members = append(members, memberAt(file, a.SrcRange.Start.Byte, a.SrcRange.End.Byte, depth+1))
	}
	for _, inner := range block.Body.Blocks {
		members = append(members, membersOf(file, inner, depth+1)...)
	}
	return members
}

func memberAt(file *source.File, start, end, depth int) paragraph {
	firstLine, _, hasMoreLines := bytes.Cut(file.Bytes[start:end], []byte("\n"))
	rest, _, _ := bytes.Cut(file.Bytes[end:], []byte("\n"))
	// To `terraform fmt`, a heredoc is part of the line that opens it.
	aligns := !hasMoreLines || bytes.Contains(firstLine, []byte("<<"))
	return paragraph{Span{file.LineStart(start), end + len(rest)}, depth, aligns}
}

// join makes one paragraph of each run of members that align, and keeps all within the unit.
func join(file *source.File, members []paragraph, unit Span) (joined []paragraph) {
	slices.SortFunc(members, func(a, b paragraph) int { return a.Start - b.Start })
	for _, next := range members {
		next.Span = Span{max(next.Start, unit.Start), min(next.End, unit.End)}
		if len(joined) > 0 {
			last := &joined[len(joined)-1]
			if next.Start < last.End || last.aligns && next.aligns && file.Line(next.Start) == file.Line(last.End)+1 {
				last.End, last.aligns = next.End, next.aligns
				continue
			}
		}
		joined = append(joined, next)
	}
	return joined
}
