package engine

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// Examining a module takes finding its factories' data, and so evaluating all its callers. A run of many modules
// does that once. TFLint and editors check one module at a time, and would do it for each module below, each time.
// But which inputs feed a sink does not depend on that data, so a glance without it rules out most calls.

// callsToCheck returns the calls of a module whose arguments may lose their order.
func (c *checker) callsToCheck(m *module.Module) []*module.Block {
	if len(c.modules) == 1 && !c.mayPassOrder(m) {
		return nil
	}
	return c.flow.DemandingCalls(m, c.matters)
}

// demandsOnTfvars returns the demands that a module's own tfvars files have to meet.
func (c *checker) demandsOnTfvars(m *module.Module) []flow.Demand {
	if !m.HasTfvars() {
		return nil
	}
	return c.weightiest(m)
}

// mayPassOrder reports whether a module gives some order to an input that a list below it is sorted by.
func (c *checker) mayPassOrder(m *module.Module) bool {
	glance := c.newAnalysis(func(read flow.DecodedFile) []*module.Expr {
		if read.Path.Module() != m {
			return nil
		}
		return c.dataFiles(read)
	})
	mayMatter := func(sink flow.Sink) bool { return c.nestingOf(&target{sink: sink}).MayBeList() }
	return slices.ContainsFunc(glance.DemandingCalls(m, mayMatter), func(call *module.Block) bool {
		return slices.ContainsFunc(glance.Demands(call.Callee(), mayMatter), func(demand flow.Demand) bool {
			argument := call.Attribute(demand.Slot.Variable.Name)
			return argument != nil && slices.ContainsFunc(glance.GivenTo(argument, demand.Slot), outOfOrderFor(demand))
		})
	})
}
