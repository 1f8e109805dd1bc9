package draft

import (
	"fmt"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
)

// Given returns what the defaults and the callers in reach put into a slot, through any wrappers.
func (s *Setting) Given(slot *flow.Slot) flow.Value {
	var given flow.Value
	slots := []*flow.Slot{slot}
	for next := 0; next < len(slots); next++ { // the slice grows meanwhile
		for _, shape := range s.GivenDirectly(slots[next]) {
			given = append(given, shape)
			if shape.Slot != nil && !slices.Contains(slots, shape.Slot) {
				slots = append(slots, shape.Slot)
			}
		}
	}
	return given
}

// GivenDirectly is Given, but stops at the inputs of wrappers.
func (s *Setting) GivenDirectly(slot *flow.Slot) flow.Value {
	return s.In(append(slot.Defaults(), slot.Supplied()...))
}

// Receivers returns the slots that a passed value arrives in, and nothing for any other use.
func (s *Setting) Receivers(use flow.Use) (slots []*flow.Slot) {
	for _, v := range use.Receivers {
		slots = append(slots, s.Slot(v).At(use.Path)...)
	}
	return slots
}

// RequireReadable declines if a caller of a slot may be hidden in a broken file.
func RequireReadable(slot *flow.Slot) error {
	if slot.Variable.Unreadable() != nil {
		return Decline("a file that may set " + slot.String() + " does not parse; mend it first")
	}
	return nil
}

// RequireAllCallers declines if some place may set a slot, but cannot be followed.
func (d *Draft) RequireAllCallers(slot *flow.Slot, instead string) error {
	gap := slot.Variable.Gap()
	if gap == nil {
		return nil
	}
	return Decline(fmt.Sprintf("at %s:%d, %s, so not all that sets %s can be rewritten; %s",
		d.Home.PathTo(gap.File), gap.File.Line(gap.Start), gap.Reason, slot, instead))
}
