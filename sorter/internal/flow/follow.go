package flow

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// A follower finds everything that is made from a value: through locals, loops and for_each, into
// child modules, and out to the callers in reach. Where a tracer stops at the first use that it does
// not understand, a follower goes on with whatever that use yields.
type follower struct {
	*Analysis
	// arrive sees each expression that holds the value, and returns false to follow it no further.
	arrive func(*module.Expr, trail) bool
	// seen holds where the follower has been, and spared where it need not go.
	seen, spared map[footprint]bool
	// isCut means that the follower gave up somewhere, at maxTraceSteps.
	isCut bool
}

// trail says how an expression holds the value that is followed.
type trail struct {
	path Path
	// isDerived means that what lies at path was computed from the value, as its JSON text is.
	isDerived bool
	// isDigest means that it is a hash of the value.
	isDigest bool
	// fixed counts the leading members of a list that keep their place.
	fixed int
	// entered holds the module calls that the value came in by, innermost last.
	entered []*module.Block
}

// footprint is an expression with its trail, in a form that a map takes as a key.
type footprint struct {
	expr      *module.Expr
	path      string
	isDerived bool
	isDigest  bool
	fixed     int
	call      *module.Block
}

func (a *Analysis) newFollower(arrive func(*module.Expr, trail) bool) *follower {
	return &follower{Analysis: a, arrive: arrive, seen: map[footprint]bool{}}
}

// under returns the trail of a collection that has this one's expression at the end of steps.
func (t trail) under(steps ...Step) trail {
	t.path = slices.Concat(steps, t.path)
	return t
}

// member returns the trail of a member. Any part of the value counts as the value.
func (t trail) member() trail {
	t.path = t.path[min(1, len(t.path)):]
	return t
}

// receivers returns the variables that an attribute at the end of the trail gives the value to.
func (t trail) receivers(a *module.Attribute) []*module.Variable {
	switch {
	case !a.IsInputs():
		return a.Receivers()
	case len(t.path) == 0:
		return a.PassesTo(Each.Name)
	}
	return a.PassesTo(t.path[0].Name)
}

func (t trail) derived() trail {
	return trail{isDerived: true, isDigest: t.isDigest, entered: t.entered}
}

func (t trail) digest() trail { return trail{isDerived: true, isDigest: true, entered: t.entered} }

// flattened returns the trail after flatten(), which opens the lists at the start of the path.
func (t trail) flattened() trail {
	name := slices.IndexFunc(t.path, func(s Step) bool { return s != Each })
	if name < 0 {
		t.path, t.fixed = nil, 0
		return t
	}
	t.path = t.path[name:]
	return t.under(Each)
}

func (f *follower) followAll(exprs []*module.Expr, t trail) {
	for _, e := range exprs {
		f.follow(e, t)
	}
}

func (f *follower) follow(e *module.Expr, t trail) {
	key := footprint{expr: e, path: t.path.key(), isDerived: t.isDerived, isDigest: t.isDigest, fixed: t.fixed}
	if len(t.entered) > 0 {
		key.call = t.entered[len(t.entered)-1]
	}
	switch {
	case f.seen[key], f.spared[key]:
	case len(f.seen) > maxTraceSteps || len(t.path) > 2*maxSlotDepth:
		f.isCut = true
	default:
		f.seen[key] = true
		if f.arrive(e, t) {
			f.leave(e, t)
		}
	}
}

// leave follows the value from e into what holds e.
func (f *follower) leave(e *module.Expr, t trail) {
	switch parent := e.Parent; {
	case parent == nil:
		f.attribute(e.Attribute, t)
	case isTested(e):
	case parent.Op == module.Conditional:
		f.follow(parent, t)
	case parent.Op == module.Tuple, parent.Op == module.Splat && parent.Args[1] == e:
		f.follow(parent, t.under(Each))
	case parent.Op == module.Object && KeyOf(e) != e:
		f.follow(parent, t.under(StepOf(KeyOf(e))))
	case parent.Op == module.Access && parent.Args[0] == e:
		f.access(parent, t)
	case parent.Op == module.Splat:
		f.splat(parent, t)
	case parent.Op == module.For:
		f.loop(e, t)
	case parent.Op == module.Call:
		f.call(e, t)
	case isKey(e): // It picks a member, and is no part of it.
	default:
		f.follow(parent, t.derived())
	}
}

// isTested reports whether all that is left of e is a yes or a no.
func isTested(e *module.Expr) bool {
	parent := e.Parent
	isCondition := parent.Op == module.Conditional && parent.Args[0] == e
	return isCondition || parent.IsComparison() || parent.Op == module.For && parent.Loop.Filter == e
}

// isKey reports whether e is the b of a.b or a[b].
func isKey(e *module.Expr) bool {
	return e.Parent != nil && e.Parent.Op == module.Access && e.Parent.Args[1] == e
}

// access follows the value into an access or a lookup() that takes a member of what holds it.
func (f *follower) access(e *module.Expr, t trail) {
	taken := StepOf(e.Args[1])
	switch {
	case len(t.path) == 0 || taken == Each || t.path[0] == taken:
		f.follow(e, t.member())
	case t.path[0] != Each:
	case len(t.path) > 1 && t.path[1] == taken:
		// A single nested block is a list of one with some providers, and an object with others.
		f.follow(e, t.member().member())
	default:
		f.follow(e, t.member())
	}
}

func (f *follower) splat(e *module.Expr, t trail) {
	if len(t.path) == 0 {
		f.follow(e, t)
		return
	}
	if t.path[0] == Each { // Otherwise it is an object, which a splat wraps.
		t = t.member()
	}
	for part := range e.Args[1].All() {
		if part.Ref == module.ItemRef && part.Binder == e {
			f.follow(part, t)
		}
	}
}

func (f *follower) loop(clause *module.Expr, t trail) {
	switch e, loop := clause.Parent, clause.Parent.Loop; {
	case clause == loop.Key:
		f.follow(e, t.derived())
	case clause == loop.Value && loop.Grouped:
		f.follow(e, t.under(Each, Each))
	case clause == loop.Value:
		f.follow(e, t.under(Each))
	default:
		f.followAll(loop.ValueUses, t.member())
		if f.isInKeys(clause, t) {
			f.followAll(loop.KeyUses, t.member())
		}
	}
}

// isInKeys reports whether the keys of a collection may hold the value, or a part of it.
func (f *follower) isInKeys(collection *module.Expr, t trail) bool {
	return len(t.path) == 0 || f.Of(collection).May(module.SetKind)
}

func (f *follower) call(arg *module.Expr, t trail) {
	e := arg.Parent
	if e.Spread && e.Args[len(e.Args)-1] == arg {
		t = t.member()
	}
	switch funcs.Of(e.Name).Effect {
	case funcs.Counts, funcs.Decides:
	case funcs.Chooses, funcs.Unifies, funcs.Keeps, funcs.Chains, funcs.Collects, funcs.Merges, funcs.Converts:
		f.follow(e, t)
	case funcs.Selects:
		f.selection(arg, t)
	case funcs.Flattens:
		f.follow(e, t.flattened())
	case funcs.Lists, funcs.Zips:
		f.rekey(e, t)
	default:
		f.follow(e, t.derived())
	}
}

// selection follows the value through one(), element() or lookup().
func (f *follower) selection(arg *module.Expr, t trail) {
	switch e := arg.Parent; {
	case len(e.Args) == 1:
		f.follow(e, t.member())
	case arg == e.Args[0]:
		f.access(e, t)
	case arg != e.Args[1]:
		f.follow(e, t)
	}
}

// rekey follows the value through a function that gives members new keys, or lists only the keys.
func (f *follower) rekey(e *module.Expr, t trail) {
	switch {
	case len(t.path) == 0:
		f.follow(e, t)
	case Called(e).Passes != funcs.Keys:
		f.follow(e, t.member().under(Each))
	}
}

func (f *follower) attribute(a *module.Attribute, t trail) {
	switch b := a.Block; {
	case a.Expr.IsDecoded():
		f.followAll(f.decoders[a.Expr], t)
	case a.IsLocal():
		f.followAll(a.Module.References(module.LocalRef, a.Name), t)
		f.followAll(a.Module.Importers(), t.under(localsStep, Step{a.Name}))
	case a.IsInputs():
		for _, v := range t.receivers(a) {
			f.followAll(v.Block.Module.References(module.VariableRef, v.Name), t.member())
		}
		f.followAll(a.InputsReaders(), t.under(inputsStep))
	case b != nil && b.Feed() == a.Expr:
		f.iterate(b, t)
	case isOutput(a):
		f.output(b, t)
	default:
		if b != nil && b.Type == "module" {
			t.entered = append(slices.Clip(t.entered), b)
		}
		for _, v := range a.Receivers() {
			f.followAll(v.Block.Module.References(module.VariableRef, v.Name), t)
		}
	}
}

func isOutput(a *module.Attribute) bool {
	isOutputBlock := a.Block != nil && a.Block.Type == "output" && a.Block.Parent == nil
	return isOutputBlock && a.Name == "value" && len(a.Block.Labels) == 1
}

// iterate follows the value from a block's for_each to its iterator, or to each.
func (f *follower) iterate(b *module.Block, t trail) {
	for _, use := range b.Uses {
		switch use.Ref {
		case module.IteratorValueRef, module.EachValueRef:
			f.follow(use, t.member())
		case module.IteratorRef:
			f.follow(use, t.member().under(Step{"value"}))
		default:
			if f.isInKeys(b.Feed(), t) {
				f.follow(use, t.member())
			}
		}
	}
}

// output follows the value back to the call that it came in by, or else to every call in reach.
func (f *follower) output(b *module.Block, t trail) {
	var calls []*module.Block
	if last := len(t.entered) - 1; last >= 0 {
		calls, t.entered = t.entered[last:], t.entered[:last]
	} else {
		calls = b.Module.CallsHere()
	}
	for _, call := range calls {
		f.readBack(call, t.under(Step{b.Labels[0]}))
	}
}

// readBack follows the value from one instance of a resource, data source or module call to all that
// read it. The path starts with the name of an attribute or output.
func (f *follower) readBack(top *module.Block, t trail) {
	for e := range top.Exprs() {
		if name, isSelf := e.SelfAttribute(); isSelf && name == t.path[0].Name {
			f.follow(e, t.member())
		}
	}
	if top.Repeater() != nil {
		t = t.under(Each)
	}
	f.followAll(f.referencesTo(top), t)
}

// resourceType is a type of resource or data source in one module.
type resourceType struct {
	module *module.Module
	name   string
}

func (a *Analysis) referencesTo(top *module.Block) []*module.Expr {
	if len(top.Labels) == 0 {
		return nil
	}
	if top.Type == "module" {
		return top.Module.References(module.CallRef, top.Labels[0])
	}
	key := resourceType{top.Module, top.Labels[0]}
	if a.references[key] == nil {
		a.references[key] = top.Module.ResourceReferences(key.name)
	}
	return a.references[key][top.Address()]
}
