package flow

import (
	"cmp"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// This file bounds a collection by what the callers of a private module pass. Unlike evaluation, it needs no values:
//
//	access = merge(var.access, { groups = [] })      leaves no member in toset(var.access.groups)
//	disks  = var.big ? { data = 500 } : {}           leaves one in var.disks

// IsGivenOneAtMost reports whether no caller can give a collection a second member.
func (a *Analysis) IsGivenOneAtMost(e *module.Expr) bool {
	return !a.mayBeGivenSeveral(a.Of(cmp.Or(e.InstanceFeed(), e)), 0)
}

func (a *Analysis) mayBeGivenSeveral(v Value, depth int) bool {
	return depth > maxBoundDepth || slices.ContainsFunc(v, func(s *Shape) bool {
		switch {
		case s.Order().Size < Many:
			return false
		case s.Slot != nil:
			return s.Slot.mayBeGivenSeveral()
		case s.Expr != nil && s.Expr.BoundingOperand() != nil:
			operand := s.Expr.BoundingOperand()
			return a.mayBeGivenSeveral(a.Of(cmp.Or(operand.InstanceFeed(), operand)), depth+1)
		}
		return true
	})
}

// mayBeGivenSeveral remembers its answer, since layers of wrappers multiply the ways to one slot.
func (s *Slot) mayBeGivenSeveral() bool {
	if s.givenSeveral == nil {
		s.givenSeveral = new(true) // what a cycle sees
		*s.givenSeveral = !s.Variable.IsWhollyInReach() ||
			s.analysis.mayBeGivenSeveral(s.analysis.In(slices.Concat(s.Supplied(), s.Defaults())), 0)
	}
	return *s.givenSeveral
}
