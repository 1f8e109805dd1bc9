package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// Term is a value that can say where its elements come from. That is worked out on demand from a
// draft: the entries of the operands as the expression would arrange them. It is dropped wherever it
// does not fit the value.
type Term struct {
	// Value is unknown where it cannot be computed. Failed tells an error from lack of knowledge.
	Value  cty.Value
	Failed bool
	// isAssembled means that the value is made of the very terms in the draft, which no conversion has changed.
	isAssembled bool
	// isWrittenSorted is set on an object whose keys are written in sorted order.
	isWrittenSorted bool
	// isAllKnown remembers the answer of isWhollyKnown, once hasKnownness is set.
	isAllKnown, hasKnownness bool
	// marked is the value with its sensitive parts marked, if it has any.
	marked cty.Value
	draft  func() []Entry
	// origin orders the elements if the draft does not.
	origin Origin
	// label and inputs identify the computation, for want of a known value.
	label  uint64
	inputs []*Term

	// These remember the answers of Entries, child, holdsString, Digest and bounded.
	parts   []Entry
	members map[string]*Term
	strings map[string]bool
	sum     uint64
	size    int
}

// Entry is one element of a collection.
type Entry struct {
	Key   cty.Value
	Term  *Term
	Place Place
}

func (e Entry) hasMarks() bool { return e.Term.hasMarks() }

func computed(v cty.Value, e *module.Expr, inputs ...*Term) *Term {
	return &Term{Value: v, origin: Origin{By: Computed, Expr: e}, inputs: inputs}
}

// as returns t with the value that a conversion gave it.
func (t *Term) as(v cty.Value, origin Origin) *Term {
	return &Term{Value: v, Failed: t.Failed, draft: t.Entries, origin: origin, inputs: []*Term{t}}
}

// withoutDraft is as for a value that needs no draft.
func (t *Term) withoutDraft(v cty.Value) *Term { return &Term{Value: v, Failed: t.Failed} }

// IsIterable reports whether v is a known collection.
func IsIterable(v cty.Value) bool { return v.IsKnown() && !v.IsNull() && v.CanIterateElements() }

// IsKeyed reports whether v is a map or an object.
func IsKeyed(v cty.Value) bool { return v.Type().IsMapType() || v.Type().IsObjectType() }

// child returns the element at a key, or nil.
func (t *Term) child(key cty.Value) *Term {
	name, ok := module.KeyText(key)
	if !ok || t.Value.Type().IsSetType() {
		return nil
	}
	if t.draft == nil && !t.hasMarks() && IsIterable(t.Value) && IsKeyed(t.Value) {
		return t.member(name)
	}
	if t.members == nil {
		t.members = make(map[string]*Term, len(t.Entries()))
		for _, e := range t.Entries() {
			name, _ := module.KeyText(e.Key)
			t.members[name] = e.Term
		}
	}
	return t.members[name]
}

// member is child for a map or object whose elements need no tracing. It spares taking all of it apart.
func (t *Term) member(name string) *Term {
	if found := t.members[name]; found != nil {
		return found
	}
	var element cty.Value
	switch kind := t.Value.Type(); {
	case kind.IsObjectType() && kind.HasAttribute(name):
		element = t.Value.GetAttr(name)
	case kind.IsMapType() && t.Value.HasIndex(cty.StringVal(name)).True():
		element = t.Value.Index(cty.StringVal(name))
	default:
		return nil
	}
	if t.members == nil {
		t.members = map[string]*Term{}
	}
	t.members[name] = t.untraced(element, Label(name))
	return t.members[name]
}

// untraced returns an element of which no more is known than that it is one of t's. tag tells it from the others.
func (t *Term) untraced(element cty.Value, tag uint64) *Term {
	return &Term{Value: element, origin: t.origin, label: Mix(t.label, tag), inputs: t.inputs}
}

// Entries returns the elements of a collection in the order in which Terraform iterates them.
func (t *Term) Entries() []Entry {
	if t.parts != nil || !IsIterable(t.Value) {
		return t.parts
	}
	var drafts []Entry
	if t.draft != nil {
		drafts = t.draft()
	}
	origin := t.origin
	named := map[string]*Term{}
	switch {
	case IsKeyed(t.Value):
		origin.By = Map
		for _, draft := range drafts {
			if name, ok := module.KeyText(draft.Key); ok {
				named[name] = draft.Term
			}
		}
	case t.Value.Type().IsSetType():
		origin.By = Set
	}
	if len(drafts) > 0 && len(drafts[0].Place) == 1 && drafts[0].Place[0].By == origin.By {
		origin = drafts[0].Place[0].Origin // The order was lost before this conversion.
	}
	if IsKeyed(t.Value) || t.Value.Type().IsSetType() {
		origin.IsWrittenSorted = t.iteratesAs(drafts)
	}
	fits := !IsKeyed(t.Value) && !t.Value.Type().IsSetType() && len(drafts) == t.Value.LengthInt()
	t.parts = slices.Grow(t.parts, t.Value.LengthInt())
	for key, element := range t.Value.Elements() {
		i := len(t.parts)
		e := Entry{Key: key, Place: Place{{Origin: origin, Index: i}}}
		switch {
		case fits:
			e.Term, e.Place = t.holding(drafts[i].Term, element), drafts[i].Place
		case IsKeyed(t.Value) && named[key.AsString()] != nil:
			e.Term = t.holding(named[key.AsString()], element)
		case IsKeyed(t.Value):
			e.Term = t.untraced(element, Label(key.AsString()))
		default:
			e.Term = t.untraced(element, uint64(i))
			if origin.By == Set {
				e.Term.origin = origin
			}
		}
		t.parts = append(t.parts, e)
	}
	if t.hasMarks() {
		t.markParts()
	}
	return t.parts
}

// holding returns a term of t's draft with the value that it has in t.
func (t *Term) holding(drafted *Term, element cty.Value) *Term {
	if t.isAssembled {
		return drafted
	}
	return drafted.as(element, t.origin)
}

// keyOf returns the key of one of t's entries. An element of a set is its own key.
func (t *Term) keyOf(e Entry) *Term {
	if t.Value.Type().IsSetType() {
		return e.Term
	}
	return &Term{Value: e.Key}
}

// bounded returns t, or an unknown made of its inputs if it is too large to compute with.
func (t *Term) bounded(limit int, e *module.Expr, inputs []*Term) *Term {
	if t.measure(limit) > limit {
		return opaque(e, inputs...)
	}
	return t
}

// measure is funcs.Measure, but does not walk again the terms that t is assembled from.
func (t *Term) measure(limit int) int {
	switch isObject := t.Value.Type().IsObjectType(); {
	case t.size > 0:
	case !t.isAssembled, isObject && len(t.members) < t.Value.LengthInt():
		t.size = funcs.Measure(t.Value, limit)
	case isObject:
		t.size = 1
		for _, member := range t.members {
			t.size += member.measure(limit)
		}
	default:
		t.size = 1
		for _, entry := range t.draft() {
			t.size += entry.Term.measure(limit)
		}
	}
	return t.size
}

// under puts entries beneath the place of what holds them.
func under(holder Place, entries []Entry) []Entry {
	entries = slices.Clone(entries)
	for i := range entries {
		entries[i].Place = slices.Concat(holder, entries[i].Place)
	}
	return entries
}

// listOf builds a tuple from its entries.
func listOf(entries []Entry, e *module.Expr) *Term {
	values := make([]cty.Value, len(entries))
	for i, entry := range entries {
		values[i] = entry.Term.Value
	}
	t := computed(cty.TupleVal(values), e)
	if slices.ContainsFunc(entries, Entry.hasMarks) {
		for i, entry := range entries {
			values[i] = entry.Term.withMarks()
		}
		t.marked = cty.TupleVal(values)
	}
	t.isAssembled, t.draft = true, func() []Entry { return entries }
	return t
}

func objectOf(members map[string]*Term, e *module.Expr) *Term {
	values := make(map[string]cty.Value, len(members))
	hasMarks := false
	for name, member := range members {
		values[name], hasMarks = member.Value, hasMarks || member.hasMarks()
	}
	t := computed(cty.ObjectVal(values), e)
	if hasMarks {
		for name, member := range members {
			values[name] = member.withMarks()
		}
		t.marked = cty.ObjectVal(values)
	}
	t.isAssembled, t.members = true, members
	t.draft = func() (entries []Entry) {
		for name, member := range members {
			entries = append(entries, Entry{Key: cty.StringVal(name), Term: member})
		}
		return entries
	}
	return t
}

// asList returns a tuple whose elements have one type as a list, and anything else as it is.
func asList(v cty.Value) cty.Value {
	if IsIterable(v) && v.Type().IsTupleType() && v.LengthInt() > 0 && cty.CanListVal(v.AsValueSlice()) {
		return cty.ListVal(v.AsValueSlice())
	}
	return v
}
