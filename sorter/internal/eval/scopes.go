package eval

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// ScopesAt returns a scope for each time that an expression of the module is evaluated: in each instance,
// each turn of the dynamic blocks and loops around it, and only on the side of a conditional that may be taken.
func (in *Instance) ScopesAt(e *module.Expr) []*Scope {
	if e.Parent == nil {
		return in.scopesOf(e.Attribute)
	}
	scopes := in.ScopesAt(e.Parent)
	switch parent := e.Parent; {
	case parent.Op == module.For && e != parent.Loop.Source:
		scopes = turnsOf(scopes, parent, nil, parent.Loop.Source)
		if filter := parent.Loop.Filter; filter != nil && e != filter {
			return unless(scopes, filter, "false")
		}
	case parent.Op == module.Conditional && e == parent.Args[1]:
		return unless(scopes, parent.Args[0], "false")
	case parent.Op == module.Conditional && e == parent.Args[2]:
		return unless(scopes, parent.Args[0], "true")
	}
	return scopes
}

func (in *Instance) scopesOf(a *module.Attribute) []*Scope {
	switch {
	case a.Block == nil, a.IsLocal(), a.Block.Parent == nil && (a.Name == "count" || a.Name == "for_each"):
		return []*Scope{in.Top}
	case a.Block.IsDynamic():
		return in.scopesIn(a.Block.Parent)
	}
	return in.scopesIn(a.Block)
}

func (in *Instance) scopesIn(b *module.Block) (scopes []*Scope) {
	if b.Parent == nil {
		for _, r := range in.Expand(b).All {
			scopes = append(scopes, r.Scope)
		}
		return scopes
	}
	if b.IsDynamic() && b.Feed() != nil {
		return turnsOf(in.scopesIn(b.Parent), nil, b, b.Feed())
	}
	return in.scopesIn(b.Parent)
}

// turnsOf returns the scopes inside a loop or a dynamic block.
func turnsOf(outer []*Scope, loop *module.Expr, block *module.Block, source *module.Expr) (inner []*Scope) {
	for _, s := range outer {
		if collection := s.Eval(source); !collection.Value.IsKnown() || IsIterable(collection.Value) {
			turns, _ := s.Iterations(loop, block, collection)
			inner = append(inner, turns...)
		}
	}
	return inner
}

// unless drops the scopes in which a condition is known to have an outcome.
func unless(scopes []*Scope, condition *module.Expr, outcome string) []*Scope {
	return slices.DeleteFunc(scopes, func(s *Scope) bool { return s.yields(condition, outcome) })
}

func (s *Scope) yields(condition *module.Expr, outcome string) bool {
	text, _ := module.KeyText(s.Eval(condition).Value)
	return text == outcome
}
