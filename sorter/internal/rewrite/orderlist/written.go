package orderlist

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
	"tflint-ruleset-unordered/sorter/internal/rewrite/local"
)

const secretKeys = "the keys are sensitive or ephemeral, and an order list would hold them in a variable that is not; " +
	"make the input a list"

// writtenOrder returns the order list that a value suggests, or nothing. The slot that the value
// fills may be nil.
//
//	{ web = 80, admin = 81 }          =>   ["web", "admin"]
//	{ for n in var.names : n => 1 }   =>   var.names
func (l *Lists) writtenOrder(e *module.Expr, slot *flow.Slot) (code.Expr, error) {
	value := l.Of(e).Filled()
	if len(value) == 0 || slot != nil && !l.suits(value, slot) {
		return code.Expr{}, nil
	}
	if slot != nil && slot.Parent == nil && l.HasSecretKeys(e) {
		return code.Expr{}, l.DeclineAt(e, secretKeys)
	}
	if literal := soleLiteral(value); literal != nil && slot != nil {
		list := l.literalOrder(literal, slot, code.SyntaxOf(e.File()))
		if list.IsZero() {
			return list, nil
		}
		return list, l.RequireCopyable(literal, e.File())
	}
	order := value.KeyedOrder()
	hasNoOrder := order.Incidental || order.Size < flow.Many && !l.areJoined
	staysSorted := l.KeepOrder && !order.Has(flow.Input) && !local.AreLiterals(value)
	if hasNoOrder || staysSorted {
		for _, loss := range order.Losses {
			l.Lister.Restore(loss.Expr)
		}
		return code.Expr{}, nil
	}
	if value.Some(local.MayBeList) && !local.IsKeyed(value) && l.Taint(value)&flow.Unknown != 0 {
		return code.Expr{}, nil // an unknown member would make all the blocks unknown
	}
	keys, err := l.Lister.Keys(e, l.areJoined)
	if err != nil || !keys.HasOrder() {
		return code.Expr{}, err
	}
	return keys.List(), l.RequireAllowed(e, keys.List())
}

// suits reports whether the order of a value can be that of a slot's order list. An untyped map
// input also takes lists and sets, whose keys are no strings; and a set is sorted by its own type.
func (l *Lists) suits(v flow.Value, slot *flow.Slot) bool {
	if slot.Settled() != module.SetKind {
		return v.All(local.MayBeMap)
	}
	return !l.KeepOrder || !v.Order().Has(flow.Input) || slices.Concat(l.Elements(v), l.Elements(slot.Value())).IsUniform()
}

// soleLiteral returns the literal that a value is, if all its keys or members are written out.
func soleLiteral(v flow.Value) *module.Expr {
	if len(v) != 1 || v[0].Expr == nil {
		return nil
	}
	literal := v[0].Expr
	if literal.IsCall("toset", "tolist") {
		literal = literal.Args[0]
	}
	isComputed := func(e *module.Expr) bool { return e.Op != module.Literal }
	if _, ok := flow.LiteralKeys(literal); ok || literal.Op == module.Tuple && !slices.ContainsFunc(literal.Args, isComputed) {
		return literal
	}
	return nil
}

// literalOrder spells out the keys or members of a literal.
func (l *Lists) literalOrder(literal *module.Expr, slot *flow.Slot, syntax code.Syntax) code.Expr {
	orders, ok := l.GivenOrders(literal, slot)
	// Under --keep-order a list in sorted order is where the next entry can go last.
	isNeedless := !l.areJoined && (len(orders.Written) < 2 || orders.Agree() && !l.KeepOrder && !l.Lister.Rekeys)
	if !ok || isNeedless || l.Of(literal).Order().Incidental {
		return code.Expr{}
	}
	return code.Tuple(syntax.Primitives(l.wanted(orders))...)
}

func (l *Lists) wanted(orders flow.Orders) []cty.Value {
	if l.KeepOrder {
		return orders.Planned
	}
	return orders.Written
}

// neutralOrder returns an order list that moves nothing, for a value that must have one.
func neutralOrder(e *module.Expr) code.Expr {
	if keys, _ := flow.LiteralKeys(e); len(keys) == 1 {
		return code.Tuple(code.SyntaxOf(e.File()).String(keys[0]))
	}
	return code.Tuple()
}
