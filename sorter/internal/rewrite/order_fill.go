package rewrite

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/edit"
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// filling counts what became of the places that give a slot its value.
type filling struct {
	written int
	// missed is the first reason why a place that has an order got no list.
	missed string
}

func (d *draft) fillOrderLists(slot *flow.Slot) {
	var f filling
	var updated []*module.Attribute
	for _, argument := range slot.Variable.Arguments() {
		before := f.written
		d.fillArgument(argument, slot, &f)
		if f.written > before {
			updated = append(updated, argument)
		}
	}
	d.resetInOtherTfvars(slot, updated)
	d.fillDefaults(slot, &f)
	if f.written == 0 && f.missed != "" {
		d.decline(f.missed)
	}
	if !d.isListed(slot) {
		d.record(slot, updated)
	}
}

// resetInOtherTfvars keeps the order list of one tfvars file from outliving the value that another
// file replaces.
func (d *draft) resetInOtherTfvars(slot *flow.Slot, updated []*module.Attribute) {
	name, hasList := slot.Name()+flow.OrderSuffix, map[*module.Attribute]bool{}
	for _, argument := range updated {
		if argument.Block == nil && slot.Parent == nil {
			hasList[argument] = true
		}
	}
	for _, setting := range slot.Variable.Settings() {
		if len(hasList) > 0 && setting.Block == nil && !hasList[setting] && setting.Sibling(name) == nil && d.isWritable(setting.File.Path) {
			d.addOrderArgument(setting, name, d.fullPreference(setting.Expr))
		}
	}
}

func (d *draft) fillArgument(argument *module.Attribute, slot *flow.Slot, f *filling) {
	name := slot.Name() + flow.OrderSuffix
	if flow.IsOrderedElsewhere(argument, slot) {
		return
	}
	if slot.Parent == nil {
		if list := d.tryPreference(argument.Expr, slot, f); list != "" && argument.Sibling(name) == nil {
			d.addOrderArgument(argument, name, list)
		}
		return
	}
	for _, cell := range d.At(argument.Expr, slot.Path) {
		switch own := cell.Slot(); {
		case own != nil && own.Variable.Block.Module == argument.Module && own.Name() == slot.Name():
			if reason := d.probe(func(d *draft) { d.need(own) }); reason == "" && (d.isLosing(own.Value()) && d.suits(own.Value(), slot) || sharesType(slot)) {
				d.need(own)
				f.written++
			}
		case cell.Expr != nil && isNamedEntry(cell.Expr) && !cell.Expr.IsDecoded():
			list := d.tryPreference(cell.Expr, slot, f)
			if list == "" && sharesType(slot) && d.isWritable(cell.Expr.File().Path) {
				// The elements of a typed collection must all have the attribute, or none.
				list = d.fullPreference(cell.Expr)
			}
			d.addOrderEntry(cell.Expr, list)
		case cell.Expr != nil && !d.Of(cell.Expr).Order().IsKept() && f.missed == "":
			f.missed = "the order of " + slot.String() + " is written at " + d.placeOf(cell.Expr) + ", where an order list has no place"
		}
	}
	d.verifyArgument(argument, slot)
}

// fillDefaults gives the order of a default to the callers that rely on it. The order list's own
// default stays empty, or it would reorder callers that pass a value.
func (d *draft) fillDefaults(slot *flow.Slot, f *filling) {
	for _, cell := range slot.Defaults() {
		if cell.Expr == nil || d.preference(cell.Expr, slot) == "" {
			continue
		}
		for _, caller := range slot.Variable.Block.Module.Callers().Blocks {
			name := slot.Name() + flow.OrderSuffix
			if slot.Parent == nil && caller.Type == "module" && caller.Attribute(slot.Name()) == nil && caller.Attribute(name) == nil &&
				d.isWritable(caller.File.Path) && !caller.File.IsJSON() {
				d.addOrderArgument(caller.Attributes[len(caller.Attributes)-1], name, d.preference(cell.Expr, slot))
				f.written++
			}
		}
		if orders, ok := d.GivenOrders(soleLiteral(d.Of(cell.Expr).Filled()), slot); ok && !orders.Agree() && !d.KeepOrder && f.missed == "" {
			f.missed = "the order of " + slot.String() + " is written in its default, and a default order list would also reorder callers that pass their own; try --inputs=list"
		}
	}
}

// tryPreference is preference, except that one caller's trouble does not hold up the others.
func (d *draft) tryPreference(e *module.Expr, slot *flow.Slot, f *filling) string {
	list := ""
	reason := d.probe(func(d *draft) {
		if list = d.preference(e, slot); list != "" {
			d.trust(e)
		}
	})
	if obstacle := d.Obstacle(e.File().Path); list != "" && obstacle != "" {
		if e.Attribute.Block != nil {
			return "" // that caller plans as before
		}
		reason = d.home.PathTo(e.File()) + " has the order, but " + obstacle
	}
	if reason != "" {
		if f.missed == "" {
			f.missed = reason
		}
		return ""
	}
	if list != "" {
		f.written++
	}
	d.copies = 0
	return d.preference(e, slot)
}

// preference returns the order list that a value suggests, or "". The slot that it fills may be nil.
func (d *draft) preference(e *module.Expr, slot *flow.Slot) string {
	value := d.Of(e).Filled()
	order := value.KeyedOrder()
	if len(value) == 0 || slot != nil && !d.suits(value, slot) {
		return ""
	}
	if literal := soleLiteral(value); literal != nil && slot != nil {
		return d.literalPreference(e, literal, slot)
	}
	if order.Size < flow.Many && !d.joinsLists || order.Incidental || d.KeepOrder && !order.Has(flow.Input) && !d.areLiterals(value) {
		for _, loss := range order.Losses {
			d.cured[loss.Expr] = true
		}
		return ""
	}
	if value.Some(isListLike) && !isKeyed(value) && d.Taint(value)&flow.Unknown != 0 {
		return ""
	}
	keys := d.keys(e)
	if keys.isSorted || len(keys.parts) == 0 {
		return ""
	}
	return keys.text()
}

// suits reports whether the order of a value can be that of a slot's order list. An untyped map
// input also takes lists and sets, whose keys are no strings; and a set is sorted by its own type.
func (d *draft) suits(v flow.Value, slot *flow.Slot) bool {
	if slot.Settled() != module.SetKind {
		return v.All(func(k module.Kind) bool { return k.IsKeyed() || k == module.AnyKind })
	}
	return !d.KeepOrder || !v.Order().Has(flow.Input) || append(d.Elements(v), d.Elements(slot.Value())...).IsUniform()
}

func soleLiteral(v flow.Value) *module.Expr {
	if len(v) != 1 || v[0].Expr == nil {
		return nil
	}
	literal := v[0].Expr
	if literal.IsCall("toset", "tolist") {
		literal = literal.Args[0]
	}
	_, static := flow.LiteralKeys(literal)
	if static || literal.Op == module.Tuple && !slices.ContainsFunc(literal.Args, func(e *module.Expr) bool { return e.Op != module.Literal }) {
		return literal
	}
	return nil
}

// literalPreference spells out the keys or members of a literal, for the file that holds at.
func (d *draft) literalPreference(at, literal *module.Expr, slot *flow.Slot) string {
	orders, ok := d.GivenOrders(literal, slot)
	if !ok || len(orders.Written) < 2 && !d.joinsLists || d.Of(literal).Order().Incidental {
		return ""
	}
	if d.KeepOrder {
		return listText(orders.Planned, at.File().IsJSON())
	}
	return listText(orders.Written, at.File().IsJSON())
}

func (d *draft) fullPreference(e *module.Expr) string {
	if keys, _ := flow.LiteralKeys(e); len(keys) == 1 && !e.File().IsJSON() {
		return quoteAll(keys)
	}
	return "[]"
}

// addOrderEntry puts an order list beside an entry of an object literal, and reports whether one
// stands there now.
func (d *draft) addOrderEntry(value *module.Expr, list string) bool {
	key := flow.KeyOf(value)
	name := flow.StepOf(key).Name + flow.OrderSuffix
	if value.Parent.Member(name) != nil || list == "" {
		return value.Parent.Member(name) != nil
	}
	d.requireUnseen(d.Uses(value.Parent, flow.Path{{Name: name}}))
	span := edit.Span{Start: key.OuterStart, End: value.OuterEnd}
	d.root.apply(value, edit.After(value.File(), span, entryText(value.File().IsJSON(), name, list)))
	return true
}

// addOrderArgument puts an order list beside an argument or a tfvars entry.
func (d *draft) addOrderArgument(beside *module.Attribute, name, list string) {
	file, text := beside.File, entryText(beside.File.IsJSON(), name, list)
	if b := beside.Block; b != nil && !file.IsJSON() && file.Line(b.Open) == file.Line(beside.Start) {
		d.root.apply(beside.Expr, edit.Append(file, edit.Span{Start: b.Open, End: b.End}, text)...)
		return
	}
	if b := beside.Block; b != nil && !file.IsJSON() && alignedWith(beside) > maxRealigned {
		d.root.apply(beside.Expr, edit.Append(file, edit.Span{Start: b.Open, End: b.End}, "\n"+text)...)
		return
	}
	d.root.apply(beside.Expr, edit.After(file, edit.Span{Start: beside.Start, End: beside.End}, text))
}

// maxRealigned bounds the lines that one new argument may push out of alignment.
const maxRealigned = 12

// alignedWith counts the one-line arguments in the run that an argument stands in.
func alignedWith(argument *module.Attribute) int {
	file, run, found, next := argument.File, 0, false, 0
	for _, a := range argument.Block.Attributes {
		if line := file.Line(a.Start); line != next || line != file.Line(a.End) {
			if found {
				break
			}
			run = 0
		}
		run, found, next = run+1, found || a == argument, file.Line(a.Start)+1
	}
	return run
}
