package flow

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// This file describes the calls that make a map or a set, or list one, and so sort the members.

func (a *Analysis) listed(e *module.Expr) *Shape {
	source := a.Of(e.Args[0])
	shape := &Shape{Kind: module.TupleKind, Expr: e, parts: a.members(e, source)}
	shape.order = func() Order { return chain(source.keyedBy(e)) }
	if source.Is(module.MapKind) {
		shape.Kind = module.ListKind
	}
	return shape
}

func (a *Analysis) collected(e *module.Expr) *Shape {
	return &Shape{Kind: module.SetKind, Expr: e, parts: membersOf(a.operands(e)...), order: func() Order {
		orders := a.orders(e, false)
		if e.Name == "setintersection" && slices.ContainsFunc(orders, func(o Order) bool { return o.Size < Many }) {
			orders[0].Size = min(orders[0].Size, One)
		}
		if e.Name != "setunion" {
			orders = orders[:1]
		}
		if slices.ContainsFunc(a.Of(e.Args[0]), isRange) && len(orders) == 1 {
			return orders[0] // A set of numbers counts up too.
		}
		if e.Name == "toset" && e.Args[0].Op == module.Tuple {
			return orders[0].sortedBy(e, Literal)
		}
		for i, o := range orders {
			// Even a single member is out of place once it joins others.
			if o.Size == One && len(orders) > 1 {
				o.Size = Many
			}
			if !a.holdsOwnKeys(e.Args[min(i, len(e.Args)-1)]) {
				o = o.resortedBy(e)
			}
			orders[i] = o.sortedBy(e, LostOrder)
		}
		if len(orders) == 1 {
			return orders[0]
		}
		union := chain(orders...)
		union.merger = e
		return union.absorbed()
	}}
}

func (a *Analysis) merged(e *module.Expr) *Shape {
	operands := a.operands(e)
	parts := func(step Step) (cells []Cell) {
		for i, operand := range operands {
			if !e.Spread && step != Each && a.alwaysSets(e.Args[i], step.Name) {
				cells = nil
			}
			cells = append(cells, operand.Parts(step)...)
		}
		return module.Unique(cells)
	}
	return &Shape{Kind: module.ObjectKind, Expr: e, parts: parts, order: func() Order {
		orders := a.orders(e, true)
		order := chain(orders...).including(slices.Concat(operands...).keyedBy(e))
		for _, o := range orders {
			order.Losses = append(order.Losses, o.Losses...)
		}
		order.Losses, order.merger = module.Unique(order.Losses), e
		if e.Spread && !orders[len(orders)-1].IsKept() {
			order = order.resortedBy(e) // The keys of the maps decide, and not their places in the list.
		}
		if a.joinsOneAtMost(e) {
			order.Size = min(order.Size, One)
		}
		if slices.ContainsFunc(orders, func(o Order) bool { return o.Incidental && o.Size == Many }) &&
			!order.Has(Input, NumericKeys, LostOrder) {
			// Entries added to a map of unknown or deliberate order have no place of their own.
			return Order{Size: Many, Incidental: true}.including(order)
		}
		return order.absorbed()
	}}
}

func (a *Analysis) zipped(e *module.Expr) *Shape {
	return &Shape{Kind: module.ObjectKind, Expr: e, parts: membersOf(a.Of(e.Args[len(e.Args)-1])), order: func() Order {
		keys := a.Of(e.Args[0])
		order := keys.Order()
		if slices.ContainsFunc(a.Elements(keys), func(s *Shape) bool { return s.Expr != nil && padsNumber(s.Expr) }) {
			return Order{Size: order.Size, Incidental: true}
		}
		if a.Elements(keys).Is(module.NumberKind) {
			order.Incidental = false
			return order.sortedBy(e, NumericKeys)
		}
		return order.sortedBy(e, LostOrder)
	}}
}
