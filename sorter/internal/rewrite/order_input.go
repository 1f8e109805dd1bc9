package rewrite

import (
	"slices"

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

// supplyOrderLists declares the order lists that the draft reads, and fills them at each caller,
// which may need more of them in wrappers.
func (d *draft) supplyOrderLists() {
	for i := 0; i < len(d.slots) && d.reason == ""; i++ {
		d.declareOrderList(d.slots[i])
		// The callers of an existing list have findings of their own.
		if !d.followsLists || !d.isListed(d.slots[i]) {
			d.fillOrderLists(d.slots[i])
		}
	}
	for _, use := range d.unified {
		if !d.changesAlike(use, orderedPath(use.Path)) {
			d.declineAt(use.Expr, "the object that would hold the order list is unified or compared with others; add the attribute to them all by hand")
		}
	}
}
