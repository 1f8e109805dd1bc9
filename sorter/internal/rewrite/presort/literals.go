package presort

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/draft"
)

// literal is a tuple that reaches the list, through variables that convert its elements.
type literal struct {
	*module.Expr
	through []*flow.Slot
}

// literalsIn follows a list back to all the places where it is written.
func (s sorting) literalsIn(v flow.Value, through []*flow.Slot, seen map[*flow.Slot]bool) ([]literal, error) {
	var found []literal
	for _, shape := range v.Filled() {
		switch slot := shape.Slot; {
		case slot == nil && shape.Expr != nil && shape.Expr.Op == module.Tuple:
			found = append(found, literal{shape.Expr, through})
		case slot == nil && shape.Order().Size < flow.Many:
		case slot == nil || shape.Kind == module.SetKind:
			return nil, s.DeclineAt(cmp.Or(shape.Expr, s.argumentWith(shape, through), s.list),
				"the list is computed, so it cannot be written in today's order; "+alignLater)
		case isUnifiedByPosition(slot):
			return nil, s.DeclineAt(s.list, slot.String()+" is untyped inside a typed collection, which converts "+
				"its elements by their positions; declare its type, or "+alignLater)
		case !seen[slot]:
			seen[slot] = true
			if err := s.requireCallers(slot); err != nil {
				return nil, err
			}
			given, err := s.literalsIn(s.GivenDirectly(slot), slices.Concat([]*flow.Slot{slot}, through), seen)
			if err != nil {
				return nil, err
			}
			found = append(found, given...)
		}
	}
	return found, nil
}

// isUnifiedByPosition reports whether a slot is like the names of list(object({ names = any })). Terraform gives
// all those tuples one type, position by position, so moving an element can turn its numbers into strings.
func isUnifiedByPosition(slot *flow.Slot) bool {
	for above := slot.Parent; above != nil && slot.Type.Kind == module.AnyKind; above = above.Parent {
		if above.Type.Element != nil {
			return true
		}
	}
	return false
}

// argumentWith returns the argument that gives a shape to the first of some slots, or nil.
func (s sorting) argumentWith(shape *flow.Shape, slots []*flow.Slot) *module.Expr {
	if len(slots) == 0 {
		return nil
	}
	for _, argument := range slots[0].Variable.Arguments() {
		if slices.Contains(s.In(s.At(argument.Expr, slots[0].Path)), shape) {
			return argument.Expr
		}
	}
	return nil
}

// requireCallers declines if the values of a slot are out of reach.
func (s sorting) requireCallers(slot *flow.Slot) error {
	if err := cmp.Or(draft.RequireReadable(slot), s.RequireAllCallers(slot, alignLater)); err != nil {
		return err
	}
	if !slot.Variable.HasRealCallers() {
		return draft.Decline("the order of " + slot.String() + " comes from callers that are out of reach, " +
			"whatever examples and tests pass; " + alignLater)
	}
	return nil
}

// elementsOf evaluates a literal's elements as the last variable on its way holds them.
func (s sorting) elementsOf(l literal) []cty.Value {
	elements := make([]cty.Value, len(l.Args))
	for i, element := range l.Args {
		elements[i] = s.Constant(element, nil)
		for _, slot := range l.through {
			if slot.Type.Element != nil {
				elements[i], _ = slot.Type.Element.Convert(elements[i])
			}
		}
	}
	return elements
}
