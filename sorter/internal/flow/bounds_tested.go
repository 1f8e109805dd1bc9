package flow

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// This file reads the bound that a test puts on a length or another number:
//
//	length(var.ports) <= 1    contains([0, 1], length(var.ports))    !(i >= 3)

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

// limitOnMembers returns how many members a guard allows a collection, or one that it is made from, to have.
func (g guard) limitOnMembers(e *module.Expr) int {
	limit := unbounded
	for _, part := range g.split() {
		null := part.wantedNull()
		for source := e; source != nil; source = source.BoundingOperand() {
			if null != nil && null.Equals(source) {
				return 0
			}
			limit = min(limit, part.comparedTo(lengthOf(source.Equals)))
		}
	}
	return limit
}

// wantedNull returns what a guard wants to be null, or nil.
func (g guard) wantedNull() *module.Expr {
	if g.test.IsComparison() && g.wantsEqual() && g.test.Args[1].IsNull() {
		return g.test.Args[0]
	}
	return nil
}

// isNeverMet reports whether a guard wants null of an input that has a default in the place of null.
func (a *Analysis) isNeverMet(g guard) bool {
	if g.wantedNull() == nil {
		return false
	}
	cells, _ := a.Cells(g.wantedNull())
	return len(cells) == 1 && cells[0].Slot() != nil && cells[0].Slot().replacesNull()
}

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
