package flow

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// This file tells collections that never hold two members, and so have no order to lose:
//
//	merge(var.tls ? { https = 443 } : {}, var.tls ? {} : { http = 80 })
//	validation { condition = length(var.ports) <= 1 }

// guard is a test, and the outcome that it must have.
type guard struct {
	test  *module.Expr
	holds bool
}

// split returns the simplest guards that follow from g.
func (g guard) split() []guard {
	switch operation := g.test.Operation(); {
	case isNegation(g.test):
		return guard{g.test.Args[0], !g.holds}.split()
	case operation == hclsyntax.OpLogicalAnd && g.holds, operation == hclsyntax.OpLogicalOr && !g.holds:
		return slices.Concat(guard{g.test.Args[0], g.holds}.split(), guard{g.test.Args[1], g.holds}.split())
	}
	return []guard{g}
}

func isNegation(e *module.Expr) bool {
	unary, isUnary := e.Node.(*hclsyntax.UnaryOpExpr)
	return isUnary && unary.Op == hclsyntax.OpLogicalNot && len(e.Args) == 1
}

// excludes reports whether two guards cannot both be met.
func (g guard) excludes(other guard) bool {
	if !g.test.IsComparison() || !other.test.IsComparison() {
		return g.holds != other.holds && g.test.Equals(other.test)
	}
	if !g.test.Args[0].Equals(other.test.Args[0]) {
		return false
	}
	x, y := g.test.Args[1], other.test.Args[1]
	if x.Equals(y) {
		return g.wantsEqual() != other.wantsEqual()
	}
	areDistinct := x.Op == module.Literal && y.Op == module.Literal && x.Constant().Equals(y.Constant()).False()
	return areDistinct && g.wantsEqual() && other.wantsEqual()
}

func (g guard) wantsEqual() bool { return (g.test.Operation() == hclsyntax.OpEqual) == g.holds }

// guardsOf returns what must be so for e to have members.
func guardsOf(e *module.Expr) []guard {
	switch {
	case e.Op == module.Conditional && IsBlank(e.Args[2]):
		return guard{e.Args[0], true}.split()
	case e.Op == module.Conditional && IsBlank(e.Args[1]):
		return guard{e.Args[0], false}.split()
	}
	return nil
}

// joinsOneAtMost reports whether a call joins operands of one member, of which no two are ever filled together.
func (a *Analysis) joinsOneAtMost(e *module.Expr) bool {
	var earlier [][]guard
	for _, arg := range e.Args {
		guards := guardsOf(arg)
		mayCoincide := func(others []guard) bool {
			return !slices.ContainsFunc(others, func(g guard) bool { return slices.ContainsFunc(guards, g.excludes) })
		}
		if e.Spread || guards == nil || slices.ContainsFunc(earlier, mayCoincide) || a.Of(arg).Order().Size == Many {
			return false
		}
		earlier = append(earlier, guards)
	}
	return true
}

// isLimitedToOne reports whether a validation rejects a second member of a variable.
func (s *Slot) isLimitedToOne() bool {
	return slices.ContainsFunc(s.Variable.Block.Blocks, func(b *module.Block) bool {
		return b.Type == "validation" && b.Expr("condition") != nil && s.isLimitedBy(b.Expr("condition"))
	})
}

// isLimitedBy reports whether a condition holds only while the slot is null or has one member at most.
func (s *Slot) isLimitedBy(condition *module.Expr) bool {
	args := condition.Args
	switch operation := condition.Operation(); {
	case condition.Op == module.Conditional && args[0].Operation() == hclsyntax.OpNotEqual:
		return s.isComparedToNull(args[0]) && s.isLimitedBy(args[1])
	case condition.Op == module.Conditional:
		return s.isLimitedBy(args[0]) && s.isLimitedBy(args[2])
	case operation == hclsyntax.OpLogicalAnd:
		return slices.ContainsFunc(args, s.isLimitedBy)
	case operation == hclsyntax.OpLogicalOr:
		return s.isLimitedBy(args[0]) && s.isLimitedBy(args[1])
	case operation == hclsyntax.OpEqual && s.isComparedToNull(condition):
		return true
	case operation == nil || !args[0].IsCall("length") || len(args[0].Args) != 1 || !s.isReadBy(args[0].Args[0]):
		return false
	case operation == hclsyntax.OpEqual, operation == hclsyntax.OpLessThanOrEqual:
		return countSize(args[1]) < Many
	default:
		return operation == hclsyntax.OpLessThan && StepOf(args[1]).Name == "2"
	}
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
