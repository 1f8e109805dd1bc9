package retype

import (
	"cmp"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/local"
)

// layouts returns the layouts with keys that can be tried, the best first. Their fields are named
// after the arguments that they feed:
//
//	name = it.key, port = it.value        =>   [{ name = "web", port = 80 }]
//	name = it.key, port = it.value.port   =>   the same, with the key as one more attribute
func (t *retyping) layouts() (layouts []*local.Layout) {
	var keys, values, wholes []*module.Expr
	for _, sink := range t.sinks {
		r := local.SinkReader(sink)
		values, wholes = append(values, r.Values...), append(wholes, r.Wholes...)
		if t.Lister.HasKeysOfInput(sink.Feed) {
			keys = append(keys, r.Keys...)
		}
	}
	base := *t.baseLayout()
	keyName := cmp.Or(local.ArgumentName(keys), local.FieldName(t.keysInLoops()), "name")
	// Unless it is checked, only the attribute that it lacks rejects the value of a caller out of reach.
	mayBeList := !t.Slots[0].IsShown() && t.takesListsToo()
	isUnchecked := mayBeList || slices.ContainsFunc(t.Slots, t.letsOldMapIn)
	mayPassForNew := isUnchecked && t.showsNoElement()
	for _, name := range []string{keyName, "name", "key"} {
		if len(wholes) == 0 && !mayPassForNew && t.canFoldKey(name, values) {
			flat := base
			flat.Form, flat.KeyName = local.FlatForm, name
			layouts = append(layouts, &flat)
			break
		}
	}
	pairs := base
	pairs.Form, pairs.KeyName, pairs.ValueName = local.PairForm, keyName, t.valueName(values)
	// With only keys to read, an old map in an untyped input would pass for pairs if its values had that attribute.
	readsOnlyKeys := !slices.ContainsFunc(values, func(value *module.Expr) bool { return !local.IsCaught(value) })
	mayPassForPairs := !base.IsDeclared && readsOnlyKeys && (t.valuesHave(keyName) || mayPassForNew)
	if len(wholes) > 0 || pairs.KeyName == pairs.ValueName || mayPassForPairs {
		pairs.KeyName, pairs.ValueName = "key", "value"
	}
	return append(layouts, &pairs)
}

// letsOldMapIn reports whether neither a type nor a validation stops a caller that still passes a map. A wrapper
// that reads no keys leaves that to the module below.
func (t *retyping) letsOldMapIn(slot *flow.Slot) bool {
	isReadHere := slot == t.Slots[0] || len(t.Readers(slot)) > 0
	return isUntyped(slot) && isReadHere && !t.checksKeys(slot)
}

// showsNoElement reports whether nothing in reach shows which attributes the values of other callers have.
func (t *retyping) showsNoElement() bool {
	hasElements := func(value *module.Expr) bool { return len(t.Elements(t.Of(value)).Filled()) > 0 }
	return !slices.ContainsFunc(t.values, hasElements)
}

// valuesHave reports whether an element that is written for the inputs has an attribute.
func (t *retyping) valuesHave(name string) bool {
	hasIt := func(s *flow.Shape) bool {
		return s.Expr != nil && s.Expr.Op == module.Object && s.Expr.Member(name) != nil
	}
	return slices.ContainsFunc(t.values, func(value *module.Expr) bool {
		return slices.ContainsFunc(t.Elements(t.Of(value)), hasIt)
	})
}

// keysInLoops returns the references to the key in those loops over the inputs that lead to a sink.
func (t *retyping) keysInLoops() (keys []*module.Expr) {
	for _, e := range t.outermostReads() {
		if loop := e.Parent; loop != nil && loop.Op == module.For && loop.Loop.Source == e && t.mayFeedSink(e) {
			keys = append(keys, loop.Loop.KeyUses...)
		}
	}
	return keys
}

// baseLayout has the values alone.
func (t *retyping) baseLayout() *local.Layout {
	// A declared type makes strings of the keys.
	isDeclared := !slices.ContainsFunc(t.Slots, isUntyped)
	return &local.Layout{Form: local.ValueForm, IsMap: true, IsDeclared: isDeclared, KeepsNull: true, ShowsType: !isDeclared}
}

func isUntyped(slot *flow.Slot) bool { return slot.Type.Kind == module.AnyKind }

func (t *retyping) valueName(values []*module.Expr) string {
	element := t.Slots[0].Type.Element
	switch name := local.ArgumentName(values); {
	case name != "" && (element == nil || element.Kind != module.ObjectKind):
		return name
	case element != nil && element.Kind.IsPrimitive():
		return "value"
	case element != nil && (element.Kind == module.ListKind || element.Kind == module.SetKind):
		return "values"
	}
	return "config"
}

// canFoldKey reports whether the values are objects, never null, that can take one more attribute.
func (t *retyping) canFoldKey(name string, uses []*module.Expr) bool {
	areDeclared := true
	for _, slot := range t.Slots {
		element := slot.Type.Element
		isDeclared := element != nil && element.Kind == module.ObjectKind
		if isDeclared && element.Field(name) != nil || !isDeclared && !isUntyped(slot) {
			return false
		}
		areDeclared = areDeclared && isDeclared
	}
	elements := 0
	for _, value := range t.values {
		if t.Lister.MayBeOpaque(t.Of(value).Parts(flow.Each)) || !t.mergesSafely(value, uses) {
			return false
		}
		for _, s := range t.Elements(t.Of(value)) {
			if elements++; !t.takesAttribute(s, name, areDeclared) {
				return false
			}
		}
	}
	if areDeclared {
		// Other uses can get their values back without the key. A block that reads them whole needs pairs.
		return !slices.ContainsFunc(t.outermostReads(), func(e *module.Expr) bool { return feedsBlock(e) && t.wouldShowKey(e, name) })
	}
	// Nothing says what an untyped input holds, so the code must take its values for objects.
	read, byName := local.AttributesRead(uses)
	return byName && len(read)+elements > 0 && !slices.ContainsFunc(t.reads, func(e *module.Expr) bool {
		return t.wouldShowKey(e, name) || isUnified(e)
	})
}

// mergesSafely reports whether the elements of a value are written out, or else cannot be null in a
// configuration that plans. merge() would make an object of null, with the defaults of its type.
func (t *retyping) mergesSafely(value *module.Expr, uses []*module.Expr) bool {
	isComputed := func(cell flow.Cell) bool {
		return cell.Expr == nil || cell.Expr.Op != module.Object || cell.Expr.IsDecoded() || cell.Expr.Module() != value.Module()
	}
	if !slices.ContainsFunc(t.Of(value).Parts(flow.Each), isComputed) {
		return true
	}
	return local.NeedsObjects(uses) && !slices.ContainsFunc(t.reads, t.mayFilterOutNull)
}

// mayFilterOutNull reports whether a loop may spare the sinks the null elements of a read.
func (t *retyping) mayFilterOutNull(read *module.Expr) bool {
	return slices.ContainsFunc(t.Uses(read, flow.Path{flow.Each}), func(use flow.Use) bool {
		e := use.Expr
		isInFilter := e.Ref == module.LoopValueRef && e.Binder.Loop.Filter.Holds(e)
		return isInFilter && (e.Parent.IsComparison() || local.IsCaught(e))
	})
}

// takesAttribute reports whether an element at a caller can be given its key.
func (t *retyping) takesAttribute(element *flow.Shape, name string, isDeclared bool) bool {
	if e := element.Expr; e != nil && e.Op == module.Object && !e.IsDecoded() {
		return e.Member(name) == nil
	}
	// merge() adds it to a computed one, but would make an object of null.
	return isDeclared && element.Kind != module.NullKind
}

// wouldShowKey reports whether anything that a read leads to could tell that the values hold their key.
func (t *retyping) wouldShowKey(read *module.Expr, name string) bool {
	if t.passedOn[t.outermost(read)] {
		return false
	}
	found := t.Noticing(t.Uses(read, flow.Path{flow.Each, {Name: name}}))
	return found.IsRead || found.Whole != nil || len(found.Unified) > 0
}
