package rewrite

import (
	"cmp"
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
		if r := blockReader(block); r.usesKey() && !d.KeepOrder {
			d.declineAt(slices.Concat(r.keys, r.wholes)[0], "the block reads its position, which an order list would change; set "+slot.Name()+flow.OrderSuffix+" by hand")
		}
		for _, loss := range d.FeedOrder(block).Lost() {
			if loss.Cause == flow.Listed {
				d.requireOnlyBlocks(loss.Slot.OrderList().Uses())
			}
		}
		var f filling
		if d.isListed(slot) {
			for _, given := range d.GivenTo(argument, slot) {
				if given.Mismatch != nil {
					d.refresh(given)
				}
			}
			d.fillArgument(argument, slot, &f)
		} else {
			// A wrapper drops the order, so all the way up from the block needs filling.
			for _, loss := range d.FeedOrder(block).Lost() {
				if loss.Cause == flow.Listed {
					d.need(loss.Slot)
				}
			}
		}
		d.supplyOrderLists()
		if f.missed != "" || len(d.patches) == 0 {
			d.decline(cmp.Or(f.missed, "the order cannot be worked out from the source; set "+slot.Name()+flow.OrderSuffix+" by hand"))
		}
	})
}

// requireOnlyBlocks declines if an order list decides more than the order of blocks.
func (d *draft) requireOnlyBlocks(uses []flow.Use) {
	for _, use := range uses {
		switch a := use.Expr.Attribute; {
		case use.Role != flow.Consumed, a.Name == "for_each" && a.Block.IsDynamic(), a.Block.Type == "validation":
		case a.IsLocal() && d.copies < maxCopies:
			d.copies++
			d.requireOnlyBlocks(slices.DeleteFunc(d.Uses(a.Expr, nil), func(use flow.Use) bool { return !flow.OrderMatters(use.Expr) }))
		default:
			d.declineAt(use.Expr, "the order list is read here too, so more than the blocks would change; update it by hand")
		}
	}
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
	isMissing := func(element *module.Expr) bool {
		return slices.Contains(given.Mismatch.Missing, flow.StepOf(element).Name)
	}
	kept := slices.DeleteFunc(slices.Clone(list.Args), isMissing)
	file := list.File()
	if len(kept) == 0 || len(comments(list.Text())) == 0 && len(kept) < len(list.Args) {
		var all []cty.Value
		for _, element := range kept {
			all = append(all, element.Constant())
		}
		d.put(list, listText(append(all, added...), file.IsJSON()))
		return
	}
	for _, element := range list.Args {
		if isMissing(element) {
			d.apply(list, edit.Remove(file, spanOf(element)))
		}
	}
	if text := listText(added, file.IsJSON()); len(added) > 0 {
		d.apply(list, edit.AppendElement(file, spanOf(kept[len(kept)-1]), text[1:len(text)-1]))
	}
}

func spanOf(e *module.Expr) edit.Span { return edit.Span{Start: e.OuterStart, End: e.OuterEnd} }
