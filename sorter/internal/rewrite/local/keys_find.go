package local

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// keyFinder works out the keys of a map in written order, and leaves the map as it is:
//
//	var.on ? { for j in var.jobs : j.name => j } : {}   =>   var.on ? var.jobs[*].name : []
type keyFinder struct {
	*Lister
	// isJoined means that other keys may follow, as in a merge. Then even a single key has a place,
	// and a preference must not name a key that only a later operand has.
	isJoined bool
	// mayBeList means that what chooses among the collections would take an untyped one that is a list.
	mayBeList bool
	// isAlternative means that the keys will be a result of a conditional, and so must be a list or fail.
	isAlternative bool
	// isMembers means that the collection goes into a set, so an untyped one is no map.
	isMembers bool
	// into is the file in which the keys will stand.
	into *source.File
	// showsType means that a reader could tell a key that has become a number from its text.
	showsType bool
}

// Keys returns the keys of e, in terms of the names in scope at e. See keyFinder for isJoined.
func (l *Lister) Keys(e *module.Expr, isJoined bool) (Keys, error) {
	return keyFinder{Lister: l, isJoined: isJoined, into: e.File()}.keys(e)
}

// keysOf is Keys for the readers of a map.
func (m mapProducer) keysOf(e *module.Expr) (Keys, error) {
	return keyFinder{Lister: m.Lister, into: e.File(), showsType: m.layout.ShowsType}.keys(e)
}

// needsNoConversion reports whether a key can be listed as it is. Where no reader sees its type, a string
// that turns into a number later finds its value all the same.
func (f keyFinder) needsNoConversion(key *module.Expr) bool {
	return f.isString(key) || !f.showsType && f.Of(key).Is(module.StringKind)
}

func (f keyFinder) keys(e *module.Expr) (keys Keys, err error) {
	err = f.Step(e, func() (err error) {
		keys, err = f.find(e)
		return err
	})
	return keys, err
}

func (f keyFinder) find(e *module.Expr) (Keys, error) {
	switch value := f.valueOf(e); {
	case flow.IsBlank(e):
		return Keys{isExact: true, isUnique: true}, nil
	case len(value) == 0:
		return Keys{}, nil // it has none today, and those that it gets follow in their own order
	case value.All(module.Kind.IsSequence):
		return f.ofSequence(e)
	case !f.IsLosing(value):
		return f.own(e), nil
	case e.Op == module.Object:
		return f.ofLiteral(e)
	case e.Op == module.For:
		return f.ofLoop(e)
	case e.Op == module.Conditional:
		return f.ofConditional(e)
	case e.Op == module.Call:
		return f.ofCall(e)
	}
	return f.ofReference(e)
}

// own returns the keys of a collection that has no order to restore.
func (f keyFinder) own(e *module.Expr) Keys {
	keys := uniqueKeys(code.Call("keys", f.Code(e)))
	switch {
	case f.isMembers && f.Of(e).Some(MayBeList):
		keys = exactKeys(code.Call("tolist", f.Code(e)))
	case f.Of(e).May(module.SetKind):
		keys = uniqueKeys(code.Call("tolist", f.Code(e)))
	case f.mayBeList && !f.isJoined && f.Of(e).May(module.AnyKind): // keys() rejects a list
		keys = Preferred(code.Call("try", keys.List(), code.Tuple()))
	}
	keys.isSorted = true
	return keys
}

func (f keyFinder) ofCall(e *module.Expr) (Keys, error) {
	switch effect := funcs.Of(e.Name).Effect; {
	case e.IsCall("tomap"):
		return f.keys(e.Args[0])
	case effect == funcs.Merges:
		return f.ofMerge(e)
	case effect == funcs.Zips:
		return f.ofZipmap(e)
	case coalescesSets(f.Analysis, e):
		return f.ofCoalescedSets(e)
	case e.IsCall("try", "coalesce"):
		return f.ofFallbacks(e.Name, e.Args)
	case e.IsCall("lookup"):
		return f.ofLookup(e)
	case effect == funcs.Decodes:
		return f.ofReference(e)
	case effect == funcs.Collects:
		return f.ofSet(e)
	}
	return Keys{}, f.DeclineAt(e, "the order cannot be followed through "+e.Name+"(); iterate a list by hand")
}

func (f keyFinder) ofZipmap(e *module.Expr) (Keys, error) {
	f.Restore(e)
	names := f.Of(e.Args[0])
	if f.KeepOrder || f.OrdersInputs && !names.Order().IsKept() {
		return Keys{}, f.DeclineAt(e, "zipmap() pairs by position, so its lists cannot be reordered; make it a list by hand")
	}
	list := f.Code(e.Args[0])
	if f.Elements(names).Is(module.StringKind) && names.All(module.Kind.IsSequence) {
		return exactKeys(list), nil
	}
	k := code.Fresh(e, []string{"k", "key"})
	asStrings := code.Loop{Value: k, In: code.Call("tolist", list), Yield: code.Call("tostring", code.Name(k))}
	return exactKeys(asStrings.List()), nil
}

func (f keyFinder) ofConditional(e *module.Expr) (Keys, error) {
	if err := f.requireOwnMarks(e, e.Args[1:]); err != nil {
		return Keys{}, err
	}
	f.mayBeList = f.mayBeList || f.Of(e.Args[1]).Some(MayBeList) && f.Of(e.Args[2]).Some(MayBeList)
	f.isAlternative = true
	yes, err := f.keys(e.Args[1])
	if err != nil {
		return Keys{}, err
	}
	no, err := f.keys(e.Args[2])
	if f.Of(e).May(module.SetKind) && yes.isExact && no.isExact {
		yes, no = markedAsSet(yes), markedAsSet(no)
	}
	return f.either(f.OuterCode(e.Args[0]), yes, no), err
}

// markedAsSet has distinct() lift the mark of a sensitive member to the whole list, as the set did. Only
// that mark reaches the result of a conditional that chooses the other one.
func markedAsSet(members Keys) Keys {
	if len(members.parts) == 0 {
		return members
	}
	return uniqueKeys(members.distinct())
}

// ofFallbacks returns the keys of the first of the arguments of try() or coalesce() that holds.
func (f keyFinder) ofFallbacks(function string, args []*module.Expr) (Keys, error) {
	f.mayBeList, f.isAlternative = f.mayBeList || function == "try", true
	first, err := f.keys(args[0])
	if err != nil || len(args) == 1 {
		return first, err
	}
	rest, err := f.ofFallbacks(function, args[1:])
	if err != nil {
		return Keys{}, err
	}
	if function == "coalesce" {
		tested, err := f.NullTestable(args[0])
		return f.either(code.NotEqual(tested, code.Null), first, rest), err
	}
	if err := f.requireUnmarked(args...); err != nil {
		return Keys{}, err
	}
	if e := args[0].Parent; f.Of(e).May(module.SetKind) && len(rest.parts) > 0 && !f.hasUniformElements(e) {
		return Keys{}, f.DeclineAt(e, "try() keeps the type of each set, and a conditional between their members "+
			"would not; make them all lists by hand")
	}
	// Order lists that stand beside their maps fall back just as those do.
	own, isTried := triedOrderLists(first)
	if others, areTried := triedOrderLists(rest); isTried && areTried && !f.KeepOrder {
		return OrderList(code.Call("try", slices.Concat(own, others, []code.Expr{code.Tuple()})...)), nil
	}
	if f.keepsTry(args[0].Parent) && !first.isSafe {
		return Preferred(code.Call("try", first.List(), code.Tuple())), nil
	}
	return f.tried(args[0], first, rest), nil
}

// tried returns the keys of e, or the others if e fails. A conditional takes the marks of both its results, and
// any caller may pass something sensitive, so try() chooses unless there is only a name to be absent:
//
//	can(M) ? KEYS : []
//	try([M, KEYS][1], OTHERS)
func (f keyFinder) tried(e *module.Expr, own, others Keys) Keys {
	holds := code.Call("can", f.Code(e))
	keys := f.either(holds, own, others)
	isLoop := func(part *module.Expr) bool { return part.Op == module.For }
	mayLeakMark := len(others.parts) > 0 || slices.ContainsFunc(slices.Collect(e.All()), isLoop)
	if mayLeakMark && keys.List().Equals(code.If(holds, own.List(), others.List())) {
		keys.parts = []code.Expr{unlessFailing(f.Code(e), own.List(), others.List())}
	}
	return keys
}

// unlessFailing returns own, or others if value fails, with the marks of only that one.
func unlessFailing(value, own, others code.Expr) code.Expr {
	return code.Call("try", code.Tuple(value, own).Index(code.Name("1")), others)
}

// requireUnmarked declines alternatives that try() or lookup() keeps apart, if a conditional between
// their keys would mark them all.
func (f keyFinder) requireUnmarked(alternatives ...*module.Expr) error {
	if i := slices.IndexFunc(alternatives, f.isMarkedWhole); i >= 0 {
		return f.DeclineAt(alternatives[i], "the keys are sensitive, and listing them would also hide the blocks of "+
			"the other alternatives; iterate a list by hand")
	}
	return nil
}

// triedOrderLists returns A and B for the preference try(A, B, []).
func triedOrderLists(k Keys) ([]code.Expr, bool) {
	args, ok := k.List().ArgumentsOf("try")
	if !ok || !k.isBeside || !args[len(args)-1].Equals(code.Tuple()) {
		return nil, false
	}
	return args[:len(args)-1], true
}

func (f keyFinder) either(condition code.Expr, yes, no Keys) Keys {
	keys := Keys{isExact: yes.isExact && no.isExact, isUnique: yes.isUnique && no.isUnique}
	// A preference may name keys that the map lacks, unless a later operand of a merge has them.
	needsNoGuard := func(kept, other Keys) bool {
		isLenient := !keys.isExact && !f.isJoined
		return isLenient && len(other.parts) == 0 && kept.isSafe
	}
	switch {
	case len(yes.parts)+len(no.parts) == 0:
	case !keys.isExact && yes.List().Equals(no.List()), needsNoGuard(yes, no):
		keys.parts, keys.isSafe, keys.isBeside = yes.parts, yes.isSafe, yes.isBeside
	case needsNoGuard(no, yes):
		keys.parts, keys.isSafe = no.parts, no.isSafe
	default:
		keys.parts = []code.Expr{code.If(condition, yes.List(), no.List())}
	}
	return keys
}
