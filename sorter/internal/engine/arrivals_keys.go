package engine

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/eval"
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// A map may be out of order only in entries that a filter keeps from the sink:
//
//	rules    = { out = { type = "egress" }, http = { type = "ingress" } }
//	for_each = [for rule in var.rules : rule if rule.type == "ingress"]

// keysIn returns the keys that a feed has in any of some scopes, or nil if they are not known in all.
func keysIn(scopes []*eval.Scope, feed *module.Expr) map[string]bool {
	arrived := map[string]bool{}
	for _, scope := range scopes {
		keys, isKnown := scope.KeysKept(feed)
		if !isKnown {
			return nil
		}
		for _, key := range keys {
			arrived[key] = true
		}
	}
	return arrived
}

// keysArriving returns the keys that the sink of a demand gets from one caller, or nil if unsure.
func (c *checker) keysArriving(d flow.Demand, from arrival) map[string]bool {
	if c.flow.FeedOrder(d.Sink).IsResorted() {
		return nil // They are other keys than the caller's.
	}
	if arrived := keysIn(c.scopesOf(d, from), d.Sink.Feed); !from.Spent() {
		return arrived
	}
	return nil
}

// onlyArriving leaves out the keys that do not arrive. If none does, it fails and all stay: a wrapper may have renamed them.
func onlyArriving(orders flow.Orders, arrived map[string]bool) (flow.Orders, bool) {
	arrives := func(key cty.Value) bool {
		name, _ := module.KeyText(key)
		return arrived[name]
	}
	if !slices.ContainsFunc(orders.Written, arrives) {
		return orders, false
	}
	orders.Written, orders.Planned = where(orders.Written, arrives), where(orders.Planned, arrives)
	return orders, true
}

// ordersAt returns the orders of those members of a module's own map that pass the filters on their way to a sink.
// It fails if it is not known which those are, or if the sink has other members too.
func ordersAt(sink flow.Sink, orders flow.Orders) (flow.Orders, bool) {
	e := evaluateForAnyInputs(sink.Module())
	arrived := keysIn(e.Root.ScopesAt(sink.Feed), sink.Feed)
	kept, isMatched := onlyArriving(orders, arrived)
	return kept, isMatched && len(kept.Written) == len(arrived) && !e.Spent()
}
