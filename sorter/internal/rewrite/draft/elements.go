package draft

import (
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
)

// Elements must stay written in one place. Whoever adds one later would edit one copy and miss the other:
//
//	can({ for s in ["b", "a"] : s => 1 }) ? ["b", "a"] : []

// SpellsElements reports whether e writes out the elements of a collection, as a literal or in a string.
func SpellsElements(e *module.Expr) bool {
	for part := range e.All() {
		if isSpelledOut(part) {
			return true
		}
	}
	return false
}

func isSpelledOut(e *module.Expr) bool {
	effect := flow.Called(e).Effect
	isText := (effect == funcs.Decodes || effect == funcs.Splits) && isWrittenText(e.Args[len(e.Args)-1])
	isFallback := e.IsEmpty() && flow.Called(e.Parent).Has(funcs.FallsBack)
	return isText || (e.Op == module.Tuple || e.Op == module.Object) && !isFallback
}

func isWrittenText(e *module.Expr) bool { return e.Op == module.Literal || e.Op == module.Template }

// doubledIn returns a part of e whose elements a replacement writes more often than e does, or nil.
func doubledIn(e *module.Expr, replacement code.Expr) *module.Expr {
	if !SpellsElements(e) {
		return nil
	}
	before, after := code.Written(e.Text()).Tokens(), replacement.Tokens()
	var find func(part *module.Expr) *module.Expr
	find = func(part *module.Expr) *module.Expr {
		if isSpelledOut(part) && !part.IsEmpty() && !readsLoopName(part) {
			if own := code.Written(part.Text()).Tokens(); after.Count(own) > before.Count(own) {
				return part
			}
			return nil
		}
		for _, arg := range part.Args {
			if doubled := find(arg); doubled != nil {
				return doubled
			}
		}
		return nil
	}
	return find(e)
}

// readsLoopName reports whether e reads a variable of a loop or of a dynamic block, so that its elements are computed.
func readsLoopName(e *module.Expr) bool {
	for part := range e.All() {
		if part.Binder != nil || part.Ref == module.IteratorValueRef || part.Ref == module.IteratorKeyRef {
			return true
		}
	}
	return false
}
