package orderlist

import (
	"cmp"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
	"tflint-ruleset-unordered/sorter/internal/rewrite/draft"
	"tflint-ruleset-unordered/sorter/internal/rewrite/inputs"
)

// filling writes the order list of one slot at the places that give the slot its value:
//
//	ports = { web = 80, admin = 81 }   =>   ports       = { web = 80, admin = 81 }
//	                                        ports_order = ["web", "admin"]
type filling struct {
	*Lists
	slot *flow.Slot
	// written counts the lists, and missed is the first reason why a place that has an order got none.
	written int
	missed  error
	// unordered are all those places.
	unordered []*module.Expr
}

func (l *Lists) fill(slot *flow.Slot) error {
	f := &filling{Lists: l, slot: slot}
	var updated []*module.Attribute
	for _, argument := range slot.Variable.Arguments() {
		before := f.written
		if err := f.argument(argument); err != nil {
			return err
		}
		if f.written > before {
			updated = append(updated, argument)
		}
	}
	if err := cmp.Or(f.resetWhereReplaced(updated), f.defaults(), f.RequireSameDefault(slot)); err != nil {
		return err
	}
	if f.written == 0 && f.missed != nil {
		return f.missed
	}
	someoneListsNothing := len(updated) < max(1, len(slot.Variable.Block.Module.CalledBy()))
	for _, optIn := range l.Lister.OptIns {
		if optIn.Input == slot && someoneListsNothing && !l.KeepOrder {
			f.unordered = append(f.unordered, optIn.Literal)
		}
	}
	if !l.IsListed(slot) {
		l.Fix.Inputs = append(l.Fix.Inputs, draft.ChangedInput{Slot: slot, Arguments: updated, Unordered: f.unordered})
	}
	return nil
}

func (f *filling) miss(value *module.Expr, reason error) {
	f.missed, f.unordered = cmp.Or(f.missed, reason), append(f.unordered, value)
}

func (f *filling) argument(argument *module.Attribute) error {
	if flow.IsOrderedElsewhere(argument, f.slot) {
		return nil
	}
	if f.slot.Parent == nil && argument.Expr.IsDecoded() {
		f.leaveToUser(argument)
		return nil
	}
	if f.slot.Parent == nil {
		if list := f.listFor(argument.Expr); !list.IsZero() && argument.Sibling(listName(f.slot)) == nil {
			return f.addArgument(argument, listName(f.slot), list)
		}
		return nil
	}
	for _, cell := range f.At(argument.Expr, f.slot.Path) {
		switch own := cell.Slot(); {
		case own != nil && own.Variable.Block.Module == argument.Module && own.Name() == f.slot.Name():
			f.passOn(own)
		case cell.Expr != nil && isNamedEntry(cell.Expr) && !cell.Expr.IsDecoded():
			if err := f.entry(cell.Expr); err != nil {
				return err
			}
		case cell.Expr != nil && !f.Of(cell.Expr).Order().IsKept():
			f.miss(cell.Expr, draft.Decline("the order of "+f.slot.String()+" is written at "+f.PlaceOf(cell.Expr)+
				", where an order list has no place; make it a list there and in the type"))
		}
	}
	return f.RequireSameInference(argument, f.slot)
}

// leaveToUser is for a unit that takes its inputs from a data file. The module gets its order list all
// the same, since the file can then set it.
func (f *filling) leaveToUser(argument *module.Attribute) {
	switch isOrdered := argument.Sibling(listName(f.slot)) != nil || f.Of(argument.Expr).Order().IsKept(); {
	case isOrdered:
	case f.IsListed(f.slot):
		f.miss(argument.Expr, f.DeclineAt(argument.Expr, "the value is in a data file, "+
			"which no fix rewrites; list its keys in "+listName(f.slot)+" beside it by hand"))
	default:
		f.unordered = append(f.unordered, argument.Expr)
	}
}

// passOn gives a wrapper's own input an order list, which then travels in the same object.
func (f *filling) passOn(own *flow.Slot) {
	hasOrder := f.Lister.IsLosing(own.Value()) && f.suits(own.Value(), f.slot)
	if (hasOrder || inputs.SharesType(f.slot)) && f.Add(own) == nil {
		f.written++
	}
}

func (f *filling) entry(value *module.Expr) error {
	list := f.listFor(value)
	if list.IsZero() && inputs.SharesType(f.slot) && f.IsWritable(value.File()) {
		// The elements of a typed collection must all have the attribute, or none.
		list = neutralOrder(value)
	}
	_, err := f.addEntry(value, list)
	return err
}

// listFor is writtenOrder, except that one caller's trouble does not hold up the others.
func (f *filling) listFor(e *module.Expr) (list code.Expr) {
	obstacle := f.Obstacle(e.File().Path)
	err := f.Attempt(func() (err error) {
		switch list, err = f.writtenOrder(e, f.slot); {
		case err != nil || list.IsZero():
			return err
		case obstacle != "":
			return draft.Decline(f.Home.PathTo(e.File()) + " has the order, but " + obstacle)
		}
		return f.Trust(e)
	})
	if err != nil {
		// A module call that may not be changed plans as before, and does not hold up the module's fix.
		if obstacle == "" || e.Attribute.IsFrom(module.Tfvars) {
			f.missed = cmp.Or(f.missed, err)
		}
		f.unordered = append(f.unordered, e)
		return code.Expr{}
	}
	if !list.IsZero() {
		f.written++
	}
	return list
}

// resetWhereReplaced keeps an order list from outliving its value, where another tfvars file or a
// unit replaces that.
func (f *filling) resetWhereReplaced(updated []*module.Attribute) error {
	if f.slot.Parent != nil || len(updated) == 0 {
		return nil
	}
	name, gotList := listName(f.slot), map[*module.Attribute]bool{}
	for _, argument := range updated {
		gotList[argument] = true
	}
	hasList := func(a *module.Attribute) bool { return gotList[a] || a.Sibling(name) != nil }
	for _, a := range f.slot.Variable.Arguments() {
		if !hasList(a) && f.IsWritable(a.File) && slices.ContainsFunc(a.Overrides(), hasList) {
			if err := f.addArgument(a, name, neutralOrder(a.Expr)); err != nil {
				return err
			}
		}
	}
	return nil
}

// defaults gives the order of a default to the callers that rely on it. The order list's own
// default stays empty, or it would reorder callers that pass a value.
func (f *filling) defaults() error {
	for _, cell := range f.slot.Defaults() {
		if cell.Expr == nil {
			continue
		}
		if isNamedEntry(cell.Expr) && f.slot.Parent != nil {
			// The default of an enclosing object is replaced whole, so its order list goes with it.
			if err := f.entry(cell.Expr); err != nil {
				return err
			}
			continue
		}
		list, err := f.writtenOrder(cell.Expr, f.slot)
		if err != nil {
			return err
		}
		if list.IsZero() {
			continue
		}
		for _, caller := range f.slot.Variable.Block.Module.CalledBy() {
			last := caller.LastArgument()
			if !f.reliesOnDefault(caller) || last == nil || !f.IsWritable(last.File) || f.Trust(last.Expr) != nil {
				continue
			}
			if err := f.addArgument(last, listName(f.slot), list); err != nil {
				return err
			}
			f.written++
		}
		if orders, ok := f.GivenOrders(soleLiteral(f.Of(cell.Expr).Filled()), f.slot); ok && !orders.Agree() && !f.KeepOrder {
			f.miss(cell.Expr, draft.Decline("the order of "+f.slot.String()+" is written in its default, and a default order list "+
				"would also reorder callers that pass their own; make the default and the type a list"))
		}
	}
	return nil
}

func (f *filling) reliesOnDefault(caller *module.Caller) bool {
	setsEither := len(caller.Arguments(f.slot.Name()))+len(caller.Arguments(listName(f.slot))) > 0
	return f.slot.Parent == nil && !setsEither && caller.Gap(f.slot.Variable) == nil
}
