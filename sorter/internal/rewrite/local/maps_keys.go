package local

import (
	"cmp"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
	"tflint-ruleset-unordered/sorter/internal/rewrite/draft"
)

// A map that is no literal or simple loop stays, with its collisions, conversions and errors, and only
// its keys are put in order. If all its keys are known to be in KEYS:
//
//	[for k in distinct(KEYS) : ELEMENT]
//
// Otherwise KEYS is a preference, and the map's own keys follow it:
//
//	[for k in distinct(concat(KEYS, keys(M))) : ELEMENT if contains(keys(M), k)]

func (m mapProducer) listByKeys() (code.Expr, error) {
	e := m.Expr
	keys, err := m.keysOf(e)
	if err != nil {
		return code.Expr{}, err
	}
	if m.layout.Form != keyForm {
		keys = keys.copiedFrom(e)
	}
	// Under try() the map is evaluated even if no value is read, so that the list fails when it does.
	keys.isExact = keys.isExact && !m.isCaught
	entries := m.Code(e)
	if m.layout.local != "" {
		entries = m.Define(e, m.layout.local, entries)
	}
	if !keys.HasOrder() {
		return m.listAsSorted(entries), nil
	}
	if err := m.requireIndexable(); err != nil {
		return code.Expr{}, err
	}
	switch {
	case m.layout.isShared:
		return m.sharedView(m.inKeyOrder(nil, keys, entries)), nil
	case keys.isExact, m.layout.local != "", isRepeatable(e):
		return m.inKeyOrder(e, keys, entries), nil
	case m.isWholeCallArgument() && !m.mayBeNull(e):
		name := draft.UnusedLocal(e.Module(), e.Attribute.Block.Labels[0]+"_"+e.Attribute.Name)
		return m.inKeyOrder(e, keys, m.Define(e, name, entries)), nil
	}
	return m.withName(keys, entries)
}

// requireIndexable declines if M[k] may not be what iterating M yields.
func (m mapProducer) requireIndexable() error {
	if !m.layout.holdsOnlyKeys() && slices.ContainsFunc(m.Of(m.Expr), m.isGivenSetOfNoKeys) {
		return m.DeclineAt(m.Expr, "a caller passes a set whose members cannot be keys; declare the type of the input")
	}
	if m.layout.Form != keyForm && m.isMarkedWhole(m.Expr) {
		return draft.UnlessList(m.DeclineAt(m.Expr, "the map is sensitive as a whole, and a value that is looked up "+
			"in it would keep that mark where iterating drops it; mark only its values, or iterate a list by hand"))
	}
	return nil
}

// isGivenSetOfNoKeys reports whether a caller passes an untyped input a set that may hold null or collections.
func (l *Lister) isGivenSetOfNoKeys(s *flow.Shape) bool {
	isNoKey := func(k module.Kind) bool { return !k.IsPrimitive() }
	return s.IsUntypedInput() && slices.ContainsFunc(l.Given(s.Slot), func(given *flow.Shape) bool {
		return given.Kind == module.SetKind && l.Elements(flow.Value{given}).Some(isNoKey)
	})
}

// mayBeSet reports whether a caller may pass a set for an untyped map. Readers of its attributes would
// not get far with a member that is a key, so for them that counts only if a caller in reach passes one.
func (l *Lister) mayBeSet(e *module.Expr, f *feed) bool {
	isGivenSet := func(s *flow.Shape) bool { return s.IsUntypedInput() && l.Given(s.Slot).May(module.SetKind) }
	readsAttributes := slices.ContainsFunc(f.allReaders(), (*Reader).readsAttribute)
	return slices.ContainsFunc(l.Of(e), (*flow.Shape).IsUntypedInput) && !readsAttributes || slices.ContainsFunc(l.Of(e), isGivenSet)
}

// mayBeNoMap reports whether a caller may be passing a list or a set, which keys() rejects.
func (m mapProducer) mayBeNoMap() bool { return m.isLoose(m.Expr) && !m.layout.IsMap }

// inKeyOrder returns the list, with a loop variable that suits a place, which may be nil.
func (m mapProducer) inKeyOrder(at *module.Expr, keys Keys, entries code.Expr) code.Expr {
	const maxName = 8
	names := []string{cmp.Or(m.layout.KeyName, "key"), "key", "k"}
	if len(names[0]) > maxName && !m.layout.holdsOnlyKeys() {
		names = []string{"k", "key"} // it is written four times, and the record gives it its name
	}
	k := code.Fresh(at, names, entries, keys.List())
	key, all := code.Name(k), code.Call("keys", entries)
	indexed := entries
	if inner := m.indexable(m.Expr); inner != m.Expr && entries.Equals(m.Code(m.Expr)) {
		indexed = m.Code(inner)
	}
	value := indexed.Index(key)
	if !m.layout.IsMap && !keys.isExact && m.mayBeSet(m.Expr, m.feed) {
		value = memberAt(at, indexed, key)
	}
	loop := code.Loop{Value: k, Yield: m.element(key, value)}
	switch {
	case keys.isExact:
		loop.In = keys.distinct()
	case m.mayBeNoMap():
		// A list has no keys to prefer. Its indexes follow, and must stay numbers.
		exists := code.Call("contains", code.Call("try", code.Call("keys", indexed), code.Tuple()), key)
		existing := Preferred(code.Loop{Value: k, In: keys.List(), Yield: key, If: exists}.List())
		loop.In = existing.before(code.Loop{Key: k, Value: "_", In: entries, Yield: key}.List())
	default:
		loop.In, loop.If = keys.before(all), code.Call("contains", all, key)
	}
	if m.layout.holdsOnlyKeys() && loop.If.IsZero() {
		return loop.In
	}
	return loop.List()
}

// memberAt is M[key] for what may also be a set, which takes no index. try(M[key], key) would be shorter,
// but hides all of a value, with its marks, while any part is unknown.
//
//	{ for k, v in M : k => v }[key]
func memberAt(at *module.Expr, collection, key code.Expr) code.Expr {
	k, v := code.Fresh(at, []string{"k", "each_key"}, key), code.Fresh(at, []string{"v", "value"}, key)
	return code.Loop{Key: k, Value: v, In: collection, Yield: code.Name(v)}.Map(code.Name(k)).Index(key)
}

// isRepeatable reports whether e only names a value, perhaps with empty fallbacks.
func isRepeatable(e *module.Expr) bool {
	isAlternative := func(arg *module.Expr) bool { return code.IsPlain(arg) || flow.IsBlank(arg) }
	if e.IsCall("lookup") && len(e.Args) == 3 {
		return code.IsPlain(e.Args[0]) && e.Args[1].Op == module.Literal && flow.IsBlank(e.Args[2])
	}
	if flow.Called(e).Has(funcs.FallsBack) {
		return !slices.ContainsFunc(e.Args, func(arg *module.Expr) bool { return !isAlternative(arg) })
	}
	return code.IsPlain(e)
}

// withName is the last resort, for a map that can be neither repeated nor moved to a local. A loop
// with one turn gives it a name:
//
//	flatten([for ports in [merge(…)] : [for k in … : ports[k] if …]])
func (m mapProducer) withName(keys Keys, entries code.Expr) (code.Expr, error) {
	e := m.Expr
	name := code.Fresh(e, []string{code.NameOf(e), "entries"}, entries, keys.List())
	lists := code.Loop{Value: name, In: code.Tuple(entries), Yield: m.inKeyOrder(e, keys, code.Name(name))}.List()
	if m.layout.Form != ValueForm || isNoList(m.Elements(m.Of(e))) {
		return code.Call("flatten", lists), nil
	}
	return lists.Index(code.Name("0")), nil // flatten() would also open the values
}

// listAsSorted lists a map that has no order to restore, because it is an alternative to one that has.
func (m mapProducer) listAsSorted(entries code.Expr) code.Expr {
	k := code.Fresh(m.Expr, []string{"k", "key"})
	if m.layout.holdsOnlyKeys() {
		return code.Loop{Key: k, Value: "_", In: entries, Yield: code.Name(k)}.List()
	}
	if m.layout.Form == ValueForm && (m.layout.IsDeclared || !m.isLoose(m.Expr)) {
		return code.Call("values", entries)
	}
	v := code.Fresh(m.Expr, []string{"v", "value"}, code.Name(k))
	loop := code.Loop{Key: k, Value: v, In: entries, Yield: m.element(code.Name(k), code.Name(v))}
	if m.layout.Form == ValueForm {
		loop.Key = ""
	}
	return loop.List()
}
