package rewrite

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/edit"
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// supply is a tuple literal that reaches a list, through variables that convert its elements.
type supply struct {
	literal *module.Expr
	through []*flow.Slot
}

// presortSet writes the literals that reach list in the order of the set that is made from it.
func (d *draft) presortSet(set, list *module.Expr) {
	d.presort(list, set, func(elements []cty.Value) []int {
		orders, ok := flow.SetOrders(elements)
		if !ok {
			return nil
		}
		ranks := map[string]int{}
		for rank, member := range orders.Planned {
			ranks[flow.Identity(member)] = rank
		}
		return sortedBy(len(elements), func(i int) int { return ranks[flow.Identity(orders.Converted[i])] })
	})
}

// presortLoop writes the literals that reach a loop in the order of the keys that it makes.
func (d *draft) presortLoop(e *module.Expr, keyIsRead bool) {
	loop := e.Loop
	if order := d.loopOrder(e); !order.IsKept() || d.Of(e).Order().IsKept() {
		if !isOwnKey(e) || d.Of(loop.Source).Some(module.Kind.IsSequence) && order.Size == flow.Many || d.Of(loop.Source).May(module.SetKind) {
			if order.Size == flow.Many {
				d.declineAt(e, "the loop sorts the entries again by new keys, so today's order cannot be kept; iterate a list by hand")
			}
		}
		return
	}
	readsIndex := len(loop.KeyUses) > 0 && (keyIsRead || slices.ContainsFunc(loop.KeyUses, func(use *module.Expr) bool { return !loop.Key.Holds(use) }))
	d.presort(loop.Source, e, func(elements []cty.Value) []int {
		keys := make([]string, len(elements))
		for i, element := range elements {
			key, static := module.KeyText(d.Constant(loop.Key, map[string]cty.Value{loop.KeyName: cty.NumberIntVal(int64(i)), loop.ValueName: element}))
			if !static {
				return nil
			}
			keys[i] = key
		}
		order := sortedBy(len(elements), func(i int) string { return keys[i] })
		if readsIndex && !slices.IsSorted(order) {
			d.declineAt(e, "the blocks read their index, which writing the list in today's order would change; fix it without --keep-order")
		}
		return order
	})
}

func sortedBy[K cmp.Ordered](n int, key func(int) K) []int {
	keys := make([]K, n)
	for i := range keys {
		keys[i] = key(i)
	}
	order := identity(n)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(keys[a], keys[b]) })
	return order
}

// presort reorders every literal that reaches list, which sorter is about to stop sorting.
func (d *draft) presort(list, sorter *module.Expr, plannedOrder func([]cty.Value) []int) {
	for _, s := range d.supplies(d.Of(list), nil, list, map[*flow.Slot]bool{}) {
		literal := s.literal
		if len(literal.Args) < 2 {
			continue
		}
		order := plannedOrder(d.elementsOf(s))
		if order == nil {
			d.declineAt(literal, "today's order depends on values that are not written out; fix it without --keep-order, then align with `unordered-fix plan -w`")
			return
		}
		if slices.IsSorted(order) {
			d.relyOn(literal)
			continue
		}
		d.requireOrderBlind(d.Uses(literal, nil), sorter, map[*flow.Slot]bool{})
		spans := make([]edit.Span, len(literal.Args))
		for i, element := range literal.Args {
			spans[i] = spanOf(element)
		}
		edits, err := edit.Permute(literal.File(), spans, order)
		if err != nil {
			d.declineAt(literal, err.Error()+"; put each on a line of its own")
		}
		if list.Holds(literal) {
			d.apply(literal, edits...)
		} else {
			d.root.apply(literal, edits...)
		}
	}
}

func (d *draft) supplies(v flow.Value, through []*flow.Slot, at *module.Expr, seen map[*flow.Slot]bool) (found []supply) {
	for _, s := range v.Filled() {
		switch slot := s.Slot; {
		case slot == nil && s.Expr != nil && s.Expr.Op == module.Tuple:
			found = append(found, supply{s.Expr, through})
		case slot == nil && s.Order().Size < flow.Many:
		case slot == nil || s.Kind == module.SetKind:
			d.declineAt(cmp.Or(s.Expr, at), "the list is computed, so it cannot be written in today's order; fix it without --keep-order, then align with `unordered-fix plan -w`")
		case !seen[slot]:
			seen[slot] = true
			d.requireCallers(slot)
			given := d.In(append(slot.Defaults(), slot.Supplied()...))
			found = append(found, d.supplies(given, append([]*flow.Slot{slot}, through...), at, seen)...)
		}
	}
	return found
}

// requireCallers declines if the values of a slot are out of reach.
func (d *draft) requireCallers(slot *flow.Slot) {
	v := slot.Variable
	if err := v.Unreadable(); err != nil {
		d.decline("a file that may set " + slot.String() + " does not parse; mend it first")
	}
	d.requireNoStray(slot)
	if len(v.Arguments()) == 0 && len(v.Block.Module.Callers().Blocks) == 0 {
		d.decline("the order of " + slot.String() + " comes from callers that are out of reach; fix it without --keep-order, then align each with `unordered-fix plan -w`")
	}
}

// elementsOf evaluates a literal's elements as the last variable on its way holds them.
func (d *draft) elementsOf(s supply) []cty.Value {
	elements := make([]cty.Value, len(s.literal.Args))
	for i, element := range s.literal.Args {
		elements[i] = d.Constant(element, nil)
	}
	for _, slot := range s.through {
		if slot.Type.Element == nil {
			continue
		}
		for i, element := range elements {
			elements[i], _ = slot.Type.Element.Convert(element)
		}
	}
	return elements
}

// requireOrderBlind declines if a use other than sorter can tell that a list was reordered.
func (d *draft) requireOrderBlind(uses []flow.Use, sorter *module.Expr, seen map[*flow.Slot]bool) {
	for _, use := range uses {
		switch {
		case use.Role == flow.Passed:
			for _, slot := range d.receivers(use) {
				if !seen[slot] && slot.Type.Kind != module.SetKind {
					seen[slot] = true
					d.requireOrderBlind(slot.Uses(), sorter, seen)
				}
			}
		case use.Role == flow.Walked, use.Role == flow.Unified && len(use.Path) == 0 && d.Elements(d.Of(use.Expr.Parent)).IsUniform():
		case use.Role == flow.Feeds && !d.Matters(use.Expr.Attribute.Block) && !d.Ignored(use.Expr.Attribute.Block) && !blockReader(use.Expr.Attribute.Block).usesKey():
		case use.Role == flow.Unified, len(use.Path) > 0, use.Expr.Parent != sorter && flow.OrderMatters(use.Expr):
			d.declineAt(use.Expr, "another use depends on the order of the list, so it cannot be written in today's order")
		}
	}
}
