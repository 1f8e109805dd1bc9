package flow

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// A list of all combinations repeats one of its sources for each member of the other. What is taken
// from the repeated one stands at the same positions in any order of the other:
//
//	pairs = flatten([for api in keys(m) : [for net in var.nets : { api = api, net = net }]])
//	net   = local.pairs[count.index].net

// mayTakeRepeatedPart reports whether a read of a member of such a list is not shown to take anything of the outer loop.
func (a *Analysis) mayTakeRepeatedPart(read Read, list Value) bool {
	part := read.Expr.Parent
	if read.How != ByCount || part == nil {
		return false
	}
	isCombination := func(s *Shape) bool { return a.outerLoopOf(s) != nil }
	i := slices.IndexFunc(list, isCombination)
	switch {
	case i < 0:
		return false
	case read.field() != Each:
		cells := a.Elements(list).Parts(read.field())
		variesWithOuter := func(c Cell) bool { return c.Expr == nil || readsLoop(c.Expr, a.outerLoopOf(list[i])) }
		return len(cells) > 0 && !slices.ContainsFunc(cells, variesWithOuter)
	}
	return part.IsCall("split") // Which piece of the text comes from which loop is not followed.
}

// outerLoopOf returns the outer loop of a flattened pair, if the inner one yields the same number of
// members for each of its turns, in an order that is kept. Otherwise it is nil.
func (a *Analysis) outerLoopOf(list *Shape) *module.Expr {
	if !list.Expr.IsCall("flatten") || len(list.Expr.Args) != 1 || list.Expr.Args[0].Op != module.For {
		return nil
	}
	outer := list.Expr.Args[0]
	inner := outer.Loop.Value
	if inner.Op != module.For || inner.Loop.Filter != nil || readsLoop(inner.Loop.Source, outer) || a.isSorted(inner) {
		return nil
	}
	return outer
}
