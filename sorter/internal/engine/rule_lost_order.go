package engine

import "fmt"

// A list passes through a set or map on its way to a dynamic block:
//
//	for_each = toset(var.names)   =>   for_each = distinct(var.names)
const ruleLostOrder = "unordered_lost_order"

var lostOrderRule = Rule{
	Name:    ruleLostOrder,
	Summary: "A list passes through a set or map on its way to a dynamic block",
	Help: "Terraform sorts sets and maps, so the blocks are planned in another order than the list has. " +
		"Iterate the list: unordered-fix -w rewrites the block.",
	Severity: Warning,
}

func (c *checker) describeLostOrder(f *Finding, t *target) {
	if t.sorter != nil {
		c.describeForeign(f, t)
		return
	}
	origin, orders, agree := c.ordersOf(t)
	agree = agree && c.flow.HasConstantKeys(origin) || c.isWrittenSorted(t)
	c.describeLoss(f, t, origin, c.whatSorts(origin), orders, agree)
}

// describeForeign says only that the members are sorted: whether anyone has given them an order is not known.
func (c *checker) describeForeign(f *Finding, t *target) {
	// A fix of the sink's other members may leave this finding behind, and has not failed then.
	f.id, f.cause = f.id+"#foreign", ""
	f.Severity, f.Origin, f.OriginNote = Notice, locateExpr(t.sorter), c.whatSorts(t.sorter)
	f.Message = fmt.Sprintf("%s gets %s in an order that need not be the written one: %s%s.",
		t, t.sink.Members(), f.OriginNote, whereFrom(t.sink.Feed.Attribute, t.sorter))
}
