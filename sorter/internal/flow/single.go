package flow

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// This file tells collections that never hold two members, and so have no order to lose:
//
//	merge(var.tls ? { https = 443 } : {}, var.tls ? {} : { http = 80 })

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
func (a *Analysis) guardsOf(e *module.Expr) []guard {
	switch e = a.definitionOf(cmp.Or(e.InstanceFeed(), e)); {
	case e.Op == module.Conditional && IsBlank(e.Args[2]):
		return guard{e.Args[0], true}.split()
	case e.Op == module.Conditional && IsBlank(e.Args[1]):
		return guard{e.Args[0], false}.split()
	}
	return nil
}

// joinsOneAtMost reports whether a call joins operands of one member, of which no two are ever filled together.
func (a *Analysis) joinsOneAtMost(e *module.Expr) bool {
	var cases [][]guard
	for _, arg := range e.Args {
		guards := a.guardsOf(arg)
		if e.Spread || guards == nil || a.Of(arg).Order().Size == Many {
			return false
		}
		cases = append(cases, guards)
	}
	return areExclusive(cases)
}

// areExclusive reports whether no two cases can have all their guards met together.
func areExclusive(cases [][]guard) bool {
	for i, guards := range cases {
		if slices.ContainsFunc(cases[:i], func(others []guard) bool { return !contradict(guards, others) }) {
			return false
		}
	}
	return true
}

func contradict(some, others []guard) bool {
	return slices.ContainsFunc(some, func(g guard) bool { return slices.ContainsFunc(others, g.excludes) })
}
