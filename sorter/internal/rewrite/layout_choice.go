package rewrite

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// maxRepeated bounds the text that is repeated rather than given a name.
const maxRepeated = 48

func (d *draft) chooseLayout(w *web) *layout {
	var keys, values, wholes []*module.Expr
	var value flow.Value
	for _, r := range w.readers {
		keys, values, wholes = append(keys, r.keys...), append(values, r.values...), append(wholes, r.wholes...)
		value = append(value, d.Of(r.feed).Filled()...)
	}
	untyped := value.All(func(k module.Kind) bool { return k == module.AnyKind || k.IsKeyed() })
	switch {
	case len(keys)+len(wholes) == 0 && !isKeyed(value):
		return &layout{form: valueForm}
	case value.Is(module.SetKind):
		return &layout{form: setForm}
	case !isKeyed(value) && (!untyped || !value.KeyedOrder().Has(flow.Input)):
		d.declineAt(slices.Concat(keys, wholes)[0], "the key is a position in sorted order, which would change with the order; derive it from the element instead")
		return &layout{}
	case len(wholes) > 0:
		return &layout{form: pairForm, keyName: "key", valueName: "value", showsType: true}
	}
	return d.mapLayout(w, keys, values)
}

func (d *draft) mapLayout(w *web, keys, values []*module.Expr) *layout {
	l := &layout{showsType: slices.ContainsFunc(w.readers, func(r *reader) bool { return slices.ContainsFunc(r.keys, r.showsType) })}
	read, byAttribute := attributesRead(values)
	if l.keyName = argumentName(keys); l.keyName == "" {
		l.keyName = "key"
		if len(keys) == 0 || d.tagName(w) != "" {
			l.keyName = "name"
		}
	}
	l.valueName = cmp.Or(argumentName(values), d.tagName(w), "spec")
	if l.valueName == "spec" && d.Elements(d.Of(w.readers[0].feed)).All(module.Kind.IsPrimitive) {
		l.valueName = "setting"
	}
	if l.keyName == l.valueName {
		l.keyName, l.valueName = "key", "spec"
	}
	canFold := func(name string) bool {
		return !slices.Contains(read, name) && !slices.ContainsFunc(w.producers, func(p producer) bool { return !d.canFold(p, name, values) })
	}
	flatName := ""
	if slices.ContainsFunc(values, hasTypedDefault) && !hasLiteral(w) {
		byAttribute = false
	}
	if names := slices.DeleteFunc([]string{l.keyName, "key"}, func(name string) bool { return !byAttribute || !canFold(name) }); len(names) > 0 {
		flatName = names[0]
	}
	switch {
	case d.wantsName(w, len(values) > 0):
		l.form, l.local = lookupForm, d.freshLocal(w.readers[0].block, l.keyName)
	case len(keys) == 0 && (flatName == "" || !hasLiteral(w)):
		l.form = valueForm
	case len(keys) == 0:
		// A literal's keys name its entries for people, even if no code reads them.
		l.form, l.keyName = flatForm, flatName
	case d.canReadSource(w) && (flatName == "" || lastName(w.producers[0].Loop.Value) != "value"):
		l.form, l.origin = sourceForm, w.producers[0].Expr
	case len(values) == 0 && !hasLiteral(w):
		l.form = keyForm
	case d.canLookUp(w):
		l.form, l.origin = lookupForm, d.indexable(w.producers[0].Expr)
	case flatName != "":
		l.form, l.keyName = flatForm, flatName
	default:
		l.form = pairForm
	}
	return l
}

// hasTypedDefault reports whether a lookup() would convert its default if the value were a map.
func hasTypedDefault(use *module.Expr) bool {
	lookup := use.Parent
	return lookup.IsCall("lookup") && len(lookup.Args) == 3 && !flow.IsBlank(lookup.Args[2]) && lookup.Args[2].Constant().Type() != cty.String
}

// hasLiteral reports whether a short layout would delete text that the author wrote.
func hasLiteral(w *web) bool {
	return slices.ContainsFunc(w.producers, func(p producer) bool { return p.Op == module.Object })
}

// canReadSource reports whether the readers can work out key and value from the loop's own element.
func (d *draft) canReadSource(w *web) bool {
	if len(w.producers) != 1 || !d.isSimpleLoop(w.producers[0].Expr) || w.producers[0].caught {
		return false
	}
	p := w.producers[0]
	loop, source := p.Loop, d.Of(p.Loop.Source).Filled()
	if !source.Order().IsKept() || p.unified && !isOwnValue(p.Expr) && !d.Elements(source).IsUniform() {
		return false
	}
	// A block's own key is the index, as long as the block iterates the very same list.
	if len(loop.KeyUses) > 0 && (loop.Filter != nil || !source.All(module.Kind.IsSequence) ||
		slices.ContainsFunc(w.readers, func(r *reader) bool { return r.block == nil })) {
		return false
	}
	return !slices.ContainsFunc(w.readers, func(r *reader) bool {
		return !canMove(loop.Key, r.keys) || !canMove(loop.Value, r.values) ||
			!r.canRead(loop.Key, p.Expr, r.keys) || !r.canRead(loop.Value, p.Expr, r.values)
	})
}

func isOwnValue(loop *module.Expr) bool {
	return loop.Loop.Value.Ref == module.LoopValueRef && loop.Loop.Value.Binder == loop
}

// canMove reports whether a clause reads well in the place of each of uses.
func canMove(clause *module.Expr, uses []*module.Expr) bool {
	if len(uses) == 0 || isPlain(clause) {
		return true
	}
	for part := range clause.All() {
		if part.Op == module.For {
			return false // its variables could hide the reader's
		}
	}
	isShort := clause.End-clause.Start <= 40 && !strings.Contains(clause.Text(), "\n")
	parent := uses[0].Parent
	return isShort && len(uses) == 1 && (parent == nil || clause.Op == module.Call && parent.Op != module.Access ||
		clause.Op == module.Literal && (parent.Op == module.Object && flow.KeyOf(uses[0]) != uses[0] || parent.Op == module.Tuple))
}

// canFold reports whether a producer's values are objects that can take the key as one more
// attribute. Unifying records of different shapes would turn their numbers into strings.
func (d *draft) canFold(p producer, name string, reads []*module.Expr) bool {
	var values []*module.Expr
	switch {
	case !isListable(p.Expr) && (!d.isSimpleLoop(p.Expr) || isOwnValue(p.Expr)):
		return areRecords(d.Elements(d.Of(p.Expr)), name) && (!p.unified || slices.ContainsFunc(reads, isStrictRead))
	case !isListable(p.Expr) && areRecords(d.Of(p.Loop.Value), name):
		return !p.unified || slices.ContainsFunc(reads, isStrictRead)
	case p.unified:
		return false
	case isListable(p.Expr):
		for _, entry := range p.Entries() {
			values = append(values, entry.Value)
		}
	case lastName(p.Loop.Value) == "value":
		// Spare the reader it.value.value, if the values are known to be objects.
		return !slices.ContainsFunc(d.Of(p.Loop.Value), func(s *flow.Shape) bool {
			return s.Slot == nil || !s.Slot.Settled().IsKeyed() || s.Slot.IsMixed() || s.Kind == module.MapKind || d.holdsNull(s.Slot)
		})
	default:
		values = append(values, p.Loop.Value)
	}
	return len(values) > 0 && !slices.ContainsFunc(values, func(value *module.Expr) bool {
		keys, static := flow.LiteralKeys(value)
		return !static || slices.Contains(keys, name)
	})
}

// areRecords reports whether values are declared objects of one type that lacks an attribute.
func areRecords(v flow.Value, without string) bool {
	return v.Is(module.ObjectKind) && v.IsUniform() && v[0].Slot != nil && v[0].Slot.Type.Field(without) == nil
}

// isStrictRead reports whether a read of an attribute fails on null, so that no value can be null.
func isStrictRead(use *module.Expr) bool {
	return use.Parent.Op == module.Access && use.Parent.Parent == nil && use.Attribute.Block.Parent == use.Block
}

func (d *draft) holdsNull(slot *flow.Slot) bool {
	return d.In(append(slot.Defaults(), slot.Supplied()...)).May(module.NullKind)
}

// canLookUp reports whether the readers can look their values up in a map that has a name.
func (d *draft) canLookUp(w *web) bool {
	if len(w.producers) != 1 || len(w.readers) != 1 {
		return false
	}
	p, r := w.producers[0], w.readers[0]
	value := d.Of(p.Expr).Filled()
	named := d.indexable(p.Expr)
	isShort := len(r.values)*(named.End-named.Start) <= maxRepeated
	return isPlain(named) && isShort && p.End-p.Start <= maxRepeated && r.feed.Holds(p.Expr) && r.canRead(p.Expr, nil, r.values) && d.canIndex(p.Expr) &&
		(!p.unified || value.Is(module.MapKind) || d.Elements(value).IsUniform())
}
