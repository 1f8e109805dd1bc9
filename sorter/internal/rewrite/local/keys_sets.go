package local

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
	"tflint-ruleset-unordered/sorter/internal/rewrite/draft"
)

// The members of a set are listed from the lists that it is made of:
//
//	setunion(var.a, var.b)          =>   concat(var.a, var.b)
//	setintersection(var.a, var.b)   =>   [for x in distinct(var.a) : x if contains(var.b, x)]

// ofSequence returns the members of the set that a list is about to become.
func (f keyFinder) ofSequence(e *module.Expr) (Keys, error) {
	if e.IsDecoded() || e.File().IsJSON() {
		return exactKeys(f.Code(e)), nil
	}
	list, err := f.Copy(e, func() error { return f.orderMembers(e.Parent, e) })
	return exactKeys(list), err
}

// coalescesSets reports whether e is coalesce(toset(A), toset(B)), whose lists are null when the sets are.
func coalescesSets(a *flow.Analysis, e *module.Expr) bool {
	isSetOfList := func(arg *module.Expr) bool {
		return arg.IsCall("toset") && a.Of(arg.Args[0]).All(module.Kind.IsSequence) && a.Of(arg.Args[0]).Order().IsKept()
	}
	return e.IsCall("coalesce") &&
		!slices.ContainsFunc(e.Args, func(arg *module.Expr) bool { return !arg.IsEmpty() && !isSetOfList(arg) })
}

func (f keyFinder) ofCoalescedSets(e *module.Expr) (Keys, error) {
	var lists []code.Expr
	for _, arg := range e.Args {
		if arg.IsCall("toset") {
			f.Restore(arg)
			arg = arg.Args[0]
		}
		keys, err := f.ofSequence(arg)
		if err != nil {
			return Keys{}, err
		}
		lists = append(lists, keys.List())
	}
	return exactKeys(code.Call("coalesce", lists...)), nil
}

// ofSet returns the members of a set function's result.
func (f keyFinder) ofSet(e *module.Expr) (Keys, error) {
	f.Restore(e)
	if err := f.Trust(e); err != nil {
		return Keys{}, err
	}
	if e.Name == "toset" {
		return f.members(e.Args[0])
	}
	var all flow.Value
	for _, operand := range e.Args {
		all = append(all, f.Elements(f.Of(operand))...)
	}
	// distinct() converts the members of a union as the set does. contains() converts nothing, so it
	// cannot take an operand whose members are not written yet.
	isUnion := e.Name == "setunion"
	isUniform := all.IsUniform() && (isUnion || !slices.ContainsFunc(e.Args, f.hasNoMembersYet))
	switch {
	case e.Spread, f.OrdersInputs && !isUniform:
		return Keys{}, f.DeclineAt(e, "the sets may differ in type or number; join them with distinct(concat(...)) by hand")
	case f.KeepOrder && (isUnion || !isUniform):
		return Keys{}, f.DeclineAt(e, mixedOrder)
	case !isUniform && (all.Some(hasMembers) || slices.ContainsFunc(e.Args, f.combinesSets)):
		return Keys{}, f.DeclineAt(e,
			"the sets have different element types, which lists would convert differently; convert them to one type first")
	case isUnion:
		return f.allMembers(e, isUniform)
	}
	isOnlyIterated := flow.Sink{Feed: e}.Dynamic() != nil
	mayDropMark := isUniform && !isOnlyIterated && !f.Of(e.Args[0]).IsSensitive()
	if i := slices.IndexFunc(e.Args[1:], f.MayBeSensitive); i >= 0 && mayDropMark {
		return Keys{}, f.DeclineAt(e.Args[1+i], "the value is sensitive and so is the result, but a loop that has "+
			"nothing to filter would drop that mark; filter the list by hand")
	}
	holdsNull := slices.ContainsFunc(all, f.mayBeNullMember)
	if holdsNull && !isUniform {
		return Keys{}, f.DeclineAt(e, "an element is null, which contains() rejects; filter the list by hand")
	}
	return f.remainingMembers(e, isUniform, holdsNull || f.mayChangeType(e))
}

// mayChangeType reports whether an operand takes its members from literals elsewhere, such as a data
// file, where "22" may become 22 without anyone seeing the contains() that would then miss it.
func (f keyFinder) mayChangeType(e *module.Expr) bool {
	return slices.ContainsFunc(e.Args, func(operand *module.Expr) bool {
		return operand.Op != module.Tuple && slices.ContainsFunc(f.Elements(f.Of(operand)), f.IsLiteral)
	})
}

// remainingMembers filters the members of the first operand of setsubtract() or setintersection().
func (f keyFinder) remainingMembers(e *module.Expr, isUniform, needsSets bool) (Keys, error) {
	first, err := f.members(e.Args[0])
	switch {
	case err != nil:
		return Keys{}, err
	case !first.isExact && f.isJoined && len(first.parts) > 0:
		// A member that is taken out must not take the place of the same one in a later operand.
		return f.membersOf(e, f.Code(e), first), nil
	case !first.isExact:
		return first, nil
	}
	name := f.memberName(e, first)
	member := code.Name(name)
	loop := code.Loop{Value: name, In: first.distinct(), Yield: member}
	switch {
	case !isUniform && draft.SpellsElements(e):
		return Keys{}, f.DeclineAt(e, "the sets have different element types, and filtering would write their elements "+
			"twice; convert them to one type first")
	case !isUniform:
		// The function converts its arguments to one type, and contains() does not.
		var all Keys
		all, err = f.allMembers(e, false)
		loop.In, loop.If = all.distinct(), code.Call("contains", f.Code(e), member)
	case needsSets:
		// contains() rejects null, and converts nothing.
		operands := []code.Expr{code.Tuple(member)}
		for _, other := range e.Args[1:] {
			operands = append(operands, f.Code(other))
		}
		loop.If = code.HasElements(code.Call(e.Name, operands...))
	default:
		for _, other := range e.Args[1:] {
			test := code.Call("contains", f.Code(other), member)
			if e.Name == "setsubtract" {
				test = code.Not(test)
			}
			loop.If = code.And(loop.If, test)
		}
	}
	return uniqueKeys(loop.List()), err
}

func (f keyFinder) mayBeNullMember(s *flow.Shape) bool {
	if s.Slot == nil {
		return s.Kind == module.NullKind
	}
	isOptional := s.Slot.Field != nil && s.Slot.Field.Optional && s.Slot.Nullable()
	return isOptional || f.holdsNull(s.Slot)
}

func hasMembers(k module.Kind) bool { return k.IsKeyed() || isListOrSet(k) }

// combinesSets reports whether e may be the result of a function that converts several sets to one type.
func (f keyFinder) combinesSets(e *module.Expr) bool {
	return slices.ContainsFunc(f.Of(e), func(s *flow.Shape) bool {
		return s.Expr != nil && flow.Called(s.Expr).Effect == funcs.Collects && len(s.Expr.Args) > 1
	})
}

// members is keys for an argument of a set function, which may be any list or set.
func (f keyFinder) members(e *module.Expr) (Keys, error) {
	isOfUnknownKind := f.Of(e).May(module.AnyKind) || len(f.valueOf(e)) == 0 && !flow.IsBlank(e)
	if e.IsEmpty() {
		return f.ofSequence(e) // it stays, for someone to fill
	}
	if !isOfUnknownKind || !f.Of(e).Order().IsKept() {
		f.isMembers = true
		return f.keys(e)
	}
	keys, err := f.ofSequence(e)
	if !e.Parent.IsCall("toset") || f.isAlternative {
		keys = exactKeys(code.Call("tolist", keys.List())) // concat() takes no set
	}
	return keys, err
}

// allMembers joins the members of all operands.
func (f keyFinder) allMembers(e *module.Expr, isUniform bool) (Keys, error) {
	operands := make([]Keys, len(e.Args))
	movesAll := e.Name == "setunion" && f.OrdersInputs && !f.isOptional(e)
	for i, operand := range e.Args {
		operands[i] = exactKeys(code.Call("tolist", f.Code(operand)))
		if i == 0 || e.Name == "setunion" {
			var err error
			if operands[i], err = (keyFinder{Lister: f.Lister, isJoined: true, into: f.into}).members(operand); err != nil {
				return Keys{}, err
			}
		}
		if movesAll && !operands[i].isExact && !draft.SpellsElements(operand) {
			// What a caller leaves unlisted stays ahead of the next operand.
			operands[i] = exactKeys(f.inPreferredOrder(operand, f.Code(operand), operands[i]))
		}
		for j, part := range operands[i].parts {
			// concat() converts lists to one type, but leaves tuples as they are.
			_, isConverted := part.ArgumentsOf("tolist")
			isList := isConverted || part.Equals(f.Code(operand)) && f.Of(operand).Is(module.ListKind)
			mayBecomeSet := f.hasNoMembersYet(operand) && !operand.IsEmpty() && e.Name == "setunion"
			if (!isUniform || mayBecomeSet) && !isList {
				operands[i].parts[j] = code.Call("tolist", part)
			}
		}
	}
	return f.join(e, operands)
}

func (f keyFinder) hasNoMembersYet(e *module.Expr) bool { return len(f.Elements(f.Of(e))) == 0 }
