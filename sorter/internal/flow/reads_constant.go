package flow

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// This file tells the constant indexes that pick the same member, or one as good, in any order:
//
//	values(m)[0]    concat(["first"], keys(m))[0]

// picksTheSame reports whether a read has a constant index, whose pick the losses of its list are not shown to change.
func (a *Analysis) picksTheSame(read Read, list Value, losses []Loss) bool {
	if read.How != ByConstant {
		return false
	}
	if StepOf(read.Expr.Args[1]).Name == "1" && len(losses) == 1 && a.isSortedByIndex(list, losses[0]) {
		return true // "0" and "1" stay ahead of "10".
	}
	return a.mayStartUnsorted(list, 0) || a.meansAnyOne(read, Gravest(losses))
}

// isSortedByIndex reports whether a list has all the members of { for i, x in list : i => … }, in that map's order.
func (a *Analysis) isSortedByIndex(list Value, loss Loss) bool {
	isWhole := !list.Order().IsFiltered && !list.Order().IsResorted() && a.SortedFrom(list) != nil
	if !isWhole || loss.Cause != NumericKeys || loss.Expr.Op != module.For {
		return false
	}
	key := loss.Expr.Loop.Key
	if key.IsCall("tostring") {
		key = key.Args[0]
	}
	return key.Ref == module.LoopKeyRef && key.Binder == loss.Expr
}

// mayStartUnsorted reports whether a list is joined from parts, so that a constant index may pick from
// one that is in order: the first of concat(), or the one list that a flattened map holds. So may an index
// into a chunk of such a list, since chunklist() is how the fields of flattened records are put together again.
func (a *Analysis) mayStartUnsorted(list Value, depth int) bool {
	return depth < maxSlotDepth && slices.ContainsFunc(list, func(s *Shape) bool {
		switch made := s.Expr; {
		case s.chunkOf != nil:
			return a.mayStartUnsorted(s.chunkOf, depth+1)
		case made == nil || !s.Kind.IsSequence() || len(made.Args) == 0:
			return false
		case made.Op == module.Call && made.Name == "concat":
			return made.Spread || !a.isSorted(made.Args[0]) || a.mayStartUnsorted(a.Of(made.Args[0]), depth+1)
		case made.Op == module.For, made.Op == module.Splat, Called(made).Effect == funcs.Keeps:
			return a.mayStartUnsorted(a.Of(made.Args[0]), depth+1)
		default:
			return made.IsCall("flatten")
		}
	})
}

// meansAnyOne reports whether a read takes the first member for want of a better. That is so unless
// another module has been given a list, and hands it back sorted.
func (a *Analysis) meansAnyOne(read Read, loss Loss) bool {
	if StepOf(read.Expr.Args[1]).Name != "0" {
		return false
	}
	return loss.Cause < NumericKeys || loss.Expr.Module() == read.Expr.Module() || a.isKeyedByCounting(loss.Expr)
}

// isKeyedByCounting reports whether a loop makes its keys of indexes alone, as in "az${i + 1}".
// Then no entry can displace the first by its name. Only a number with more digits may.
func (a *Analysis) isKeyedByCounting(e *module.Expr) bool {
	return e.Op == module.For && e.Loop.Key != nil && a.isCounted(e.Loop.Key, 0)
}

func (a *Analysis) isCounted(e *module.Expr, depth int) bool {
	isOther := func(part *module.Expr) bool { return !a.isCounted(part, depth+1) }
	switch {
	case depth > maxBoundDepth:
		return false
	case e.Op == module.Literal:
		return true
	case e.Op == module.Template, e.Operation() == hclsyntax.OpAdd, e.IsCall("format", "tostring"):
		return !slices.ContainsFunc(e.Args, isOther)
	case e.Ref == module.LoopKeyRef:
		return a.Of(Iterated(e)).All(module.Kind.IsSequence)
	case e.Ref == module.LoopValueRef && a.definitionOf(Iterated(e)).IsCall("range"):
		return true
	}
	cells, _ := a.Cells(e)
	return len(cells) == 1 && cells[0].Expr != nil && !isOther(cells[0].Expr)
}
