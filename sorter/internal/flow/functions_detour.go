package flow

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// This file describes the calls that hand an order on in a form that no rewrite follows, so that every
// loss in their result has the call as its Detour:
//
//	setproduct(keys(m), zones)    chunklist(keys(m), 5)    formatlist("%s/32", keys(m))

// through returns an order as it arrives by a call.
func (o Order) through(call *module.Expr) Order {
	o.Losses = byWayOf(call, o.Lost())
	return o
}

// multiplied describes setproduct(), which returns a list unless it is given a set.
func (a *Analysis) multiplied(e *module.Expr) *Shape {
	operands := a.operands(e)
	combination := &Shape{Kind: module.TupleKind, ordered: &Order{Size: Many}, parts: func(step Step) []Cell {
		if i, isIndex := step.index(); isIndex && i >= 0 && i < len(operands) {
			return operands[i].Parts(Each)
		}
		return membersOf(operands...)(step)
	}}
	shape := &Shape{Kind: module.ListKind, Expr: e, parts: only(combination)}
	if slices.Concat(operands...).May(module.SetKind) {
		shape.Kind = module.SetKind
	} else if slices.Concat(operands...).May(module.AnyKind) {
		shape.Kind = module.AnyKind
	}
	shape.order = func() Order {
		order := sideBySide(a.orders(e, false))
		if shape.Kind == module.SetKind {
			order = order.resortedBy(e).sortedBy(e, LostOrder)
		}
		return order.through(e)
	}
	return shape
}

// sideBySide returns the order of a list that is made from others, and has several members only if one of them has.
func sideBySide(orders []Order) Order {
	several := slices.DeleteFunc(orders, func(o Order) bool { return o.Size < Many })
	order := chain(several...)
	order.Size = max(order.Size, One)
	return order
}

// chunked describes chunklist(): the chunks have the order of the list, and so has each of them.
func (a *Analysis) chunked(e *module.Expr) *Shape {
	source := a.Of(e.Args[0])
	order := func() Order { return source.Order().through(e) }
	chunk := &Shape{Kind: module.ListKind, chunkOf: source, parts: membersOf(source), order: order}
	return &Shape{Kind: module.ListKind, Expr: e, parts: only(chunk), order: order}
}

// derived describes formatlist(), which repeats an argument that is no list, and matchkeys().
func (a *Analysis) derived(e *module.Expr) *Shape {
	lists := a.operands(e)
	if e.Name == "matchkeys" {
		lists = lists[:1]
	}
	return &Shape{Kind: module.ListKind, Expr: e, parts: a.members(e, lists[0]), order: func() Order {
		orders := make([]Order, len(lists))
		for i, list := range lists {
			orders[i] = a.unpacked(list)
		}
		return sideBySide(orders).through(e)
	}}
}

// transposed describes transpose(), whose lists have the order of the keys that it is given.
func (a *Analysis) transposed(e *module.Expr) *Shape {
	source := a.Of(e.Args[0])
	keys := &Shape{Kind: module.ListKind, parts: only(a.text), order: func() Order { return source.keyedBy(e).through(e) }}
	return &Shape{Kind: module.MapKind, Expr: e, parts: only(keys), order: func() Order {
		order := a.Elements(source).Order()
		order.Size = Many
		return order.sortedBy(e, LostOrder).through(e)
	}}
}

// split describes split(), whose pieces have the order of a list that join() has put into the text.
func (a *Analysis) split(e *module.Expr) *Shape {
	return &Shape{Kind: module.ListKind, Expr: e, parts: a.members(e, nil), order: func() Order {
		order := Order{Size: Many}
		if text := a.definitionOf(e.Args[len(e.Args)-1]); text.IsCall("join") && len(text.Args) == 2 {
			order.Losses = a.Of(text.Args[1]).Order().through(e).Losses
		}
		return order
	}}
}

// reread describes jsondecode(jsonencode(value)), by which authors shed the types of a value and keep its order.
func (a *Analysis) reread(e, value *module.Expr) *Shape {
	return &Shape{Expr: e, parts: only(a.decoded), order: func() Order { return a.Of(value).Order().through(e) }}
}
