package engine

import (
	"fmt"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// This file words where an order is lost, for the rules that blame an expression.

// describeLoss states where a block loses its order. It shows the two orders, if they are known to differ.
func (c *checker) describeLoss(f *Finding, t *target, origin *module.Expr, how string, orders flow.Orders, agree bool) {
	f.Origin, f.OriginNote = locateExpr(origin), how
	loses := "loses"
	if orders.Written == nil { // What is written may happen to be sorted.
		loses = "can lose"
	}
	f.Message = fmt.Sprintf("%s %s its written order: %s%s.", t, loses, how, whereFrom(t.sink.Feed.Attribute, origin))
	switch {
	case agree:
		f.Severity = Notice
		f.Message += " The two orders agree for now; a later entry may change that."
	case orders.Written != nil && !c.flow.IsConstant(origin):
		f.Message += " The module's own values show it." + sideBySide(orders)
	case orders.Written != nil:
		f.Message += sideBySide(orders)
	}
}

func isTypeOf(blockType string, e *module.Expr) bool {
	b := e.Attribute.Block
	return b != nil && b.Type == blockType && e.Attribute.Name == "type"
}

var setMakers = []funcs.Effect{funcs.Collects, funcs.Converts, funcs.Multiplies}

func (c *checker) whatSorts(origin *module.Expr) string {
	switch {
	case isTypeOf("variable", origin), isTypeOf("output", origin):
		return "the type of " + origin.Attribute.Block.Address() + " makes a set, which is sorted"
	case origin.IsCall("keys", "values"):
		return origin.Name + "() lists a map, which is sorted by key"
	case origin.Op == module.Call && funcs.Of(origin.Name).Effect == funcs.Merges, origin.IsCall("zipmap", "transpose"):
		return origin.Name + "() makes a map, which is sorted by key"
	case origin.Op == module.Call && slices.Contains(setMakers, funcs.Of(origin.Name).Effect):
		return origin.Name + "() makes a set, which is sorted"
	case origin.Op == module.For && origin.Loop.Key != nil:
		return "the for expression makes a map, which is sorted by key"
	case origin.Op == module.Object && len(origin.Entries()) == 1:
		return "the entries are merged into a map, which is sorted by key"
	case origin.Op == module.Object:
		return "the entries are written as a map, which is sorted by key"
	case c.flow.Of(origin).May(module.SetKind):
		return "a set among the alternatives turns the list into a set, which is sorted"
	default:
		return "the source is used as a map or set, which is sorted"
	}
}

// ordersOf returns the origin to blame, with its orders if they are static and no secret, and whether all orders
// are static and agree.
func (c *checker) ordersOf(t *target) (origin *module.Expr, shown flow.Orders, agree bool) {
	fed := c.flow.Of(t.sink.Feed)
	if sorted := c.flow.SortedFrom(fed); sorted != nil && len(fed.Filled()) == 1 {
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
	// Literals that each agree may not once they are merged.
	origin, agree = t.losses[0].Expr, len(candidates) > 0 || len(t.losses) == 1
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
			return origin, orders, false
		}
	}
	return origin, flow.Orders{}, agree
}
