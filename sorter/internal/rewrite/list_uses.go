package rewrite

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// lift returns the outermost expression that is e, or else an empty fallback.
func lift(e *module.Expr) *module.Expr {
	for e.Parent.IsCall("try", "coalesce") && len(e.Parent.Args) == 2 && e.Parent.Args[0] == e && flow.IsBlank(e.Parent.Args[1]) {
		e = e.Parent
	}
	return e
}

// adaptTakers gives every use of a retyped input the value that it had.
func (t *retyping) adaptTakers() {
	// Inner expressions first, since outer ones take their text along.
	slices.SortStableFunc(t.takers, func(a, b *module.Expr) int { return (a.End - a.Start) - (b.End - b.Start) })
	var loops, rest []*module.Expr
	for _, taker := range t.takers {
		e := lift(taker)
		for inner := taker; ; inner = inner.Parent {
			if last := len(inner.Args) - 1; inner.Op == module.Call && last > 0 && flow.IsBlank(inner.Args[last]) && !inner.Args[last].IsNull() {
				t.put(inner.Args[last], "[]")
			}
			if inner == e {
				break
			}
		}
		switch {
		case t.relays[e], e.Parent.IsCall("can"), e.Parent.IsComparison() && e.Opposite().IsNull():
		case !t.isSet && t.canIterateList(e):
			loops = append(loops, e.Parent)
		default:
			rest = append(rest, e)
		}
		if !t.isSet && !t.relays[e] {
			t.checkRebuiltMap(e)
		}
	}
	for _, loop := range loops {
		t.redirect(loopReader(loop), t.layout)
	}
	for _, e := range rest {
		if t.isSet {
			t.adaptSet(e)
		} else {
			t.adaptMap(e)
		}
	}
}

func (t *retyping) adaptSet(e *module.Expr) {
	if e.Parent.IsCall("contains", "toset") && e.Parent.Args[0] == e {
		return
	}
	if e.Parent == nil && len(e.Attribute.Receivers()) == 1 && e.Attribute.Receivers()[0].Type.Kind == module.SetKind {
		return
	}
	if t.Of(e).May(module.TupleKind) && slices.ContainsFunc(t.Uses(e, nil), func(use flow.Use) bool { return use.Expr.Parent.IsComparison() && !use.Expr.Opposite().IsNull() }) {
		t.declineAt(e, "the value is compared whole, and its fallback would become a set; try --inputs=order")
	}
	t.put(e, call("toset", t.text(e)))
}

// canIterateList reports whether e is the source of a loop that cannot tell the order.
func (t *retyping) canIterateList(e *module.Expr) bool {
	loop := e.Parent
	if loop == nil || loop.Op != module.For || loop.Loop.Source != e || loop.Loop.Grouped || t.variablesOf(loop) == "" {
		return false
	}
	r := loopReader(loop)
	isHidden := slices.ContainsFunc(r.keys, func(use *module.Expr) bool { return slices.Contains(boundAt(use, r), r.element(t.layout)) })
	return !isHidden && (loop.Loop.Key != nil || !flow.OrderMatters(loop))
}

// checkRebuiltMap declines the uses that can tell a rebuilt map, whose element type is lost once it
// is empty, from a declared one.
func (t *retyping) checkRebuiltMap(e *module.Expr) {
	for _, use := range t.Uses(e, nil) {
		parent := use.Expr.Parent
		isCompared := parent.IsComparison() && !use.Expr.Opposite().IsNull()
		converts := parent.IsCall("lookup") && len(parent.Args) == 3 && len(use.Path) == 0 && !t.keepsDefault(parent)
		unifies := use.Role == flow.Unified && t.Of(e).May(module.MapKind) && (len(use.Path) > 0 || !t.Elements(t.Of(parent)).IsUniform())
		if isCompared || converts || unifies {
			t.declineAt(use.Expr, "the result depends on the declared type of the map, which one rebuilt from a list lacks; try --inputs=order")
		}
	}
	if !slices.ContainsFunc(t.slots, sharesType) {
		return
	}
	// In a list, the values may be inferred to be maps, whose lookup() rejects most defaults.
	for _, use := range t.Uses(e, flow.Path{flow.Each}) {
		lookup := use.Expr.Parent
		if len(use.Path) > 0 || !lookup.IsCall("lookup") || len(lookup.Args) != 3 || lookup.Args[0] != use.Expr {
			continue
		}
		fallback := lookup.Args[2]
		if name := flow.StepOf(lookup.Args[1]).Name; name != "" && flow.IsBlank(fallback) && !fallback.IsNull() {
			t.rename(lookup, "try")
			t.patch(lookup, use.Expr.OuterEnd, lookup.Args[1].OuterEnd, attributeOf("", name))
		}
	}
}

// keepsDefault reports whether a lookup() returns its default unconverted, whatever the map's type.
func (t *retyping) keepsDefault(lookup *module.Expr) bool {
	fallback := lookup.Args[2]
	return fallback.IsNull() || append(t.Elements(t.Of(lookup.Args[0])), t.Of(fallback)...).IsUniform()
}

func (t *retyping) adaptMap(e *module.Expr) {
	isDeclared := t.Of(e).Filled().Is(module.MapKind)
	switch {
	case e.Parent.IsCall("length"):
	case e.Parent.IsCall("keys") && !flow.OrderMatters(e.Parent) && isDeclared:
		t.put(e.Parent, t.operand(e)+"[*]."+t.layout.keyName)
	case isIterated(e):
		t.put(e, t.rebuilt(e, t.text(e)))
	case t.Of(e).May(module.TupleKind) || slices.ContainsFunc(t.givers, func(giver *module.Expr) bool { return t.Of(giver).May(module.TupleKind) }):
		t.declineAt(e, "the value may be an empty list, which would come back as an empty map; declare its type first")
	case e.Parent.IsCall("merge") && isIterated(e.Parent) && (isDeclared || !t.mayPassNull(e)) && t.Taint(t.Of(e))&flow.Sensitive == 0:
		list := t.text(e)
		if t.mayPassNull(e) {
			list = call("coalesce", list, "[]")
		}
		t.put(e, t.rebuilt(e, list))
	case e.Ref == module.VariableRef && t.canReadLocals(e):
		t.put(e, t.namedMap(e, isDeclared))
	default:
		t.put(e, t.exactMap(e, isDeclared, t.mayPassNull(e)))
	}
}

// isIterated reports whether e is only ever iterated, which null cannot be and types do not show in.
func isIterated(e *module.Expr) bool {
	switch parent := e.Parent; {
	case parent == nil:
		return e.Attribute.Name == "for_each" && !e.Attribute.IsLocal()
	case parent.Op == module.Conditional:
		return parent.Args[0] != e && flow.IsBlank(e.Opposite()) && isIterated(parent)
	case parent.Op == module.For:
		return parent.Loop.Source == e
	default:
		return parent.IsCall("keys", "values", "tomap") && isIterated(parent)
	}
}

func (t *retyping) rebuilt(at *module.Expr, list string) string {
	name := fresh(at, []string{singular(lastName(at)), "entry"}, list)
	return "{ for " + name + " in " + list + " : " + t.readKey(t.layout, name, false) + " => " + t.readValue(t.layout, name) + " }"
}

func (t *retyping) exactMap(e *module.Expr, isDeclared, mayBeNull bool) string {
	text := t.rebuilt(e, t.text(e))
	if isDeclared {
		text = call("tomap", text)
	}
	if mayBeNull {
		text = t.isNull(e) + " ? null : " + text
	}
	return text
}

// mayPassNull reports whether e can be null in a configuration that plans.
func (t *retyping) mayPassNull(e *module.Expr) bool {
	parent := e.Parent
	if parent != nil && parent.Op == module.Conditional && parent.Args[0].IsComparison() {
		test := parent.Args[0]
		isTested := test.Args[0].Text() == e.Text() && test.Args[1].IsNull()
		if isTested && (test.Operation() == hclsyntax.OpNotEqual) == (parent.Args[1] == e) {
			return false
		}
	}
	isRead := parent != nil && parent.Args[0] == e && (parent.Op == module.Access || parent.IsCall("keys", "values", "lookup"))
	return t.Of(e).MayBeNull() && !isRead && !e.IsCall("coalesce")
}

func (t *retyping) canReadLocals(e *module.Expr) bool {
	top := e.Attribute.Block.Top()
	return !hidesRoots(e) && top.Type != "variable" && slices.Contains(e.Module().Files, top.File) && !top.File.IsJSON()
}

// namedMap returns a local that holds a whole variable as the map that it was.
func (t *retyping) namedMap(e *module.Expr, isDeclared bool) string {
	variable := e.Module().Variable(e.Name)
	if name := t.locals[variable]; name != "" {
		return "local." + name
	}
	name := unusedLocal(e.Module(), e.Name+"_by_"+t.layout.keyName)
	if t.locals == nil {
		t.locals = map[*module.Variable]string{}
	}
	t.locals[variable] = name
	t.define(e, name, t.exactMap(e, isDeclared, variable.Nullable))
	return "local." + name
}
