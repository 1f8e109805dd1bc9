package rewrite

import (
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

func (d *draft) mergedKeys(e *module.Expr) keyList {
	if d.KeepOrder {
		return d.sortedKeys(e)
	}
	isOutermost := !d.joinsLists
	d.joinsLists = d.joinsLists || len(e.Args) > 1 || e.Spread
	operands := make([]keyList, len(e.Args))
	for i, arg := range e.Args {
		if e.Spread && i == len(e.Args)-1 {
			operands[i] = d.spreadKeys(arg)
			continue
		}
		operands[i] = d.operandKeys(arg)
	}
	return d.joinKeys(e, operands, isOutermost)
}

// joinKeys concatenates the key lists of the operands of merge() or setunion(). What is sorted into
// an input takes its place only for callers that set an order list; the others plan as before.
func (d *draft) joinKeys(e *module.Expr, operands []keyList, isOutermost bool) keyList {
	joined, listed := keyList{isExact: true}, keyList{}
	order := d.Of(e).KeyedOrder()
	isOptional := d.ordersInputs && order.Has(flow.Input) && !order.Has(flow.LostOrder, flow.NumericKeys)
	for i, keys := range operands {
		own := d.Of(e.Args[i]).KeyedOrder()
		if isOptional && isOutermost && i == len(operands)-1 && !own.Has(flow.Input) && (own.Size < flow.Many || keys.isSorted) {
			continue // it comes last anyway
		}
		if own.Has(flow.Input) || e.Spread {
			listed.parts = append(listed.parts, keys.parts...)
		}
		joined.parts, joined.isExact = append(joined.parts, keys.parts...), joined.isExact && keys.isExact
	}
	if isOptional && len(listed.parts) < len(joined.parts) {
		return preferredKeys(call("length", listed.text()) + " > 0 ? " + joined.text() + " : []")
	}
	return joined
}

// operandKeys is keys for an argument of merge(), which skips null.
func (d *draft) operandKeys(e *module.Expr) keyList {
	keys := d.keys(e)
	isGuarded := e.Op == module.Conditional || !keys.isSorted && cannotFail(keys.text()) ||
		!keys.isExact && e.Op == module.Access && keys.text() == d.text(e)+flow.OrderSuffix
	if !isGuarded && d.Of(e).MayBeNull() && len(keys.parts) > 0 {
		// Comparing with null would spread the mark of a sensitive value over all keys.
		keys.parts = []string{call("try", keys.text(), "[]")}
	}
	return keys
}

// spreadKeys returns the keys of a list of maps, as in merge([for x in L : M]...).
func (d *draft) spreadKeys(e *module.Expr) keyList {
	if cell := d.soleDefinition(e); cell != nil {
		return d.spreadKeys(cell)
	}
	if e.Op != module.Tuple && d.Taint(d.Of(e))&flow.Sensitive != 0 {
		d.declineAt(e, "the list is sensitive, and spreading it drops that mark when it is empty; iterate a list by hand")
	}
	maps := e.Args
	switch {
	case e.Op == module.For && e.Loop.Key == nil && d.loopOrder(e).IsKept():
		maps = []*module.Expr{e.Loop.Value}
	case e.Op == module.For && e.Loop.Key == nil && !d.ordersInputs:
		maps = []*module.Expr{e.Loop.Value}
	case e.Op != module.Tuple:
		d.declineAt(e, "the maps to merge are not written out here; iterate a list by hand")
		return keyList{}
	}
	spread := keyList{isExact: true}
	spread.parts = []string{call("flatten", d.copyOf(e, func(d *draft) {
		if e.Op == module.For && !d.loopOrder(e).IsKept() {
			d.listify(loopReader(e), nil)
		}
		for _, m := range maps {
			keys := d.operandKeys(m)
			spread.isExact = spread.isExact && keys.isExact
			d.put(m, keys.text())
			if loop := e.Loop; loop != nil && loop.Filter == nil && keys.text() == loop.ValueName && d.Of(loop.Source).All(module.Kind.IsSequence) && d.loopOrder(e).IsKept() {
				d.put(e, d.text(loop.Source))
			}
		}
	}))}
	return spread
}
