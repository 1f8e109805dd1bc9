package flow

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// Given is one value with a written order that an argument gives to a map or set slot.
type Given struct {
	// Origin is the expression that has the order.
	Origin *module.Expr
	// Orders is set if IsStatic.
	Orders   Orders
	IsStatic bool
	// OrderList is the order list beside the value, or nil.
	OrderList *module.Expr
	// Mismatch is set if both are written out, and differ in their keys.
	Mismatch *Mismatch

	// cell is where the argument holds the value.
	cell Cell
}

// Mismatch lists the names that only the order list has, and those that it leaves out.
type Mismatch struct{ Missing, Omitted []string }

// GivenTo returns the values with an order of their own that an argument gives to a slot.
func (a *Analysis) GivenTo(argument *module.Attribute, slot *Slot) (found []Given) {
	if IsOrderedElsewhere(argument, slot) {
		return nil
	}
	for _, cell := range a.givenAt(argument.Expr, slot) {
		value := a.In([]Cell{cell}).Filled()
		for _, shape := range value {
			given := Given{Origin: shape.Expr, cell: cell}
			if given.Origin == nil {
				given.Origin = cell.Expr
			}
			order := shape.Order()
			order.Losses = slices.DeleteFunc(slices.Clone(order.Losses), func(l Loss) bool {
				return l.Expr != nil && isInChild(l.Expr, argument)
			})
			hasOwnOrder := order.Size == Many && !order.Incidental
			becomesSet := slot.Type.Kind == module.SetKind && shape.Kind.IsSequence() && hasOwnOrder
			if given.Origin == nil || cell.Expr == nil {
				continue
			}
			given.OrderList = orderListBeside(argument, cell.Expr, slot)
			if shape.Expr != nil {
				given.Orders, given.IsStatic = a.GivenOrders(shape.Expr, slot)
			}
			hasFixedKeys := given.IsStatic && len(value) == 1 && isWrittenOut(shape.Expr)
			if given.OrderList != nil && hasFixedKeys {
				given.Mismatch = mismatch(given.OrderList, given.Orders.Written)
			}
			isSortedHere := order.Has(Literal, NumericKeys, LostOrder) && !order.Has(Input)
			isSortedThere := becomesSet && shape.Order().IsKept() && !isInChild(given.Origin, argument)
			if given.Mismatch != nil || isSortedHere || isSortedThere {
				found = append(found, given)
			}
		}
	}
	return found
}

// isInChild reports whether a caller has e from the output of a module, and so does not write it.
func isInChild(e *module.Expr, argument *module.Attribute) bool {
	return e.Module() != argument.Module && argument.IsFrom(module.ModuleCall)
}

// IsOrderedElsewhere reports whether an argument has no order list beside it, but always gets one
// from another file or layer.
func IsOrderedElsewhere(argument *module.Attribute, slot *Slot) bool {
	return slot.Parent == nil && slot.OrderList() != nil && argument.IsSetElsewhere(slot.OrderList().Variable)
}

func isWrittenOut(e *module.Expr) bool {
	if e.IsCall("toset") {
		e = e.Args[0]
	}
	_, hasLiteralKeys := LiteralKeys(e)
	isComputed := func(element *module.Expr) bool { return element.Op != module.Literal }
	return hasLiteralKeys || e.Op == module.Tuple && !slices.ContainsFunc(e.Args, isComputed)
}

func orderListBeside(argument *module.Attribute, value *module.Expr, slot *Slot) *module.Expr {
	name := slot.Name() + OrderSuffix
	if slot.Parent != nil && value.Parent != nil {
		return value.Parent.Member(name)
	}
	if beside := argument.Sibling(name); beside != nil && slot.Parent == nil {
		return beside.Expr
	}
	return nil
}

// mismatch leaves an empty order list alone: it asks for sorted order.
func mismatch(list *module.Expr, keys []cty.Value) *Mismatch {
	if list.Op != module.Tuple || len(list.Args) == 0 || !isWrittenOut(list) {
		return nil
	}
	var m Mismatch
	listed, exists := map[string]bool{}, map[string]bool{}
	for _, element := range list.Args {
		listed[StepOf(element).Name] = true
	}
	for _, key := range keys {
		name, known := module.KeyText(key)
		if exists[name] = true; known && !listed[name] {
			m.Omitted = append(m.Omitted, name)
		}
	}
	for _, element := range list.Args {
		if name := StepOf(element).Name; !exists[name] {
			m.Missing = append(m.Missing, name)
		}
	}
	if len(m.Missing)+len(m.Omitted) == 0 {
		return nil
	}
	return &m
}

// GivenOrders is Orders for an expression, which may be nil, whose value goes to a slot.
func (a *Analysis) GivenOrders(e *module.Expr, slot *Slot) (Orders, bool) {
	if e == nil {
		return Orders{}, false
	}
	members := writer{Analysis: a, known: map[*module.Expr][]cty.Value{}}.keys(e)
	if slot.Type.Kind == module.SetKind {
		members = slices.Clone(members)
		for i, member := range members {
			members[i], _ = slot.Type.Element.Convert(member)
		}
	}
	return SetOrders(members)
}
