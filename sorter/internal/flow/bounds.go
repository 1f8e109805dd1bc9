package flow

import (
	"math"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// This file bounds the length of a collection, whatever the inputs are. One member has no order to lose, and
// ten indexes sort as they count. These bounds only decide what is reported: fixes go by Order.Size.
//
//	length(var.m) == 1 ? var.m : {}            1
//	slice(var.zones, 0, min(3, var.wanted))    3

const (
	unbounded = math.MaxInt32
	// maxBoundDepth ends the way back through locals, which a cycle would make endless.
	maxBoundDepth = 12
	digits        = 10
)

// HoldsOneAtMost reports whether the form of a collection rules out a second member.
func (a *Analysis) HoldsOneAtMost(e *module.Expr) bool { return a.longest(e, 0) <= 1 }

// HasOneDigitKeys reports whether a loss is that of a map whose keys start with an index that never reaches 10.
func (a *Analysis) HasOneDigitKeys(loss Loss) bool {
	switch e := loss.Expr; {
	case loss.Cause != NumericKeys:
		return false
	case e.IsCall("zipmap"):
		keys := a.definitionOf(e.Args[0])
		return countsUpFromZero(keys) && a.longest(keys, 0) <= digits
	default:
		return e.Op == module.For && a.indexBelow(leadingPart(e.Loop.Key)) <= digits
	}
}

func countsUpFromZero(e *module.Expr) bool { return e.IsCall("range") && len(e.Args) == 1 }

// indexBelow returns a number that an index, which may count from another start than 0, never reaches.
func (a *Analysis) indexBelow(index *module.Expr) int {
	switch {
	case index.Operation() == hclsyntax.OpAdd:
		return min(a.indexBelow(index.Args[0]), unbounded-written(index.Args[1])) + written(index.Args[1])
	case index.IsCall("index"):
		return a.longest(index.Args[0], 0)
	case index.Ref != module.LoopKeyRef && index.Ref != module.LoopValueRef:
		return unbounded
	}
	source := a.definitionOf(index.Binder.Loop.Source)
	isIndexOfList := index.Ref == module.LoopKeyRef && a.Of(source).All(module.Kind.IsSequence)
	if !isIndexOfList && !countsUpFromZero(source) {
		return unbounded
	}
	return min(a.longest(source, 0), a.indexLimit(index.Binder))
}

// longest returns how many members a collection has at most.
func (a *Analysis) longest(e *module.Expr, depth int) int {
	if depth++; e == nil || depth > maxBoundDepth {
		return unbounded
	}
	switch {
	case e.IsNull():
		return 0
	case e.Op == module.Tuple:
		return len(e.Args)
	case e.Op == module.Object:
		return len(e.Entries())
	case e.Op == module.Conditional:
		return eitherSide(e, func(side *module.Expr, taken guard) int {
			if slices.ContainsFunc(taken.split(), a.isNeverMet) {
				return 0
			}
			return min(a.longest(side, depth), taken.limitOnMembers(side))
		})
	case e.Op == module.For && (picksListed(e) || a.picksSwitchedOn(e)):
		return 1
	case e.Op == module.For:
		return min(a.longestWithout(e.Loop.Source, a.excludedBy(e), depth), a.indexLimit(e))
	case e.IsCall("setsubtract") && len(e.Args) == 2 && e.Args[1].Op == module.Tuple:
		return a.longestWithout(e.Args[0], e.Args[1].Args, depth)
	case e.IsCall("toset", "distinct") && yieldsOneValue(a.definitionOf(e.Args[0])):
		return 1
	case e.BoundingOperand() != nil:
		return a.longest(e.BoundingOperand(), depth)
	case e.IsCall("slice") && len(e.Args) == 3, countsUpFromZero(e):
		return a.largest(e.Args[len(e.Args)-1], depth)
	case e.Ref == module.ResourceRef:
		return a.instancesOf(e.Declaration(), depth)
	case e.Ref == module.LocalRef && e.Module().Local(e.Name) != nil:
		return a.longest(e.Module().Local(e.Name).Expr, depth)
	}
	if v := a.Of(e); len(v) == 1 && v[0].Slot != nil {
		return v[0].Slot.limit()
	}
	return writtenBlocks(e)
}

func (a *Analysis) instancesOf(b *module.Block, depth int) int {
	if b == nil {
		return unbounded
	}
	return min(a.longest(b.Feed(), depth), a.largest(b.Expr("count"), depth))
}

// largest returns the highest value of a number.
func (a *Analysis) largest(e *module.Expr, depth int) int {
	if depth++; e == nil || depth > maxBoundDepth {
		return unbounded
	}
	switch {
	case e.Op == module.Conditional:
		return eitherSide(e, func(side *module.Expr, taken guard) int {
			return min(a.largest(side, depth), taken.limitOn(side.Equals))
		})
	case e.IsCall("signum"):
		return 1
	case e.IsCall("length"):
		return a.longest(e.Args[0], depth)
	case e.IsCall("min"):
		least := unbounded
		for _, arg := range e.Args {
			least = min(least, a.largest(arg, depth))
		}
		return least
	case e.Ref == module.LocalRef && e.Module().Local(e.Name) != nil:
		return a.largest(e.Module().Local(e.Name).Expr, depth)
	}
	return written(e)
}

// written returns the whole number that e is written as.
func written(e *module.Expr) int {
	if n, isNumber := StepOf(e).index(); isNumber {
		return min(n, unbounded)
	}
	return unbounded
}

// eitherSide returns the higher of the bounds of a conditional's results.
func eitherSide(e *module.Expr, bound func(side *module.Expr, taken guard) int) int {
	first := bound(e.Args[1], guard{e.Args[0], true})
	if first == unbounded {
		return first
	}
	return max(first, bound(e.Args[2], guard{e.Args[0], false}))
}

// indexLimit returns how many leading members of a list a loop's filter lets pass, as `if i < 3` does.
func (a *Analysis) indexLimit(e *module.Expr) int {
	if e.Loop.Filter == nil || !a.Of(e.Loop.Source).All(module.Kind.IsSequence) {
		return unbounded
	}
	isIndex := func(x *module.Expr) bool { return x.Ref == module.LoopKeyRef && x.Binder == e }
	return min(guard{e.Loop.Filter, true}.limitOn(isIndex), unbounded-1) + 1
}

// picksListed reports whether a loop keeps only the key that is in a list of one: if contains([x], k).
func picksListed(e *module.Expr) bool {
	return slices.ContainsFunc(filtersOf(e), func(g guard) bool {
		if !g.holds || !g.test.IsCall("contains") || len(g.test.Args) != 2 {
			return false
		}
		list, key := g.test.Args[0], g.test.Args[1]
		isOneName := list.Op == module.Tuple && len(list.Args) == 1 && !readsLoop(list, e)
		return isOneName && key.Ref == module.LoopKeyRef && key.Binder == e
	})
}

// picksSwitchedOn reports whether a loop keeps the true ones of some tests that exclude each other:
// [for k, on in { a = var.x == "a", b = var.x == "b" } : k if on].
func (a *Analysis) picksSwitchedOn(e *module.Expr) bool {
	filter := e.Loop.Filter
	if filter == nil || filter.Ref != module.LoopValueRef || filter.Binder != e {
		return false
	}
	switches := a.definitionOf(e.Loop.Source)
	if switches.Op != module.Object {
		return false
	}
	var cases [][]guard
	for _, entry := range switches.Entries() {
		cases = append(cases, guard{entry.Value, true}.split())
	}
	return areExclusive(cases)
}

// yieldsOneValue reports whether e is a loop whose results are all equal: [for v in list : v if v == x].
func yieldsOneValue(e *module.Expr) bool {
	return e.Op == module.For && (!readsLoop(e.Loop.Value, e) || slices.ContainsFunc(pinnedIn(e), e.Loop.Value.Equals))
}

func filtersOf(loop *module.Expr) []guard {
	if loop.Loop.Filter == nil {
		return nil
	}
	return guard{loop.Loop.Filter, true}.split()
}

// pinnedIn returns the expressions that have one value in all the turns that pass a loop's filter.
func pinnedIn(loop *module.Expr) []*module.Expr { return comparedIn(loop, true) }

// comparedIn returns the expressions that a loop's filter wants to equal a value from outside, or else to differ from one.
func comparedIn(loop *module.Expr, wantsEqual bool) (compared []*module.Expr) {
	for _, g := range filtersOf(loop) {
		if !g.test.IsComparison() || g.wantsEqual() != wantsEqual {
			continue
		}
		for _, side := range g.test.Args {
			if !readsLoop(side.Opposite(), loop) {
				compared = append(compared, side)
			}
		}
	}
	return compared
}
