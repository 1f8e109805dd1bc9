package engine

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// This file compares the written order of a sink's members with the sorted one, where the source shows both.

// ordersOf returns the origin to blame, with its orders if they are static and no secret, and whether all orders
// are static and agree.
func (c *checker) ordersOf(t *target) (origin *module.Expr, shown flow.Orders, agree bool) {
	fed, order := c.flow.Of(t.sink.Feed), c.flow.FeedOrder(t.sink)
	if sorted := c.flow.SortedFrom(fed); sorted != nil && len(fed.Filled()) == 1 && !order.IsResorted() {
		fed = c.flow.Of(sorted)
	}
	var candidates []*module.Expr
	for _, s := range fed.Filled() {
		isSorted := s.Expr != nil && !s.Kind.IsSequence() && !s.Order().IsKept()
		if isSorted && (s.Expr.Op != module.For || t.rule != ruleLiteral) {
			candidates = append(candidates, s.Expr)
		}
	}
	isBlamed := map[*module.Expr]bool{}
	for _, loss := range t.losses {
		isBlamed[loss.Expr] = true
	}
	// Literals that each agree may not once they are merged, or sorted anew.
	isOnlySort := len(t.losses) == 1 && !order.IsResorted()
	origin, agree = t.losses[0].Expr, len(candidates) > 0 || isOnlySort
	if len(candidates) == 0 {
		for _, loss := range t.losses {
			candidates = append(candidates, loss.Expr)
		}
	}
	for _, e := range candidates {
		orders, isStatic := c.flow.Orders(e)
		if agree = agree && isStatic; isStatic && !orders.Agree() {
			if isBlamed[e] || e.IsCall("merge") {
				origin = e
			}
			if c.flow.HasSecretKeys(e) {
				return origin, flow.Orders{}, false
			}
			if order.IsFiltered && !c.flow.Of(e).Order().IsFiltered {
				if orders, isStatic = ordersAt(t.sink, orders); !isStatic {
					return origin, flow.Orders{}, false
				}
			}
			return origin, orders, orders.Agree() && len(candidates) == 1
		}
	}
	return origin, flow.Orders{}, agree
}

// isWrittenSorted reports whether nothing sorts but sets of constants that are written in that order anyway:
//
//	toset(var.big ? ["a", "b"] : ["a"])    setsubtract([500, 502, 504], var.skipped)
func (c *checker) isWrittenSorted(t *target) bool {
	mayDiffer := func(list *flow.Shape) bool {
		if list.Expr == nil || !c.flow.HasConstantKeys(list.Expr) {
			return true
		}
		orders, isStatic := c.flow.Orders(list.Expr)
		return !isStatic || !orders.Agree() || !isSortedAsText(orders.Written)
	}
	mayMove := func(loss flow.Loss) bool {
		return !loss.Expr.IsCall("toset", "setsubtract", "setintersection") ||
			slices.ContainsFunc(c.flow.Of(loss.Expr.Args[0]).Filled(), mayDiffer)
	}
	order := c.flow.FeedOrder(t.sink)
	return order.LastMerge() == nil && !order.IsResorted() && !slices.ContainsFunc(order.Lost(), mayMove)
}

// isSortedAsText reports whether members keep their order where other values turn them into strings.
func isSortedAsText(members []cty.Value) bool {
	return slices.IsSortedFunc(members, func(a, b cty.Value) int {
		first, _ := module.KeyText(a)
		second, _ := module.KeyText(b)
		return cmp.Compare(first, second)
	})
}
