package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// This file evaluates what runs once for each element: a splat, and a for expression.

func (s *Scope) splat(e *module.Expr, args []*Term) *Term {
	elements := args[0].Entries()
	switch source := args[0].Value; {
	case !source.IsKnown():
		return opaque(e, append(slices.Clip(args), s.within(e, nil, nil, args[0]).Eval(e.Args[1]))...)
	case source.IsNull() && isSequence(source):
		return failure(e, args...) // Only a null of another type counts as no elements.
	case IsKeyed(source) && !source.IsNull(), source.Type().IsPrimitiveType() && !source.IsNull():
		elements = []Entry{{Term: args[0]}}
	}
	entries := slices.Clone(elements)
	for i := range entries {
		if entries[i].Term = s.within(e, nil, nil, entries[i].Term).Eval(e.Args[1]); entries[i].Term.Failed {
			return failure(e, args...)
		}
	}
	t := listOf(entries, e)
	if source := args[0].Value.Type(); source.IsListType() || source.IsSetType() {
		t.Value = asList(t.Value)
		if t.hasMarks() {
			t.marked = asList(t.marked)
		}
	}
	return t.hiddenBy(args[0])
}

// Iterations returns a scope for each element of a collection, or one with unknowns if that is unknown.
func (s *Scope) Iterations(loop *module.Expr, block *module.Block, collection *Term) (scopes []*Scope, places []Place) {
	if !collection.Value.IsKnown() {
		key := &Term{Value: cty.DynamicVal, label: Label("key"), inputs: []*Term{collection}}
		return []*Scope{s.within(loop, block, key, collection)}, []Place{nil}
	}
	if !s.shared.spend(len(collection.Entries())) {
		return nil, nil
	}
	for _, e := range collection.Entries() {
		scopes, places = append(scopes, s.within(loop, block, collection.keyOf(e), e.Term)), append(places, e.Place)
	}
	return scopes, places
}

func (s *Scope) comprehension(e *module.Expr) *Term {
	collection := s.Eval(e.Loop.Source)
	if collection.Failed || collection.Value.IsKnown() && !IsIterable(collection.Value) {
		return failure(e, collection)
	}
	inputs, known := []*Term{collection}, collection.Value.IsKnown()
	// The result is sensitive if the collection, a key or a condition is.
	shapers := []*Term{collection}
	clause := func(inner *Scope, clause *module.Expr) (text string, fails bool) {
		if clause == nil {
			return "", false
		}
		t := inner.Eval(clause)
		inputs, shapers = append(inputs, t), append(shapers, t)
		text, ok := module.KeyText(t.Value)
		known = known && ok
		return text, !ok && !isUnknown(t)
	}
	// willFail means that a key or value fails whatever the unknown keys and conditions turn out to be.
	willFail := false
	var names []string
	groups := map[string][]Entry{}
	scopes, places := s.Iterations(e, nil, collection)
	for i, inner := range scopes {
		if passes, _ := clause(inner, e.Loop.Filter); passes != "false" {
			name, keyFails := clause(inner, e.Loop.Key)
			element := inner.Eval(e.Loop.Value)
			isSureTurn := collection.Value.IsKnown() && (e.Loop.Filter == nil || passes == "true")
			willFail = willFail || isSureTurn && (keyFails || element.Failed)
			names = append(names, name)
			groups[name], inputs = append(groups[name], Entry{Term: element, Place: places[i]}), append(inputs, element)
		}
	}
	switch {
	case !known:
		// A clause is null or has failed, unless something is unknown.
		t := opaque(e, inputs...)
		t.Failed = !slices.ContainsFunc(shapers, isUnknown) || willFail && s.shared.isStrict
		return t
	case slices.ContainsFunc(inputs, hasFailed):
		// HCL goes on after such an error, so the marks reach a conditional that chooses its other result.
		return failure(e, inputs...).hiddenBy(shapers...)
	case e.Loop.Key == nil:
		return listOf(groups[""], e).bounded(s.shared.size, e, inputs).hiddenBy(shapers...)
	}
	members := map[string]*Term{}
	for name, group := range groups {
		switch {
		case e.Loop.Grouped:
			members[name] = listOf(group, e)
		case len(group) > 1:
			return failure(e, inputs...).hiddenBy(shapers...)
		default:
			members[name] = group[0].Term
		}
	}
	return objectOf(members, e).writtenAs(names, places).bounded(s.shared.size, e, inputs).hiddenBy(shapers...)
}
