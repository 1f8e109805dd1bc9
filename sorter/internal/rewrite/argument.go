package rewrite

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/edit"
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// Argument returns the fix for an argument that reaches a block which has an order list already.
// It writes the lists that are missing, in wrappers too, and brings the stale ones up to date.
func (r *Rewriter) Argument(argument *module.Attribute, slot *flow.Slot, block *module.Block) (*Fix, *Declined) {
	return r.attempt(argument.Module, func(d *draft) {
		d.ordersInputs = true
		d.fix.Moves = []*module.Block{block}
		if !d.isListed(slot) {
			d.need(slot)
			d.supplyOrderLists()
			return
		}
		for _, given := range d.GivenTo(argument, slot) {
			if given.OrderList != nil && given.Mismatch != nil {
				d.refresh(given)
			}
		}
		var f filling
		d.fillArgument(argument, slot, &f)
		d.supplyOrderLists()
		if f.missed != "" {
			d.decline(f.missed)
		}
	})
}

// refresh drops the names that the map lacks, and appends those that the list lacks.
func (d *draft) refresh(given flow.Given) {
	list, orders := given.OrderList, given.Orders
	if list.Op != module.Tuple {
		d.declineAt(list, "the order list is not written beside the map; update it by hand")
		return
	}
	source := orders.Written
	if d.KeepOrder {
		source = orders.Planned
	}
	added := slices.DeleteFunc(slices.Clone(source), func(key cty.Value) bool {
		name, _ := module.KeyText(key)
		return !slices.Contains(given.Mismatch.Omitted, name)
	})
	if len(given.Mismatch.Missing) == 0 && len(list.Args) > 0 {
		last := list.Args[len(list.Args)-1]
		text := listText(added, list.File().IsJSON())
		d.apply(list, edit.AppendElement(list.File(), edit.Span{Start: last.OuterStart, End: last.OuterEnd}, text[1:len(text)-1]))
		return
	}
	var kept []cty.Value
	for _, element := range list.Args {
		if name, _ := element.AsKey(); !slices.Contains(given.Mismatch.Missing, name) {
			kept = append(kept, element.Constant())
		}
	}
	d.put(list, listText(append(kept, added...), list.File().IsJSON()))
}
