package flow

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// This file describes the result of a call, with one method for each funcs.Effect.

// spreadable are the effects that are understood with an ellipsis too.
var spreadable = []funcs.Effect{funcs.Chains, funcs.Merges, funcs.Collects, funcs.Spells, funcs.Counts}

// Called returns the row of the function that e calls without an ellipsis, or else the zero row.
func Called(e *module.Expr) funcs.Row {
	if e == nil || !e.IsCall(e.Name) {
		return funcs.Row{}
	}
	return funcs.Of(e.Name)
}

func (a *Analysis) call(e *module.Expr) Value {
	effect := funcs.Of(e.Name).Effect
	if len(e.Args) == 0 || e.Spread && !slices.Contains(spreadable, effect) {
		effect = funcs.Opaque
	}
	switch effect {
	case funcs.Chooses:
		return a.chosen(e)
	case funcs.Unifies:
		isNull := func(s *Shape) bool { return s.Kind == module.NullKind }
		return slices.DeleteFunc(a.unified(e, a.operands(e)...), isNull)
	case funcs.Selects:
		return a.selected(e)
	case funcs.Keeps:
		return Value{a.kept(e)}
	case funcs.Chains:
		return Value{a.chained(e)}
	case funcs.Flattens:
		return Value{a.flattened(e)}
	case funcs.Lists:
		return Value{a.listed(e)}
	case funcs.Collects:
		return Value{a.collected(e)}
	case funcs.Merges:
		return Value{a.merged(e)}
	case funcs.Zips:
		return Value{a.zipped(e)}
	case funcs.Multiplies:
		return Value{a.multiplied(e)}
	case funcs.Chunks:
		return Value{a.chunked(e)}
	case funcs.Derives:
		return Value{a.derived(e)}
	case funcs.Transposes:
		return Value{a.transposed(e)}
	case funcs.Finds:
		return Value{{Expr: e, ordered: &Order{Size: Many, Incidental: true}}}
	case funcs.Sorts:
		return Value{a.sorted(e)}
	case funcs.Splits:
		return Value{a.split(e)}
	case funcs.Converts:
		return a.conversion(e)
	case funcs.Decodes:
		return a.decodedBy(e)
	case funcs.Spells:
		return Value{{Kind: module.StringKind, Expr: e}}
	case funcs.Counts:
		return Value{{Kind: module.NumberKind, Expr: e}}
	case funcs.Decides:
		return Value{{Kind: module.BoolKind, Expr: e}}
	default:
		if funcs.Of(e.Name).Has(funcs.UnknownUntilApply) {
			return Value{a.computed}
		}
		if Called(e).Has(funcs.Hides) {
			return Value{{Expr: e, taint: Sensitive}}
		}
		return Value{{Expr: e}}
	}
}

func only(member *Shape) func(Step) []Cell {
	return func(Step) []Cell { return []Cell{{Shape: member}} }
}

// members returns the parts of a call's result: those of source, unless the function converts them.
func (a *Analysis) members(call *module.Expr, source Value) func(Step) []Cell {
	switch funcs.Of(call.Name).Members {
	case funcs.Strings:
		return only(a.text)
	case funcs.Numbers:
		return only(a.number)
	default:
		return membersOf(source)
	}
}

func membersOf(operands ...Value) func(Step) []Cell {
	return func(Step) []Cell { return slices.Concat(operands...).Parts(Each) }
}

// operands returns the values of a call's arguments. A spread argument stands twice, for many.
func (a *Analysis) operands(e *module.Expr) []Value {
	operands := make([]Value, len(e.Args))
	for i, arg := range e.Args {
		operands[i] = a.Of(arg)
	}
	if last := len(operands) - 1; e.Spread {
		operands[last] = a.Elements(operands[last])
		return append(operands, operands[last])
	}
	return operands
}

// orders returns the order of each operand, and that of the list that a call spreads.
func (a *Analysis) orders(e *module.Expr, keyed bool) (orders []Order) {
	for _, operand := range a.operands(e) {
		orders = append(orders, operand.orderAs(keyed))
	}
	if e.Spread {
		orders = append(orders, a.Of(e.Args[len(e.Args)-1]).Order())
	}
	return orders
}

func (a *Analysis) chosen(e *module.Expr) Value {
	chosen := module.Unique(slices.Concat(a.operands(e)...))
	if funcs.Of(e.Name).Has(funcs.Hides) {
		for i, s := range chosen {
			chosen[i] = &Shape{Kind: s.Kind, Expr: e, taint: Sensitive, parts: s.Parts, order: s.Order}
		}
	}
	return chosen
}

func (a *Analysis) selected(e *module.Expr) Value {
	cells, isLookup := a.Cells(e)
	cells = a.markedAsWhole(e, cells)
	switch {
	case !isLookup:
		return a.Elements(a.Of(e.Args[0]))
	case len(e.Args) < 3:
		return a.In(cells)
	case a.Of(e.Args[0]).Is(module.MapKind):
		return a.unified(e, a.In(cells), a.Of(e.Args[2]))
	}
	return module.Unique(slices.Concat(a.In(cells), a.Of(e.Args[2])))
}

func (a *Analysis) kept(e *module.Expr) *Shape {
	source := a.Of(e.Args[0])
	kind := module.ListKind
	if !funcs.Of(e.Name).Has(funcs.Listifies) && source.May(module.TupleKind) {
		kind = module.TupleKind
	}
	return &Shape{Kind: kind, Expr: e, parts: a.members(e, source), order: func() Order {
		if order, ok := a.orderListed(e); ok {
			return order
		}
		order := chain(source.Order())
		// These functions fail on a map, so only the calls in which an untyped input holds a list get here.
		order.Losses = slices.DeleteFunc(order.Losses, func(loss Loss) bool {
			return loss.Slot != nil && loss.Slot.shape.isMap() && slices.Contains(source, loss.Slot.shape)
		})
		if e.Name == "reverse" && (!order.IsKept() || order.Sorter != nil) {
			return Order{Size: order.Size, Incidental: true} // descending on purpose
		}
		if e.Name == "slice" && len(e.Args) == 3 && StepOf(e.Args[2]).Name == "1" {
			order.Size = min(order.Size, One)
		}
		return order
	}}
}

func (a *Analysis) sorted(e *module.Expr) *Shape {
	order := &Order{Size: Many, Incidental: true, IsForeign: e.Name == "range"}
	if e.Name == "range" && len(e.Args) == 1 {
		order.Size = countSize(e.Args[0])
	}
	return &Shape{Kind: module.ListKind, Expr: e, parts: a.members(e, nil), ordered: order}
}

func (a *Analysis) chained(e *module.Expr) *Shape {
	operands := a.operands(e)
	kind := module.ListKind
	if slices.ContainsFunc(operands, func(v Value) bool { return !v.Is(module.ListKind) }) {
		kind = module.TupleKind
	}
	return &Shape{Kind: kind, Expr: e, parts: membersOf(operands...), order: func() Order {
		if e.Spread {
			return chain(a.orders(e, false)...)
		}
		order := chain(a.ordersInTurn(e.Args)...)
		if a.joinsOneAtMost(e) {
			order.Size = min(order.Size, One)
		}
		return order
	}}
}

func (a *Analysis) flattened(e *module.Expr) *Shape {
	shape := &Shape{Kind: module.TupleKind, Expr: e}
	shape.parts = func(Step) []Cell {
		_, leaves := a.nested(e.Args[0])
		return leaves
	}
	shape.order = func() Order {
		levels, _ := a.nested(e.Args[0])
		order := Order{Size: One, Incidental: true}
		for _, level := range levels {
			o := a.unpacked(level)
			order = order.including(o)
			order.Size = max(order.Size, o.Size)
			order.Incidental = order.Incidental && (o.Incidental || o.Size < Many)
			order.Losses = append(order.Losses, o.Lost()...)
		}
		order.Losses = module.Unique(order.Losses)
		return order
	}
	return shape
}

// MayHoldNullList reports whether e is made from a flatten() over an input list that may be null. That one
// is not opened: it stays as an element, and has another type than the rest.
func (a *Analysis) MayHoldNullList(e *module.Expr) bool {
	isNullableList := func(s *Shape) bool { return isListOrSet(s.Kind) && s.Slot != nil && s.Slot.Nullable() }
	seen := map[*Shape]bool{}
	for pending := slices.Clone(a.Of(e)); len(pending) > 0; pending = pending[1:] {
		switch s := pending[0]; {
		case seen[s] || s.Expr == nil:
		case s.Expr.IsCall("flatten"):
			levels, _ := a.nested(s.Expr.Args[0])
			if len(levels) > 1 && slices.ContainsFunc(slices.Concat(levels[1:]...), isNullableList) {
				return true
			}
		case s.Expr.Op == module.For:
			pending = append(pending, a.Of(s.Expr.Loop.Source)...)
		case s.Expr.Op == module.Call:
			pending = append(pending, slices.Concat(a.operands(s.Expr)...)...)
		}
		seen[pending[0]] = true
	}
	return false
}

// nested returns the collections at each depth that flatten() opens, and the cells that it keeps.
func (a *Analysis) nested(e *module.Expr) (levels []Value, leaves []Cell) {
	seen := map[*Shape]bool{}
	for level := a.Of(e); len(level) > 0; {
		levels = append(levels, level)
		var next Value
		for _, cell := range level.Parts(Each) {
			isLeaf := false
			for _, s := range a.In([]Cell{cell}) {
				opens := isListOrSet(s.Kind)
				isLeaf = isLeaf || !opens
				// What is untyped may be either, but is opened only once: it has no bottom.
				mayOpen := s.Kind == module.AnyKind && !level.May(module.AnyKind)
				if (opens || mayOpen) && !seen[s] {
					seen[s], next = true, append(next, s)
				}
			}
			if isLeaf {
				leaves = append(leaves, cell)
			}
		}
		level = next
	}
	return levels, module.Unique(leaves)
}
