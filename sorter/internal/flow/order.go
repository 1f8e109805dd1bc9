package flow

import (
	"cmp"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// Cause is a reason why a collection is not iterated as written. A block is reported under the
// highest one that it has.
type Cause int

// The causes.
const (
	// Listed is an Input that an order list makes up for.
	Listed Cause = iota
	// Input is a map or set variable.
	Input
	// Literal is a map or set written in the module.
	Literal
	// NumericKeys is a map whose keys are numbers, which sort as text.
	NumericKeys
	// LostOrder is a list that passes through a set or map.
	LostOrder
)

// Loss is one place where order is lost: Slot for Input and Listed, and Expr otherwise.
type Loss struct {
	Cause Cause
	Expr  *module.Expr
	Slot  *Slot
	// Detour, if set, is the module call or the function call by which the loss arrives.
	Detour *module.Expr
}

// Gravest returns the first of the losses with the highest cause.
func Gravest(losses []Loss) Loss {
	return slices.MaxFunc(losses, func(x, y Loss) int { return int(x.Cause - y.Cause) })
}

// Size bounds the number of members.
type Size int

// The sizes.
const (
	Empty Size = iota
	One
	Many
)

// Order is what is known of the order in which a collection is iterated.
type Order struct {
	Losses []Loss
	Size   Size
	// Incidental order is none that an author wrote: it is sorted on purpose, or comes from outside.
	Incidental bool
	// IsForeign means that members come from a value of unknown shape or from range(), and have no written order here.
	IsForeign bool
	// Sorter, if set, is the last to sort such members. That is no Loss, since no rewrite can tell which order to restore.
	Sorter *module.Expr

	// resorters sort members that were sorted before, the last first. merger is the last merge() or setunion().
	resorters []*module.Expr
	merger    *module.Expr
	// IsFiltered means that a loop leaves members out, perhaps all those of a loss.
	IsFiltered bool
	// isLookedUp means that a filter picks sorted members by a computed value, and may well find just one.
	isLookedUp bool
}

// including returns the order with what is foreign in a part of the collection, and with what has sorted that part.
func (o Order) including(part Order) Order {
	if part.Size == Many {
		o.IsForeign, o.Sorter = o.IsForeign || part.IsForeign, cmp.Or(o.Sorter, part.Sorter)
		o.resorters, o.merger = module.Unique(slices.Concat(o.resorters, part.resorters)), cmp.Or(o.merger, part.merger)
		o.IsFiltered, o.isLookedUp = o.IsFiltered || part.IsFiltered, o.isLookedUp || part.isLookedUp
	}
	return o
}

// IsSorted reports whether a map or set decides the order, whatever the source of the members.
func (o Order) IsSorted() bool { return o.Size == Many && (len(o.Losses) > 0 || o.Sorter != nil) }

// Lost returns the losses that can show, which takes two members.
func (o Order) Lost() []Loss {
	if o.Size < Many {
		return nil
	}
	return o.Losses
}

// Has reports whether a loss that can show has one of the causes.
func (o Order) Has(causes ...Cause) bool {
	return slices.ContainsFunc(o.Lost(), func(l Loss) bool { return slices.Contains(causes, l.Cause) })
}

// IsKept reports whether the collection is iterated as its author means it to be.
func (o Order) IsKept() bool { return !o.Has(Literal, Input, NumericKeys, LostOrder) }

// Order returns the order of one shape.
func (s *Shape) Order() Order {
	switch {
	case s.ordered != nil:
	case s.order != nil:
		s.ordered = &Order{Size: Many, Incidental: true} // what a cycle sees
		*s.ordered = s.order()
	case s.Kind == module.NullKind || s.Kind.IsPrimitive():
		return Order{}
	default:
		return Order{Size: Many, Incidental: true, IsForeign: s.Kind == module.AnyKind}
	}
	return *s.ordered
}

// Order returns the order of a value, whichever shape it has.
func (v Value) Order() Order { return v.orderAs(false) }

// KeyedOrder is Order for a value that is used as a map, which settles an untyped input that
// nothing else does.
func (v Value) KeyedOrder() Order { return v.orderAs(true) }

// keyedBy is KeyedOrder for a value that e uses as a map, which one of unknown shape then is too,
// unless its alternatives show that a list will do.
func (v Value) keyedBy(e *module.Expr) Order {
	order := v.KeyedOrder()
	isUnknown := func(s *Shape) bool {
		return s.Kind == module.AnyKind && s.Slot == nil && Called(s.Expr).Effect != funcs.Finds
	}
	if slices.ContainsFunc(v, isUnknown) && !v.Filled().Some(module.Kind.IsSequence) {
		order.Sorter = cmp.Or(order.Sorter, e)
	}
	return order
}

func (v Value) orderAs(keyed bool) Order {
	joined := Order{Incidental: true}
	var single []Loss
	for _, s := range v {
		o := s.Order()
		if keyed && s.Slot != nil && s.Slot.isOpen() {
			o.Losses = []Loss{{Cause: Input, Slot: s.Slot}}
		}
		joined = joined.including(o)
		joined.Size = max(joined.Size, o.Size)
		joined.Incidental = joined.Incidental && (o.Incidental || o.Size == Empty)
		joined.Losses = append(joined.Losses, o.Lost()...)
		if o.Size == One {
			single = append(single, o.Losses...)
		}
	}
	if joined.Size == One {
		// These show once merge() puts several together.
		joined.Losses = single
	}
	joined.Losses = module.Unique(joined.Losses)
	return joined
}

// chain returns the order of collections that follow one another.
func chain(orders ...Order) Order {
	chained := Order{Incidental: true}
	for _, o := range orders {
		chained = chained.including(o)
		chained.Size = min(Many, chained.Size+o.Size)
		chained.Incidental = chained.Incidental && (o.Incidental || o.Size == Empty)
		chained.Losses = append(chained.Losses, o.Lost()...)
	}
	chained.Losses = module.Unique(chained.Losses)
	return chained
}

// absorbed drops the literals that are sorted into an input. Their entries have no place of their
// own, since callers must find theirs where they are today.
func (o Order) absorbed() Order {
	if o.Has(Input) {
		o.Losses = slices.DeleteFunc(slices.Clone(o.Losses), func(l Loss) bool { return l.Cause == Literal })
	}
	return o
}

// sortedBy returns the order after e has put the members into a set or map. Order that was lost
// before stays lost where it was first.
func (o Order) sortedBy(e *module.Expr, cause Cause) Order {
	if o.IsKept() && !o.Incidental {
		o.Losses = append(slices.Clip(o.Lost()), Loss{Cause: cause, Expr: e})
	}
	if o.IsForeign {
		o.Sorter = e
	}
	return o
}

// OrderMatters reports whether a use of a whole collection can tell its members' order.
func OrderMatters(e *module.Expr) bool {
	switch parent := e.Parent; {
	case parent == nil:
		return true
	case parent.IsComparison():
		return !IsBlank(e.Opposite())
	case parent.IsCall("contains"):
		return parent.Args[0] != e
	case parent.Op == module.For && parent.Loop.Source == e:
		loop := parent.Loop
		return len(loop.KeyUses) > 0 || loop.Grouped || loop.Key == nil && OrderMatters(parent)
	case parent.Op == module.Splat && parent.Args[0] == e, parent.Op == module.Conditional,
		Called(parent).Has(funcs.OnlyMoves):
		return OrderMatters(parent)
	default:
		return !Called(parent).Has(funcs.IgnoresOrder)
	}
}
