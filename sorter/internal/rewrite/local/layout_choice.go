package local

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
)

// A clause is moved into the content, and a map's name repeated there, up to these lengths.
const (
	maxMoved    = 40
	maxRepeated = 48
)

// chooser picks the shortest layout that holds for a feed.
type chooser struct {
	*Lister
	*feed
}

func (c chooser) layout() (*Layout, error) {
	var all Reader
	var value flow.Value
	for _, r := range c.allReaders() {
		all.Keys, all.Values = append(all.Keys, r.Keys...), append(all.Values, r.Values...)
		all.Wholes, value = append(all.Wholes, r.Wholes...), append(value, c.Of(r.feed).Filled()...)
	}
	isUsedAsMap := value.All(MayBeMap) && value.KeyedOrder().Has(flow.Input)
	switch {
	case !all.readsKey() && !IsKeyed(value):
		return &Layout{Form: ValueForm}, nil
	case value.Is(module.SetKind):
		return &Layout{Form: SetForm}, nil
	case value.May(module.SetKind) && value.May(module.TupleKind) && value.All(isListOrSet):
		return nil, c.DeclineAt(all.KeyRead(),
			"the key is a member for the set, but a position for the list beside it; read the value instead")
	case !IsKeyed(value) && !isUsedAsMap:
		return nil, c.DeclineAt(all.KeyRead(),
			"the key is a position in sorted order, which would change with the order; derive it from the element instead")
	case len(all.Wholes) > 0:
		return &Layout{Form: PairForm, KeyName: "key", ValueName: "value", ShowsType: true}, nil
	}
	return c.mapLayout(all.Keys, all.Values), nil
}

func (c chooser) mapLayout(keys, values []*module.Expr) *Layout {
	l := &Layout{}
	l.KeyName, l.ValueName = c.fieldNames(keys, values)
	l.ShowsType = slices.ContainsFunc(c.allReaders(), func(r *Reader) bool {
		return slices.ContainsFunc(r.Keys, r.showsType)
	})
	isShared := c.sharedInput() != nil
	if isShared {
		l.KeyName = "name" // all blocks must agree on it
	}
	flatName := c.flatName(l.KeyName, values)
	switch {
	case isShared && flatName != "":
		l.Form, l.KeyName, l.isShared = FlatForm, flatName, true
	case isShared && c.canLookUp(values):
		l.Form, l.origin, l.isShared = lookupForm, c.producers[0].Expr, true
	case c.wantsLocal(len(values) > 0):
		l.Form = lookupForm
		if flatName != "" && c.keepsTry(c.readers[0].feed) {
			l.Form, l.KeyName = FlatForm, flatName
		}
		l.local = localFor(c.readers[0].block, l.KeyName)
	case len(keys) == 0 && (flatName == "" || !c.hasLiteral()):
		l.Form = ValueForm
	case len(keys) == 0:
		// A literal's keys name its entries for people, even if no code reads them.
		l.Form, l.KeyName = FlatForm, flatName
	case c.canReadSource() && (flatName == "" || code.NameOf(c.producers[0].Loop.Value) != "value"):
		l.Form, l.origin = sourceForm, c.producers[0].Expr
	case len(values) == 0 && !c.hasLiteral() && !slices.ContainsFunc(c.producers, c.failsByValue):
		l.Form = keyForm
	case c.canWorkOutTags():
		l.Form, l.origin = tagForm, c.producers[0].Expr
	case flatName != "":
		// This leaves the lines that read the values as they are.
		l.Form, l.KeyName = FlatForm, flatName
	case c.canLookUp(values):
		l.Form, l.origin = lookupForm, c.indexable(c.producers[0].Expr)
	default:
		l.Form = PairForm
	}
	return l
}

// fieldNames names the key and the value after the arguments that they feed, where it can.
func (c chooser) fieldNames(keys, values []*module.Expr) (keyName, valueName string) {
	tagName := c.tagName()
	keyName, valueName = "name", "spec"
	if c.Elements(c.Of(c.readers[0].feed)).All(module.Kind.IsPrimitive) {
		valueName = "setting"
	}
	keyName, valueName = cmp.Or(ArgumentName(keys), keyName), cmp.Or(ArgumentName(values), tagName, valueName)
	if keyName == valueName {
		return keyName, "spec"
	}
	return keyName, valueName
}

// flatName returns the name under which the values can take their key as an attribute, or "".
func (c chooser) flatName(wanted string, values []*module.Expr) string {
	read, isReadByAttribute := AttributesRead(values)
	if !isReadByAttribute || slices.ContainsFunc(values, hasTypedDefault) && !c.hasLiteral() {
		return ""
	}
	for _, name := range []string{wanted, "name", "key"} {
		cannotFold := func(p producer) bool { return !c.canFold(p, name, values) }
		if !slices.Contains(read, name) && !slices.ContainsFunc(c.producers, cannotFold) {
			return name
		}
	}
	return ""
}

// hasTypedDefault reports whether a lookup() would convert its default if the value were a map.
func hasTypedDefault(use *module.Expr) bool {
	if !use.Parent.IsCall("lookup") || len(use.Parent.Args) != 3 {
		return false
	}
	fallback := use.Parent.Args[2]
	return !flow.IsBlank(fallback) && fallback.Constant().Type() != cty.String
}

// hasLiteral reports whether a short layout would delete text that the author wrote.
func (f *feed) hasLiteral() bool {
	return slices.ContainsFunc(f.producers, func(p producer) bool { return p.Op == module.Object })
}

// canReadSource reports whether the readers can work out key and value from the loop's own element.
func (c chooser) canReadSource() bool {
	if len(c.producers) != 1 || !c.isSimpleLoop(c.producers[0].Expr) || c.producers[0].isCaught {
		return false
	}
	p := c.producers[0]
	loop, source := p.Loop, c.Of(p.Loop.Source).Filled()
	wouldBeConverted := p.isUnified && !isElementOf(loop.Value, p.Expr) && !c.Elements(source).IsUniform()
	// A block's own key is the index, as long as the block iterates the very same list.
	keepsIndex := loop.Filter == nil && source.All(module.Kind.IsSequence) &&
		!slices.ContainsFunc(c.allReaders(), func(r *Reader) bool { return r.block == nil })
	if !source.Order().IsKept() || wouldBeConverted || len(loop.KeyUses) > 0 && !keepsIndex {
		return false
	}
	return !slices.ContainsFunc(c.allReaders(), func(r *Reader) bool {
		fits := func(clause *module.Expr, uses []*module.Expr) bool {
			mayFailEarly := r.filtersBy(uses) && c.canFail(clause) && readsBeyond(clause, p.Expr)
			return !mayFailEarly && readsWell(clause, uses) && r.canRead(clause, p.Expr, uses)
		}
		return !fits(loop.Key, r.Keys) || !fits(loop.Value, r.Values)
	})
}

// readsBeyond reports whether a clause reads more than the variables of its loop.
func readsBeyond(clause, loop *module.Expr) bool {
	return slices.ContainsFunc(slices.Collect(clause.All()), func(part *module.Expr) bool {
		return part.Op == module.Reference && part.Binder != loop
	})
}

// readsWell reports whether a clause reads well in the place of each of uses.
func readsWell(clause *module.Expr, uses []*module.Expr) bool {
	if len(uses) == 0 || code.IsPlain(clause) {
		return true
	}
	for part := range clause.All() {
		if part.Op == module.For {
			return false // its variables could hide the reader's
		}
	}
	if len(uses) > 1 || !isShort(clause, maxMoved) {
		return false
	}
	switch use := uses[0]; {
	case use.Parent == nil:
		return true
	case clause.Op == module.Call:
		return use.Parent.Op != module.Access
	default:
		isMember := use.Parent.Op == module.Tuple || use.Parent.Op == module.Object && flow.KeyOf(use) != use
		return clause.Op == module.Literal && isMember
	}
}

func isShort(e *module.Expr, limit int) bool {
	return e.End-e.Start <= limit && e.File().Line(e.Start) == e.File().Line(e.End)
}

// canFold reports whether a producer's values are objects that can take the key as one more
// attribute. Unifying records of different shapes would turn their numbers into strings.
func (c chooser) canFold(p producer, name string, reads []*module.Expr) bool {
	// merge() makes an object of a null, which then no longer unifies with the others.
	areObjects := NeedsObjects(reads) && len(c.filters) == 0
	unifiesAlike := !p.isUnified || areObjects
	isLiteral := IsListable(p.Expr)
	switch {
	case c.MayBeOpaque(c.Of(p.Expr).Parts(flow.Each)):
		return false
	case !isLiteral && (!c.isSimpleLoop(p.Expr) || isElementOf(p.Loop.Value, p.Expr)):
		elements := c.Elements(c.Of(p.Expr))
		areUntypedRecords := elements.Is(module.AnyKind) && areInputs(elements) && !p.isUnified && areObjects
		return areRecords(elements, name) && unifiesAlike || areUntypedRecords
	case !isLiteral && areRecords(c.Of(p.Loop.Value), name):
		return unifiesAlike
	case p.isUnified:
		return false
	case isLiteral:
		return !slices.ContainsFunc(p.Entries(), func(entry module.Entry) bool { return !isObjectWithout(entry.Value, name) })
	case code.NameOf(p.Loop.Value) == "value":
		// Spare the reader it.value.value, if the values are known to be objects.
		return !slices.ContainsFunc(c.Of(p.Loop.Value), func(s *flow.Shape) bool { return !c.isGivenObjects(s) })
	}
	return isObjectWithout(p.Loop.Value, name)
}

func isObjectWithout(e *module.Expr, name string) bool {
	keys, areWritten := flow.LiteralKeys(e)
	return areWritten && !slices.Contains(keys, name)
}

func (c chooser) isGivenObjects(s *flow.Shape) bool {
	if s.Slot == nil || s.Kind == module.MapKind {
		return false
	}
	return s.Slot.Settled().IsKeyed() && !s.Slot.IsMixed() && !c.holdsNull(s.Slot)
}

// areRecords reports whether values are declared objects of one type that lacks an attribute.
func areRecords(v flow.Value, without string) bool {
	if !v.Is(module.ObjectKind) || !v.IsUniform() {
		return false
	}
	return v[0].Slot != nil && v[0].Slot.Type.Field(without) == nil
}

// canLookUp reports whether the readers can look their values up in a map that has a name.
func (c chooser) canLookUp(values []*module.Expr) bool {
	if len(c.producers) != 1 || len(c.readers) != 1 {
		return false
	}
	p := c.producers[0]
	value, named := c.Of(p.Expr).Filled(), c.indexable(p.Expr)
	isBrief := code.IsPlain(named) && (len(values) == 1 || len(values)*(named.End-named.Start) <= maxRepeated)
	isGuarded := len(c.blanks) > 0 || named != p.Expr
	isOutOfReach := slices.ContainsFunc(c.allReaders(), func(r *Reader) bool {
		return !r.feed.Holds(named) || !r.canRead(named, nil, r.Values) || isGuarded && r.filtersBy(r.Values)
	})
	isUnconverted := !p.isUnified || value.Is(module.MapKind) || c.Elements(value).IsUniform()
	isIndexable := !c.isMarkedWhole(p.Expr) && !c.mayBeSet(p.Expr, c.feed)
	return isBrief && !isOutOfReach && isUnconverted && isIndexable
}

// failsByValue reports whether the values of a loop can make try() fall back, and so must be kept.
func (c chooser) failsByValue(p producer) bool {
	return p.isCaught && p.Op == module.For && c.canFail(p.Loop.Value)
}
