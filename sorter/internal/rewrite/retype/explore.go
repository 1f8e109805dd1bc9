package retype

import (
	"cmp"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/draft"
	"tflint-ruleset-unordered/sorter/internal/rewrite/inputs"
	"tflint-ruleset-unordered/sorter/internal/rewrite/local"
	"tflint-ruleset-unordered/sorter/internal/rewrite/orderlist"
)

// explore finds all that must change along with an input: the values that are given to it, the
// expressions that read it, and the inputs that it is passed to or comes from.
func explore(setting *draft.Setting, home *module.Module, first *flow.Slot) (*retyping, error) {
	t := &retyping{
		Changes: inputs.New(draft.New(setting, home)), isSet: first.Settled() == module.SetKind,
		passedOn: map[*module.Expr]bool{}, isValue: map[*module.Expr]bool{},
	}
	t.Lister.InPlace, t.Lister.Accepts, t.Lister.OrderLists = true, t.accepts, orderlist.New(t.Draft)
	t.Fix.Retypes = true
	return t, t.exploreFrom(first)
}

// leaveBehind notes a reason to decline, unless the input turns out to take lists and maps alike.
func (t *retyping) leaveBehind(reason error) { t.leftBehind = cmp.Or(t.leftBehind, reason) }

func (t *retyping) exploreFrom(first *flow.Slot) error {
	if err := t.Add(first); err != nil {
		return err
	}
	for next := 0; next < len(t.Slots); next++ { //nolint:intrange // the slice grows meanwhile
		slot := t.Slots[next]
		if err := cmp.Or(t.requireKind(slot), t.noteSinks(slot)); err != nil {
			return err
		}
		if err := t.findValues(slot); err != nil {
			return err
		}
		if err := t.follow(slot.Occurrences()); err != nil {
			return err
		}
	}
	for _, value := range t.values {
		isChanging := func(loss flow.Loss) bool { return loss.Cause == flow.Input && t.Has(loss.Slot) }
		if !t.isSet && slices.ContainsFunc(t.Of(value).Order().Lost(), isChanging) {
			return t.DeclineAt(value, "the value is computed from an input that would become a list at the same time; "+
				"give this call a variable of its own, or rewrite both by hand")
		}
	}
	for _, use := range t.Unified {
		if t.Unlike(use, use.Path) {
			return t.DeclineAt(use.Expr,
				"the object that holds the input is unified or compared with others; change them all by hand")
		}
	}
	return nil
}

func (t *retyping) requireKind(slot *flow.Slot) error {
	switch isSet := slot.Settled() == module.SetKind; {
	case t.isSet && isUntyped(slot):
		return draft.Decline(slot.String() + " is a set only because its callers pass one; pass a list there instead")
	case t.isSet != isSet, !t.isSet && !mayBeMapInput(slot) && !isUntyped(slot):
		return differentKinds(slot)
	case t.isSet:
		return nil // a list variable takes the set of a caller that is out of reach
	case slot.IsMixed() || !mayBeMapInput(slot):
		t.leaveBehind(differentKinds(slot))
	}
	t.leaveBehind(t.RequireAllCallers(slot, "change the type and its callers by hand"))
	return nil
}

func differentKinds(slot *flow.Slot) error {
	return draft.Decline("callers give " + slot.String() + " values of different kinds; declare its type first")
}

func mayBeMapInput(slot *flow.Slot) bool {
	return slot.Settled() == module.MapKind || slot.Settled() == module.AnyKind
}

// noteSinks notes the sinks that will move.
func (t *retyping) noteSinks(slot *flow.Slot) error {
	for _, sink := range t.Readers(slot) {
		if t.Ignored(sink) {
			return t.DeclineAt(sink.Feed, "an ignored list reads the same input, or one whose provider allows no other order; "+
				"remove any annotation, or use --inputs=order")
		}
		if t.sinks = append(t.sinks, sink); t.Matters(sink) {
			t.Fix.Moves = append(t.Fix.Moves, sink)
		}
	}
	return nil
}

func (t *retyping) findValues(slot *flow.Slot) error {
	isOpaque := func(s *flow.Shape) bool { return s.Kind == module.AnyKind && s.Slot == nil }
	for _, argument := range slot.Variable.Arguments() {
		// The variables of a test file reach every module that it runs.
		if !t.isSet && argument.IsFrom(module.Test) {
			passed := flow.Use{Role: flow.Passed, Expr: argument.Expr, Path: slot.Path, Receivers: argument.Receivers()}
			if err := t.followPassed(passed); err != nil {
				return err
			}
		}
		cells := t.At(argument.Expr, slot.Path)
		if slot.Type.Kind == module.AnyKind && slices.ContainsFunc(t.In(cells), isOpaque) {
			t.leaveBehind(t.DeclineAt(argument.Expr,
				"the value may be a map or a list, and "+slot.String()+" takes both; declare its type first"))
			cells = slices.DeleteFunc(slices.Clone(cells), func(cell flow.Cell) bool {
				return slices.ContainsFunc(t.In([]flow.Cell{cell}), isOpaque)
			})
		}
		if holder := t.holderInDataFile(argument, slot); holder != nil && !t.isSet {
			t.leaveBehind(t.Trust(holder))
		}
		if err := t.mustHoldLists(cells, argument.Expr); err != nil {
			return err
		}
	}
	return t.mustHoldLists(slot.Defaults(), nil)
}

// mustHoldLists notes the cells that an expression, which may be nil, leads to.
func (t *retyping) mustHoldLists(cells []flow.Cell, at *module.Expr) error {
	for _, cell := range cells {
		var err error
		switch slot := cell.Slot(); {
		case cell.Expr != nil:
			err = t.mustYieldList(cell.Expr)
		case t.isSet && (slot == nil || slot.Settled() != module.SetKind):
		case slot != nil:
			err = t.Add(slot)
		default:
			err = t.DeclineAt(at,
				"the object that holds the input is computed, so it cannot be rewritten; write its attributes out")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *retyping) mustYieldList(e *module.Expr) error {
	isNoMap := func(k module.Kind) bool { return !local.MayBeMap(k) }
	switch own := t.inputsPassedOn(e); {
	case t.isValue[e] || t.passedOn[e] || e.IsNull():
		return nil
	case !t.isSet && t.Of(e).Filled().Some(isNoMap):
		t.leaveBehind(t.DeclineAt(e, "the value shares its place with the input, but is no map; make them all lists by hand"))
		return nil
	case own != nil:
		return t.changeAlong(e, own)
	case t.isSet && (e.Attribute.IsLocal() || e.IsDecoded()):
		return nil
	case e.IsDecoded():
		return t.Trust(e)
	}
	t.isValue[e], t.values = true, append(t.values, e)
	if t.isSet {
		return nil
	}
	if err := t.requireWritable(e); err != nil {
		return err
	}
	return t.followHolder(e)
}

func (t *retyping) requireWritable(e *module.Expr) error {
	if obstacle := t.Obstacle(e.File().Path); obstacle != "" {
		return draft.Decline(t.PlaceOf(e) + " would have to change, but " + obstacle)
	}
	return nil
}

// inputsPassedOn returns a wrapper's own inputs, if e only hands those on.
func (t *retyping) inputsPassedOn(e *module.Expr) (own []*flow.Slot) {
	core := e
	for hasBlankFallback(core) {
		core = core.Args[0]
	}
	if hasOwnDefault(core) || e.Attribute.IsFrom(module.Test) {
		return nil
	}
	cells, _ := t.Cells(core)
	for _, cell := range cells {
		slot := cell.Slot()
		if slot == nil || slot.Variable.Block.Module != e.Module() {
			return nil
		}
		if t.isSet && slot.Type.Kind != module.SetKind || !t.isSet && !mayBeMapInput(slot) {
			return nil
		}
		own = append(own, slot)
	}
	return own
}

func (t *retyping) changeAlong(e *module.Expr, own []*flow.Slot) error {
	t.passedOn[e] = true
	t.RelyOn(e)
	for _, slot := range own {
		if err := t.Add(slot); err != nil {
			return err
		}
	}
	return t.followHolder(e)
}

// followHolder follows a value that is a member of a literal to the other readers of that literal.
func (t *retyping) followHolder(e *module.Expr) error {
	path := flow.Path{flow.Each}
	switch holder := e.Parent; {
	case holder == nil || e.Attribute.Name == "type" || holder.Op == module.Call:
		return nil
	case holder.Op == module.Object:
		path = flow.Path{flow.StepOf(flow.KeyOf(e))}
	case holder.Op == module.For && holder.Loop.Grouped:
		path = flow.Path{flow.Each, flow.Each}
	}
	return t.follow(t.Occurrences(e.Parent, path))
}

func (t *retyping) follow(uses []flow.Use) error {
	for _, use := range uses {
		var err error
		switch use.Role {
		case flow.Walked:
		case flow.Unified, flow.Deduped:
			t.NoteUnified(use)
		case flow.Passed:
			err = t.followPassed(use)
		case flow.Reached:
			err = t.noteRead(use.Expr)
		default:
			err = t.DeclineAt(use.Expr,
				"the value that holds the input is used whole, so its new type would show; pass its parts one by one")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *retyping) followPassed(use flow.Use) error {
	for _, slot := range t.Receivers(use) {
		if t.isSet && slot.Type.Kind != module.SetKind {
			return t.DeclineAt(use.Expr,
				"the set is passed on inside an object, to a variable that would see its new order; "+
					"declare that one a set too")
		}
		if !t.isSet {
			if err := t.Add(slot); err != nil {
				return err
			}
		}
	}
	return nil
}

// noteRead makes sure that all that an expression may yield changes alike.
func (t *retyping) noteRead(e *module.Expr) error {
	if slices.Contains(t.reads, e) {
		return nil
	}
	t.reads = append(t.reads, e)
	if err := t.requireWritable(e); err != nil {
		return err
	}
	cells, isNamed := t.Cells(e)
	switch {
	case t.isSet && !t.Of(e).Filled().Is(module.SetKind):
		return t.DeclineAt(e, "the value may be the set or something else; wrap the other values in toset()")
	case t.isSet:
		return nil
	case !isNamed:
		return t.DeclineAt(e, "the input is reached in a way that cannot be rewritten; read it by its name")
	case hasOwnDefault(e):
		cells = append(slices.Clip(cells), flow.Cell{Expr: e.Args[2]})
	}
	return t.mustHoldLists(cells, e)
}

// holderInDataFile returns an object of a data file that is passed on the way to a slot, or nil. Such
// an object may come to hold the map, even if it lacks it today.
func (t *retyping) holderInDataFile(argument *module.Attribute, slot *flow.Slot) *module.Expr {
	for depth := range slot.Path {
		for _, s := range t.In(t.At(argument.Expr, slot.Path[:depth])) {
			if s.Expr != nil && s.Expr.IsDecoded() {
				return s.Expr
			}
		}
	}
	return nil
}
