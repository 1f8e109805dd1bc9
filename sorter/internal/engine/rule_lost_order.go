package engine

import (
	"fmt"

	"tflint-ruleset-unordered/sorter/internal/module"
)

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
	agree = agree && c.flow.HasConstantKeys(origin) || len(t.losses) == 1 && c.thinsOutSortedConstant(origin)
	c.describeLoss(f, t, origin, c.whatSorts(origin), orders, agree)
}

// thinsOutSortedConstant reports whether e is like setsubtract([500, 502, 504], x), which is in order whatever x is.
func (c *checker) thinsOutSortedConstant(e *module.Expr) bool {
	if !e.IsCall("setsubtract", "setintersection") {
		return false
	}
	orders, isStatic := c.flow.Orders(e.Args[0])
	return isStatic && orders.Agree() && c.flow.HasConstantKeys(e.Args[0])
}

// describeForeign says only that the members are sorted: whether anyone has given them an order is not known.
func (c *checker) describeForeign(f *Finding, t *target) {
	// A fix of the sink's other members may leave this finding behind, and has not failed then.
	f.id, f.cause = f.id+"#foreign", ""
	f.Severity, f.Origin, f.OriginNote = Notice, locateExpr(t.sorter), c.whatSorts(t.sorter)
	f.Message = fmt.Sprintf("%s gets %s in an order that need not be the written one: %s%s.",
		t, t.sink.Members(), f.OriginNote, whereFrom(t.sink.Feed.Attribute, t.sorter))
}
