package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// MayClash reports whether an unknown puts off a clash of types. A conditional that has chosen a list over
// a value of unknown type fails if that turns out to be a map, and a call checks no operand
// before all types are known.
func (t *Term) MayClash() bool {
	return t.hasUnknownStep(func(step *Term) bool { return step.choosesListOverUntyped() || step.joinsWrongKind() })
}

// mayComeToBeHidden reports whether an unknown puts off a mark that a conditional would take from one of
// its results, chosen or not. Some functions pass on the marks of their operands only once all are known.
func mayComeToBeHidden(conditional *Term, results []*Term) bool {
	takesMark := func(step *Term) bool { return slices.ContainsFunc(step.inputs, (*Term).hasMarks) }
	mayBeMarked := func(result *Term) bool { return isUnknown(result) && result.hasUnknownStep(takesMark) }
	return !conditional.IsSensitive() && slices.ContainsFunc(results, mayBeMarked)
}

// hasUnknownStep reports whether one of the terms that keep t from being known passes a test.
func (t *Term) hasUnknownStep(test func(*Term) bool) bool {
	seen := map[*Term]bool{}
	for pending := []*Term{t}; len(pending) > 0; pending = pending[1:] {
		next := pending[0]
		if seen[next] || next.isWhollyKnown() {
			continue
		}
		if test(next) {
			return true
		}
		seen[next], pending = true, append(pending, next.inputs...)
		for _, entry := range next.Entries() {
			pending = append(pending, entry.Term)
		}
	}
	return false
}

func (t *Term) isWhollyKnown() bool {
	if !t.hasKnownness {
		t.hasKnownness, t.isAllKnown = true, funcs.IsWhollyKnown(t.Value)
	}
	return t.isAllKnown
}

// MayClash reports whether an unknown puts off the failure of a variable or local.
func (e *Evaluation) MayClash() bool { return slices.ContainsFunc(e.named, (*Term).MayClash) }

func (t *Term) choosesListOverUntyped() bool {
	if e := t.origin.Expr; e == nil || e.Op != module.Conditional || len(t.inputs) != len(e.Args) {
		return false
	}
	isList := func(result *Term) bool { return isSequence(result.Value) }
	isUntyped := func(result *Term) bool { return isUnknown(result) && result.Value.Type() == cty.DynamicPseudoType }
	results := t.inputs[1:]
	return t.inputs[0].Value.IsKnown() && slices.ContainsFunc(results, isList) && slices.ContainsFunc(results, isUntyped)
}

// joinsWrongKind reports whether concat() is given a map, or merge() a list.
func (t *Term) joinsWrongKind() bool {
	e := t.origin.Expr
	// IsCall would leave out a call that spreads its last argument.
	joins := e != nil && e.Op == module.Call && (e.Name == "concat" || e.Name == "merge")
	if !joins || len(t.inputs) != len(e.Args) {
		return false
	}
	isWrong := IsKeyed
	if e.Name == "merge" {
		isWrong = isSequence
	}
	return slices.ContainsFunc(spread(e, t.inputs), func(operand Entry) bool { return isWrong(operand.Term.Value) })
}

func isSequence(v cty.Value) bool {
	return v.Type().IsListType() || v.Type().IsSetType() || v.Type().IsTupleType()
}
