package flow

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// This file gives each form of expression its shapes. Calls are in functions.go, and loops in loop.go.
//
//	var.on ? { b = 1, a = 2 } : null   =>   an object that has lost its order there, or null

func (a *Analysis) describe(e *module.Expr) Value {
	if e.Imports() != nil {
		return a.imported(e)
	}
	if e.Op == module.Call {
		return a.call(e)
	}
	if isMistakenIterator(e) {
		return nil
	}
	if cells, ok := a.Cells(e); ok {
		return a.In(a.markedAsWhole(e, cells))
	}
	switch e.Op {
	case module.Literal:
		return Value{{Kind: kindOf(e.Constant()), Expr: e}}
	case module.Template:
		return Value{{Kind: module.StringKind, Expr: e}}
	case module.Binary:
		return Value{{Kind: kindOf(cty.UnknownVal(e.Node.(*hclsyntax.BinaryOpExpr).Op.Type)), Expr: e}}
	case module.Reference:
		return a.reference(e)
	case module.Conditional:
		return a.unified(e, a.Of(e.Args[1]), a.Of(e.Args[2]))
	case module.Tuple:
		return Value{a.tuple(e)}
	case module.Object:
		return Value{a.object(e)}
	case module.For:
		return Value{a.loop(e)}
	case module.Splat:
		return Value{a.splat(e)}
	default:
		return Value{{Expr: e}}
	}
}

// isMistakenIterator reports whether e is like rule.ports in the place of rule.value.ports, which always fails.
func isMistakenIterator(e *module.Expr) bool {
	return e.Op == module.Access && e.Args[0].Ref == module.IteratorRef &&
		!slices.Contains([]Step{Each, {"key"}, {"value"}}, StepOf(e.Args[1]))
}

var primitiveKinds = map[cty.Type]module.Kind{
	cty.String: module.StringKind, cty.Number: module.NumberKind, cty.Bool: module.BoolKind,
}

func kindOf(v cty.Value) module.Kind {
	if v.IsNull() {
		return module.NullKind
	}
	return primitiveKinds[v.Type()]
}

func (a *Analysis) reference(e *module.Expr) Value {
	switch source := Iterated(e); {
	case e.Ref == module.AmbientRef && e.Name == "count.index":
		return Value{a.number}
	case e.Ref == module.AmbientRef, e.Ref == module.EachKeyRef:
		return Value{a.text}
	case e.Ref == module.ResourceRef && e.Module().IsTerragrunt():
		// The outputs of a dependency are known by the time of the plan.
	case e.Ref == module.ResourceRef, e.Ref == module.CallRef:
		return a.declared(e.Declaration())
	case source == nil:
	case e.Ref == module.IteratorKeyRef, e.Ref == module.LoopKeyRef:
		return a.Keys(a.Of(source))
	case e.Ref == module.ItemRef:
		return a.splatItems(a.Of(source))
	}
	return Value{a.external}
}

// Keys returns what the keys of a collection may be.
func (a *Analysis) Keys(v Value) Value {
	var keys Value
	for _, s := range v.Filled() {
		switch {
		case s.Kind.IsKeyed():
			keys = append(keys, a.text)
		case s.Kind.IsSequence():
			keys = append(keys, a.number)
		case s.Kind == module.SetKind:
			keys = append(keys, a.Elements(Value{s})...)
		default:
			keys = append(keys, a.external)
		}
	}
	return module.Unique(keys)
}

// declared describes a resource or module call, which count and for_each make a collection.
func (a *Analysis) declared(b *module.Block) Value {
	if b == nil {
		return Value{a.computed}
	}
	if a.instances[b] != nil {
		return a.instances[b]
	}
	instance := a.instance(b)
	shape, parts := instance, func(Step) []Cell { return []Cell{{Shape: instance}} }
	if feed := b.Feed(); feed != nil {
		shape = &Shape{Kind: module.ObjectKind, parts: parts, order: func() Order { return a.Of(feed).keyedBy(feed) }}
	} else if count := b.Expr("count"); count != nil {
		shape = &Shape{Kind: module.TupleKind, parts: parts, ordered: &Order{Size: countSize(count)}}
	}
	a.instances[b] = Value{shape}
	return a.instances[b]
}

func countSize(count *module.Expr) Size { return countSizeWithin(count, maxBoundDepth) }

// countSizeWithin follows a number of locals at most, since they can form a cycle.
func countSizeWithin(count *module.Expr, locals int) Size {
	if count.Op == module.Conditional {
		return max(countSizeWithin(count.Args[1], locals), countSizeWithin(count.Args[2], locals))
	}
	if count.Ref == module.LocalRef && count.Module().Local(count.Name) != nil && locals > 0 {
		return countSizeWithin(count.Module().Local(count.Name).Expr, locals-1)
	}
	if n, _ := count.AsKey(); n == "0" || n == "1" {
		return One
	}
	return Many
}

// unified joins results that Terraform converts to one type. Beside a set, a tuple becomes a set;
// beside a list, a set becomes a list.
func (a *Analysis) unified(e *module.Expr, results ...Value) Value {
	joined := Value(module.Unique(slices.Concat(results...)))
	mayBeElsewhere := func(kind module.Kind, s *Shape) bool {
		return slices.ContainsFunc(results, func(v Value) bool { return v.May(kind) && !slices.Contains(v, s) })
	}
	if !joined.May(module.SetKind) {
		return joined
	}
	for i, s := range joined {
		hasMembers := s.Expr == nil || !s.Expr.IsEmpty()
		switch {
		case s.Kind == module.SetKind && mayBeElsewhere(module.ListKind, s):
			joined[i] = &Shape{Kind: module.ListKind, Expr: e, parts: s.Parts, order: s.Order}
		case s.Kind == module.TupleKind && mayBeElsewhere(module.SetKind, s) && hasMembers:
			joined[i] = &Shape{Kind: module.SetKind, Expr: e, parts: s.Parts, order: func() Order {
				return s.Order().sortedBy(e, LostOrder)
			}}
		}
	}
	return joined
}

func sizeOf(members int) Size { return min(Size(members), Many) }

func cellsOf(exprs ...*module.Expr) []Cell {
	cells := make([]Cell, len(exprs))
	for i, e := range exprs {
		cells[i] = Cell{Expr: e}
	}
	return cells
}

func (a *Analysis) tuple(e *module.Expr) *Shape {
	order := &Order{Size: sizeOf(len(e.Args))}
	return &Shape{Kind: module.TupleKind, Expr: e, ordered: order, parts: func(step Step) []Cell {
		if i, isIndex := step.index(); isIndex && i >= 0 && i < len(e.Args) {
			return cellsOf(e.Args[i])
		}
		return cellsOf(e.Args...)
	}}
}

func (a *Analysis) object(e *module.Expr) *Shape {
	parts := func(step Step) (cells []Cell) {
		for _, entry := range e.Entries() {
			if key := StepOf(entry.Key); step == Each || key == Each || key == step {
				cells = append(cells, Cell{Expr: entry.Value})
			}
		}
		return cells
	}
	return &Shape{Kind: module.ObjectKind, Expr: e, parts: parts, order: func() Order {
		keys, _ := LiteralKeys(e)
		sortsOnPurpose := len(keys) > 1 && (arePadded(keys) || areCounted(keys))
		order := Order{Size: sizeOf(len(e.Args) / 2), Incidental: sortsOnPurpose}
		order.Incidental = order.Incidental || a.hasRankedKeys(e)
		if areMissortedNumbers(keys) {
			return order.sortedBy(e, NumericKeys)
		}
		return order.sortedBy(e, Literal)
	}}
}

// splatItems wraps what is no sequence or set, as a splat does.
func (a *Analysis) splatItems(source Value) Value {
	var items Value
	for _, s := range source.Filled() {
		if !isListOrSet(s.Kind) {
			items = append(items, s)
		}
		if !s.Kind.IsKeyed() {
			items = append(items, a.Elements(Value{s})...)
		}
	}
	return module.Unique(items)
}

func (a *Analysis) splat(e *module.Expr) *Shape {
	source := a.Of(e.Args[0])
	kind := module.TupleKind
	if source.All(func(k module.Kind) bool { return k == module.ListKind || k == module.SetKind }) {
		kind = module.ListKind
	}
	return &Shape{Kind: kind, Expr: e, parts: func(Step) []Cell { return cellsOf(e.Args[1]) }, order: func() Order {
		return a.unpacked(source)
	}}
}

// unpacked is the order of what a splat or flatten() makes of a value: sequences and sets give
// their members, and anything else is one member.
func (a *Analysis) unpacked(v Value) Order {
	var opened Value
	size := Empty
	for _, s := range v {
		kind := s.Kind
		if s.Slot != nil {
			kind = s.Slot.Settled()
		}
		if kind.IsKeyed() || kind.IsPrimitive() || kind == module.NullKind {
			size = One
		} else {
			opened = append(opened, s)
		}
	}
	order := opened.Order()
	order.Size, order.Incidental = max(order.Size, size), order.Incidental && size == Empty
	return order
}
