package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// variable returns nil if the variable has no value.
func (in *Instance) variable(v *module.Variable) *Term {
	if v == nil {
		return nil
	}
	var given *Term
	if in.caller == nil {
		given = in.shared.inputs.Given(in, v)
	} else if argument := in.caller.Block.Expr(v.Name); argument != nil {
		given = in.caller.Scope.Eval(argument)
	}
	return in.Receive(v, given)
}

// Receive applies a variable's default and type to what it is given, which may be nil.
func (in *Instance) Receive(v *module.Variable, given *Term) *Term {
	if v.Default != nil && (given == nil || !v.Nullable && given.Value.IsNull()) {
		given = in.Top.Eval(v.Default)
	}
	if given == nil {
		return nil
	}
	received := in.constrained(given, v.Type)
	received.Failed = received.Failed || !v.Nullable && given.Value.IsNull() && in.shared.isStrict
	return received.hiddenIf(v.Sensitive)
}

// constrained returns a value as the type of a variable or an output converts it.
func (in *Instance) constrained(given *Term, t *module.Type) *Term {
	converted, fits := t.Convert(given.Value)
	result := in.typed(given, converted, t)
	result.Failed = result.Failed || !fits && in.shared.isStrict
	if given.hasMarks() {
		return result.remarked(markedLike(converted, given))
	}
	return result
}

// typed traces a converted value to what was given, and to the defaults of optional attributes.
func (in *Instance) typed(given *Term, converted cty.Value, t *module.Type) *Term {
	switch {
	case !in.shared.needsDraft(converted):
		return given.withoutDraft(converted)
	case t.Expr == nil || t.Kind == module.AnyKind:
		return given.as(converted, given.origin)
	}
	elements := given.as(converted, Origin{By: Computed, Expr: t.Expr})
	if t.Kind == module.SetKind || t.Kind == module.TupleKind {
		return elements
	}
	result := given.as(converted, elements.origin)
	result.draft = func() []Entry {
		drafts := slices.Clone(elements.Entries())
		for i, e := range drafts {
			part, partType := given.child(e.Key), t.Element
			if t.Kind == module.ObjectKind {
				field := t.Field(e.Key.AsString())
				if field == nil {
					continue
				}
				if partType = field.Type; field.Default != nil && (part == nil || part.Value.IsNull()) {
					part = in.Top.Eval(field.Default)
				}
			}
			if part != nil && partType != nil {
				drafts[i].Term = in.typed(part, e.Term.Value, partType)
			}
		}
		return drafts
	}
	return result
}
