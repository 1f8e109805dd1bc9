package flow

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// Taint says what may be special about some part of a value.
type Taint uint8

// The taints.
const (
	// Unknown parts are not known until apply.
	Unknown Taint = 1 << iota
	// Sensitive parts are marked as sensitive, or are ephemeral.
	Sensitive
)

// Taint returns the taints of a value and of all its parts, as far as callers in reach show.
func (a *Analysis) Taint(v Value) (taint Taint) {
	for _, s := range v {
		taint |= a.shapeTaint(s)
	}
	return taint
}

// TaintOf is Taint for an expression. A sensitive condition marks the result that it chooses.
func (a *Analysis) TaintOf(e *module.Expr) Taint {
	taint := a.Taint(a.Of(e))
	if e.Op == module.Conditional {
		for _, part := range e.Args {
			taint |= a.TaintOf(part) & Sensitive
		}
	}
	return taint
}

// IsSensitive reports whether the value as a whole is sensitive.
func (v Value) IsSensitive() bool {
	filled := v.Filled()
	for _, s := range filled {
		if !s.IsSensitive() {
			return false
		}
	}
	return len(filled) > 0
}

// IsSensitive reports whether the shape as a whole is sensitive, even if it is empty.
func (s *Shape) IsSensitive() bool { return s.taint&Sensitive != 0 }

// ownsMembers reports whether the members of a call's result do not show where they come from.
func ownsMembers(e *module.Expr) bool {
	row := Called(e)
	convertsMembers := row.Members == funcs.Strings && row.Passes != funcs.Keys || row.Effect == funcs.Converts
	return convertsMembers || row.Has(funcs.Hides)
}

func (a *Analysis) shapeTaint(s *Shape) Taint {
	taint, ok := a.taints[s]
	if ok {
		return taint
	}
	taint = s.taint
	a.taints[s] = taint
	switch {
	case s.holdsSecret != nil:
		if s.holdsSecret() {
			taint |= Sensitive
		}
	case s.from != nil:
		taint |= a.Taint(a.In(s.from))
	case s.Slot != nil:
		taint |= a.Taint(a.In(s.Slot.Supplied()))
	case s.Expr != nil && (s.Kind == module.AnyKind || s.Kind.IsPrimitive() || ownsMembers(s.Expr)):
		for _, arg := range s.Expr.Args {
			taint |= a.TaintOf(arg)
		}
	case s.parts != nil:
		taint |= a.Taint(a.Elements(Value{s}))
		// A collection is also sensitive if what it is made from, or its keys, are.
		if s.Expr != nil {
			for _, arg := range s.Expr.Args {
				taint |= a.TaintOf(arg) & Sensitive
			}
		}
	}
	a.taints[s] = taint
	return taint
}

// markedAsWhole returns the cells that e reads, which are sensitive if it takes them from a collection
// that is marked as a whole. The parts of a variable know that themselves.
func (a *Analysis) markedAsWhole(e *module.Expr, cells []Cell) []Cell {
	isMarked := func(s *Shape) bool { return s.IsSensitive() && s.Slot == nil }
	if e.Op != module.Reference && slices.ContainsFunc(a.Of(e.Args[0]), isMarked) {
		return a.concealed(cells)
	}
	return cells
}

// concealed returns cells that hold the same values, marked as sensitive at every depth.
func (a *Analysis) concealed(cells []Cell) (marked []Cell) {
	for _, s := range a.In(cells) {
		if a.marked[s] == nil {
			twin := &Shape{Kind: s.Kind, Expr: s.Expr, taint: Sensitive, from: []Cell{{Shape: s}}, order: s.Order}
			twin.parts = func(step Step) []Cell { return a.concealed(s.Parts(step)) }
			a.marked[s], a.marked[twin] = twin, twin
		}
		marked = append(marked, Cell{Shape: a.marked[s]})
	}
	return marked
}
