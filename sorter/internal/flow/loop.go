package flow

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// This file describes for expressions. One that builds a map is where a list most often loses its order:
//
//	{ for r in var.rules : r.name => r }                 LostOrder
//	{ for i, r in var.rules : i => r }                   NumericKeys
//	{ for i, r in var.rules : format("%03d", i) => r }   sorted on purpose

func (a *Analysis) loop(e *module.Expr) *Shape {
	loop := e.Loop
	members := cellsOf(loop.Value)
	if loop.Grouped {
		group := &Shape{
			Kind:  module.TupleKind,
			parts: func(Step) []Cell { return cellsOf(loop.Value) },
			order: func() Order { return a.pinned(e, loop.Key, a.iteration(e)) },
		}
		members = []Cell{{Shape: group}}
	}
	shape := &Shape{Kind: module.TupleKind, Expr: e, parts: func(step Step) []Cell {
		if original := copiedFrom(e); original != nil && step != Each {
			return a.copiedMember(e, original, step)
		}
		if step != Each && a.mapsFields(e) {
			return []Cell{{Shape: &Shape{from: members}}}
		}
		if step != Each && a.lacksKey(e, step.Name) {
			return []Cell{{Shape: a.external}} // Not nothing, since a fix must hold after the key is added.
		}
		return members
	}}
	if loop.Key == nil {
		shape.order = func() Order { return a.iteration(e) }
	} else {
		shape.Kind, shape.order = module.ObjectKind, func() Order { return a.rekeyed(e) }
	}
	return shape
}

// lacksKey reports whether a loop over a written list makes only other keys:
//
//	merge(rule, { for side in ["from", "to"] : "${side}_zone" => … })   has no say in .ports
func (a *Analysis) lacksKey(e *module.Expr, name string) bool {
	return len(a.keysOfLoop(e)) > 0 && !a.keysOfLoop(e)[name]
}

// alwaysSets reports whether e spells out a key, in a literal or in the list of a loop.
func (a *Analysis) alwaysSets(e *module.Expr, name string) bool {
	takesAll := e.Op == module.For && e.Loop.Filter == nil && e.Loop.Source.Op == module.Tuple
	return e.Member(name) != nil || takesAll && a.keysOfLoop(e)[name]
}

func (a *Analysis) keysOfLoop(e *module.Expr) map[string]bool {
	if _, ok := a.loopKeys[e]; !ok {
		a.loopKeys[e] = nil // what a cycle sees
		a.loopKeys[e] = a.writtenKeys(e)
	}
	return a.loopKeys[e]
}

// writtenKeys returns nil unless all keys are known.
func (a *Analysis) writtenKeys(e *module.Expr) map[string]bool {
	source := a.definitionOf(e.Loop.Source)
	if e.Loop.Key == nil || source.Op != module.Tuple {
		return nil
	}
	keys := map[string]bool{}
	for _, element := range source.Args {
		names := map[string]cty.Value{e.Loop.ValueName: a.Constant(element, nil)}
		key, isKnown := module.KeyText(a.Constant(e.Loop.Key, names))
		if !isKnown {
			return nil
		}
		keys[key] = true
	}
	return keys
}

// mapsFields reports whether a loop makes each entry from the field of that name in what may be a record. Its
// one description mixes all the fields, and so says nothing of any one:
//
//	{ for name in keys(base) : name => coalesce(lookup(own, name, null), base[name]) }
func (a *Analysis) mapsFields(e *module.Expr) bool {
	for part := range e.Loop.Value.All() {
		isByOwnKey := (part.Op == module.Access || part.IsCall("lookup") && len(part.Args) > 1) && part.Args[1].Equals(e.Loop.Key)
		isTakenWhole := part.Parent.Op != module.Access
		if isByOwnKey && isTakenWhole && slices.ContainsFunc(a.Of(part.Args[0]), a.mayBeRecord) {
			return true
		}
	}
	return false
}

// mayBeRecord reports whether a shape's members may be fields with a meaning each, and not entries that are all alike.
func (a *Analysis) mayBeRecord(s *Shape) bool {
	if s.Slot != nil {
		return s.Kind == module.ObjectKind || s.Kind == module.AnyKind
	}
	if s.Kind != module.ObjectKind {
		return false
	}
	members := a.Elements(Value{s})
	return members.Some(module.Kind.IsPrimitive) && members.Some(module.Kind.IsKeyed)
}

// copiedFrom returns the m whose entries a loop copies under their own keys, or nil. That is how
// authors drop attributes from an object, whose others must still be told apart:
//
//	{ for k, v in m : k => v if k != "id" }
//	{ for k in names : k => m[k] }
func copiedFrom(e *module.Expr) *module.Expr {
	key, value := e.Loop.Key, e.Loop.Value
	isOwn := func(name *module.Expr, kind module.RefKind) bool { return name.Ref == kind && name.Binder == e }
	switch {
	case key == nil || e.Loop.Grouped:
		return nil
	case isOwn(key, module.LoopKeyRef) && isOwn(value, module.LoopValueRef):
		return e.Loop.Source
	case value.Op == module.Access && value.Args[1].Equals(key):
		return value.Args[0]
	}
	return nil
}

func (a *Analysis) copiedMember(loop, original *module.Expr, step Step) []Cell {
	return a.markedAsWhole(loop.Loop.Value, a.Of(original).Parts(step))
}

// iteration is the order in which a for expression yields its results.
func (a *Analysis) iteration(e *module.Expr) Order {
	loop := e.Loop
	order := a.iterated(loop.Source, loop.KeyUses)
	order = a.walked(loop.Source, order, slices.Concat(loop.KeyUses, loop.ValueUses))
	if loop.Filter != nil {
		order = a.pinnedBy(e, loop.Filter, order)
		order.IsFiltered = true
		if a.picksOne(e, loop.Filter) {
			order.Size = min(order.Size, One)
		}
	}
	if order.Size < Many && loop.Key == nil {
		order.Losses = nil
	}
	if resultsAreAlike := loop.Key == nil && !readsLoop(loop.Value, e); resultsAreAlike && order.IsSorted() {
		return Order{Size: order.Size, Incidental: true}
	}
	return order
}

// rekeyed is the order of the map that a for expression builds.
func (a *Analysis) rekeyed(e *module.Expr) Order {
	order, key, source := a.iteration(e), e.Loop.Key, a.Of(e.Loop.Source).Filled()
	sameKey := key.Ref == module.LoopKeyRef && key.Binder == e
	isList := slices.ContainsFunc(source, (*Shape).isList)
	numbersList := func() bool {
		isOrdered := order.IsKept() && !order.Has(Listed)
		return isOrdered && (isList && countsFrom(key, e) || !order.Incidental && a.isNumeric(key))
	}
	switch {
	case isRandom(key):
		order.Losses = slices.Concat(order.Lost(), []Loss{{Cause: LostOrder, Expr: e, Detour: key}})
		return order
	case !readsLoop(key, e):
		return Order{Size: min(order.Size, One)}.sortedBy(e, LostOrder)
	case a.isPadded(key):
		return Order{Size: order.Size, Incidental: true}
	case !order.IsKept() && a.isRanked(key):
		return Order{Size: order.Size, Incidental: true}
	case sameKey && !isList:
		if order.Sorter == e.Loop.Source {
			order.Sorter = e // The source may be a list, which only this map sorts.
		}
		return order
	case numbersList(), order.Incidental && slices.ContainsFunc(source, isRange) && a.isNumeric(key):
		order.Incidental = false
		return order.sortedBy(e, NumericKeys)
	case !a.keysFollowSource(e):
		order = order.resortedBy(e)
	}
	return order.sortedBy(e, LostOrder)
}

func (s *Shape) isList() bool {
	return s.Kind.IsSequence() || s.Slot != nil && s.Slot.Settled() == module.ListKind
}

// isRandom reports whether a key is a new one each time, although it reads no variable of its loop.
func isRandom(key *module.Expr) bool { return key.Op == module.Call && key.Name == "uuid" }

func isRange(s *Shape) bool { return s.Expr.IsCall("range") }

// countsFrom reports whether a key starts with the index of loop.
func countsFrom(key, loop *module.Expr) bool {
	lead := leadingPart(key)
	return lead.Ref == module.LoopKeyRef && lead.Binder == loop
}

func (a *Analysis) isNumeric(key *module.Expr) bool {
	return a.Of(leadingPart(key)).Is(module.NumberKind)
}

// leadingPart returns the part of a key that decides how it sorts.
func leadingPart(key *module.Expr) *module.Expr {
	if key.IsCall("tostring") {
		return leadingPart(key.Args[0])
	}
	if key.Op == module.Template {
		for _, part := range key.Args {
			if part.Op != module.Literal {
				return leadingPart(part)
			}
		}
	}
	return key
}

// isPadded reports whether a key is made to sort, as with format("%03d", priority).
func (a *Analysis) isPadded(key *module.Expr) bool {
	for part := range key.All() {
		for _, s := range a.Of(part) {
			if s.Expr != nil && padsNumber(s.Expr) {
				return true
			}
		}
	}
	return false
}

// isRanked reports whether a key starts with a position in a written list, which the author uses to order a map.
func (a *Analysis) isRanked(key *module.Expr) bool {
	lead := leadingPart(key)
	return lead.IsCall("index") && len(lead.Args) == 2 && a.Of(lead.Args[0]).Order().IsKept()
}

func (a *Analysis) hasRankedKeys(object *module.Expr) bool {
	for _, entry := range object.Entries() {
		if !a.isRanked(entry.Key) {
			return false
		}
	}
	return len(object.Args) > 0
}

func padsNumber(e *module.Expr) bool {
	if e.Op == module.Template {
		return slices.ContainsFunc(e.Args, padsNumber)
	}
	if !e.IsCall("format") {
		return false
	}
	format, _ := e.Args[0].AsKey()
	return paddingVerb.MatchString(format)
}

// picksOne reports whether a filter holds for one key at most.
func (a *Analysis) picksOne(e, filter *module.Expr) bool {
	if filter.Operation() == hclsyntax.OpLogicalAnd {
		return a.picksOne(e, filter.Args[0]) || a.picksOne(e, filter.Args[1])
	}
	if filter.Operation() != hclsyntax.OpEqual {
		return false
	}
	return slices.ContainsFunc(filter.Args, func(side *module.Expr) bool {
		hasNoRepeats := e.Loop.Source.IsCall("keys", "distinct") || a.Of(e.Loop.Source).Is(module.SetKind)
		isOldKey := side.Binder == e && (side.Ref == module.LoopKeyRef || hasNoRepeats)
		return (isOldKey || side.Equals(e.Loop.Key)) && !readsLoop(side.Opposite(), e)
	})
}

// readsLoop reports whether e reads a variable of loop.
func readsLoop(e, loop *module.Expr) bool {
	for part := range e.All() {
		if part.Binder == loop {
			return true
		}
	}
	return false
}
