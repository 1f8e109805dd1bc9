package engine

// Package flow describes a module once for all its callers, so it follows branches that one call never
// takes and entries that a filter drops. Before a finding across a call is reported, the evaluator says
// what arrives at the sink. The caller's own variables are unknown, so that holds whatever they are.

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/eval"
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

type unknownInputs struct{}

func (unknownInputs) Given(_ *eval.Instance, v *module.Variable) *eval.Term {
	return eval.Supplied(cty.DynamicVal, v, eval.Computed)
}

func evaluateForAnyInputs(m *module.Module) *eval.Evaluation {
	return eval.New(m, eval.Setup{Inputs: unknownInputs{}, Budget: eval.BudgetFor(0), SkipsPlaces: true})
}

// feedsIn returns the value of a sink's feed for each instance of its resource.
func feedsIn(in *eval.Instance, sink flow.Sink) (feeds []cty.Value) {
	for _, r := range in.Expand(sink.Top()).All {
		feeds = append(feeds, r.Scope.Eval(sink.Feed).Value)
	}
	return feeds
}

func mayHoldSeveral(v cty.Value) bool { return !eval.IsIterable(v) || v.LengthInt() > 1 }

// getsOneAtMost reports whether a sink that a child module feeds is never given two members.
func getsOneAtMost(sink flow.Sink, losses []flow.Loss) bool {
	isFromChild := func(l flow.Loss) bool {
		return l.Detour != nil && l.Detour.Ref == module.CallRef || l.Expr != nil && l.Expr.Module() != sink.Module()
	}
	if !slices.ContainsFunc(losses, isFromChild) {
		return false
	}
	e := evaluateForAnyInputs(sink.Module())
	feeds := feedsIn(e.Root, sink)
	return len(feeds) > 0 && !slices.ContainsFunc(feeds, mayHoldSeveral) && !e.Spent()
}

// demandsReached returns the demands on the slot of the weightiest one that an argument may give several
// members, the weightiest of those first. A module may have several resources, of which a call switches on one.
func (c *checker) demandsReached(argument *module.Attribute, weightiest flow.Demand) []flow.Demand {
	if weightiest.Listed {
		return []flow.Demand{weightiest}
	}
	reached := where(c.flow.Demands(weightiest.Slot.Variable.Block.Module, c.matters), func(d flow.Demand) bool {
		return d.Slot == weightiest.Slot && !d.Listed
	})
	if argument.IsFrom(module.ModuleCall) {
		e := evaluateForAnyInputs(argument.Module)
		reached = where(reached, func(d flow.Demand) bool {
			return slices.ContainsFunc(c.feedsBelow(e.Root, argument.Block, d.Sink), mayHoldSeveral) || e.Spent()
		})
	}
	for i := range reached {
		if c.outweighs(reached[i], reached[0]) {
			reached[0], reached[i] = reached[i], reached[0]
		}
	}
	return reached
}

// arriving leaves out of the orders of a map, which a module call passes, the keys that the module
// filters away. If what arrives cannot be matched with what is given, they stay as they are.
func (c *checker) arriving(given flow.Given, argument *module.Attribute, slot *flow.Slot) flow.Given {
	if !given.IsStatic || given.Orders.Agree() || !argument.IsFrom(module.ModuleCall) {
		return given
	}
	arrived := c.keysArriving(argument, slot)
	isDropped := func(key cty.Value) bool {
		name, _ := module.KeyText(key)
		return !arrived[name]
	}
	written := slices.DeleteFunc(slices.Clone(given.Orders.Written), isDropped)
	if len(arrived) > 0 && len(written) == len(arrived) {
		given.Orders.Written = written
		given.Orders.Planned = slices.DeleteFunc(slices.Clone(given.Orders.Planned), isDropped)
	}
	return given
}

// keysArriving returns the keys that the sinks of a slot iterate in one module call, or nil if unsure.
func (c *checker) keysArriving(argument *module.Attribute, slot *flow.Slot) map[string]bool {
	e, keys := evaluateForAnyInputs(argument.Module), map[string]bool{}
	var feeds []cty.Value
	for _, demand := range c.flow.Demands(slot.Variable.Block.Module, c.matters) {
		if demand.Slot == slot {
			feeds = append(feeds, c.feedsBelow(e.Root, argument.Block, demand.Sink)...)
		}
	}
	for _, feed := range feeds {
		if !eval.IsIterable(feed) || !eval.IsKeyed(feed) || e.Spent() {
			return nil
		}
		for name := range feed.AsValueMap() {
			keys[name] = true
		}
	}
	return keys
}

// feedsBelow is feedsIn for the instances of a call, and of the calls in it that lead to a sink.
func (c *checker) feedsBelow(in *eval.Instance, call *module.Block, sink flow.Sink) (feeds []cty.Value) {
	for _, r := range in.Expand(call).All {
		switch {
		case r.Callee == nil:
			feeds = append(feeds, cty.DynamicVal)
		case r.Callee.Module == sink.Module():
			feeds = append(feeds, feedsIn(r.Callee, sink)...)
		default:
			for _, inner := range c.flow.DemandingCalls(r.Callee.Module, c.matters) {
				feeds = append(feeds, c.feedsBelow(r.Callee, inner, sink)...)
			}
		}
	}
	return feeds
}
