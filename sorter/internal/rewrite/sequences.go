package rewrite

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// convertSequence restores the order of a list that was made from a map or set.
func (d *draft) convertSequence(p producer) {
	e := p.Expr
	if !d.isLosing(d.Of(e).Filled()) || d.Of(e).Order().IsKept() {
		return
	}
	wasList := d.Of(e).Is(module.ListKind)
	switch {
	case e.Op == module.For && d.orderedInput(e) != nil:
		d.listInputLoop(e, d.orderedInput(e), func() string { return d.text(e.Loop.Value) }, isNoList(d.Of(e.Loop.Value)))
	case e.Op == module.For:
		d.listify(loopReader(e), nil)
	case e.Op == module.Splat:
		d.orderPart(e.Args[0])
	case e.IsCall("keys"):
		d.listEntries(e, keyForm)
	case e.IsCall("values"):
		d.listEntries(e, valueForm)
	case e.IsCall("tolist", "distinct", "compact"):
		d.orderPart(e.Args[0])
		if e.Name == "tolist" && e.Args[0].IsCall("toset") {
			d.put(e, d.text(e.Args[0]))
		}
	case e.IsCall("concat"):
		isUniform := d.Elements(d.Of(e)).IsUniform()
		for _, arg := range e.Args {
			before := d.text(arg)
			d.orderPart(arg)
			// Lists are converted to one type, and tuples are not.
			if wasList && !isUniform && d.text(arg) != before {
				d.put(arg, call("tolist", d.text(arg)))
			}
		}
	case e.IsCall("flatten"):
		d.orderNested(e.Args[0])
	case e.IsCall("slice"):
		d.declineAt(e, "slice() selects by position in sorted order, so other elements would be chosen; select by name instead")
	default:
		d.inlineSequence(e)
	}
	if wasList && p.contested && !d.Elements(d.Of(e.Parent)).IsUniform() {
		d.put(e, call("tolist", d.text(e)))
	}
}

func (d *draft) orderPart(e *module.Expr) {
	if !d.Of(e).Order().IsKept() {
		// These take a null set without failing.
		takesNull := e.Parent != nil && (e.Parent.Op == module.Tuple || e.Parent.Op == module.For || e.Parent.IsCall("tolist"))
		d.listify(&reader{feed: e}, &layout{keepsNull: takesNull})
	}
}

func (d *draft) listEntries(e *module.Expr, f form) {
	d.listify(&reader{feed: e.Args[0]}, &layout{form: f, showsType: true, isMap: true})
	d.put(e, d.text(e.Args[0]))
}

// orderNested orders the lists and sets that flatten() opens.
func (d *draft) orderNested(e *module.Expr) {
	value := d.Of(e).Filled()
	if !value.All(func(k module.Kind) bool { return k.IsSequence() || k == module.SetKind }) {
		return
	}
	if e.Op == module.For && d.orderedInput(e) != nil {
		// The loop is about to be replaced whole, so its body comes first.
		d.orderNested(e.Loop.Value)
		d.orderPart(e)
		return
	}
	d.orderPart(e)
	if e.Op == module.For {
		d.orderNested(e.Loop.Value)
	}
	if e.Op == module.Tuple {
		for _, element := range e.Args {
			d.orderNested(element)
		}
	}
}

// inlineSequence repeats, in order, a definition that has other readers.
func (d *draft) inlineSequence(e *module.Expr) {
	definition := d.soleDefinition(e)
	if definition == nil || spellsElements(definition) {
		d.declineAt(e, "the list has other uses, or alternatives of another type; give the block a list of its own")
		return
	}
	if slices.ContainsFunc(d.Of(e).Order().Lost(), func(l flow.Loss) bool { return l.Cause != flow.Listed }) {
		d.put(e, d.copyOf(definition, func(d *draft) { d.orderPart(definition) }))
	}
}
