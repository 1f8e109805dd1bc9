package engine

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// This file words where an order is lost, for the rules that blame an expression.

// describeLoss states where a block loses its order. It shows the two orders, if they are known to differ.
func (c *checker) describeLoss(f *Finding, t *target, origin *module.Expr, how string, orders flow.Orders, agree bool) {
	at, order := t.sink.Feed.Attribute, c.flow.FeedOrder(t.sink)
	place := origin
	if merger := c.flow.Merger(order, origin); merger != nil && orders.Written == nil && t.rule != ruleNumericKeys {
		place, how = merger, c.whatSorts(merger)
	}
	f.Origin, f.OriginNote = locateExpr(place), how
	again := c.flow.Resorter(order, t.losses[0])
	if again == origin || agree {
		again = nil
	}
	if again != nil && !c.hasOrders(again, orders) {
		orders = flow.Orders{} // They are those of other keys than the blocks have.
	}
	loses := "loses"
	if orders.Written == nil { // What is written may happen to be sorted.
		loses = "can lose"
	}
	f.Message = fmt.Sprintf("%s %s its written order: %s%s%s.",
		t, loses, how, whereFrom(at, place), c.thenSorted(at, again))
	switch {
	case agree && slices.ContainsFunc(t.losses, c.flow.IsSwitchedByInput):
		f.Severity = Notice
		f.Message += " The two orders agree for now, with the variables' defaults; other values may change that."
	case agree:
		f.Severity = Notice
		f.Message += " The two orders agree for now; a later entry may change that."
	case orders.Written != nil && !c.flow.HasConstantKeys(origin):
		f.Message += " The module's own values show it." + sideBySide(orders)
	case orders.Written != nil:
		f.Message += sideBySide(orders)
	}
}

// hasOrders reports whether the orders that a message would show are those of e.
func (c *checker) hasOrders(e *module.Expr, shown flow.Orders) bool {
	own, isStatic := c.flow.Orders(e)
	return isStatic && slices.EqualFunc(own.Planned, shown.Planned, cty.Value.RawEquals)
}

// thenSorted returns a clause about what sorts the members a second time, or "" if that is nil.
func (c *checker) thenSorted(at *module.Attribute, again *module.Expr) string {
	switch {
	case again == nil:
		return ""
	case again.Op == module.For:
		return ", and then a for expression sorts the members by keys of its own" + whereFrom(at, again)
	case funcs.Of(again.Name).Effect == funcs.Merges:
		return ", and then " + again.Name + "() sorts all the entries by their keys" + whereFrom(at, again)
	}
	return ", and then " + again.Name + "() puts the members in the order of a set" + whereFrom(at, again)
}

// What follows "a set". No reader would call a set of objects sorted: it does not go by their names.
const (
	sortedSet  = ", which is sorted"
	opaqueSet  = ", which has an order of Terraform's own"
	untypedSet = ", which keeps no written order"
)

func isCollection(k module.Kind) bool { return k.IsKeyed() || k.IsSequence() || k == module.SetKind }

func (c *checker) isSetOfObjects(v flow.Value) bool {
	isInstance := func(member flow.Cell) bool {
		return member.Expr != nil && (member.Expr.Ref == module.ResourceRef || member.Expr.Ref == module.CallRef)
	}
	holdsObjects := c.flow.Elements(v).Some(isCollection) || slices.ContainsFunc(v.Parts(flow.Each), isInstance)
	return v.May(module.SetKind) && holdsObjects
}

func (c *checker) orderOfSet(set flow.Value) string {
	switch {
	case c.isSetOfObjects(set):
		return opaqueSet
	case slices.ContainsFunc(c.flow.Elements(set), (*flow.Shape).IsUntypedInput):
		return untypedSet
	}
	return sortedSet
}

func orderOfType(set *module.Type) string {
	if set.Element != nil && isCollection(set.Element.Kind) {
		return opaqueSet
	}
	return sortedSet
}

// typedBy returns the address of the variable or output whose type e is, or "".
func typedBy(e *module.Expr) string {
	switch b := e.Attribute.Block; {
	case b == nil || e.Attribute.Name != "type":
	case b.Type == "variable":
		return "var." + b.Labels[0]
	case b.Type == "output":
		return b.Address()
	}
	return ""
}

var setMakers = []funcs.Effect{funcs.Collects, funcs.Converts, funcs.Multiplies}

func (c *checker) whatSorts(origin *module.Expr) string {
	switch {
	case typedBy(origin) != "":
		return "the type of " + typedBy(origin) + " makes a set" + orderOfType(module.ReadType(origin))
	case origin.IsCall("keys", "values"):
		return origin.Name + "() lists a map, which is sorted by key"
	case origin.Op == module.Call && funcs.Of(origin.Name).Effect == funcs.Merges, origin.IsCall("zipmap", "transpose"):
		return origin.Name + "() makes a map, which is sorted by key"
	case origin.Op == module.Call && slices.Contains(setMakers, funcs.Of(origin.Name).Effect):
		return origin.Name + "() makes a set" + c.orderOfSet(c.flow.Of(origin))
	case origin.Op == module.For && origin.Loop.Key != nil:
		return "the for expression makes a map, which is sorted by key"
	case origin.Op == module.Object:
		return "the entries are written as a map, which is sorted by key"
	case c.flow.Of(origin).May(module.SetKind):
		return "a set among the alternatives turns the list into a set" + c.orderOfSet(c.flow.Of(origin))
	default:
		return "the source is used as a map or set, which is sorted"
	}
}
