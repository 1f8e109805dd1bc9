// Package orderlist gives a map or set a list of its keys to stand beside it. Callers that set none
// plan as before:
//
//	for_each = var.ports   =>   for_each = [
//	                              for name in distinct(concat(var.ports_order, keys(var.ports))) :
//	                              name if contains(keys(var.ports), name)
//	                            ]
//
//	ports = { web = 80, admin = 81 }   =>   the same, and ports_order = ["web", "admin"]
package orderlist

import (
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
	"tflint-ruleset-unordered/sorter/internal/rewrite/draft"
	"tflint-ruleset-unordered/sorter/internal/rewrite/inputs"
	"tflint-ruleset-unordered/sorter/internal/rewrite/local"
)

// Lists are the order lists that one fix reads, declares and fills.
type Lists struct {
	*inputs.Changes
	// startsFollowing means that a sink starts to follow order lists.
	startsFollowing bool
	// areJoined means that order lists follow one another, so that even a single key has a place.
	areJoined bool
}

// New returns no lists. The Lister of the result asks it for those that a feed needs.
func New(d *draft.Draft) *Lists {
	l := &Lists{Changes: inputs.New(d)}
	l.Lister.OrderLists = l
	return l
}

// Sink gives a sink its members in written order, with all the order lists that this takes.
func (l *Lists) Sink(sink flow.Sink) error {
	l.startsFollowing = l.Lister.OrdersInputs
	if err := l.Lister.Sink(sink); err != nil {
		return err
	}
	return l.supply()
}

// supply declares the order lists that the draft reads, and fills them at each caller, which may
// need more of them in wrappers.
func (l *Lists) supply() error {
	for next := 0; next < len(l.Slots); next++ { //nolint:intrange // the slice grows meanwhile
		slot := l.Slots[next]
		if err := l.declare(slot); err != nil {
			return err
		}
		if l.KeepOrder {
			// A caller that is not understood may merge its order lists, or come to set one.
			if err := l.RequireAllCallers(slot, "fix it without --keep-order"); err != nil {
				return err
			}
		}
		if l.startsFollowing && l.IsListed(slot) {
			continue // the callers of an existing list have findings of their own
		}
		if err := l.fill(slot); err != nil {
			return err
		}
	}
	for _, use := range l.Unified {
		if l.Unlike(use, orderedPath(use.Path)) {
			return l.DeclineAt(use.Expr, "the object that would hold the order list is unified or compared with others; "+
				"add the attribute to them all by hand")
		}
	}
	return nil
}

// Orders reports whether a slot gets an order list.
func (l *Lists) Orders(slot *flow.Slot) bool { return l.Has(slot) }

// Beside returns the order list that stands, or is about to stand, beside the map or set at e.
func (l *Lists) Beside(e *module.Expr, isJoined bool) (local.Keys, error) {
	l.areJoined = l.areJoined || isJoined
	cells, _ := l.Cells(e)
	hasNoName := e.Op == module.Reference || len(cells) == 0 || flow.StepOf(e.Args[1]) == flow.Each
	switch {
	case e.Ref == module.VariableRef && len(cells) == 1:
		return local.Preferred(variableList(cells[0].Slot())), l.Add(cells[0].Slot())
	case hasNoName && l.Lister.OrdersInputs:
		return local.Keys{}, l.DeclineAt(e, "the value is "+hasNoPlace)
	case hasNoName:
		return local.Keys{}, l.DeclineAt(e, "the keys cannot be listed where they are needed; write a list of its own there")
	}
	holder := l.Of(e.Args[0])
	isComputed := func(s *flow.Shape) bool { return s.Slot == nil && s.Expr != nil && s.Expr.Op != module.Object }
	isCertain := e.Op == module.Access && !holder.May(module.AnyKind) && !slices.ContainsFunc(holder.Filled(), isComputed)
	for _, cell := range cells {
		hasList, err := l.putBeside(cell, e)
		if err != nil {
			return local.Keys{}, err
		}
		// merge() hands the list of a default on to all who replace only the map, so each needs its own.
		if hasList && cell.Expr != nil && slices.ContainsFunc(holder, isMerged) {
			l.areJoined = true
			if slices.ContainsFunc(cells, isInput) {
				return local.Keys{}, draft.UnlessList(l.DeclineAt(cell.Expr, "the default is merged with an input, "+
					"so its order list would also reorder callers that pass their own map; make both lists"))
			}
		}
		// A literal that is one of several may get a neighbour without a list.
		isCertain = isCertain && hasList && (cell.Expr == nil || cell.Expr == local.DefinitionOf(e))
	}
	list := l.Sibling(e, flow.StepOf(e.Args[1]).Name+flow.OrderSuffix)
	if !isCertain {
		list = code.Call("try", list, code.Tuple())
	}
	return local.OrderList(list), nil
}

func isInput(cell flow.Cell) bool { return cell.Slot() != nil }

func isMerged(s *flow.Shape) bool { return s.Expr.IsCall("merge") }

// variableList returns the code that reads the order list of a whole variable.
func variableList(slot *flow.Slot) code.Expr {
	list, mayBeNull := code.Var(listName(slot)), !slot.Variable.Block.Module.Requires(module.WithNullable)
	if declared := slot.OrderList(); declared != nil {
		mayBeNull = declared.Nullable()
	}
	if mayBeNull {
		return code.Call("coalesce", list, code.Tuple())
	}
	return list
}

// putBeside gives one of the places that e reads an order list, and reports whether it has one now.
func (l *Lists) putBeside(cell flow.Cell, e *module.Expr) (hasList bool, err error) {
	slot := cell.Slot()
	if slot == nil {
		needsList := l.areJoined || !l.Of(e).Order().IsKept()
		if needsList && isUnlistedOutput(cell, e) {
			return false, l.DeclineAt(e, "the value comes from another module, which returns no order list; "+
				"have it return a list")
		}
		if cell.Expr == nil || cell.Expr.Module() != e.Module() || !isNamedEntry(cell.Expr) {
			return false, nil
		}
		for _, loss := range l.Of(cell.Expr).Order().Lost() {
			if loss.Cause == flow.Input && !l.Lister.OrdersInputs {
				return false, l.mayComeFrom(e, loss.Slot)
			}
		}
		list, err := l.writtenOrder(cell.Expr, nil)
		if err != nil {
			return false, err
		}
		return l.addEntry(cell.Expr, list)
	}
	switch isLosing := l.Lister.IsLosing(slot.Value()); {
	case isLosing && l.Lister.OrdersInputs && slot.Name() != "":
		return true, l.Add(slot)
	case isLosing, !l.Lister.OrdersInputs && !slot.Value().Order().IsKept():
		return false, l.mayComeFrom(e, slot)
	}
	return false, nil
}

// isUnlistedOutput reports whether a value is made in another module than the one that reads it, with no
// order list beside it.
func isUnlistedOutput(cell flow.Cell, read *module.Expr) bool {
	value := cell.Expr
	if value == nil {
		value = cell.Shape.Expr // an output that has a type
	}
	if value == nil || value.Module() == read.Module() || value.IsDecoded() {
		return false
	}
	return !isNamedEntry(value) || value.Parent.Member(flow.StepOf(flow.KeyOf(value)).Name+flow.OrderSuffix) == nil
}

// mayComeFrom declines an order list that would leave an input sorted, and hide its finding.
func (l *Lists) mayComeFrom(e *module.Expr, slot *flow.Slot) error {
	return l.DeclineAt(e, "the collection may also come from "+slot.String()+", which has no order; make both lists")
}

func listName(slot *flow.Slot) string { return slot.Name() + flow.OrderSuffix }

func isNamedEntry(value *module.Expr) bool {
	return value.Parent != nil && value.Parent.Op == module.Object && flow.StepOf(flow.KeyOf(value)) != flow.Each
}

// listPath returns the path of the order list beside the value at path.
func listPath(path flow.Path) flow.Path {
	last := len(path) - 1
	return append(slices.Clip(path[:last]), flow.Step{Name: path[last].Name + flow.OrderSuffix})
}

// orderedPath is the inverse of listPath.
func orderedPath(path flow.Path) flow.Path {
	last := len(path) - 1
	return append(slices.Clip(path[:last]), flow.Step{Name: strings.TrimSuffix(path[last].Name, flow.OrderSuffix)})
}
