package flow

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// This file reads the bound that a test puts on a length or another number:
//
//	validation { condition = var.ports == null || length(var.ports) <= 1 }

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
	case condition.Op == module.Conditional && args[0].Operation() == hclsyntax.OpNotEqual:
		if !s.isComparedToNull(args[0]) {
			return unbounded
		}
		return s.limitBy(args[1])
	case condition.Op == module.Conditional:
		return max(s.limitBy(args[0]), s.limitBy(args[2]))
	case operation == hclsyntax.OpLogicalAnd:
		return min(s.limitBy(args[0]), s.limitBy(args[1]))
	case operation == hclsyntax.OpLogicalOr:
		return max(s.limitBy(args[0]), s.limitBy(args[1]))
	case operation == hclsyntax.OpEqual && s.isComparedToNull(condition):
		return 0
	}
	return guard{condition, true}.limitOn(lengthOf(s.isReadBy))
}

func (s *Slot) isComparedToNull(test *module.Expr) bool {
	return test.Args[1].IsNull() && s.isReadBy(test.Args[0])
}

// isReadBy reports whether e is the slot, read by its name.
func (s *Slot) isReadBy(e *module.Expr) bool {
	if s.Parent == nil {
		return e.Ref == module.VariableRef && e.Name == s.Variable.Name
	}
	return e.Op == module.Access && s.Name() != "" && StepOf(e.Args[1]).Name == s.Name() && s.Parent.isReadBy(e.Args[0])
}

// lengthOf returns a test for the length of a collection, also with a fallback for null.
func lengthOf(isCollection func(*module.Expr) bool) func(*module.Expr) bool {
	return func(e *module.Expr) bool {
		if e.IsCall("try") {
			e = e.Args[0]
		}
		if !e.IsCall("length") {
			return false
		}
		for e = e.Args[0]; !isCollection(e) && e.IsCall("keys", "values", "coalesce"); {
			e = e.Args[0]
		}
		return isCollection(e)
	}
}

// Each operator that compares numbers has one that says the opposite, and one that says the same of swapped operands.
var (
	negated = map[*hclsyntax.Operation]*hclsyntax.Operation{
		hclsyntax.OpNotEqual: hclsyntax.OpEqual, hclsyntax.OpGreaterThan: hclsyntax.OpLessThanOrEqual,
		hclsyntax.OpGreaterThanOrEqual: hclsyntax.OpLessThan, hclsyntax.OpLessThan: hclsyntax.OpGreaterThanOrEqual,
		hclsyntax.OpLessThanOrEqual: hclsyntax.OpGreaterThan,
	}
	mirrored = map[*hclsyntax.Operation]*hclsyntax.Operation{
		hclsyntax.OpEqual: hclsyntax.OpEqual, hclsyntax.OpGreaterThan: hclsyntax.OpLessThan,
		hclsyntax.OpGreaterThanOrEqual: hclsyntax.OpLessThanOrEqual,
	}
)

// limitOn returns the highest value that a guard allows a number to have.
func (g guard) limitOn(isNumber func(*module.Expr) bool) int {
	limit := unbounded
	for _, part := range g.split() {
		limit = min(limit, part.comparedTo(isNumber))
	}
	return limit
}

func (g guard) comparedTo(isNumber func(*module.Expr) bool) int {
	args, operation := g.test.Args, g.test.Operation()
	isListed := g.holds && g.test.IsCall("contains") && len(args) == 2 && args[0].Op == module.Tuple && isNumber(args[1])
	if isListed {
		highest := 0
		for _, allowed := range args[0].Args {
			highest = max(highest, written(allowed))
		}
		return highest
	}
	if !g.holds {
		operation = negated[operation]
	}
	if operation == nil {
		return unbounded
	}
	number, other := args[0], args[1]
	if !isNumber(number) {
		number, other, operation = other, number, mirrored[operation]
	}
	switch limit := written(other); {
	case limit == unbounded || !isNumber(number):
		return unbounded
	case operation == hclsyntax.OpEqual, operation == hclsyntax.OpLessThanOrEqual:
		return limit
	case operation == hclsyntax.OpLessThan:
		return limit - 1
	}
	return unbounded
}
