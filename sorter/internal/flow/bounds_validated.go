package flow

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// This file reads how many members the validations of a variable allow a part of it to have. Each of these allows one:
//
//	var.ports == null || length(var.ports) <= 1
//	alltrue([for pool in var.pools : length(pool.ports) <= 1])
//	alltrue([for port in var.ports : port == 443])                 if var.ports is a set
//
// Such a limit is part of the declaration, so it sets Order.Size, and fixes rely on it.

// limit returns how many members the validations of a variable allow the slot to have.
func (s *Slot) limit() int {
	limit := unbounded
	for _, b := range s.Variable.Block.Blocks {
		if b.Type == "validation" && b.Expr("condition") != nil {
			limit = min(limit, s.limitBy(b.Expr("condition")))
		}
	}
	return limit
}

// limitBy returns how many members the slot can have while a condition holds.
func (s *Slot) limitBy(condition *module.Expr) int {
	args := condition.Args
	switch operation := condition.Operation(); {
	case condition.Op == module.Conditional && s.isNullIf(guard{args[0], false}):
		return s.limitBy(args[1])
	case condition.Op == module.Conditional:
		return max(s.limitBy(args[0]), s.limitBy(args[2]))
	case operation == hclsyntax.OpLogicalAnd:
		return min(s.limitBy(args[0]), s.limitBy(args[1]))
	case operation == hclsyntax.OpLogicalOr:
		return max(s.limitBy(args[0]), s.limitBy(args[1]))
	case s.isNullIf(guard{condition, true}):
		return 0
	case condition.IsCall("alltrue") && args[0].IsCall("flatten"):
		return s.limitByEach(args[0].Args[0])
	case condition.IsCall("alltrue"):
		return s.limitByEach(args[0])
	}
	return min(guard{condition, true}.limitOn(lengthOf(s.isReadBy)), s.limitBySubtraction(condition))
}

// limitByEach is limitBy for a list of conditions that all hold, or for a list of such lists.
func (s *Slot) limitByEach(conditions *module.Expr) int {
	if conditions.Op != module.For {
		return unbounded
	}
	loop := conditions.Loop
	skipsOnlyNull := s.isNullIf(guard{loop.Filter, false})
	switch {
	case loop.Filter != nil && !skipsOnlyNull:
		return unbounded
	case s.isReadBy(loop.Source) && s.Type.Kind == module.SetKind:
		return valuesAllowed(loop.Value, func(e *module.Expr) bool { return e.Binder == conditions })
	case s.isReadBy(loop.Source) && s.Type.Kind == module.MapKind:
		isKey := func(e *module.Expr) bool { return e.Binder == conditions && e.Ref == module.LoopKeyRef }
		return valuesAllowed(loop.Value, isKey)
	case s.Parent != nil && s.Parent.isInside(loop.Source):
		return min(s.limitBy(loop.Value), s.limitByEach(loop.Value))
	}
	return unbounded
}

// valuesAllowed returns how many different values of a member pass a test.
func valuesAllowed(test *module.Expr, isMember func(*module.Expr) bool) int {
	limit := unbounded
	for _, g := range (guard{test, true}).split() {
		args := g.test.Args
		switch {
		case g.test.IsComparison() && g.wantsEqual() && isMember(args[0]) && args[1].Op == module.Literal:
			limit = 1
		case g.holds && g.test.IsCall("contains") && len(args) == 2 && isMember(args[1]):
			limit = min(limit, literalsIn(args[0]))
		}
	}
	return limit
}

// limitBySubtraction reads length(setsubtract(var.ports, [443])) == 0.
func (s *Slot) limitBySubtraction(condition *module.Expr) int {
	if s.Type.Kind != module.SetKind {
		return unbounded
	}
	for e := range condition.All() {
		isRest := e.IsCall("setsubtract") && len(e.Args) == 2 && s.isReadBy(e.Args[0])
		if isRest && (guard{condition, true}).limitOn(lengthOf(e.Equals)) == 0 {
			return literalsIn(e.Args[1])
		}
	}
	return unbounded
}

// literalsIn returns the length of a list of literals.
func literalsIn(list *module.Expr) int {
	if list.Op != module.Tuple || !isWrittenOut(list) {
		return unbounded
	}
	return len(list.Args)
}

// isNullIf reports whether a guard wants the slot, or what holds it, to be null.
func (s *Slot) isNullIf(g guard) bool {
	null := g.wantedNull()
	return null != nil && s.isInside(null)
}

// isInside reports whether e is the slot, or one that holds it.
func (s *Slot) isInside(e *module.Expr) bool {
	return s.isReadBy(e) || s.Parent != nil && s.Parent.isInside(e)
}

// isReadBy reports whether e is the slot, read by its name or as the variable of a loop.
func (s *Slot) isReadBy(e *module.Expr) bool {
	switch {
	case s.Parent == nil:
		return e.Ref == module.VariableRef && e.Name == s.Variable.Name
	case s.Name() == "":
		return e.Ref == module.LoopValueRef && s.Parent.isReadBy(Iterated(e))
	}
	return e.Op == module.Access && StepOf(e.Args[1]).Name == s.Name() && s.Parent.isReadBy(e.Args[0])
}
