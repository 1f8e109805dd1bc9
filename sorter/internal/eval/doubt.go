package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// MayClash reports whether an unknown puts off a clash of types. A conditional that has chosen a list over
// a value of unknown type fails if that turns out to be a map, and concat() checks nothing before all types are known.
func (t *Term) MayClash() bool {
	seen := map[*Term]bool{}
	for pending := []*Term{t}; len(pending) > 0; pending = pending[1:] {
		next := pending[0]
		if seen[next] || next.Value.IsWhollyKnown() {
			continue
		}
		if next.choosesListOverUntyped() || next.concatenatesMap() {
			return true
		}
		seen[next], pending = true, append(pending, next.inputs...)
	}
	return false
}

func (t *Term) choosesListOverUntyped() bool {
	if e := t.origin.Expr; e == nil || e.Op != module.Conditional || len(t.inputs) != len(e.Args) {
		return false
	}
	isList := func(result *Term) bool { return isSequence(result.Value) }
	isUntyped := func(result *Term) bool { return isUnknown(result) && result.Value.Type() == cty.DynamicPseudoType }
	results := t.inputs[1:]
	return t.inputs[0].Value.IsKnown() && slices.ContainsFunc(results, isList) && slices.ContainsFunc(results, isUntyped)
}

func (t *Term) concatenatesMap() bool {
	isMap := func(operand *Term) bool { return IsKeyed(operand.Value) }
	return t.origin.Expr.IsCall("concat") && !t.origin.Expr.Spread && slices.ContainsFunc(t.inputs, isMap)
}

func isSequence(v cty.Value) bool {
	return v.Type().IsListType() || v.Type().IsSetType() || v.Type().IsTupleType()
}
