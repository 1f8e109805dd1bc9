package edit

// Formatting costs what the whole block does, however small the edit. This file hides from it the
// contents of the nested blocks, and of the objects in a tfvars file, that no edit touches:
//
//	rule {                rule {
//	  name = "a"    =>      # (a marker)
//	  port = 80           }
//	}

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tflint-ruleset-unordered/sorter/internal/source"
)

// foldMarker is a comment that no file of text holds.
const foldMarker = "# \x00"

// applyToUnit returns the text of a unit after some sorted edits, laid out.
func (ed *Editor) applyToUnit(file *source.File, unit Span, edits []Edit) string {
	old, folds := file.Text(unit.Start, unit.End), foldsIn(file, unit, edits)
	if folded := Splice(old, unit.Start, folds); len(folds) > 0 && ed.format(folded) == folded {
		both := slices.SortedStableFunc(slices.Values(slices.Concat(folds, edits)), byStart)
		if text, ok := unfold(ed.format(Splice(old, unit.Start, both)), folds); ok {
			return text
		}
	}
	return ed.layOut(old, Splice(old, unit.Start, edits))
}

func byStart(a, b Edit) int { return a.Start - b.Start }

// unfold puts back what the folds hid. It fails if a marker has another indentation now.
func unfold(text string, folds []Edit) (string, bool) {
	var out strings.Builder
	for _, fold := range folds {
		before, after, _ := strings.Cut(text, "\n"+fold.Text)
		if len(before) == len(text) || strings.Contains(before, foldMarker) {
			return "", false
		}
		out.WriteString(before + "\n" + fold.File.Text(fold.Start, fold.End))
		text = after
	}
	return out.String() + text, true
}

// foldsIn returns, in order, the edits that replace by a marker what stands between untouched braces.
func foldsIn(file *source.File, unit Span, edits []Edit) (folds []Edit) {
	// fold reports whether it has hidden the lines between two braces.
	fold := func(opening, closing int) bool {
		inside, ok := linesBetween(file, opening, closing)
		next, _ := slices.BinarySearchFunc(edits, opening, func(e Edit, at int) int { return e.End - at })
		if isTouched := next < len(edits) && edits[next].Start <= closing; !ok || isTouched {
			return false
		}
		folds = append(folds, Edit{file, inside.Start, inside.End, file.Indent(closing) + "  " + foldMarker + file.Newline()})
		return true
	}
	var foldNested func(*hclsyntax.Block)
	foldNested = func(block *hclsyntax.Block) {
		for _, nested := range block.Body.Blocks {
			if !fold(nested.OpenBraceRange.Start.Byte, nested.CloseBraceRange.Start.Byte) {
				foldNested(nested)
			}
		}
	}
	for _, item := range itemsIn(file, unit) {
		if item.IsBlock {
			foldNested(item.Block())
		} else if object, ok := item.Attribute().Expr.(*hclsyntax.ObjectConsExpr); ok {
			fold(object.SrcRange.Start.Byte, object.SrcRange.End.Byte-1)
		}
	}
	return folds
}

// linesBetween returns the lines between a brace that ends its line and one that has its line to itself.
// Only then does nothing in them align with anything outside.
func linesBetween(file *source.File, opening, closing int) (Span, bool) {
	restOfOpening, _, _ := bytes.Cut(file.Bytes[opening+1:], []byte("\n"))
	closingLine, _, _ := bytes.Cut(file.Bytes[file.LineStart(closing):], []byte("\n"))
	inside := Span{opening + len(restOfOpening) + 2, file.LineStart(closing)}
	areAlone := len(bytes.TrimSpace(restOfOpening)) == 0 && string(bytes.TrimSpace(closingLine)) == "}"
	return inside, areAlone && inside.Start < inside.End
}
