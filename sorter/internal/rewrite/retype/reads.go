package retype

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
	"tflint-ruleset-unordered/sorter/internal/rewrite/inputs"
	"tflint-ruleset-unordered/sorter/internal/rewrite/local"
)

// adaptReads gives every use of a retyped input the value that it had. What iterates it follows the
// new layout, and the rest gets its map or set back:
//
//	name = port.key                         =>   name = port.value.name
//	{ for k, v in var.ports : k => v.id }   =>   { for v in var.ports : v.name => v.id }
func (t *retyping) adaptReads() error {
	var readers []*local.Reader
	var adapted []*module.Expr
	t.rebuilds, t.locals = nil, map[*flow.Slot]code.Expr{}
	for _, e := range t.outermostReads() {
		if err := t.swapEmptyMapsIn(e); err != nil {
			return err
		}
		r := t.readerOf(e)
		switch {
		case t.passedOn[e]:
			continue
		case isOnlyTested(e), !t.isSet && e.Parent.IsCall("length"):
		case t.takesOldMaps() && t.hidesOldMap(e, r):
			return t.DeclineAt(e, hiddenFailure)
		case r != nil:
			readers, adapted = append(readers, r), append(adapted, e)
		default:
			t.rebuilds, adapted = append(t.rebuilds, e), append(adapted, e)
		}
		if err := t.requireTypeUnseen(e); err != nil {
			return err
		}
	}
	for _, r := range readers {
		if err := t.Lister.Redirect(r, t.layout); err != nil {
			return err
		}
	}
	adapt := t.adaptMap
	if t.isSet {
		adapt = t.adaptSet
	}
	for _, e := range t.rebuilds {
		if err := adapt(e); err != nil {
			return err
		}
	}
	return t.requireOtherResultsUnchanged(adapted)
}

func isOnlyTested(e *module.Expr) bool {
	return e.Parent.IsCall("can") || e.Parent.IsComparison() && e.Opposite().IsNull()
}

const hiddenFailure = "the input is untyped, and try() would hide the error of a caller that still passes a map; " +
	"declare its type first"

// takesOldMaps reports whether no type rejects the map of a caller out of reach. The code then has to.
func (t *retyping) takesOldMaps() bool { return !t.isSet && !t.layout.IsDeclared }

// hidesOldMap reports whether a map in the place of the new list would only select a fallback. The
// reader may be nil.
func (t *retyping) hidesOldMap(e *module.Expr, r *local.Reader) bool {
	if isOnlyReadByKey(e) && t.nameable(e) != nil {
		return false // a local rebuilds the map, and no try() catches what fails there
	}
	if !feedsBlock(e) || r == nil {
		return local.IsCaught(e)
	}
	return len(r.Keys) > 0 && !slices.ContainsFunc(r.Keys, func(key *module.Expr) bool { return !local.IsCaught(key) })
}

func feedsBlock(e *module.Expr) bool { return flow.Sink{Feed: e}.Dynamic() != nil }

// readerOf returns the block that iterates e, or the loop that does and cannot tell the order, or nil.
func (t *retyping) readerOf(e *module.Expr) *local.Reader {
	loop := e.Parent
	switch {
	case t.isSet || t.showsKey(e):
		return nil
	case feedsBlock(e):
		return local.SinkReader(flow.Sink{Feed: e})
	case loop == nil || loop.Op != module.For || loop.Loop.Source != e:
		return nil
	}
	ignoresOrder := !loop.Loop.Grouped && (loop.Loop.Key != nil || t.ordersNothing(loop))
	if r := local.LoopReader(loop); ignoresOrder && t.Lister.HasPlainHead(loop) && r.HiddenUse(t.layout) == nil {
		return r
	}
	return nil
}

// ordersNothing reports whether no use of a list, in whatever local, can tell its order.
func (t *retyping) ordersNothing(list *module.Expr) bool {
	if !flow.OrderMatters(list) {
		return true
	}
	sinks, isAll := t.Lister.SinksOrderedBy(list)
	return isAll && len(sinks) == 0
}

func (t *retyping) adaptSet(e *module.Expr) error {
	takesList := e.Parent.IsCall("contains", "toset") && e.Parent.Args[0] == e
	if receivers := e.Attribute.Receivers(); e.Parent == nil && len(receivers) == 1 {
		takesList = receivers[0].Type.Kind == module.SetKind
	}
	if takesList {
		return nil
	}
	if t.Of(e).May(module.TupleKind) && slices.ContainsFunc(t.Uses(e, nil), isCompared) {
		return t.DeclineAt(e, "the value is compared whole, and its fallback would become a set; test its length() instead")
	}
	t.Put(e, code.Call("toset", t.Code(e)))
	return nil
}

func isCompared(use flow.Use) bool {
	return use.Expr.Parent.IsComparison() && !use.Expr.Opposite().IsNull()
}

// requireTypeUnseen declines the uses that can tell a rebuilt map, whose element type is lost once it
// is empty, from a declared one.
func (t *retyping) requireTypeUnseen(e *module.Expr) error {
	if t.isSet {
		return nil
	}
	for _, use := range t.usesOfType(e) {
		parent, isWhole := use.Expr.Parent, len(use.Path) == 0
		converts := isWhole && parent.IsCall("lookup") && !t.keepsDefault(parent)
		isUnified := use.Role == flow.Unified && t.Of(e).May(module.MapKind)
		unifies := isUnified && (!isWhole || !t.Elements(t.Of(parent)).IsUniform())
		if isCompared(use) || converts || unifies {
			return t.DeclineAt(use.Expr,
				"the result depends on the declared type of the map, which one rebuilt from a list lacks; "+
					"use length() to test it, and try() for a default")
		}
	}
	if slices.ContainsFunc(t.Slots, inputs.SharesType) {
		t.tryForLookups(e)
	}
	return nil
}

// usesOfType returns the uses of a map, and those of a merge() of it with other maps, which keeps their type.
func (t *retyping) usesOfType(e *module.Expr) []flow.Use {
	uses, seen := slices.Clone(t.Uses(e, nil)), map[*module.Expr]bool{}
	isNoMap := func(operand *module.Expr) bool { return !t.Of(operand).May(module.MapKind) }
	for next := 0; next < len(uses); next++ { // the slice grows meanwhile
		merge, use := uses[next].Expr.Parent, uses[next]
		if merge == nil || merge.Op != module.Call || merge.Name != "merge" || seen[merge] {
			continue
		}
		if merge.Spread || len(use.Path) == 0 && !slices.ContainsFunc(merge.Args, isNoMap) {
			seen[merge], uses = true, append(uses, t.Uses(merge, nil)...)
		}
	}
	return uses
}

// tryForLookups turns lookup(v, "a", []) into try(v.a, []). In a list, the values may be inferred to
// be maps, whose lookup() rejects most defaults.
func (t *retyping) tryForLookups(e *module.Expr) {
	for _, use := range t.Uses(e, flow.Path{flow.Each}) {
		lookup := use.Expr.Parent
		isLookedInto := len(use.Path) == 0 && lookup.IsCall("lookup") && lookup.Args[0] == use.Expr
		if !isLookedInto || len(lookup.Args) != 3 {
			continue
		}
		name, fallback := flow.StepOf(lookup.Args[1]).Name, lookup.Args[2]
		if name != "" && flow.IsBlank(fallback) && !fallback.IsNull() {
			t.Rename(lookup, "try")
			t.Patch(lookup, use.Expr.OuterEnd, lookup.Args[1].OuterEnd, code.Access(name))
		}
	}
}

// keepsDefault reports whether a lookup() returns its default unconverted, whatever the map's type.
func (t *retyping) keepsDefault(lookup *module.Expr) bool {
	if len(lookup.Args) != 3 || lookup.Args[2].IsNull() {
		return true
	}
	return slices.Concat(t.Elements(t.Of(lookup.Args[0])), t.Of(lookup.Args[2])).IsUniform()
}
