package flow

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// An order can arrive by a way that does not hold the sorted collection itself:
//
//	module.labels.tags                                 a child hands back what it was given
//	[for i in range(length(names)) : names[i]]         numbers walk a list that is sorted
//
// Such a loss has a Detour. It is as real as any other, but no rewrite follows it.

// maxDetours bounds the module calls that one loss is followed through.
const maxDetours = 8

// orderAt returns the order of e as its own module sees it: where a child has lost the order of an
// input, the loss is that of the argument.
func (a *Analysis) orderAt(e *module.Expr, order Order) Order {
	order.Losses = a.lossesAt([]*module.Expr{e}, order.Losses, 0)
	return order
}

// lossesAt restates the losses of readers, which are in one module, without the inputs of others.
func (a *Analysis) lossesAt(readers []*module.Expr, losses []Loss, depth int) (restated []Loss) {
	var calls []*module.Expr
	for _, loss := range losses {
		if loss.Slot == nil || loss.Slot.Variable.Block.Module == readers[0].Module() {
			restated = append(restated, loss)
			continue
		}
		if loss.Cause == Listed || depth == maxDetours {
			continue
		}
		if calls == nil {
			isNoCall := func(e *module.Expr) bool { return e.Ref != module.CallRef }
			calls = slices.DeleteFunc(referencesBehind(readers, map[*module.Expr]bool{}), isNoCall)
		}
		for _, call := range calls {
			restated = append(restated, a.givenBy(call, loss, depth+1)...)
		}
	}
	return module.Unique(restated)
}

// givenBy returns the losses of what a module call gives to the input, at or below it, that is lost.
func (a *Analysis) givenBy(reference *module.Expr, lost Loss, depth int) (losses []Loss) {
	call := reference.Declaration()
	if call == nil || call.Callee() == nil {
		return nil
	}
	outputs := outputsRead(reference, call.Callee())
	if len(outputs) == 0 {
		return nil
	}
	for _, inner := range a.lossesAt(outputs, []Loss{lost}, depth) {
		if inner.Slot == nil {
			losses = append(losses, inner)
		} else if argument := call.Attribute(inner.Slot.Variable.Name); argument != nil {
			given := a.arriving(argument, inner.Slot, outputs).Lost()
			losses = append(losses, a.lossesAt([]*module.Expr{argument.Expr}, given, depth)...)
		}
	}
	return byWayOf(reference, losses)
}

// arriving returns the order of what an argument puts into a map or set slot, for some readers of it.
func (a *Analysis) arriving(argument *module.Attribute, slot *Slot, readers []*module.Expr) Order {
	given := a.In(a.takenFrom(argument.Expr, slot, readers))
	if slot.Type.Kind == module.SetKind && slot.Type.Expr != nil {
		return given.Order().sortedBy(slot.Type.Expr, LostOrder)
	}
	return given.KeyedOrder()
}

// outputsRead returns the value of the output that follows a reference to a call, or else of all.
func outputsRead(reference *module.Expr, callee *module.Module) (values []*module.Expr) {
	outputs := []*module.Block{nil}
	if parent := reference.Parent; parent != nil && parent.Op == module.Access {
		outputs[0] = callee.Declaration("output." + StepOf(parent.Args[1]).Name)
	}
	if outputs[0] == nil {
		outputs = callee.Blocks("output")
	}
	for _, output := range outputs {
		if value := output.Expr("value"); value != nil {
			values = append(values, value)
		}
	}
	return values
}

// referencesBehind returns the references in exprs, and in whatever those stand for in their module.
func referencesBehind(exprs []*module.Expr, seen map[*module.Expr]bool) (found []*module.Expr) {
	for _, e := range exprs {
		if e == nil || seen[e] {
			continue
		}
		seen[e] = true
		for part := range e.All() {
			if part.Op == module.Reference {
				found = append(append(found, part), referencesBehind([]*module.Expr{sourceOf(part)}, seen)...)
			}
		}
	}
	return found
}

// sourceOf returns what a reference takes its value or its keys from in its own module, or nil.
func sourceOf(reference *module.Expr) *module.Expr {
	switch m := reference.Module(); {
	case reference.Ref == module.LocalRef && m.Local(reference.Name) != nil:
		return m.Local(reference.Name).Expr
	case reference.Ref == module.ResourceRef:
		return reference.InstanceFeed()
	}
	return Iterated(reference)
}

func byWayOf(detour *module.Expr, losses []Loss) []Loss {
	losses = slices.Clone(losses)
	for i := range losses {
		losses[i].Detour = detour
	}
	return losses
}

// walked returns the order in which a reader of source, whose variables have the uses, meets its members.
// Numbers from range() have the order of the sorted lists that they index.
func (a *Analysis) walked(source *module.Expr, order Order, uses []*module.Expr) Order {
	shapes := a.Of(source)
	i := slices.IndexFunc(shapes, isRange)
	if i < 0 {
		return order
	}
	for _, use := range uses {
		if list := listIndexedBy(use); list != nil && a.isSorted(list) {
			order.Incidental = false
			order.Losses = slices.Concat(order.Losses, byWayOf(shapes[i].Expr, a.Of(list).Order().Lost()))
		}
	}
	order.Losses = module.Unique(order.Losses)
	return order
}

// listIndexedBy returns the a of a[index] or element(a, index), or nil.
func listIndexedBy(index *module.Expr) *module.Expr {
	if isKey(index) || Called(index.Parent).Passes == funcs.Element && index.Parent.Args[0] != index {
		return index.Parent.Args[0]
	}
	return nil
}

// isSorted reports whether e is a list that has its order from a map or a set.
func (a *Analysis) isSorted(e *module.Expr) bool {
	return !a.Of(e).only(module.Kind.IsSequence).Order().IsKept()
}
