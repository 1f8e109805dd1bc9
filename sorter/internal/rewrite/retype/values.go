package retype

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/draft"
	"tflint-ruleset-unordered/sorter/internal/rewrite/local"
)

// The values that callers and defaults give to the inputs become lists:
//
//	{ web = 80, admin = 81 }          =>   [{ name = "web", port = 80 }, { name = "admin", port = 81 }]
//	{ for n in var.names : n => 1 }   =>   [for n in var.names : { name = n, port = 1 }]

func (t *retyping) convertValues() error {
	for _, value := range local.InnerFirst(t.values) {
		if err := t.requireOneType(value); err != nil {
			return err
		}
		if err := t.convert(value); err != nil {
			return err
		}
	}
	for _, slot := range t.Slots {
		for _, argument := range slot.Variable.Arguments() {
			if err := t.RequireSameInference(argument, slot); err != nil {
				return err
			}
		}
		if err := t.RequireSameDefault(slot); err != nil {
			return err
		}
	}
	return nil
}

// requireOneType declines a null among the objects or lists of a map(any), or of an untyped map in a
// conditional. In the map it takes their type, but inside a record Terraform finds no type for it.
func (t *retyping) requireOneType(value *module.Expr) error {
	infersElements := func(slot *flow.Slot) bool {
		isMapOfAny := slot.Type.Element != nil && slot.Type.Element.Kind == module.AnyKind
		return isMapOfAny || isUntyped(slot) && slices.ContainsFunc(t.reads, isUnified)
	}
	i := slices.IndexFunc(t.Slots, infersElements)
	if i < 0 || t.layout.Form != local.PairForm || !t.Lister.MixesNullWithRecords(t.Elements(t.Of(value))) {
		return nil
	}
	return t.DeclineAt(value, "a null entry would no longer take the type of the others; "+
		"declare the type of the elements of "+t.Slots[i].String())
}

func (t *retyping) convert(value *module.Expr) error {
	// A list variable takes a set as it is. But no finding would be left to say that it is sorted.
	hasOrderToGive := t.IsWritable(value.File()) && t.Lister.IsLosing(t.Of(value)) && !t.KeepOrder
	if t.isSet && !hasOrderToGive {
		return nil
	}
	if err := t.Lister.Value(value, t.layout); err != nil {
		return err
	}
	return t.RequireAllowed(value, t.Code(value))
}

// accepts reports whether a passed value arrives only where the new form is expected.
func (t *retyping) accepts(use flow.Use) bool {
	slots := t.Receivers(use)
	return len(slots) > 0 && !slices.ContainsFunc(slots, func(slot *flow.Slot) bool { return !t.Has(slot) })
}

// inputAbove returns a wrapper's input that one of the values is computed from, or nil.
func (t *retyping) inputAbove() *flow.Slot {
	for _, value := range t.values {
		if slot := t.inputBehind(value); slot != nil && slot.Variable.Block.Module == value.Module() {
			return slot
		}
	}
	return nil
}

// inputBehind returns a map or set input that sorts a value and does not change, or nil.
func (t *retyping) inputBehind(value *module.Expr) *flow.Slot {
	for _, loss := range t.Of(value).Order().Lost() {
		if loss.Cause == flow.Input && !t.Has(loss.Slot) {
			return loss.Slot
		}
	}
	return nil
}

// staysSorted reports whether a value is a map whose order is written nowhere that the fix can see.
func (t *retyping) staysSorted(value *module.Expr) bool {
	v := t.Of(value).Filled()
	isUnwritten := v.Order().Size == flow.Many && v.Order().IsKept() && !local.AreLiterals(v)
	return !t.KeepOrder && !t.isSet && (isUnwritten || t.inputBehind(value) != nil)
}

// staysSet reports whether a value is a set that the fix has to leave as it is.
func (t *retyping) staysSet(value *module.Expr) bool {
	isOutOfReach := !t.IsWritable(value.File()) && t.Lister.IsLosing(t.Of(value)) || t.inputBehind(value) != nil
	return !t.KeepOrder && t.isSet && isOutOfReach
}

// record notes each input in the fix, with the arguments that change.
func (t *retyping) record(tookLists bool) {
	for _, slot := range t.Slots {
		changed := draft.ChangedInput{Slot: slot, TookLists: tookLists}
		for _, argument := range slot.Variable.Arguments() {
			cells := t.At(argument.Expr, slot.Path)
			if !t.isSet && len(t.In(cells)) > 0 {
				changed.Arguments = append(changed.Arguments, argument)
			}
			for _, cell := range cells {
				if t.isValue[cell.Expr] && (t.staysSorted(cell.Expr) || t.staysSet(cell.Expr)) {
					changed.Unordered = append(changed.Unordered, cell.Expr)
				}
			}
		}
		t.Fix.Inputs = append(t.Fix.Inputs, changed)
	}
}
