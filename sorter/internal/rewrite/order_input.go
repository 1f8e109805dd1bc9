package rewrite

import (
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/edit"
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// orderListOf returns the order list that stands, or is about to stand, beside the map or set at e.
func (d *draft) orderListOf(e *module.Expr) keyList {
	cells, _ := d.Cells(e)
	if e.Ref == module.VariableRef && len(cells) == 1 {
		d.need(cells[0].Slot())
		list := "var." + e.Name + flow.OrderSuffix
		if own := cells[0].Slot().OrderList(); own != nil && own.Nullable() || own == nil && !e.Module().Requires(module.WithNullable) {
			list = call("coalesce", list, "[]")
		}
		return preferredKeys(list)
	}
	if e.Op == module.Reference || len(cells) == 0 || flow.StepOf(e.Args[1]) == flow.Each {
		if d.ordersInputs {
			d.declineAt(e, "the collection is an element of another, so an order list has no place beside it; try --inputs=list")
		}
		d.declineAt(e, "the keys cannot be listed where the block is; give the block a list of its own")
		return keyList{}
	}
	isCertain := e.Op == module.Access && !isTried(e) && !d.Of(e.Args[0]).Some(func(k module.Kind) bool { return k == module.AnyKind })
	for _, cell := range cells {
		switch slot := cell.Slot(); {
		case slot != nil && d.ordersInputs && slot.Name() != "" && d.isLosing(slot.Value()):
			d.need(slot)
		case slot != nil && d.isLosing(slot.Value()), slot != nil && !d.ordersInputs && !slot.Value().Order().IsKept():
			d.declineAt(e, "the collection may also come from "+slot.String()+", which has no order; try --inputs=list")
		case cell.Expr != nil && cell.Expr.Module() == e.Module() && isNamedEntry(cell.Expr):
			isCertain = d.addOrderEntry(cell.Expr, d.preference(cell.Expr, nil)) && isCertain
		default:
			isCertain = false
		}
	}
	isCertain = isCertain && !slices.ContainsFunc(d.Of(e.Args[0]).Filled(), func(s *flow.Shape) bool { return s.Slot == nil && s.Expr != nil && s.Expr.Op != module.Object })
	list := attributeOf(d.operand(e.Args[0]), flow.StepOf(e.Args[1]).Name+flow.OrderSuffix)
	if !isCertain {
		list = call("try", list, "[]")
	}
	return preferredKeys(list)
}

func isTried(e *module.Expr) bool { return e.Parent.IsCall("try") }

func isNamedEntry(value *module.Expr) bool {
	return value.Parent != nil && value.Parent.Op == module.Object && flow.StepOf(flow.KeyOf(value)) != flow.Each
}

// rekeyedKeys returns the new keys of the entries that an input's order list names. The others keep
// their place by the new key, as today.
func (d *draft) rekeyedKeys(e *module.Expr) keyList {
	loop := e.Loop
	r := loopReader(e)
	if !d.Of(loop.Source).All(module.Kind.IsKeyed) || !isPlain(loop.Source) || d.KeepOrder || !r.canRead(loop.Source, nil, r.values) {
		d.declineAt(e, "the input is sorted again by new keys, so an order list would also move the blocks of other callers; try --inputs=list")
		return keyList{}
	}
	listed, entries := d.keys(loop.Source), d.operand(loop.Source)
	k := loop.KeyName
	if k == "" || k == "_" {
		k = fresh(e, []string{"k", "key"}, e.Text())
	}
	clause := func(c *module.Expr) string {
		if c == nil {
			return ""
		}
		return d.copyOf(c, func(d *draft) {
			for _, use := range slices.DeleteFunc(slices.Clone(loop.ValueUses), func(use *module.Expr) bool { return !c.Holds(use) }) {
				d.put(use, entries+"["+k+"]")
			}
		})
	}
	key := clause(loop.Key)
	if !d.isString(loop.Key) {
		key = call("tostring", key)
	}
	exists := call("contains", call("keys", entries), k)
	if loop.Filter == nil {
		return preferredKeys(forList(k, listed.text(), key, exists))
	}
	return preferredKeys(forList(k, forList(k, listed.text(), k, exists), key, clause(loop.Filter)))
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

func (d *draft) requireUnseen(uses []flow.Use) {
	if e := d.seesAttribute(uses, &d.unified, map[*flow.Slot]bool{}); e != nil {
		d.declineAt(e, "the object around the map is used whole, so an order list in it would show; pass its attributes one by one, or iterate a list")
	}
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

// supplyOrderLists declares the order lists that the draft reads, and fills them at each caller,
// which may need more of them in wrappers.
func (d *draft) supplyOrderLists() {
	for i := 0; i < len(d.slots) && d.reason == ""; i++ {
		d.declareOrderList(d.slots[i])
		d.fillOrderLists(d.slots[i])
	}
	for _, use := range d.unified {
		if !d.changesAlike(use, orderedPath(use.Path)) {
			d.declineAt(use.Expr, "the object that would hold the order list must keep the type of its alternative; add the attribute to both by hand")
		}
	}
}

// isListed reports whether a slot has an order list that some block follows.
func (r *Rewriter) isListed(slot *flow.Slot) bool {
	m := slot.Variable.Block.Module
	if r.listed == nil {
		r.listed = map[*module.Module]map[*flow.Slot]bool{}
	}
	if r.listed[m] == nil {
		r.listed[m] = map[*flow.Slot]bool{}
		for _, demand := range r.Demands(m, r.Matters) {
			r.listed[m][demand.Slot] = r.listed[m][demand.Slot] || demand.Listed
		}
	}
	return r.listed[m][slot]
}

func (d *draft) declareOrderList(slot *flow.Slot) {
	declaration, name := slot.Variable.Block, slot.Name()+flow.OrderSuffix
	if d.isListed(slot) {
		if d.KeepOrder && d.followsLists && !d.IsNewList(slot) {
			d.decline("callers may already set " + name + " for another block, so following it could change the plan; fix it without --keep-order")
		}
		return
	}
	if own := slot.OrderList(); own != nil && (own.Type.Expr != nil || own.Parent == nil || slices.ContainsFunc(own.Occurrences(), isReadByName)) {
		d.decline(own.String() + " exists and is no order list of the block; rename it, or try --inputs=list")
	}
	if len(declaration.Attributes) > 0 {
		d.trust(declaration.Attributes[0].Expr)
	} else if declaration.File.IsJSON() {
		d.decline(slot.String() + " is declared in JSON, which is usually generated; add the order list in the generator")
	}
	member, what := "string", "keys"
	if slot.Settled() == module.SetKind {
		if !slot.CanHaveOrderList() {
			d.decline("an order list would have to repeat each element of " + slot.String() + " whole; try --inputs=list")
			return
		}
		member, what = slot.Type.Element.Expr.Text(), "elements"
	}
	about := "Order of the " + what + " in " + slot.Name() + ". Those left out come last, sorted."
	if slot.Parent == nil {
		lines := []string{"description = " + quote(about), "type = list(" + member + ")", "default = []"}
		if declaration.Module.Requires(module.WithNullable) {
			lines = append(lines, "nullable = false")
		}
		text := "\n\nvariable " + quote(name) + " {\n" + strings.Join(lines, "\n") + "\n}"
		d.root.insert(edit.Edit{File: declaration.File, Start: declaration.End, End: declaration.End, Text: text})
		return
	}
	d.requireUnseen(d.Slot(slot.Variable).UsesAt(orderPath(slot.Path)))
	if slot.Field == nil {
		where := strings.TrimPrefix(slot.String(), "var.")
		d.root.insert(edit.LineAbove(declaration.File, declaration.Start, "# "+where+flow.OrderSuffix+" (optional) lists "+what+" in block order."))
		return
	}
	if !declaration.Module.Requires(module.WithOptional) {
		d.decline("an optional attribute needs Terraform 1.3, and required_version allows older ones; raise it, or try --inputs=list")
	}
	field := slot.Field.Expr
	span := edit.Span{Start: flow.KeyOf(field).OuterStart, End: field.OuterEnd}
	added := edit.After(field.File(), span, entryText(false, name, "optional(list("+member+"), [])"))
	if strings.HasPrefix(added.Text, "\n") {
		added.Text = "\n# " + about + added.Text
	}
	d.root.apply(field, added)
}

func isReadByName(use flow.Use) bool {
	return use.Role == flow.Reached && use.Expr.Op != module.Reference && flow.StepOf(use.Expr.Args[1]) != flow.Each
}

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
	d.fillDefaults(slot, &f)
	if f.written == 0 && f.missed != "" {
		d.decline(f.missed)
	}
	d.record(slot, updated)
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

func (d *draft) fullPreference(e *module.Expr) string {
	if keys, _ := flow.LiteralKeys(e); len(keys) == 1 && !e.File().IsJSON() {
		return quoteAll(keys)
	}
	return "[]"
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
