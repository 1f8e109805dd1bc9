package local

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
)

// This file has the questions about values and forms that several rewrites ask.

// IsKeyed reports whether a value is a map, as declared or as its callers show.
func IsKeyed(v flow.Value) bool {
	isShown := false
	for _, s := range v {
		switch {
		case s.Kind.IsKeyed():
			isShown = true
		case s.Kind != module.AnyKind:
			return false
		case s.Slot != nil && s.Slot.Settled() == module.MapKind:
			isShown = true
		}
	}
	return isShown
}

// MayBeMap reports whether a kind is a map, or is not known.
func MayBeMap(k module.Kind) bool { return k.IsKeyed() || k == module.AnyKind }

// MayBeList reports whether a kind is a list, or is not known.
func MayBeList(k module.Kind) bool { return k.IsSequence() || k == module.AnyKind }

func isListOrSet(k module.Kind) bool { return k.IsSequence() || k == module.SetKind }

// isNoList reports whether flatten() would leave a value whole.
func isNoList(v flow.Value) bool {
	return v.All(func(k module.Kind) bool { return k.IsKeyed() || k.IsPrimitive() })
}

// IsListable reports whether e is an object literal in which no entry can replace another.
func IsListable(e *module.Expr) bool {
	keys, areWritten := flow.LiteralKeys(e)
	hasOneEntry := e.Op == module.Object && len(e.Args) == 2
	return hasOneEntry || areWritten && len(slices.Compact(slices.Sorted(slices.Values(keys)))) == len(keys)
}

// AreLiterals reports whether a value can only be one of some object literals.
func AreLiterals(v flow.Value) bool {
	return !slices.ContainsFunc(v, func(s *flow.Shape) bool { return !isObjectLiteral(s) })
}

func isObjectLiteral(s *flow.Shape) bool { return s.Expr != nil && s.Expr.Op == module.Object }

// keepsKeys reports whether a loop is { for k, v in M : k => … }.
func keepsKeys(loop *module.Expr) bool {
	return loop.Loop.Key.Ref == module.LoopKeyRef && loop.Loop.Key.Binder == loop
}

// HasKeysOfInput reports whether some keys of a map are those of an input, and not made anew by a loop.
func (l *Lister) HasKeysOfInput(e *module.Expr) bool {
	seen := map[*flow.Shape]bool{}
	for pending := slices.Clone(l.Of(e)); len(pending) > 0; pending = pending[1:] {
		switch s := pending[0]; {
		case s.Slot != nil:
			return true
		case seen[s] || s.Expr == nil:
		case s.Expr.Op == module.For && s.Expr.Loop.Key != nil && keepsKeys(s.Expr):
			pending = append(pending, l.Of(s.Expr.Loop.Source)...)
		case s.Expr.Op == module.Call, s.Expr.Op == module.Conditional:
			for _, operand := range s.Expr.Args {
				pending = append(pending, l.Of(operand)...)
			}
		}
		seen[pending[0]] = true
	}
	return false
}

// isElementOf reports whether e is the value variable of a loop.
func isElementOf(e, loop *module.Expr) bool { return e.Ref == module.LoopValueRef && e.Binder == loop }

// isSimpleLoop reports whether e builds a map with one entry for each turn of its loop. A loop that
// gives an input new keys is not: it sorts the entries anew, for callers without an order list too.
func (l *Lister) isSimpleLoop(e *module.Expr) bool {
	if e.Op != module.For || e.Loop.Key == nil || e.Loop.Grouped {
		return false
	}
	return keepsKeys(e) && !l.maySortIndexes(e) || !l.OrdersInputs || !l.Of(e).Order().Has(flow.Input)
}

// maySortIndexes reports whether a loop that keeps the keys of an input must stay for the callers that
// pass a list and set no order list: it sorts their indexes as text.
func (l *Lister) maySortIndexes(loop *module.Expr) bool {
	return l.OrdersInputs && slices.ContainsFunc(l.Of(loop.Loop.Source), (*flow.Shape).IsUntypedInput)
}

// mayBeGivenMap reports whether a value that counts as a list is an untyped input, for which only empty maps are written.
func (l *Lister) mayBeGivenMap(v flow.Value) bool {
	return slices.ContainsFunc(v, func(s *flow.Shape) bool {
		isOpen := s.IsUntypedInput() && !s.Slot.IsShown()
		return isOpen && slices.ContainsFunc(slices.Concat(v, l.Given(s.Slot)), isObjectLiteral)
	})
}

// isGivenListsAndMaps reports whether a value is an untyped input that counts as a list, although an empty
// map is written for it too.
func (l *Lister) isGivenListsAndMaps(v flow.Value) bool {
	return slices.ContainsFunc(v, func(s *flow.Shape) bool {
		isList := s.IsUntypedInput() && s.Slot.IsShown() && s.Slot.Settled() == module.ListKind
		return isList && slices.ContainsFunc(slices.Concat(v, l.Given(s.Slot)), isObjectLiteral)
	})
}

// loopOrder is the order in which a loop meets the elements of its source.
func (l *Lister) loopOrder(loop *module.Expr) flow.Order {
	if l.Of(loop).Order().Has(flow.Input) {
		return l.Of(loop.Loop.Source).KeyedOrder()
	}
	return l.Of(loop.Loop.Source).Order()
}

// IsLosing reports whether the draft is to restore the order of a value. The losses of a single entry
// count too: it may be merged with others.
func (l *Lister) IsLosing(v flow.Value) bool {
	return slices.ContainsFunc(v.KeyedOrder().Losses, func(loss flow.Loss) bool {
		return loss.Cause != flow.Listed && (loss.Cause != flow.Input || l.OrdersInputs)
	})
}

// asKey returns the code of a key, given as fragment, as the string that a map makes of it.
func (l *Lister) asKey(key *module.Expr, fragment code.Expr) code.Expr {
	if l.isString(key) {
		return fragment
	}
	return code.Call("tostring", fragment)
}

func (l *Lister) hasUniformElements(e *module.Expr) bool { return l.Elements(l.Of(e)).IsUniform() }

// indexable strips a fallback that has no keys from a declared map, or from an input that keeps its try().
func (l *Lister) indexable(e *module.Expr) *module.Expr {
	hasBlankFallback := e.IsCall("try", "coalesce") && len(e.Args) == 2 && flow.IsBlank(e.Args[1])
	movesMarks := e.IsCall("coalesce") && l.MayBeSensitive(e) // from the parts to the whole
	if hasBlankFallback && !movesMarks && code.IsPlain(e.Args[0]) && (l.Of(e.Args[0]).Is(module.MapKind) || l.keepsTry(e)) {
		return e.Args[0]
	}
	return e
}

// isLoose reports whether a value that is iterated as a map may be a list or a set after all.
func (l *Lister) isLoose(e *module.Expr) bool { return !l.Of(e).All(module.Kind.IsKeyed) }

func (l *Lister) holdsNull(slot *flow.Slot) bool { return l.Given(slot).May(module.NullKind) }

// IsCaught reports whether an error in e selects a fallback.
func IsCaught(e *module.Expr) bool {
	for ; e.Parent != nil; e = e.Parent {
		if e.Parent.IsCall("can") || e.Parent.IsCall("try") && e.Parent.Args[len(e.Parent.Args)-1] != e {
			return true
		}
	}
	return false
}
