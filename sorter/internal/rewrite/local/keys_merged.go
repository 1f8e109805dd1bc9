package local

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
	"tflint-ruleset-unordered/sorter/internal/rewrite/draft"
)

// ofMerge lets the keys of the operands follow one another:
//
//	merge({ web = 80 }, { for n in var.names : n => 1 })   =>   concat(["web"], var.names)
func (f keyFinder) ofMerge(e *module.Expr) (Keys, error) {
	if f.KeepOrder {
		return f.asPlanned(e)
	}
	inner := f
	inner.isJoined = f.isJoined || len(e.Args) > 1 || e.Spread
	operands := make([]Keys, len(e.Args))
	for i, operand := range e.Args {
		find := inner.ofOperand
		if e.Spread && i == len(e.Args)-1 {
			find = inner.ofSpread
		}
		var err error
		if operands[i], err = find(operand); err != nil {
			return Keys{}, err
		}
		// An entry that is added to a named literal then stays ahead of those of the next operand.
		named := DefinitionOf(operand)
		isNamedLiteral := named != nil && IsListable(named) && !named.IsEmpty()
		if isNamedLiteral && i < len(e.Args)-1 && !f.OrdersInputs {
			operands[i].parts = append(operands[i].parts, code.Call("keys", f.Code(operand)))
		}
	}
	return f.join(e, operands)
}

// join concatenates the keys of the operands of merge() or setunion(). What is sorted into an input
// takes its place only for callers that set an order list; the others plan as before.
func (f keyFinder) join(e *module.Expr, operands []Keys) (Keys, error) {
	joined, listed := Keys{isExact: true}, Keys{}
	order, isOptional := f.Of(e).KeyedOrder(), f.isOptional(e)
	for i, keys := range operands {
		own := f.Of(e.Args[i]).KeyedOrder()
		if f.OrdersInputs && isOneEntryOfInput(own) {
			return Keys{}, draft.UnlessList(f.DeclineAt(e.Args[i], "this part has one member at most, "+
				"so an order list for it could not place it among the others; iterate a list by hand"))
		}
		if isOptional && own.Has(flow.Literal) && !own.Has(flow.Input) {
			f.noteOptIn(e.Args[i], order)
		}
		isLast := !f.isJoined && i == len(operands)-1
		hasNoOrder := !own.Has(flow.Input) && (own.Size < flow.Many || keys.isSorted)
		if isOptional && isLast && hasNoOrder {
			continue // it comes last anyway
		}
		if own.Has(flow.Input) || e.Spread {
			listed.parts = append(listed.parts, keys.parts...)
		}
		if !isOptional && !isLast && own.Has(flow.Input) && !keys.isExact && f.OrdersInputs && !e.Spread {
			// All callers' blocks move, so what a caller leaves unlisted must stay ahead of the next operand.
			keys.parts = append(slices.Clip(keys.parts), f.unlisted(e, e.Args[i]))
		}
		joined.parts, joined.isExact = append(joined.parts, keys.parts...), joined.isExact && keys.isExact
	}
	if isOptional && len(listed.parts) < len(joined.parts) {
		return Preferred(code.If(code.HasElements(listed.List()), joined.List(), code.Tuple())), nil
	}
	return joined, nil
}

// isOneEntryOfInput reports whether a validation or a filter leaves no more than that.
func isOneEntryOfInput(order flow.Order) bool {
	isInput := func(loss flow.Loss) bool { return loss.Cause == flow.Input }
	return order.Size < flow.Many && slices.ContainsFunc(order.Losses, isInput)
}

// isOptional reports whether the order of e changes only for the callers that set an order list.
func (f keyFinder) isOptional(e *module.Expr) bool {
	order := f.Of(e).KeyedOrder()
	return f.OrdersInputs && order.Has(flow.Input) && !order.Has(flow.LostOrder, flow.NumericKeys)
}

// unlisted returns the keys of an operand of merge() or setunion(), as Terraform sorts them.
func (f keyFinder) unlisted(call, operand *module.Expr) code.Expr {
	if call.IsCall("setunion") {
		return code.Call("tolist", f.Code(operand))
	}
	keys := code.Call("keys", f.Code(operand))
	if f.mayBeNull(operand) {
		return code.Call("try", keys, code.Tuple())
	}
	return keys
}

// OptIn is a literal that gets its written order only for the callers that set the order list of Input.
type OptIn struct {
	Literal *module.Expr
	Input   *flow.Slot
}

func (l *Lister) noteOptIn(literal *module.Expr, merged flow.Order) {
	input := slices.IndexFunc(merged.Losses, func(loss flow.Loss) bool { return loss.Cause == flow.Input })
	if optIn := (OptIn{literal, merged.Losses[input].Slot}); !slices.Contains(l.OptIns, optIn) {
		l.OptIns = append(l.OptIns, optIn)
		l.OnUndo(func() { l.OptIns = l.OptIns[:len(l.OptIns)-1] })
	}
}

// ofOperand is keys for an argument of merge(), which skips null.
func (f keyFinder) ofOperand(e *module.Expr) (Keys, error) {
	keys, err := f.keys(e)
	// What is empty for now is there to be set, and perhaps to null.
	isPlaceholder := code.IsPlain(e) && len(f.Of(e).Filled()) == 0
	if err != nil || len(keys.parts) == 0 || !f.failsOnNull(e) && !isPlaceholder {
		return keys, err
	}
	list := keys.List()
	// An order list in the same object is there whenever the map is, null or not.
	isBeside := e.Op == module.Access && list.Equals(f.Sibling(e, code.NameOf(e)+flow.OrderSuffix))
	if !isBeside && !keys.isSafe {
		// Comparing with null would spread the mark of a sensitive value over all keys.
		keys.parts = []code.Expr{code.Call("try", list, code.Tuple())}
	}
	return keys, nil
}

// failsOnNull reports whether e may be a null whose keys would be asked for. The keys of a conditional
// keep its condition, and have [] for a null that is written out.
func (f keyFinder) failsOnNull(e *module.Expr) bool {
	if e.Op != module.Conditional {
		return f.mayBeNull(e)
	}
	isSplit := f.IsLosing(f.valueOf(e))
	return slices.ContainsFunc(e.Args[1:], func(result *module.Expr) bool {
		isTested := slices.ContainsFunc(slices.Collect(e.Args[0].All()), func(part *module.Expr) bool {
			return part.Parent.IsComparison() && part.Opposite().IsNull() && part.Equals(result)
		})
		return !isTested && (!isSplit || !result.IsNull()) && f.failsOnNull(result)
	})
}

// ofSpread returns the keys of a list of maps:
//
//	merge([for x in L : M]...)   =>   flatten([for x in L : KEYS])
func (f keyFinder) ofSpread(e *module.Expr) (Keys, error) {
	if definition := DefinitionOf(e); definition != nil {
		if err := f.willCopy(definition, f.into); err != nil {
			return Keys{}, err
		}
		keys, err := f.ofSpread(definition)
		return keys.copiedFrom(definition), err
	}
	maps := e.Args
	switch isLoop := e.Op == module.For && e.Loop.Key == nil; {
	case e.Op != module.Tuple && f.MayBeSensitive(e):
		return Keys{}, f.DeclineAt(e,
			"the list is sensitive, and spreading it drops that mark when it is empty; iterate a list by hand")
	case isLoop && (f.loopOrder(e).IsKept() || !f.OrdersInputs):
		maps = []*module.Expr{e.Loop.Value}
	case isLoop:
		return Keys{}, draft.UnlessList(f.DeclineAt(e,
			"the maps to merge are made from an input, whose order list cannot place their keys; make the input a list"))
	case e.Op != module.Tuple:
		return Keys{}, f.DeclineAt(e, "the maps to merge are not written out here; iterate a list by hand")
	}
	isExact := true
	lists, err := f.Copy(e, func() (err error) {
		isExact, err = f.replaceByKeys(e, maps)
		return err
	})
	return Keys{parts: []code.Expr{code.Call("flatten", lists)}, isExact: isExact}, err
}

// replaceByKeys turns a list of maps into a list of their keys.
func (f keyFinder) replaceByKeys(list *module.Expr, maps []*module.Expr) (isExact bool, err error) {
	loop := list.Loop
	if loop != nil && !f.loopOrder(list).IsKept() {
		if err := f.list(LoopReader(list), nil); err != nil {
			return false, err
		}
	}
	isExact = true
	for _, m := range maps {
		keys, err := f.ofOperand(m)
		if err != nil {
			return false, err
		}
		isExact = isExact && keys.isExact
		f.Put(m, keys.List())
	}
	if loop != nil && loop.Filter == nil && f.Code(loop.Value).Equals(code.Name(loop.ValueName)) {
		if f.Of(loop.Source).All(module.Kind.IsSequence) && f.loopOrder(list).IsKept() {
			f.Put(list, f.Code(loop.Source)) // [for x in L : x]
		}
	}
	return isExact, nil
}
