package flow

import (
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// OrderSuffix makes the name of an order list from the name of its map or set.
const OrderSuffix = "_order"

// orderListed recognises distinct(concat(ORDER, KEYS)), where ORDER is an order list by its name or
// by a loop that keeps only the keys that exist. KEYS then only catches the rest.
func (a *Analysis) orderListed(e *module.Expr) (Order, bool) {
	if !e.IsCall("distinct") || !e.Args[0].IsCall("concat") || len(e.Args[0].Args) < 2 {
		return Order{}, false
	}
	lists := e.Args[0].Args
	leading, rest := lists[:len(lists)-1], lists[len(lists)-1]
	isFiltered := (keepsExisting(e.Parent) || picksMatches(e.Parent, rest)) && e.Parent.Loop.Source == e && !IsBlank(leading[0]) ||
		keepsExisting(leading[0]) && rest.IsCall("tolist", "keys") && strings.Contains(leading[0].Loop.Filter.Text(), rest.Args[0].Text())
	if !isFiltered && !slices.ContainsFunc(leading, namesOrderList) {
		return Order{}, false
	}
	orders := []Order{{Size: Many}}
	for _, list := range leading {
		orders = append(orders, a.Of(list).Order())
	}
	for _, loss := range a.keyLosses(rest) {
		if loss.Slot != nil && a.reads(leading, loss.Slot.OrderList()) {
			orders = append(orders, Order{Size: Many, Losses: []Loss{{Cause: Listed, Slot: loss.Slot}}})
		}
	}
	return chain(orders...), true
}

func (a *Analysis) keyLosses(keys *module.Expr) []Loss {
	if keys.Op == module.For {
		return a.Of(keys.Loop.Source).KeyedOrder().Lost()
	}
	return a.Of(keys).Order().Lost()
}

func namesOrderList(list *module.Expr) bool {
	for part := range list.All() {
		if key, _ := part.AsKey(); strings.HasSuffix(key, OrderSuffix) && part.Parent.Op != module.Tuple ||
			part.Op == module.Reference && strings.HasSuffix(part.Name, OrderSuffix) {
			return true
		}
	}
	return false
}

// keepsExisting reports whether e is a loop that filters its elements with contains().
func keepsExisting(e *module.Expr) bool {
	return e != nil && e.Op == module.For && slices.ContainsFunc(e.Loop.ValueUses, func(use *module.Expr) bool {
		return use.Parent.IsCall("contains") && e.Loop.Filter.Holds(use)
	})
}

// picksMatches reports whether e is a loop that yields, for each name, the entries with that key in
// the map of which rest lists all keys.
func picksMatches(e, rest *module.Expr) bool {
	if e == nil || e.Op != module.For || e.Loop.Value.Op != module.For {
		return false
	}
	inner := e.Loop.Value
	unwrapped := strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "", ",", "", "(", "", ")", "").Replace
	return strings.Contains(unwrapped(rest.Text()), unwrapped(inner.Loop.Source.Text())) && slices.ContainsFunc(e.Loop.ValueUses, func(use *module.Expr) bool {
		return inner.Loop.Filter.Holds(use) && use.Parent.IsComparison() && use.Opposite().Ref == module.LoopKeyRef && use.Opposite().Binder == inner
	})
}

func (a *Analysis) reads(lists []*module.Expr, slot *Slot) bool {
	for _, list := range lists {
		for part := range list.All() {
			if slot != nil && slices.Contains(a.Of(part), slot.shape) {
				return true
			}
		}
	}
	return false
}

// OrderList returns the slot beside s that is named as its order list, or nil if the types rule
// one out.
func (s *Slot) OrderList() *Slot {
	name := s.Name() + OrderSuffix
	switch {
	case s.Name() == "":
	case s.Parent == nil:
		if v := s.Variable.Block.Module.Variable(name); v != nil {
			return s.analysis.Slot(v)
		}
	default:
		if slots := s.Parent.At(Path{{name}}); len(slots) == 1 {
			return slots[0]
		}
	}
	return nil
}

// CanHaveOrderList reports whether the slot has a name to put one beside, and members to put in it.
func (s *Slot) CanHaveOrderList() bool {
	return s.Name() != "" && (s.Settled() != module.SetKind || s.Type.Element != nil && s.Type.Element.Kind.IsPrimitive())
}
