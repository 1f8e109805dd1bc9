package retype

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/local"
)

// If nothing reads the keys of a map, its list needs none:
//
//	{ first = { port = 80 }, extra = { port = 81 } }   =>   [{ port = 80 }, { port = 81 }]
//
// An untyped input of that kind takes such a list already.

// keyless follows the reads of the changing inputs forward, to see that none can tell a map from the
// list of its values, except by the order of sinks.
type keyless struct {
	*retyping
	// emptyMaps are the {} among the alternatives to a read. One beside a list fails if mustSwap is set.
	emptyMaps []*module.Expr
	mustSwap  bool
	// listings are the calls of values() that the list makes needless.
	listings []*module.Expr
	// comparesToEmpty means that {} and [] give different results.
	comparesToEmpty bool
	// sortsAnew means that a loop gives the entries new keys on their way to a sink.
	sortsAnew bool
	seen      map[*module.Expr]bool
}

// withoutKeys returns nil if a key is read.
func (t *retyping) withoutKeys() *keyless {
	k := &keyless{retyping: t, seen: map[*module.Expr]bool{}}
	for _, read := range t.reads {
		if hasOwnDefault(read) || !k.ignoresKeys(read, true) {
			return nil
		}
		if read.IsCall("lookup") && len(read.Args) == 3 {
			k.noteEmpty(read.Args[2])
		}
	}
	if k.comparesToEmpty && !k.tookLists() {
		return nil
	}
	return k
}

// tookLists reports whether the modules take the lists as they stand.
func (k *keyless) tookLists() bool {
	isTyped := func(slot *flow.Slot) bool { return !isUntyped(slot) }
	return !k.mustSwap && len(k.listings) == 0 && !slices.ContainsFunc(k.Slots, isTyped)
}

func (k *keyless) noteEmpty(e *module.Expr) (isEmptyMap bool) {
	if isEmptyMap = flow.IsBlank(e) && !e.IsNull() && e.Op != module.Tuple; isEmptyMap {
		k.emptyMaps = append(k.emptyMaps, e)
	}
	return isEmptyMap
}

// ignoresKeys follows e, which will be a list if isList, and else a map with other keys than now.
func (k *keyless) ignoresKeys(e *module.Expr, isList bool) bool {
	if k.seen[e] {
		return true
	}
	k.seen[e] = true
	switch parent := e.Parent; {
	case k.passedOn[e]:
		return true
	case parent == nil:
		return k.argumentIgnoresKeys(e.Attribute, isList)
	case parent.IsCall("length", "can"):
		return true
	case parent.IsComparison():
		k.comparesToEmpty = k.comparesToEmpty || !e.Opposite().IsNull()
		return flow.IsBlank(e.Opposite())
	case parent.Op == module.For && parent.Loop.Source == e:
		return k.loopIgnoresKeys(parent)
	case parent.IsCall("values"):
		// Under try(), its failure on null selects a fallback.
		k.listings = append(k.listings, parent)
		return isList && k.onlyOrdersSinks(parent) && !isTried(parent) && !k.wouldHandOnOldMap(parent)
	}
	alternatives, areUnified := alternativesTo(e)
	for _, other := range alternatives {
		if areUnified && !k.isRead(other) {
			return false
		}
		if isList && k.noteEmpty(other) {
			k.mustSwap = k.mustSwap || areUnified
		}
	}
	mayStayMap := slices.ContainsFunc(alternatives, func(other *module.Expr) bool { return other != e && !k.isRead(other) })
	return alternatives != nil && k.ignoresKeys(e.Parent, isList && !mayStayMap)
}

func (k *keyless) argumentIgnoresKeys(a *module.Attribute, isList bool) bool {
	if !a.IsLocal() {
		return k.feedsValuesOnly(a.Expr)
	}
	readsKeys := func(ref *module.Expr) bool { return !k.ignoresKeys(ref, isList) }
	return !a.Module.MayHide(a.Name) && !slices.ContainsFunc(a.Module.References(module.LocalRef, a.Name), readsKeys)
}

func (k *keyless) feedsValuesOnly(e *module.Expr) bool {
	sink := flow.Sink{Feed: e}
	return k.IsFeed(e) && !k.Ignored(sink) && local.SinkReader(sink).KeyRead() == nil
}

func (k *keyless) loopIgnoresKeys(e *module.Expr) bool {
	switch loop := e.Loop; {
	case local.IsFilter(e) && len(loop.KeyUses) == 1:
		k.sortsAnew = k.sortsAnew || k.mayFeedSink(e) // it sorts the indexes of a list as text
		return !k.KeepOrder && k.ignoresKeys(e, false)
	case len(loop.KeyUses) > 0 || loop.Grouped:
		return false
	case loop.Key != nil:
		k.sortsAnew = k.sortsAnew || k.mayFeedSink(e)
		return true // the result is sorted by keys of its own
	}
	return k.onlyOrdersSinks(e)
}

// wouldHandOnOldMap reports whether, without values(), the map of a caller out of reach could reach an
// attribute as it is. No type stops it in an untyped input.
func (k *keyless) wouldHandOnOldMap(listing *module.Expr) bool {
	sinks, _ := k.Lister.SinksOrderedBy(listing)
	isAttribute := func(sink flow.Sink) bool { return sink.Dynamic() == nil }
	return slices.ContainsFunc(k.Slots, isUntyped) && slices.ContainsFunc(sinks, isAttribute)
}

func isTried(e *module.Expr) bool { return e != nil && (e.IsCall("try", "can") || isTried(e.Parent)) }

// onlyOrdersSinks reports whether nothing but sinks can tell the order of a list.
func (k *keyless) onlyOrdersSinks(e *module.Expr) bool {
	_, isAll := k.Lister.SinksOrderedBy(e)
	return isAll
}
