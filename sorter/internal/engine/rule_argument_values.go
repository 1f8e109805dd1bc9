package engine

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// This file picks the values of an argument that are to be reported, and the sinks to name for them.

// discarded is what an argument loses in one slot.
type discarded struct {
	// by has the weightiest demand first, and values are those that it takes out of order.
	by     []flow.Demand
	values []flow.Given
	// isKnownToBePassed is false if evaluation does not show which of the values the call gets.
	isKnownToBePassed bool
}

// discardedOf fails if no value that is out of order reaches a sink of the demand's slot.
func (c *checker) discardedOf(by *module.Caller, argument *module.Attribute, demand flow.Demand) (discarded, bool) {
	found, isOutOfOrder := c.flow.GivenTo(argument, demand.Slot), outOfOrderFor(demand)
	if !slices.ContainsFunc(found, isOutOfOrder) {
		return discarded{}, false
	}
	if demand.Listed {
		return discarded{by: []flow.Demand{demand}, values: where(found, isOutOfOrder), isKnownToBePassed: true}, true
	}
	from := arrivalFrom(by, argument, demand.Slot)
	found, isKnownToBePassed := passedOf(found, from, argument, demand.Slot)
	if len(found) == 1 {
		found[0] = c.arriving(found[0], from, demand.Slot)
	}
	takenBy := func(d flow.Demand) []flow.Given {
		return where(found, func(g flow.Given) bool { return isOutOfOrder(g) && c.flow.Takes(d, argument, g) })
	}
	reached := where(c.flow.Demands(demand.Slot.Variable.Block.Module, c.matters), func(d flow.Demand) bool {
		return d.Slot == demand.Slot && !d.Listed && len(takenBy(d)) > 0 && c.mayGetSeveral(d, from)
	})
	if len(reached) == 0 {
		return discarded{}, false
	}
	c.putWeightiestFirst(reached)
	return discarded{reached, takenBy(reached[0]), isKnownToBePassed}, true
}

// outOfOrderFor returns a test for the values that may not be planned as they are written or listed.
func outOfOrderFor(demand flow.Demand) func(flow.Given) bool {
	return func(g flow.Given) bool {
		if demand.Listed && g.OrderList != nil {
			return g.Mismatch != nil
		}
		return !g.IsStatic || !g.Orders.Agree()
	}
}

func (c *checker) putWeightiestFirst(demands []flow.Demand) {
	for i := range demands {
		if c.outweighs(demands[i], demands[0]) {
			demands[0], demands[i] = demands[i], demands[0]
		}
	}
}
