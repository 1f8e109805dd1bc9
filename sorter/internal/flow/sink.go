package flow

import (
	"fmt"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// Sink is a list that a provider is given. Feed is the expression that decides its order:
//
//	dynamic "rule" { for_each = FEED }     a dynamic block
//	rules  = FEED                          an attribute
//	config = { ingress = FEED }            an attribute inside another
type Sink struct{ Feed *module.Expr }

// Schemas says which attributes are sinks. Every dynamic block is one.
type Schemas interface {
	// ListNames returns the names, at any depth, of the attributes that can be sinks in a top-level item.
	ListNames(m *module.Module, item *source.Item) []string
	// KeepsOrder reports whether an attribute is a list whose order counts.
	KeepsOrder(Sink) bool
}

// Dynamic returns the dynamic block that the sink is, or nil if it is an attribute.
func (s Sink) Dynamic() *module.Block {
	if b := s.Feed.Attribute.Block; b.IsDynamic() && b.Feed() == s.Feed {
		return b
	}
	return nil
}

// Module returns the module that holds the sink.
func (s Sink) Module() *module.Module { return s.Feed.Module() }

// Top returns the resource, data source or the like that holds the sink.
func (s Sink) Top() *module.Block { return s.Feed.Attribute.Block.Top() }

// Path returns the names from Top down to the list, as a schema has them.
func (s Sink) Path() []string {
	path := s.outerNames()
	for _, step := range s.innerPath() {
		if step != Each {
			path = append(path, step.Name)
		}
	}
	return path
}

// outerNames leads from Top to the dynamic block, or to the argument that holds the feed.
func (s Sink) outerNames() []string {
	if dynamic := s.Dynamic(); dynamic != nil {
		return dynamic.Path()
	}
	return append(s.Feed.Attribute.Block.Path(), s.Feed.Attribute.Name)
}

// innerPath leads from the value of that argument to the list.
func (s Sink) innerPath() (path Path) {
	for e := s.Feed; e.Parent != nil; e = e.Parent {
		switch e.Parent.Op {
		case module.Object:
			path = prefixed(StepOf(KeyOf(e)), path)
		case module.Tuple, module.For:
			path = prefixed(Each, path)
		default: // It hands its operands on: see handedOn.
		}
	}
	// Lists in lists are there only to be flattened.
	return slices.CompactFunc(path, func(a, b Step) bool { return a == Each && b == Each })
}

// Name returns the type of the blocks, or the name of the attribute.
func (s Sink) Name() string {
	path := s.Path()
	return path[len(path)-1]
}

// String names the sink as messages do.
func (s Sink) String() string {
	if s.Dynamic() != nil {
		return fmt.Sprintf("dynamic %q", s.Name())
	}
	return fmt.Sprintf("attribute %q", s.Name())
}

// Members is the word for what the list holds.
func (s Sink) Members() string {
	if s.Dynamic() != nil {
		return "blocks"
	}
	return "elements"
}

// Around returns what encloses the sink and may be a sink itself.
func (s Sink) Around() (outer []Sink) {
	for e := s.Feed.Parent; e != nil; e = e.Parent {
		outer = append(outer, Sink{e})
	}
	for b := s.Feed.Attribute.Block; b != nil; b = b.Parent {
		if b.IsDynamic() && b != s.Dynamic() {
			outer = append(outer, Sink{b.Feed()})
		}
	}
	return outer
}

// FeedOrder returns the order in which a sink gets its members.
func (a *Analysis) FeedOrder(s Sink) Order {
	dynamic := s.Dynamic()
	if dynamic == nil {
		// An attribute rejects a map, so no configuration that plans gives it one.
		return a.orderAt(s.Feed, slices.DeleteFunc(slices.Clone(a.Of(s.Feed)), (*Shape).isMap).Order())
	}
	return a.orderAt(s.Feed, a.walked(s.Feed, a.iterated(s.Feed, keyUses(dynamic)), dynamic.Uses))
}

func (s *Shape) isMap() bool { return s.Kind.IsKeyed() || s.Slot != nil && s.Slot.Settled().IsKeyed() }

// Sinks returns a module's dynamic blocks, outer ones first, and then the list attributes that have
// their order from a map or a set. Other attributes have no order to restore, and are too many to list.
func (a *Analysis) Sinks(m *module.Module) []Sink {
	sinks, ok := a.sinks[m]
	if ok {
		return sinks
	}
	a.sinks[m] = nil // what a cycle sees
	for _, dynamic := range m.Dynamics() {
		sinks = append(sinks, Sink{dynamic.Feed()})
	}
	for _, s := range a.listAttributes(m) {
		if a.FeedOrder(s).IsSorted() && a.Schemas.KeepsOrder(s) {
			sinks, a.fedAttributes[s.Feed] = append(sinks, s), true
		}
	}
	a.sinks[m] = sinks
	return sinks
}

// IsFeed reports whether e is the feed of a sink.
func (a *Analysis) IsFeed(e *module.Expr) bool {
	a.Sinks(e.Module())
	return Sink{e}.Dynamic() != nil || a.fedAttributes[e]
}

// IsInFeed reports whether e is the feed of a sink, or a part of one.
func (a *Analysis) IsInFeed(e *module.Expr) bool {
	return e != nil && (a.IsFeed(e) || a.IsInFeed(e.Parent))
}

// listAttributes returns the attributes that have the name of a list. It parses only the items that compute one.
func (a *Analysis) listAttributes(m *module.Module) (found []Sink) {
	if a.Schemas == nil {
		return nil
	}
	var names []string
	computesList := func(item *source.Item) bool {
		if !module.IsForProvider(item) {
			return false
		}
		before := len(names)
		for _, name := range a.Schemas.ListNames(m, item) {
			if item.MayCompute(name) {
				names = append(names, name)
			}
		}
		return len(names) > before
	}
	for _, top := range m.BlocksWhere(computesList) {
		for b := range top.All() {
			if b.IsDynamic() {
				continue
			}
			for _, attribute := range b.Attributes {
				found = append(found, namedIn(attribute.Name, attribute.Expr, names)...)
			}
		}
	}
	return found
}

// namedIn returns value, if its name is wanted, and the wanted attributes of the objects that it writes out.
func namedIn(name string, value *module.Expr, wanted []string) (found []Sink) {
	if slices.Contains(wanted, name) {
		found = append(found, Sink{value})
	}
	if value.Op == module.Object {
		for _, entry := range value.Entries() {
			if key := StepOf(entry.Key); key != Each {
				found = append(found, namedIn(key.Name, entry.Value, wanted)...)
			}
		}
	}
	for _, part := range handedOn(value) {
		found = append(found, namedIn("", part, wanted)...)
	}
	return found
}

// handedOn returns the parts of e that reach the provider as they are, with no other value converted to their type.
func handedOn(e *module.Expr) []*module.Expr {
	switch {
	case e.Op == module.Tuple, e.IsCall("concat", "flatten", "merge", "try"):
		return e.Args
	case e.Op == module.For && e.Loop.Key == nil:
		return []*module.Expr{e.Loop.Value}
	case e.Op == module.Conditional && slices.ContainsFunc(e.Args[1:], IsBlank):
		return e.Args[1:]
	}
	return nil
}
