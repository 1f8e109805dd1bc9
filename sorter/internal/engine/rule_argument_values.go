package engine

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// This file picks the values of an argument that are to be reported, and the sinks to name for them.

// discarded is what an argument loses in one slot.
type discarded struct {
	// by holds the demands that take the first of the values, the weightiest first.
	by []flow.Demand
	// values are all those that the weightiest demand takes out of order.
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
	taken := map[flow.Demand][]flow.Given{}
	var reached []flow.Demand
	for _, d := range c.flow.Demands(demand.Slot.Variable.Block.Module, c.matters) {
		if d.Slot != demand.Slot || d.Listed {
			continue
		}
		if taken[d] = c.takenOutOfOrder(d, from, argument, found); len(taken[d]) > 0 && c.mayGetSeveral(d, from) {
			reached = append(reached, d)
		}
	}
	if len(reached) == 0 {
		return discarded{}, false
	}
	c.putWeightiestFirst(reached)
	values := taken[reached[0]]
	isQuoted := func(g flow.Given) bool { return g.Origin == values[0].Origin }
	reached = where(reached, func(d flow.Demand) bool { return slices.ContainsFunc(taken[d], isQuoted) })
	return discarded{reached, values, isKnownToBePassed}, true
}

// takenOutOfOrder returns the values that the sink of a demand takes out of order, with only the keys that get there.
func (c *checker) takenOutOfOrder(
	d flow.Demand, from arrival, argument *module.Attribute, found []flow.Given,
) []flow.Given {
	taken := where(c.flow.TakenBy(d, argument, found), outOfOrderFor(d))
	if !slices.ContainsFunc(taken, func(g flow.Given) bool { return g.IsStatic }) {
		return taken
	}
	arrived := c.keysArriving(d, from)
	for i := range taken {
		taken[i].Orders, _ = onlyArriving(taken[i].Orders, arrived)
	}
	return where(taken, outOfOrderFor(d))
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
