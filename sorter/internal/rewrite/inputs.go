package rewrite

import (
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// need adds a slot to those whose interface changes.
func (w *work) need(slot *flow.Slot) {
	if w.changes(slot) {
		return
	}
	w.slots = append(w.slots, slot)
	declaration := slot.Variable.Block
	switch {
	case w.ordersInputs && w.isListed(slot):
		// Its declaration stays as it is.
	case declaration.Module.IsInstalled():
		w.decline("the module is installed from elsewhere; fix it at its source")
	case w.Obstacle(declaration.File.Path) != "":
		w.decline("the file that declares " + slot.String() + ", " + w.home.PathTo(declaration.File) + ", " + w.Obstacle(declaration.File.Path))
	case declaration.Module.MayHide(slot.Variable.Name) && (!w.ordersInputs || slot.Parent != nil || declaration.Module.HasTwins()):
		w.decline("an override or .tofu file replaces code that reads " + slot.String() + "; change both versions by hand")
	case slot.Variable.Unreadable() != nil:
		w.decline("a file that may set " + slot.String() + " does not parse; mend it first")
	}
	for above := slot.Parent; above != nil; above = above.Parent {
		if above.Type.Kind == module.SetKind {
			w.decline(slot.String() + " is inside a set, whose order depends on all that it holds; fix " + above.String() + " first")
		}
	}
}

func (w *work) requireNoStray(slot *flow.Slot) {
	if stray := slot.Variable.Stray(); stray != nil {
		w.decline(w.home.PathTo(stray) + " seems to set " + slot.String() + ", and belongs to no module; try --inputs=order")
	}
}

// changes reports whether the interface of a slot changes. An untyped slot has several names:
// var.all[*].rules covers var.all.web.rules.
func (w *work) changes(slot *flow.Slot) bool {
	return slot != nil && slices.ContainsFunc(w.slots, func(other *flow.Slot) bool {
		return other.Variable == slot.Variable &&
			slices.EqualFunc(other.Path, slot.Path, func(a, b flow.Step) bool { return a == b || a == flow.Each && slot.Type.Expr == nil })
	})
}

// receivers returns the slots that a passed value arrives in.
func (d *draft) receivers(use flow.Use) (slots []*flow.Slot) {
	for _, v := range use.Expr.Attribute.Receivers() {
		slots = append(slots, d.Slot(v).At(use.Path)...)
	}
	return slots
}

// feedsChangedInputs reports whether a passed value arrives only where the new form is expected.
func (d *draft) feedsChangedInputs(use flow.Use) bool {
	slots := d.receivers(use)
	return len(slots) > 0 && !slices.ContainsFunc(slots, func(slot *flow.Slot) bool { return !d.changes(slot) })
}

// seesAttribute returns a use that would notice a new attribute, given the uses of that attribute.
// Unifications are left to changesAlike.
func (d *draft) seesAttribute(uses []flow.Use, unified *[]flow.Use, seen map[*flow.Slot]bool) *module.Expr {
	for _, use := range uses {
		switch {
		case len(use.Path) == 0 || use.Expr.Attribute.Name == "type":
		case use.Role == flow.Unified, use.Role == flow.Deduped:
			*unified = append(*unified, use)
		case use.Role != flow.Passed:
			return use.Expr
		default:
			if e := d.receiverSees(use, unified, seen); e != nil {
				return e
			}
		}
	}
	return nil
}

func (d *draft) receiverSees(use flow.Use, unified *[]flow.Use, seen map[*flow.Slot]bool) *module.Expr {
	for _, slot := range d.receivers(use) {
		if slot.Parent.Type.Element != nil {
			return use.Expr // the object arrives as a map
		}
		// An object type drops the attribute, unless it declares one of that name.
		if !seen[slot] {
			seen[slot] = true
			if e := d.seesAttribute(slot.Uses(), unified, seen); e != nil {
				return e
			}
		}
	}
	return nil
}

// changesAlike reports whether all that a unification joins are declared inputs that change, so
// that their types still agree, or whether all that distinct() takes for equal stay so.
func (d *draft) changesAlike(use flow.Use, path flow.Path) bool {
	if use.Role == flow.Deduped {
		return !d.mayTellRepeats(d.In(d.At(use.Expr, path)))
	}
	if use.Expr.Parent.IsCall("lookup") {
		return false
	}
	for _, holder := range d.In(d.At(use.Expr.Parent, path[:len(path)-1])).Filled() {
		cells := holder.Parts(path[len(path)-1])
		if holder.Kind == module.AnyKind || len(cells) != 1 || !d.changes(cells[0].Slot()) {
			return false
		}
	}
	return true
}

// mayTellRepeats reports whether two collections in reach could be equal today, and differ once
// they have an order. distinct() would then keep the elements that hold both.
func (d *draft) mayTellRepeats(v flow.Value) bool {
	orders, seen := map[string]string{}, map[*flow.Shape]bool{}
	for pending := v.Filled(); len(pending) > 0; pending = pending[1:] {
		switch s := pending[0]; {
		case seen[s]:
		case s.Slot != nil:
			pending = append(pending, d.In(append(s.Slot.Defaults(), s.Slot.Supplied()...)).Filled()...)
		case s.Order().Incidental || s.Order().Size < flow.Many:
		case s.Expr == nil || !isListable(s.Expr):
			return true
		default:
			keys, _ := flow.LiteralKeys(s.Expr)
			set, order := quoteAll(slices.Sorted(slices.Values(keys))), quoteAll(keys)
			if other, ok := orders[set]; ok && other != order {
				return true
			}
			orders[set] = order
		}
		seen[pending[0]] = true
	}
	return false
}

// orderPath returns the path of the order list beside the value at path.
func orderPath(path flow.Path) flow.Path {
	last := len(path) - 1
	return append(slices.Clip(path[:last]), flow.Step{Name: path[last].Name + flow.OrderSuffix})
}

// orderedPath is the inverse of orderPath.
func orderedPath(path flow.Path) flow.Path {
	last := len(path) - 1
	return append(slices.Clip(path[:last]), flow.Step{Name: strings.TrimSuffix(path[last].Name, flow.OrderSuffix)})
}

// record notes which of a slot's arguments the fix rewrites.
func (d *draft) record(slot *flow.Slot, arguments []*module.Attribute) {
	d.fix.Inputs = append(d.fix.Inputs, ChangedInput{Slot: slot, Arguments: arguments})
}
