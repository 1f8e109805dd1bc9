package plan

import (
	"hash/maphash"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// term is a value that can say where its elements come from. That is worked out on demand from a
// draft, which is dropped wherever it does not fit the value.
type term struct {
	// value is unknown where it cannot be computed. failed tells an error from lack of knowledge.
	value  cty.Value
	failed bool
	draft  func() []entry
	// origin orders the elements if the draft does not.
	origin orderer
	// label and inputs identify the computation, for want of a known value.
	label  uint64
	inputs []*term

	parts   []entry
	members map[string]*term
	sum     uint64
	size    int
}

type entry struct {
	key   cty.Value
	term  *term
	place place
}

func label(text string) uint64 { return maphash.String(seed, text) }

func computed(v cty.Value, e *module.Expr, inputs ...*term) *term {
	return &term{value: v, origin: orderer{by: Computed, expr: e}, inputs: inputs}
}

// as returns t with the value that a conversion gave it.
func (t *term) as(v cty.Value, origin orderer) *term {
	return &term{value: v, failed: t.failed, draft: t.entries, origin: origin, inputs: []*term{t}}
}

func iterable(v cty.Value) bool { return v.IsKnown() && !v.IsNull() && v.CanIterateElements() }

func keyed(v cty.Value) bool { return v.Type().IsMapType() || v.Type().IsObjectType() }

// child returns the element at a key, or nil.
func (t *term) child(key cty.Value) *term {
	name, ok := module.KeyText(key)
	if !ok || t.value.Type().IsSetType() {
		return nil
	}
	if t.members == nil {
		t.members = map[string]*term{}
		for _, e := range t.entries() {
			name, _ := module.KeyText(e.key)
			t.members[name] = e.term
		}
	}
	return t.members[name]
}

// entries returns the elements of a collection in the order in which Terraform iterates them.
func (t *term) entries() []entry {
	if t.parts != nil || !iterable(t.value) {
		return t.parts
	}
	var drafts []entry
	if t.draft != nil {
		drafts = t.draft()
	}
	origin := t.origin
	named := map[string]*term{}
	switch {
	case keyed(t.value):
		origin.by = Map
		for _, draft := range drafts {
			if name, ok := module.KeyText(draft.key); ok {
				named[name] = draft.term
			}
		}
	case t.value.Type().IsSetType():
		origin.by = Set
	}
	if len(drafts) > 0 && len(drafts[0].place) == 1 && drafts[0].place[0].by == origin.by {
		origin = drafts[0].place[0].orderer // The order was lost before this conversion.
	}
	fits := !keyed(t.value) && !t.value.Type().IsSetType() && len(drafts) == t.value.LengthInt()
	for key, element := range t.value.Elements() {
		i := len(t.parts)
		e := entry{key: key, place: place{{orderer: origin, index: i}}}
		switch {
		case fits:
			e.term, e.place = drafts[i].term.as(element, t.origin), drafts[i].place
		case keyed(t.value) && named[key.AsString()] != nil:
			e.term = named[key.AsString()].as(element, t.origin)
		default:
			e.term = &term{value: element, origin: t.origin, label: mix(t.label, uint64(i)), inputs: t.inputs}
			if origin.by == Set {
				e.term.origin = origin
			}
		}
		t.parts = append(t.parts, e)
	}
	return t.parts
}

// keyOf returns the key of one of t's entries. An element of a set is its own key.
func (t *term) keyOf(e entry) *term {
	if t.value.Type().IsSetType() {
		return e.term
	}
	return &term{value: e.key}
}

// digest returns a number that stays the same as long as the value does, even if it is unknown.
func (t *term) digest() uint64 {
	switch {
	case t.sum != 0:
	case !t.value.IsKnown() && t.label == 0 && len(t.inputs) == 1:
		t.sum = t.inputs[0].digest()
	case !t.value.IsKnown():
		t.sum = mix(1, t.label)
		for _, input := range t.inputs {
			t.sum = mix(t.sum, input.digest())
		}
	case iterable(t.value):
		t.sum = 2
		for _, e := range t.entries() {
			name, _ := module.KeyText(e.key)
			t.sum = mix(mix(t.sum, label(name)), e.term.digest())
		}
	case t.value.IsNull():
		t.sum = 3
	default:
		text, _ := module.KeyText(t.value)
		t.sum = mix(label(t.value.Type().FriendlyName()), label(text))
	}
	return t.sum
}

// bounded returns t, or an unknown made of its inputs if it is too large to compute with.
func (t *term) bounded(limit int, e *module.Expr, inputs []*term) *term {
	if t.size == 0 {
		t.size = measure(t.value, limit)
	}
	if t.size > limit {
		return opaque(e, inputs...)
	}
	return t
}

// measure counts the parts of a value until they pass the limit.
func measure(v cty.Value, limit int) int {
	size := 1
	if iterable(v) {
		for _, element := range v.Elements() {
			if size += measure(element, limit-size); size > limit {
				break
			}
		}
	} else if v.IsKnown() && !v.IsNull() && v.Type() == cty.String {
		size += len(v.AsString()) / 16
	}
	return size
}

// under puts entries beneath the place of what holds them.
func under(holder place, entries []entry) []entry {
	entries = slices.Clone(entries)
	for i := range entries {
		entries[i].place = slices.Concat(holder, entries[i].place)
	}
	return entries
}

// listOf builds a tuple from its entries.
func listOf(entries []entry, e *module.Expr) *term {
	values := make([]cty.Value, len(entries))
	for i, entry := range entries {
		values[i] = entry.term.value
	}
	t := computed(cty.TupleVal(values), e)
	t.draft = func() []entry { return entries }
	return t
}

func objectOf(members map[string]*term, e *module.Expr) *term {
	values := make(map[string]cty.Value, len(members))
	var entries []entry
	for name, member := range members {
		values[name], entries = member.value, append(entries, entry{key: cty.StringVal(name), term: member})
	}
	t := computed(cty.ObjectVal(values), e)
	t.draft = func() []entry { return entries }
	return t
}

// asList returns a tuple whose elements have one type as a list, and anything else as it is.
func asList(v cty.Value) cty.Value {
	if iterable(v) && v.Type().IsTupleType() && v.LengthInt() > 0 && cty.CanListVal(v.AsValueSlice()) {
		return cty.ListVal(v.AsValueSlice())
	}
	return v
}
