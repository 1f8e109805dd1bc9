package rewrite

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// retyping is the change of some map or set inputs to lists.
type retyping struct {
	*draft
	layout *layout
	// givers are the expressions that must now yield a list. Those that only hand on a changing
	// input are relays, and yield one already.
	givers []*module.Expr
	relays map[*module.Expr]bool
	// takers are the expressions that now yield a list where the code expects a map or set.
	takers []*module.Expr
	seen   map[*module.Expr]bool
	isSet  bool
	// locals names the maps that are rebuilt once for all uses.
	locals map[*module.Variable]string
}

// maxWrappers bounds how far up retype looks for an input to start with.
const maxWrappers = 8

// retype returns the fix that makes an input a list. If a wrapper computes its value from a map
// input of its own, that one goes first: only a list has an order to pass on.
func (r *Rewriter) retype(home *module.Module, slot *flow.Slot, wrappers int) (fix *Fix, declined *Declined) {
	var above *flow.Slot
	for _, flat := range []bool{true, false} {
		if fix, declined = r.attempt(home, func(d *draft) { above = d.listInputs(slot, flat) }); fix != nil {
			break
		}
	}
	if fix != nil && above != nil && wrappers > 0 && !r.KeepOrder {
		if first, _ := r.retype(home, above, wrappers-1); first != nil {
			first.Precedes = fix.Moves
			return first, nil
		}
	}
	return fix, declined
}

// listInputs retypes an input, and with it all that must match. It returns a wrapper's input that
// one of the values is computed from, or nil.
func (d *draft) listInputs(first *flow.Slot, flat bool) *flow.Slot {
	t := &retyping{draft: d, relays: map[*module.Expr]bool{}, seen: map[*module.Expr]bool{}, isSet: first.Settled() == module.SetKind}
	d.inPlace, d.fix.Retypes = true, true
	d.need(first)
	for i := 0; i < len(d.slots) && d.reason == ""; i++ {
		t.explore(d.slots[i])
	}
	for _, use := range d.unified {
		if !d.changesAlike(use, use.Path) {
			d.declineAt(use.Expr, "the object that holds the input is unified or compared with others; change them all by hand")
		}
	}
	t.chooseLayout(flat)
	if d.reason != "" {
		return nil
	}
	t.adaptTakers()
	// Inner literals first, since outer ones take their text along.
	slices.SortStableFunc(t.givers, func(a, b *module.Expr) int { return (a.End - a.Start) - (b.End - b.Start) })
	for _, giver := range t.givers {
		d.copies = 0
		t.convertGiver(giver)
	}
	for _, slot := range d.slots {
		t.changeType(slot)
	}
	for _, giver := range t.givers {
		for _, loss := range d.Of(giver).Order().Lost() {
			if loss.Cause == flow.Input && !d.changes(loss.Slot) && loss.Slot.Variable.Block.Module == giver.Module() {
				return loss.Slot
			}
		}
	}
	return nil
}

func (t *retyping) explore(slot *flow.Slot) {
	switch kind := slot.Settled(); {
	case slot.IsMixed(), t.isSet != (kind == module.SetKind), kind != module.MapKind && kind != module.SetKind && kind != module.AnyKind:
		t.decline("callers give " + slot.String() + " values of different kinds; declare its type first")
	case t.isSet && slot.Type.Kind == module.AnyKind:
		t.decline(slot.String() + " is a set only because its callers pass one; pass a list there instead")
	}
	if !t.isSet {
		t.requireNoStray(slot)
	}
	t.checkReaders(slot)
	for _, argument := range slot.Variable.Arguments() {
		// The variables of a test file reach every module that it runs.
		if !t.isSet && argument.Block != nil && argument.Block.Type == "variables" {
			t.take([]flow.Use{{Role: flow.Passed, Expr: argument.Expr, Path: slot.Path}})
		}
		if slot.Type.Kind == module.AnyKind && slices.ContainsFunc(t.In(t.At(argument.Expr, slot.Path)), isOpaque) {
			t.declineAt(argument.Expr, "the value may be a map or a list, and "+slot.String()+" takes both; declare its type first")
		}
		for _, cell := range t.At(argument.Expr, slot.Path) {
			t.give(cell, argument.Expr)
		}
	}
	for _, cell := range slot.Defaults() {
		t.give(cell, nil)
	}
	t.take(slot.Occurrences())
}

func isOpaque(s *flow.Shape) bool { return s.Kind == module.AnyKind && s.Slot == nil }

// checkReaders notes the blocks that will move, whose own fixes follow this one.
func (t *retyping) checkReaders(slot *flow.Slot) {
	for _, block := range t.Readers(slot) {
		if !t.Matters(block) && !t.Ignored(block) {
			continue
		}
		if t.Ignored(block) {
			t.declineAt(block.Feed(), "an ignored block reads the same input; remove the annotation, or try --inputs=order")
		}
		t.fix.Moves = append(t.fix.Moves, block)
	}
}

// give makes a cell hold a list.
func (t *retyping) give(cell flow.Cell, at *module.Expr) {
	e := cell.Expr
	switch slot := cell.Slot(); {
	case slot != nil && t.isSet && slot.Settled() != module.SetKind:
	case slot != nil:
		t.need(slot)
	case e == nil && t.isSet, e != nil && (t.seen[e] || e.IsNull()):
	case e == nil:
		t.declineAt(at, "the object that holds the input is computed, so it cannot be rewritten; try --inputs=order")
	case !t.isSet && t.Of(e).Filled().Some(func(k module.Kind) bool { return k != module.AnyKind && !k.IsKeyed() }):
		t.declineAt(e, "the value shares its place with the input, but is no map; try --inputs=order")
	case t.relay(e):
	case t.isSet && (e.Attribute.IsLocal() || e.IsDecoded()):
	default:
		t.seen[e], t.givers = true, append(t.givers, e)
		if !t.isSet {
			t.requireWritable(e)
			t.takeFromHolder(e)
		}
	}
}

func (t *retyping) requireWritable(e *module.Expr) {
	if obstacle := t.Obstacle(e.File().Path); obstacle != "" {
		t.decline(t.placeOf(e) + " would have to change, but " + obstacle + ", or try --inputs=order")
	}
}

// relay changes a wrapper's own input along, if e only hands that on.
func (t *retyping) relay(e *module.Expr) bool {
	core := e
	for core.IsCall("try", "coalesce") && len(core.Args) == 2 && flow.IsBlank(core.Args[1]) {
		core = core.Args[0]
	}
	cells, _ := t.Cells(core)
	if len(cells) == 0 || core.IsCall("lookup") && len(core.Args) == 3 && !flow.IsBlank(core.Args[2]) || e.Attribute.Block != nil && e.Attribute.Block.Type == "variables" {
		return false
	}
	for _, cell := range cells {
		slot := cell.Slot()
		if slot == nil || slot.Variable.Block.Module != e.Module() || slot.IsMixed() ||
			t.isSet && slot.Type.Kind != module.SetKind || !t.isSet && slot.Settled() != module.MapKind && slot.Settled() != module.AnyKind {
			return false
		}
	}
	t.seen[e], t.relays[e] = true, true
	t.relyOn(e)
	for _, cell := range cells {
		t.need(cell.Slot())
	}
	t.takeFromHolder(e)
	return true
}

// takeFromHolder follows a value that is a member of a literal to the other readers of that literal.
func (t *retyping) takeFromHolder(e *module.Expr) {
	switch holder := e.Parent; {
	case holder == nil || e.Attribute.Name == "type" || holder.Op == module.Call:
	case holder.Op == module.Object:
		t.take(t.Occurrences(holder, flow.Path{flow.StepOf(flow.KeyOf(e))}))
	case holder.Op == module.For && holder.Loop.Grouped:
		t.take(t.Occurrences(holder, flow.Path{flow.Each, flow.Each}))
	default:
		t.take(t.Occurrences(holder, flow.Path{flow.Each}))
	}
}

func (t *retyping) take(uses []flow.Use) {
	for _, use := range uses {
		switch use.Role {
		case flow.Walked:
		case flow.Unified, flow.Deduped:
			t.unified = append(t.unified, use)
		case flow.Passed:
			for _, slot := range t.receivers(use) {
				if !t.isSet {
					t.need(slot)
				} else if slot.Type.Kind != module.SetKind {
					t.declineAt(use.Expr, "the set is passed on inside an object, to a variable that would see its new order; try --inputs=order")
				}
			}
		case flow.Reached:
			t.reach(use.Expr)
		default:
			t.declineAt(use.Expr, "the object that holds the input is used whole, so its new type would show; pass its attributes one by one")
		}
	}
}

// reach makes sure that all that a taker may yield changes alike.
func (t *retyping) reach(e *module.Expr) {
	if slices.Contains(t.takers, e) {
		return
	}
	t.takers = append(t.takers, e)
	t.requireWritable(e)
	cells, ok := t.Cells(e)
	if t.isSet {
		if !t.Of(e).Filled().Is(module.SetKind) {
			t.declineAt(e, "the value may be the set or something else; try --inputs=order")
		}
		return
	}
	if !ok {
		t.declineAt(e, "the input is reached in a way that cannot be rewritten; try --inputs=order")
	}
	if e.IsCall("lookup") && len(e.Args) == 3 && !flow.IsBlank(e.Args[2]) {
		cells = append(slices.Clip(cells), flow.Cell{Expr: e.Args[2]})
	}
	for _, cell := range cells {
		t.give(cell, e)
	}
}

// chooseLayout uses flat records if flat is set and they hold, and declines if they do not.
func (t *retyping) chooseLayout(flat bool) {
	t.layout = &layout{form: pairForm, keyName: "key", valueName: "value", showsType: true, isMap: true, keepsNull: true}
	if t.isSet {
		t.layout = &layout{form: setForm, keepsNull: true}
	} else if flat {
		names := slices.DeleteFunc([]string{"name", "key"}, func(name string) bool { return !t.canFoldKey(name) })
		if len(names) == 0 {
			t.decline("the key cannot be an attribute of the values")
			return
		}
		t.layout.form, t.layout.keyName = flatForm, names[0]
	}
}

// canFoldKey reports whether the values are concrete objects, never null, that nothing reads whole.
func (t *retyping) canFoldKey(name string) bool {
	for _, slot := range t.slots {
		element := slot.Type.Element
		if element == nil || element.Kind != module.ObjectKind || !element.IsConcrete() || element.Field(name) != nil {
			return false
		}
	}
	for _, giver := range t.givers {
		for _, s := range t.Elements(t.Of(giver)) {
			if s.Expr == nil || s.Expr.Op != module.Object || s.Expr.IsDecoded() || s.Expr.Member(name) != nil {
				return false
			}
		}
	}
	var unified []flow.Use
	for _, taker := range t.takers {
		uses := t.Uses(taker, flow.Path{flow.Each, {Name: name}})
		isRead := slices.ContainsFunc(uses, func(use flow.Use) bool { return len(use.Path) == 0 })
		if !t.relays[lift(taker)] && (isRead || t.seesAttribute(uses, &unified, map[*flow.Slot]bool{}) != nil) {
			return false
		}
	}
	return len(unified) == 0
}

func (t *retyping) convertGiver(e *module.Expr) {
	convert := func(d *draft) { d.listify(&reader{feed: e}, t.layout) }
	// A list variable takes a set as it is, so there the order is a gain and no duty.
	if !t.isSet || t.isWritable(e.File().Path) && t.isLosing(t.Of(e)) && !t.KeepOrder && t.probe(convert) == "" {
		convert(t.draft)
	}
}
