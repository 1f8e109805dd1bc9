package edit

// Formatting costs what the whole block does, however small the edit. This file hides from it the
// contents of the nested blocks and objects that no edit touches:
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
		before, after, found := strings.Cut(text, "\n"+fold.Text)
		if !found || strings.Contains(before, foldMarker) {
			return "", false
		}
		out.WriteString(before + "\n" + fold.File.Text(fold.Start, fold.End))
		text = after
	}
	return out.String() + text, true
}

// folder gathers the edits that replace by a marker what stands between untouched braces.
type folder struct {
	file         *source.File
	edits, folds []Edit
}

func foldsIn(file *source.File, unit Span, edits []Edit) []Edit {
	f := &folder{file: file, edits: edits}
	for _, item := range itemsIn(file, unit) {
		if item.IsBlock {
			f.body(item.Block().Body)
		} else {
			f.values(item.Attribute().Expr)
		}
	}
	return slices.SortedFunc(slices.Values(f.folds), byStart)
}

func (f *folder) body(body *hclsyntax.Body) {
	for _, attribute := range body.Attributes {
		f.values(attribute.Expr)
	}
	for _, nested := range body.Blocks {
		if !f.fold(nested.OpenBraceRange.Start.Byte, nested.CloseBraceRange.Start.Byte) {
			f.body(nested.Body)
		}
	}
}

// values folds the objects in literals and in types.
func (f *folder) values(values ...hclsyntax.Expression) {
	for _, value := range values {
		switch value := value.(type) {
		case *hclsyntax.FunctionCallExpr:
			f.values(value.Args...)
		case *hclsyntax.TupleConsExpr:
			f.values(value.Exprs...)
		case *hclsyntax.ObjectConsExpr:
			if f.fold(value.SrcRange.Start.Byte, value.SrcRange.End.Byte-1) {
				continue
			}
			for _, member := range value.Items {
				f.values(member.ValueExpr)
			}
		}
	}
}

// fold reports whether it has hidden the lines between two braces.
func (f *folder) fold(opening, closing int) bool {
	inside, ok := linesBetween(f.file, opening, closing)
	next, _ := slices.BinarySearchFunc(f.edits, opening, func(e Edit, at int) int { return e.End - at })
	if isTouched := next < len(f.edits) && f.edits[next].Start <= closing; !ok || isTouched {
		return false
	}
	marker := f.file.Indent(opening) + "  " + foldMarker + f.file.Newline()
	f.folds = append(f.folds, Edit{f.file, inside.Start, inside.End, marker})
	return true
}

// linesBetween returns the lines between a brace that ends its line and one that starts its own, with no
// comment or assignment after it. Only then does nothing in them align with anything outside.
func linesBetween(file *source.File, opening, closing int) (Span, bool) {
	afterOpening, _, _ := bytes.Cut(file.Bytes[opening+1:], []byte("\n"))
	afterClosing, _, _ := bytes.Cut(file.Bytes[closing:], []byte("\n"))
	inside := Span{opening + len(afterOpening) + 2, file.LineStart(closing)}
	endsLine := len(bytes.TrimSpace(afterOpening)) == 0
	startsLine := inside.End+len(file.Indent(closing)) == closing
	return inside, inside.Start < inside.End && endsLine && startsLine && !bytes.ContainsAny(afterClosing, "#/=")
}
