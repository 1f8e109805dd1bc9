// Package retype makes a map or set input a list, with its defaults, callers and wrappers:
//
//	type  = map(object({ port = number }))   =>   type  = list(object({ name = string, port = number }))
//	ports = { web = { port = 80 } }          =>   ports = [{ name = "web", port = 80 }]
//
// A block that iterates the input itself follows at once. Every other use turns the list back into the
// map or set that it was. Where that feeds a sink, it is lost order, which a local fix then removes.
package retype

import (
	"cmp"
	"errors"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
	"tflint-ruleset-unordered/sorter/internal/rewrite/draft"
	"tflint-ruleset-unordered/sorter/internal/rewrite/inputs"
	"tflint-ruleset-unordered/sorter/internal/rewrite/local"
)

// retyping is the change of some map or set inputs to lists.
type retyping struct {
	*inputs.Changes
	isSet bool
	// sinks are those that the inputs feed, at whatever distance.
	sinks []flow.Sink
	// values are the expressions that must now yield a list.
	values []*module.Expr
	// passedOn are those that only hand on a changing input, and so yield one already.
	passedOn, isValue map[*module.Expr]bool
	// reads are the expressions that now yield a list where the code expects a map or set.
	reads []*module.Expr
	// leftBehind is the first reason why some caller cannot follow a change of the interface.
	leftBehind error

	layout *local.Layout
	// rebuilds are the reads that need their map back, and locals has the maps that they share.
	rebuilds []*module.Expr
	locals   map[*flow.Slot]code.Expr
}

// maxWrappers bounds how far up Input looks for an input to start with.
const maxWrappers = 8

// Input returns the fix that makes an input a list. If a wrapper computes its value from a map
// input of its own, that one goes first: only a list has an order to pass on.
func Input(setting *draft.Setting, home *module.Module, slot *flow.Slot) (*draft.Fix, error) {
	t, err := retype(setting, home, slot)
	if err != nil {
		return nil, err
	}
	for range maxWrappers {
		above := t.inputAbove()
		if above == nil || setting.KeepOrder {
			break
		}
		earlier, declined := retype(setting, home, above)
		if declined != nil {
			break
		}
		earlier.Fix.Precedes = slices.Concat(t.Fix.Moves, t.Fix.Precedes)
		t = earlier
	}
	return t.finish()
}

// ErrNeedsMaps means that an input does not take lists as it stands.
var ErrNeedsMaps = errors.New("the input does not take lists")

// Callers returns the fix for an untyped input that takes lists already: its callers write them.
func Callers(setting *draft.Setting, home *module.Module, slot *flow.Slot) (*draft.Fix, error) {
	if !isUntyped(slot) || slot.Settled() == module.SetKind {
		return nil, ErrNeedsMaps
	}
	t, err := explore(setting, home, slot)
	if err != nil {
		return nil, ErrNeedsMaps
	}
	k := t.withoutKeys()
	// Once a loop that sorts anew is gone, the blocks of callers out of reach would move too.
	if k == nil || !k.tookLists() || k.sortsAnew {
		return nil, ErrNeedsMaps
	}
	if err := t.rewriteCallers(k); err != nil {
		return nil, err
	}
	return t.finish()
}

func retype(setting *draft.Setting, home *module.Module, slot *flow.Slot) (*retyping, error) {
	t, err := explore(setting, home, slot)
	if err != nil {
		return nil, err
	}
	if t.isSet {
		t.layout = &local.Layout{Form: local.SetForm, KeepsNull: true}
		return t, cmp.Or(t.leftBehind, t.rewrite(t.adaptReads))
	}
	k := t.withoutKeys()
	switch {
	case k != nil && k.tookLists():
		return t, t.rewriteCallers(k)
	case t.leftBehind != nil:
		return nil, t.leftBehind
	case k != nil:
		t.layout = t.baseLayout()
		return t, t.rewrite(k.adaptReads)
	}
	if slot.Settled() == module.AnyKind && slices.ContainsFunc(t.reads, fallsBackOnList) {
		return nil, draft.Decline("no caller in reach gives " + slot.String() + " a map, and its fallback is a list; " +
			"declare its type first")
	}
	if i := slices.IndexFunc(t.values, t.isGivenEmptyList); slot.Settled() == module.AnyKind && i >= 0 {
		return nil, t.DeclineAt(t.values[i], "a caller gives "+slot.String()+" a list, and none in reach gives it a map; "+
			"declare its type first")
	}
	if slot.Settled() == module.AnyKind && t.takesListsToo() && slices.ContainsFunc(t.reads, isIndexed) {
		return nil, draft.Decline("no caller in reach gives " + slot.String() + " a map, and a loop takes it for a list; " +
			"declare its type first")
	}
	for _, t.layout = range t.layouts() {
		if err = t.Attempt(func() error { return t.rewrite(t.adaptReads) }); err == nil {
			break
		}
	}
	return t, err
}

func (t *retyping) isGivenEmptyList(value *module.Expr) bool {
	return t.Of(value).May(module.TupleKind)
}

// adaptReads turns {} into [], and values(list) into the list.
func (k *keyless) adaptReads() error {
	for _, empty := range k.emptyMaps {
		if err := k.swapEmptyMap(empty); err != nil {
			return err
		}
	}
	for _, listing := range k.listings {
		k.Put(listing, k.Code(listing.Args[0]))
	}
	return nil
}

// rewriteCallers leaves the modules alone. If no caller has a map to rewrite, the empty default shows
// the way instead.
func (t *retyping) rewriteCallers(k *keyless) error {
	t.layout = t.baseLayout()
	if filled := slices.DeleteFunc(slices.Clone(t.values), flow.IsBlank); len(filled) > 0 || k.comparesToEmpty {
		t.values = filled
	}
	if len(t.values) == 0 {
		return draft.Decline(t.Slots[0].String() + " takes a list as it stands, and no caller in reach writes a map " +
			"that could become one; pass a list, or declare its type")
	}
	if i := slices.IndexFunc(t.values, t.mayBeEmpty); i >= 0 && k.comparesToEmpty {
		return t.DeclineAt(t.values[i], "the value may be empty, and the module tells {} from []; test its length() there")
	}
	if err := t.convertValues(); err != nil {
		return err
	}
	t.record(true)
	return nil
}

func (t *retyping) mayBeEmpty(value *module.Expr) bool {
	return slices.ContainsFunc(t.Of(value), func(s *flow.Shape) bool {
		hasEntries := s.Expr != nil && s.Expr.Op == module.Object && !s.Expr.IsEmpty()
		return !hasEntries && s.Kind != module.NullKind
	})
}

func (t *retyping) rewrite(adaptReads func() error) error {
	if err := adaptReads(); err != nil {
		return err
	}
	if err := t.convertValues(); err != nil {
		return err
	}
	for _, slot := range t.Slots {
		if err := t.changeType(slot); err != nil {
			return err
		}
	}
	t.record(false)
	return nil
}

// finish declines a fix that would sort the map of every caller again, and so give none its order.
func (t *retyping) finish() (*draft.Fix, error) {
	hasOrder := func(value *module.Expr) bool { return t.Lister.IsLosing(t.Of(value)) && !t.staysSorted(value) }
	if i := slices.IndexFunc(t.values, t.staysSorted); i >= 0 && !slices.ContainsFunc(t.values, hasOrder) {
		return nil, t.DeclineAt(t.values[i], "the caller's map has no written order, so a list made from it would be "+
			"sorted as before; build a list there by hand")
	}
	return t.Finish()
}
