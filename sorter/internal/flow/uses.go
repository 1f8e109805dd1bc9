package flow

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// A tracer finds every place where a value ends up in its own module, so that a fix knows what else it
// would change:
//
//	locals { all = { ports = var.ports } }   the trace goes on, at the path .ports
//	for_each = local.all.ports               Feeds
//	name     = jsonencode(local.all)         Consumed

// maxTraceSteps bounds a trace, whose paths can double at each local.
const maxTraceSteps = 200_000

// Role is what happens to a traced value at a Use.
type Role int

// The roles.
const (
	// Consumed is any use that the others do not cover. If Path is not empty, the value is seen as
	// part of a larger one, as in jsonencode(parent).
	Consumed Role = iota
	// Passed is a caller's argument or a default.
	Passed
	// Feeds is the feed of a sink.
	Feeds
	// Reached is an expression that is the value itself. Only Occurrences stops there.
	Reached
	// Unified is a place where Terraform converts the value, or one around it, to a common type with
	// another. The trace goes on.
	Unified
	// Walked is an iteration over, or the keys or length of, the object that holds the value under
	// a name. The trace goes on.
	Walked
	// Deduped is distinct() over the elements that hold the value. The trace goes on.
	Deduped
)

// Use is an expression that holds a traced value at Path.
type Use struct {
	Role Role
	Expr *module.Expr
	Path Path
	// Receivers are the variables that a Passed value arrives in, at Path.
	Receivers []*module.Variable
}

// Uses follows the part of e at path forward, through its module, to where it is consumed.
func (a *Analysis) Uses(e *module.Expr, path Path) []Use {
	return a.trace(false, path, e)
}

// Occurrences is Uses, but stops at the first expressions that are the part itself.
func (a *Analysis) Occurrences(e *module.Expr, path Path) []Use {
	return a.trace(true, path, e)
}

// Uses is Analysis.Uses from every reference to the slot's variable.
func (s *Slot) Uses() []Use { return s.UsesAt(nil) }

// UsesAt is Uses for a part of the slot, which its type need not declare.
func (s *Slot) UsesAt(path Path) []Use {
	return s.analysis.trace(false, slices.Concat(s.Path, path), s.references()...)
}

// Occurrences is Analysis.Occurrences from every reference to the slot's variable.
func (s *Slot) Occurrences() []Use { return s.analysis.trace(true, s.Path, s.references()...) }

func (s *Slot) references() []*module.Expr {
	return s.Variable.Block.Module.References(module.VariableRef, s.Variable.Name)
}

type tracer struct {
	*Analysis
	stopAtValue bool
	seen        map[visit]bool
	uses        []Use
}

type visit struct {
	expr *module.Expr
	path string
}

func (a *Analysis) trace(stopAtValue bool, path Path, starts ...*module.Expr) []Use {
	t := &tracer{Analysis: a, stopAtValue: stopAtValue, seen: map[visit]bool{}}
	t.followAll(starts, path)
	return t.uses
}

func (t *tracer) note(role Role, e *module.Expr, path Path) {
	t.uses = append(t.uses, Use{Role: role, Expr: e, Path: path})
}

func (t *tracer) followAll(exprs []*module.Expr, path Path) {
	for _, e := range exprs {
		t.follow(e, path)
	}
}

func (t *tracer) follow(e *module.Expr, path Path) {
	key := visit{e, path.key()}
	if t.seen[key] {
		return
	}
	t.seen[key] = true
	switch parent := e.Parent; {
	case len(t.seen) > maxTraceSteps || len(path) > 2*maxSlotDepth:
		t.note(Consumed, e, path)
	case len(path) == 0 && t.stopAtValue:
		t.note(Reached, e, nil)
	case len(path) == 0 && t.IsFeed(e):
		t.note(Feeds, e, nil)
	case parent == nil:
		t.attribute(e, path)
	case parent.Op == module.Conditional && parent.Args[0] != e:
		t.unify(e, path, parent.Args[1:])
	case parent.Op == module.Tuple:
		t.follow(parent, prefixed(Each, path))
	case parent.Op == module.Object && KeyOf(e) != e:
		t.follow(parent, prefixed(StepOf(KeyOf(e)), path))
	case parent.Op == module.For && parent.Loop.Value == e:
		if parent.Loop.Grouped {
			path = prefixed(Each, path)
		}
		t.follow(parent, prefixed(Each, path))
	case parent.Op == module.Splat && parent.Args[1] == e:
		t.follow(parent, prefixed(Each, path))
	case parent.Op == module.Call:
		t.call(e, path)
	case len(path) == 0:
		t.note(Consumed, e, nil)
	default:
		t.container(e, path)
	}
}

// container follows e, which holds the value somewhere inside, into a parent that is no call.
func (t *tracer) container(e *module.Expr, path Path) {
	switch parent := e.Parent; {
	case parent.Op == module.Access && parent.Args[0] == e:
		t.step(e, path)
	case parent.Op == module.For && parent.Loop.Source == e:
		t.iterate(e, path, parent.Loop.KeyUses, parent.Loop.ValueUses)
	case parent.Op == module.Splat:
		for part := range parent.Args[1].All() {
			if part.Ref == module.ItemRef && part.Binder == parent {
				if !t.Of(e).All(isListOrSet) {
					t.follow(part, path)
				}
				t.follow(part, path[1:])
			}
		}
	case parent.IsComparison() && IsBlank(e.Opposite()):
	default:
		t.note(Consumed, e, path)
	}
}

// step follows e into the access or lookup() that takes one of its members.
func (t *tracer) step(e *module.Expr, path Path) {
	if taken := StepOf(e.Parent.Args[1]); taken == Each || path[0] == Each || taken == path[0] {
		t.follow(e.Parent, path[1:])
	}
}

func (t *tracer) iterate(e *module.Expr, path Path, keys, values []*module.Expr) {
	if len(path) == 1 && path[0] != Each {
		t.note(Walked, e, path)
	}
	t.followAll(values, path[1:])
	// An element of a set is its own key. What holds the value under a name is no set, whatever its type.
	if path[0] == Each && t.Of(e).May(module.SetKind) {
		t.followAll(keys, path[1:])
	}
}

func (t *tracer) unify(e *module.Expr, path Path, results []*module.Expr) {
	// Beside an empty collection, members are converted to one type, if there are several.
	hasOne := e.Op == module.Tuple && len(e.Args) == 1 || e.Op == module.Object && len(e.Args) == 2
	mayHaveSeveral := len(path) > 0 && !hasOne
	converts := func(other *module.Expr) bool {
		if other == e {
			return false
		}
		// A data file that is empty today is there to be filled.
		isData := slices.ContainsFunc(t.Of(other), func(s *Shape) bool { return s.Expr != nil && s.Expr.IsDecoded() })
		return len(t.Of(other).Filled()) > 0 || isData || mayHaveSeveral && !other.IsNull() && !t.isTyped(e)
	}
	if slices.ContainsFunc(results, converts) {
		t.note(Unified, e, path)
	}
	t.follow(e.Parent, path)
}

// isTyped reports whether e is a list or map already, so that an empty one beside it changes nothing.
func (t *tracer) isTyped(e *module.Expr) bool {
	isUndeclared := func(s *Shape) bool { return s.Slot == nil || s.Kind == module.AnyKind }
	return !slices.ContainsFunc(t.Of(e).Filled(), isUndeclared)
}

func (t *tracer) attribute(e *module.Expr, path Path) {
	a, b := e.Attribute, e.Attribute.Block
	isIterated := a.Name == "for_each" && b != nil && (b.IsDynamic() || b.Parent == nil)
	switch {
	case a.IsLocal():
		if a.Module.MayHide(a.Name) {
			t.note(Consumed, e, path)
		}
		t.followAll(a.Module.References(module.LocalRef, a.Name), path)
		t.exported(a, path)
	case a.IsInputs():
		t.inputs(e, path)
	case isIterated && len(path) > 0:
		uses := map[module.RefKind][]*module.Expr{}
		for _, use := range b.Uses {
			uses[use.Ref] = append(uses[use.Ref], use)
		}
		values := slices.Concat(uses[module.IteratorValueRef], uses[module.EachValueRef])
		t.iterate(e, path, uses[module.IteratorKeyRef], values)
		t.followAll(uses[module.IteratorRef], prefixed(Step{"value"}, path[1:]))
	case !e.IsDecoded() && len(a.Receivers()) > 0:
		t.uses = append(t.uses, Use{Role: Passed, Expr: e, Path: path, Receivers: a.Receivers()})
	default:
		t.note(Consumed, e, path)
	}
}

func (t *tracer) call(e *module.Expr, path Path) {
	call := e.Parent
	isFirst, isLast := call.Args[0] == e, call.Args[len(call.Args)-1] == e
	if call.Spread && isLast && len(path) > 1 {
		path = path[1:]
	} else if call.Spread && isLast {
		t.note(Consumed, e, path)
		return
	}
	switch {
	case call.Name == "try":
		t.follow(call, path)
	case call.Name == "coalesce":
		t.unify(e, path, call.Args)
	case call.Name == "lookup" && len(call.Args) == 3 && isLast:
		if t.Of(call.Args[0]).May(module.MapKind) {
			t.note(Unified, e, path)
		}
		t.follow(call, path)
	case len(path) == 0:
		t.note(Consumed, e, nil)
	default:
		t.callWithContainer(e, path, isFirst)
	}
}

func (t *tracer) callWithContainer(e *module.Expr, path Path, isFirst bool) {
	call := e.Parent
	switch row := funcs.Of(call.Name); row.Passes {
	case funcs.Member:
		// The default must have the type of a map's elements, whichever is taken.
		hasDefault := len(call.Args) == 3 && !IsBlank(call.Args[2])
		isInElement := isFirst && len(path) > 1
		if hasDefault && isInElement && t.Of(e).May(module.MapKind) {
			t.note(Unified, e, path)
		}
		if isFirst && len(call.Args) > 1 {
			t.step(e, path)
		}
	case funcs.Ignores:
	case funcs.Size, funcs.Keys, funcs.Values:
		if len(path) == 1 && path[0] != Each {
			t.note(Walked, e, path)
		}
		if row.Passes == funcs.Values {
			t.follow(call, prefixed(Each, path[1:]))
		}
	case funcs.Whole:
		t.follow(call, path)
	case funcs.Unified:
		if row.Has(funcs.Dedupes) {
			t.note(Deduped, e, path)
		}
		convertsAlone := row.Effect != funcs.Chains && !t.isTyped(e)
		if convertsAlone || len(call.Args) > 1 && t.Of(call).May(module.ListKind) {
			t.note(Unified, e, path)
		}
		t.follow(call, path)
	case funcs.Element:
		t.follow(call, path[1:])
	case funcs.Leaves:
		// The value is safe from flatten() only under a name.
		inner := slices.IndexFunc(path, func(s Step) bool { return s != Each })
		if inner < 1 || !t.Elements(t.Of(call)).All(module.Kind.IsKeyed) {
			t.note(Consumed, e, path)
			return
		}
		// Each may be the key of a map, which stays, except at the levels that are known to be lists.
		flattened := 1
		for level := t.Elements(t.Of(e)); flattened < inner && level.All(isListOrSet); level = t.Elements(level) {
			flattened++
		}
		for kept := range inner - flattened + 1 {
			t.follow(call, path[inner-kept-1:])
		}
	default:
		t.note(Consumed, e, path)
	}
}
