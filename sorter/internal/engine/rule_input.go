package engine

import (
	"fmt"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// A map or set variable feeds a dynamic block. The fix changes the module's interface:
//
//	type = map(number)   =>   a variable ports_order beside it (order mode)
//	                     =>   type = list(object({ name = string, port = number })) (list mode)
const ruleInput = "unordered_input"

var inputRule = Rule{
	Name:    ruleInput,
	Summary: "A dynamic block iterates a map or set variable",
	Help: "Callers cannot choose the order of the blocks. unordered-fix -w --inputs=order adds an optional " +
		"order list, and --inputs=list changes the type to a list.",
	Severity: Notice,
}

func (c *checker) describeInput(f *Finding, t *target) {
	slot := t.losses[0].Slot
	f.Origin, f.OriginNote = locateSlot(slot), slot.String()+" is "+kindOfInput(slot)
	order, loses := c.flow.FeedOrder(t.sink), "loses"
	// It may be unknown how many of this input's members pass, or whether callers give it a list after all.
	if order.IsFiltered || isOnlyUsedAsMap(slot) {
		loses = "can lose"
	}
	again := c.flow.Resorter(order, t.losses[0])
	f.Message = fmt.Sprintf("%s %s the written order of %s: it is %s%s.",
		t, loses, slot, c.howSorted(slot), c.thenSorted(t.sink.Feed.Attribute, again))
	if defaults := slot.Defaults(); len(defaults) == 1 && again == nil && !order.IsFiltered {
		orders, isStatic := c.flow.GivenOrders(defaults[0].Expr, slot)
		showsLoss := isStatic && !orders.Agree()
		if showsLoss && !slot.Variable.Sensitive && !c.flow.HasSecretKeys(defaults[0].Expr) {
			f.Message += " Its default shows it." + sideBySide(orders)
		}
	}
}

func kindOfInput(slot *flow.Slot) string {
	kind := "a map"
	if slot.Settled() == module.SetKind {
		kind = "a set"
	}
	switch {
	case isOnlyUsedAsMap(slot):
		return "untyped and used as a map or made into one"
	case slot.Type.Kind != module.AnyKind, isQuotedMap(slot):
		return kind
	case slot.IsMixed():
		return "untyped and in some calls holds " + kind
	}
	return "untyped and holds " + kind
}

func isOnlyUsedAsMap(slot *flow.Slot) bool {
	return slot.Type.Kind == module.AnyKind && !isQuotedMap(slot) && !slot.IsShown()
}

// isQuotedMap reports whether a slot is a variable with the type "map" of Terraform 0.11.
func isQuotedMap(slot *flow.Slot) bool {
	written := slot.Variable.Block.Expr("type")
	if written == nil || slot.Parent != nil {
		return false
	}
	name, _ := written.AsKey()
	return name == "map"
}

func (c *checker) howSorted(slot *flow.Slot) string {
	if slot.Settled() == module.SetKind {
		return kindOfInput(slot) + c.orderOfSet(slot.Value())
	}
	return kindOfInput(slot) + ", which is sorted by key"
}
