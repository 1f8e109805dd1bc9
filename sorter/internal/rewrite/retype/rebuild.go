package retype

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
	"tflint-ruleset-unordered/sorter/internal/rewrite/draft"
	"tflint-ruleset-unordered/sorter/internal/rewrite/local"
)

// adaptMap gives a use its map back, with no more care for null and types than that use needs:
//
//	for_each = var.ports     =>   for_each = { for port in var.ports : port.name => port }
//	value    = var.ports     =>   value    = local.ports_by_name
//	each.value.ports["web"]  =>   each.value.ports[index(each.value.ports[*].name, "web")]
func (t *retyping) adaptMap(e *module.Expr) error {
	isDeclared := t.Of(e).Filled().Is(module.MapKind)
	mayBeList := func(e *module.Expr) bool { return t.Of(e).May(module.TupleKind) }
	isMergedToIterate := e.Parent.IsCall("merge") && isIterated(e.Parent) && !t.MayBeSensitive(e)
	var rebuilt code.Expr
	var err error
	switch {
	case !isDeclared && t.nameable(e) == nil && local.IsCaught(t.outermost(e)):
		// A caller out of reach that still passes a map must fail.
		err = t.DeclineAt(e, "try() would hide the error of a caller that still passes a map; declare the type of the input")
	case e.Parent.IsCall("keys") && !flow.OrderMatters(e.Parent) && isDeclared:
		t.Put(e.Parent, t.Code(e).Splat(t.layout.KeyName))
		return nil
	case t.mayLoseIndexes(e):
		err = t.DeclineAt(e, "a caller's value is absent today, and if it came to be a list, its indexes would come back "+
			"as strings; declare the type of the input first")
	case isIterated(e) && !t.isRebuiltOften(e):
		rebuilt = t.rebuilt(e, t.Code(e))
	case !isIterated(e) && (mayBeList(e) || slices.ContainsFunc(t.values, mayBeList)), showsKind(e) && t.takesEmptyList():
		err = t.DeclineAt(e, "the value may be an empty list, which would come back as an empty map; declare its type first")
	case isMergedToIterate && !t.mayPassNull(e):
		rebuilt = t.rebuilt(e, t.Code(e))
	case isMergedToIterate && isDeclared:
		rebuilt = t.rebuilt(e, code.Call("coalesce", t.Code(e), code.Tuple()))
	case t.nameable(e) != nil:
		rebuilt, err = t.namedMap(e, isDeclared)
	case t.canFindByIndex(e):
		t.findByIndex(e)
		return nil
	case isOnlyReadByKey(e):
		err = t.DeclineAt(e, "one entry is read by its key, which would take rebuilding the map on the spot; "+
			"declare its type")
	default:
		rebuilt, err = t.asDeclared(e, t.rebuilt(e, t.Code(e)), isDeclared, t.mayPassNull(e))
	}
	if err == nil {
		t.Put(e, rebuilt)
	}
	return err
}

// mayLoseIndexes reports whether a loop reads the keys of an input for which a caller may yet write a list. A
// rebuilt map would make strings of them.
func (t *retyping) mayLoseIndexes(e *module.Expr) bool {
	loop := e.Parent
	readsKeys := loop != nil && loop.Op == module.For && loop.Loop.Source == e && len(loop.Loop.KeyUses) > 0
	isAbsent := func(value *module.Expr) bool { return !flow.IsBlank(value) && len(t.Of(value).Filled()) == 0 }
	return readsKeys && slices.ContainsFunc(t.values, isAbsent) && t.takesListsToo()
}

// isIterated reports whether e is only ever iterated, which null cannot be and types do not show in.
func isIterated(e *module.Expr) bool {
	switch parent := e.Parent; {
	case parent == nil:
		return e.Attribute.Name == "for_each" && !e.Attribute.IsLocal()
	case parent.Op == module.Conditional:
		return parent.Args[0] != e && flow.IsBlank(e.Opposite()) && isIterated(parent)
	case parent.Op == module.For:
		return parent.Loop.Source == e
	default:
		return parent.IsCall("keys", "values", "tomap", "toset") && isIterated(parent)
	}
}

// showsKind reports whether a use could tell an empty list from an empty map.
func showsKind(e *module.Expr) bool {
	switch parent := e.Parent; {
	case isIterated(e), isOnlyReadByKey(e), parent.IsCall("length", "can", "lookup", "keys", "values", "merge"):
		return false
	case parent.IsComparison():
		return !e.Opposite().IsNull()
	case parent == nil && e.Attribute.IsLocal():
		return slices.ContainsFunc(e.Module().References(module.LocalRef, e.Attribute.Name), showsKind)
	default:
		return true
	}
}

// isOnlyReadByKey reports whether e is indexed, which works alike on a map and an object.
func isOnlyReadByKey(e *module.Expr) bool {
	return e.Parent != nil && e.Parent.Op == module.Access && e.Parent.Args[0] == e
}

// isRebuiltOften reports whether other uses need the same map, so that it deserves a name. A sink
// does not count: its own fix is about to remove the map.
func (t *retyping) isRebuiltOften(e *module.Expr) bool {
	slot := t.nameable(e)
	return slot != nil && !t.mayFeedSink(e) && slices.ContainsFunc(t.rebuilds, func(other *module.Expr) bool {
		return other != e && t.nameable(other) == slot && !t.mayFeedSink(other)
	})
}

// mayFeedSink reports whether e is in the feed of one of the sinks, or in a local that such a feed reads.
func (t *retyping) mayFeedSink(e *module.Expr) bool {
	places := []*module.Attribute{e.Attribute}
	for next := 0; next < len(places); next++ {
		a := places[next]
		if slices.ContainsFunc(t.sinks, func(sink flow.Sink) bool { return sink.Feed.Attribute == a }) {
			return true
		}
		if !a.IsLocal() {
			continue
		}
		for _, ref := range a.Module.References(module.LocalRef, a.Name) {
			if !slices.Contains(places, ref.Attribute) {
				places = append(places, ref.Attribute)
			}
		}
	}
	return false
}

func (t *retyping) rebuilt(at *module.Expr, list code.Expr) code.Expr {
	return t.rebuiltFrom(at, list, t.showsKey(at))
}

func (t *retyping) showsKey(read *module.Expr) bool {
	return t.layout.Form == local.FlatForm && t.wouldShowKey(read, t.layout.KeyName)
}

func (t *retyping) rebuiltFrom(at *module.Expr, list code.Expr, dropsKey bool) code.Expr {
	name := code.Fresh(at, []string{code.Singular(code.NameOf(at)), "entry"}, list)
	element := code.Name(name)
	value := t.layout.Value(element)
	if dropsKey {
		k := code.Fresh(at, []string{"k", "attribute"}, element)
		v := code.Fresh(at, []string{"v", "value"}, element)
		isOwn := code.NotEqual(code.Name(k), code.String(t.layout.KeyName))
		value = code.Loop{Key: k, Value: v, In: element, Yield: code.Name(v), If: isOwn}.Map(code.Name(k))
	}
	return code.Loop{Value: name, In: list, Yield: value}.Map(t.layout.Key(element))
}

func (t *retyping) asDeclared(e *module.Expr, rebuilt code.Expr, isMap, mayBeNull bool) (code.Expr, error) {
	if isMap {
		rebuilt = code.Call("tomap", rebuilt)
	}
	if mayBeNull {
		return t.UnlessNull(e, rebuilt)
	}
	return rebuilt, nil
}

// mayPassNull reports whether e can be null in a configuration that plans.
func (t *retyping) mayPassNull(e *module.Expr) bool {
	parent := e.Parent
	if parent != nil && parent.Op == module.Conditional && parent.Args[0].IsComparison() {
		test := parent.Args[0]
		isTested := test.Args[0].Equals(e) && test.Args[1].IsNull()
		if isTested && (test.Operation() == hclsyntax.OpNotEqual) == (parent.Args[1] == e) {
			return false
		}
	}
	return t.Of(e).MayBeNull() && !failsOnNull(e) && !e.IsCall("coalesce")
}

// failsOnNull reports whether what holds e is an error whenever it gets null from there.
func failsOnNull(e *module.Expr) bool {
	switch parent := e.Parent; {
	case parent == nil:
		return false
	case parent.Op == module.Conditional:
		return parent.Args[0] != e && flow.IsBlank(e.Opposite()) && failsOnNull(parent)
	default:
		return parent.Args[0] == e && (parent.Op == module.Access || parent.IsCall("keys", "values", "lookup"))
	}
}

// nameable returns the input that e is, if a local can hold its map without ever failing, or nil.
func (t *retyping) nameable(e *module.Expr) *flow.Slot {
	cells, _ := t.Cells(e)
	if len(cells) != 1 || cells[0].Slot() == nil || !local.CanMoveToLocal(e) {
		return nil
	}
	if slot := cells[0].Slot(); e.Ref == module.VariableRef || t.IsAlwaysThere(slot) {
		return slot
	}
	return nil
}

// namedMap returns a local that holds an input as the map that it was, for all the uses that need it.
func (t *retyping) namedMap(e *module.Expr, isDeclared bool) (code.Expr, error) {
	slot := t.nameable(e)
	if !t.locals[slot].IsZero() {
		return t.locals[slot], nil
	}
	uses := slices.DeleteFunc(slices.Clone(t.rebuilds), func(use *module.Expr) bool { return t.nameable(use) != slot })
	seesType := slices.ContainsFunc(uses, func(use *module.Expr) bool { return !isIterated(use) && !isOnlyReadByKey(use) })
	rebuilt := t.rebuiltFrom(e, t.Code(e), slices.ContainsFunc(uses, t.showsKey))
	rebuilt, err := t.asDeclared(e, rebuilt, isDeclared && seesType, !t.IsAlwaysThere(slot))
	if err != nil {
		return code.Expr{}, err
	}
	t.locals[slot] = t.Define(e, draft.UnusedLocal(e.Module(), slot.Name()+"_by_"+t.layout.KeyName), rebuilt)
	return t.locals[slot], nil
}

// canFindByIndex reports whether a use takes one value, which can be found in the list. index() fails
// on a missing key, as the map did.
func (t *retyping) canFindByIndex(e *module.Expr) bool {
	if !isOnlyReadByKey(e) || !code.IsPlain(e) || t.MayBeSensitive(e) {
		return false
	}
	return t.Of(e).Is(module.MapKind) && !t.showsKey(e)
}

func (t *retyping) findByIndex(e *module.Expr) {
	access, list := e.Parent, t.Code(e)
	key := code.Call("tostring", t.Code(access.Args[1]))
	if name, isWritten := access.Args[1].AsKey(); isWritten {
		key = code.String(name)
	} else if t.Of(access.Args[1]).Is(module.StringKind) {
		key = t.Code(access.Args[1])
	}
	t.Put(access, t.layout.Value(list.Index(code.Call("index", list.Splat(t.layout.KeyName), key))))
}
