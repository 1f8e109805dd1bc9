package rewrite

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// web is all that must change together for some readers to iterate a list.
type web struct {
	readers   []*reader
	producers []producer
	// blanks are the empty collections among the alternatives, and merges the calls that join
	// literals with no key in common.
	blanks, merges []*module.Expr
	// conversions are calls of tomap() that convert nothing.
	conversions []*module.Expr
	// cells are the definitions that the web reaches through references.
	cells        []*module.Expr
	glue, isCell map[*module.Expr]bool
	// index finds an expression among the producers.
	index map[*module.Expr]int
	// seesNull is set if something tells a null collection from an empty one.
	seesNull bool
	follows  bool
}

const convertedSets = "the sets are converted to one type before they are sorted, so today's order cannot be written; fix it without --keep-order"

// producer is an expression that makes a collection, and what surrounds it.
type producer struct {
	*module.Expr
	// unified means that Terraform converts it to a common type with an alternative, and contested
	// that this alternative has elements of its own.
	unified, contested bool
	// caught means that try() takes its errors for a reason to fall back.
	caught bool
	// defined means that it is evaluated whether or not a reader is.
	defined bool
	// deduped is a tuple that a set beside it turns into a set.
	deduped bool
}

// listify makes a reader iterate a list in written order. If fixed is not nil, that is its layout.
func (d *draft) listify(r *reader, fixed *layout) {
	if d.reason != "" {
		return
	}
	w := d.gather(r, d.inPlace)
	if !d.isClosed(w, fixed) {
		w = d.gather(r, false)
	}
	l := fixed
	if l == nil {
		l = d.chooseLayout(w)
	}
	w.seesNull = w.seesNull || l.keepsNull
	for _, r := range w.readers {
		d.redirect(r, l)
		if r.block != nil {
			d.fix.Moves = append(d.fix.Moves, r.block)
		}
	}
	for _, blank := range w.blanks {
		if !blank.IsNull() && blank.Op != module.Tuple {
			d.put(blank, "[]")
		}
	}
	for _, merge := range w.merges {
		d.rename(merge, "concat")
	}
	for _, p := range w.producers {
		p.defined = p.defined || l.keepsNull
		d.convert(w, p, l)
	}
	for _, conversion := range slices.Backward(w.conversions) {
		d.put(conversion, d.text(conversion.Args[0]))
	}
}

func (d *draft) rename(call *module.Expr, function string) {
	d.patch(call, call.Start, call.Start+len(call.Name), function)
}

func (d *draft) convert(w *web, p producer, l *layout) {
	switch value := d.Of(p.Expr).Filled(); {
	case l.form != valueForm && l.form != setForm, l.isMap, isKeyed(value):
		d.convertMap(w, p, l)
	case value.May(module.SetKind) || p.deduped:
		d.convertSet(w, p)
	case value.All(module.Kind.IsSequence) || !p.unified && value.Order().IsKept():
		d.convertSequence(p)
	default:
		d.declineAt(p.Expr, "the value may be a list or a set, so its repeats may or may not count; declare its type")
	}
}

// isKeyed reports whether a value is a map, as declared or as its callers show.
func isKeyed(v flow.Value) bool {
	shown := false
	for _, s := range v {
		switch {
		case s.Kind.IsKeyed():
			shown = true
		case s.Kind != module.AnyKind:
			return false
		case s.Slot != nil && s.Slot.Settled() == module.MapKind:
			shown = true
		}
	}
	return shown
}

func (d *draft) gather(r *reader, follows bool) *web {
	w := &web{readers: []*reader{r}, glue: map[*module.Expr]bool{}, isCell: map[*module.Expr]bool{}, index: map[*module.Expr]int{}, follows: follows}
	d.collect(w, producer{Expr: r.feed, caught: isCaught(r.feed)})
	return w
}

// isCaught reports whether an error in e selects a fallback.
func isCaught(e *module.Expr) bool {
	for ; e.Parent != nil; e = e.Parent {
		if e.Parent.IsCall("can") || e.Parent.IsCall("try") && e.Parent.Args[len(e.Parent.Args)-1] != e {
			return true
		}
	}
	return false
}

func (d *draft) collect(w *web, p producer) {
	e := p.Expr
	if flow.IsBlank(e) {
		w.blanks = append(w.blanks, e)
		return
	}
	if w.glue[e] {
		return
	}
	parts, cells, ok := d.partsOf(w, &p)
	if !ok {
		// A producer that is reached twice is converted once, for all that surrounds it.
		if i, ok := w.index[e]; ok {
			w.producers[i].unified = w.producers[i].unified || p.unified
			w.producers[i].contested = w.producers[i].contested || p.contested
		} else {
			w.index[e], w.producers = len(w.producers), append(w.producers, p)
		}
		return
	}
	w.glue[e] = true
	for i, part := range parts {
		inner := p
		inner.Expr = part
		inner.caught = p.caught || e.IsCall("try") && i < len(parts)-1
		inner.deduped = p.deduped || p.unified && d.Of(part).Is(module.TupleKind) && d.Of(e).Filled().Is(module.SetKind)
		d.collect(w, inner)
	}
	for _, cell := range cells {
		if !w.isCell[cell] {
			w.isCell[cell], w.cells = true, append(w.cells, cell)
		}
		d.collect(w, producer{Expr: cell, unified: p.unified, contested: p.contested, deduped: p.deduped, defined: true})
	}
}

// partsOf returns what e hands on, if it is glue, and updates p with what e does to it.
func (d *draft) partsOf(w *web, p *producer) (parts, cells []*module.Expr, ok bool) {
	e := p.Expr
	switch {
	case e.Op == module.Conditional:
		parts = e.Args[1:]
	case e.IsCall("try", "coalesce"):
		parts = e.Args
		if slices.ContainsFunc(parts[:len(parts)-1], func(part *module.Expr) bool { return !d.canFallBack(w, e, part) }) {
			return nil, nil, false
		}
		w.seesNull = w.seesNull || e.Name == "coalesce"
	case e.IsCall("tomap") && (d.Of(e).Is(module.MapKind) || d.Elements(d.Of(e)).IsUniform()):
		w.conversions = append(w.conversions, e)
		return e.Args, nil, true
	case e.IsCall("merge") && d.areDisjointLiterals(w, e):
		w.merges = append(w.merges, e)
		return e.Args, nil, true
	default:
		cells, ok = d.definitions(w, e)
		if ok && e.IsCall("lookup") {
			parts = e.Args[2:]
		}
		return parts, cells, ok
	}
	if e.Name == "try" {
		return parts, nil, true
	}
	filled := slices.DeleteFunc(slices.Clone(parts), func(part *module.Expr) bool { return len(d.Of(part).Filled()) == 0 })
	// Objects unify key by key and tuples by position, so lists could convert their elements anew.
	value := d.Of(e).Filled()
	isSet := func(part *module.Expr) bool { return d.Of(part).May(module.SetKind) }
	if slices.ContainsFunc(filled, isSet) && slices.ContainsFunc(filled, func(part *module.Expr) bool { return !isSet(part) }) &&
		!d.Elements(value).IsUniform() {
		d.declineAt(e, "the set among the alternatives converts the others to its type, which a list would not; make them all lists by hand")
	}
	if len(filled) > 1 && d.KeepOrder && value.May(module.SetKind) && !d.Elements(value).IsUniform() {
		d.declineAt(e, convertedSets)
	}
	if len(filled) > 1 && !value.Is(module.SetKind) && !value.Is(module.ListKind) && !d.Elements(value).IsUniform() {
		return nil, nil, false
	}
	p.unified, p.contested = true, p.contested || len(filled) > 1
	return parts, nil, true
}

// canFallBack reports whether part, once a list, fails or is null exactly when it does now.
func (d *draft) canFallBack(w *web, fallback, part *module.Expr) bool {
	if _, ok := d.definitions(w, part); ok || d.Of(part).Order().IsKept() && !isKeyed(d.Of(part).Filled()) {
		return true
	}
	switch {
	case part.Op == module.For && part.Loop.Key != nil:
		return fallback.Name != "try" || isOwnKey(part) && !part.Loop.Grouped && d.Of(part.Loop.Source).Order().IsKept()
	case part.IsCall("toset"):
		return fallback.Name == "try" && d.Of(part.Args[0]).Order().IsKept() || !d.Of(part.Args[0]).MayBeNull()
	default:
		return isListable(part) || d.Of(part).All(module.Kind.IsSequence) && !d.Of(part).Order().Has(flow.Input)
	}
}

// definitions returns the expressions that a reference leads to, if they can be rewritten in place.
func (d *draft) definitions(w *web, e *module.Expr) (cells []*module.Expr, ok bool) {
	found, ok := d.Cells(e)
	if !ok || !w.follows || len(found) == 0 {
		return nil, false
	}
	for _, cell := range found {
		if cell.Expr == nil || cell.Expr.IsDecoded() || cell.Expr.Module() != e.Module() || cell.Expr.Attribute.Block.Type == "output" {
			return nil, false
		}
		cells = append(cells, cell.Expr)
	}
	// A map that takes more than a list comprehension to order is better left whole and looked up.
	value := d.In(found).Filled()
	if value.Order().Has(flow.Input) && !value.All(module.Kind.IsSequence) {
		return nil, false
	}
	return cells, !slices.ContainsFunc(value, func(s *flow.Shape) bool {
		return s.Expr == nil || s.Kind.IsKeyed() && !isListable(s.Expr) && !d.isSimpleLoop(s.Expr) && !d.areDisjointLiterals(w, s.Expr)
	})
}

// isListable reports whether e is an object literal in which no entry can replace another.
func isListable(e *module.Expr) bool {
	keys, ok := flow.LiteralKeys(e)
	return ok && len(slices.Compact(slices.Sorted(slices.Values(keys)))) == len(keys) || e.Op == module.Object && len(e.Args) == 2
}

// isSimpleLoop reports whether e builds a map with one entry for each turn of its loop.
func (d *draft) isSimpleLoop(e *module.Expr) bool {
	return e.Op == module.For && e.Loop.Key != nil && !e.Loop.Grouped &&
		(isOwnKey(e) || !d.ordersInputs || !d.Of(e).Order().Has(flow.Input))
}

func isOwnKey(loop *module.Expr) bool {
	return loop.Loop.Key.Ref == module.LoopKeyRef && loop.Loop.Key.Binder == loop
}

// areDisjointLiterals reports whether e merges literals that concat() could join as well.
func (d *draft) areDisjointLiterals(w *web, e *module.Expr) bool {
	if !e.IsCall("merge") || d.KeepOrder {
		return false
	}
	owners := map[string]*module.Expr{}
	for _, arg := range e.Args {
		if _, isReference := d.Cells(arg); isReference && !w.follows || arg.Op == module.Call || len(e.Args) > 1 && arg.Op == module.Conditional && !d.Elements(d.Of(e)).IsUniform() {
			return false
		}
		for _, s := range d.Of(arg) {
			if s.Expr == nil || s.Expr.IsDecoded() || s.Expr.Module() != e.Module() || !isListable(s.Expr) {
				return false
			}
			keys, ok := flow.LiteralKeys(s.Expr)
			for _, key := range keys {
				ok = ok && (owners[key] == nil || owners[key] == arg)
				owners[key] = arg
			}
			if !ok {
				return false
			}
		}
	}
	return true
}
