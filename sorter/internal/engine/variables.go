package engine

// Interfaces change one at a time. This file decides which inputs a run may change.

import (
	"fmt"
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/schema"
)

// variableName returns the name by which Options.Variables picks an input: var.pools[*].ports is
// pools.ports.
func variableName(slot *flow.Slot) string {
	var names []string
	for s := slot; s != nil; s = s.Parent {
		if s.Name() != "" {
			names = append(names, s.Name())
		}
	}
	slices.Reverse(names)
	return strings.Join(names, ".")
}

// plainName also takes an input as messages spell it.
func plainName(given string) string {
	return strings.ReplaceAll(strings.TrimPrefix(given, "var."), "[*]", "")
}

// requireVariables rejects a name that no module declares, which would quietly fix nothing.
func (c *checker) requireVariables() error {
	for _, given := range c.opts.Variables {
		steps := strings.Split(plainName(given), ".")
		declaresIt := func(dir string) bool {
			v := c.workspace.Module(dir).Variable(steps[0])
			return v != nil && mayHold(v.Type, steps[1:])
		}
		if !slices.ContainsFunc(c.modules, declaresIt) {
			return fmt.Errorf("no module here has the input %q: "+
				"name a variable, or an attribute of one as in pools.ports", given)
		}
	}
	return nil
}

// mayHold reports whether a type has a chain of attributes, in itself or in its elements.
func mayHold(t *module.Type, attributes []string) bool {
	switch {
	case len(attributes) == 0, t.Kind == module.AnyKind, t.Kind == module.TupleKind:
		return true
	case t.Element != nil:
		return mayHold(t.Element, attributes)
	}
	field := t.Field(attributes[0])
	return field != nil && mayHold(field.Type, attributes[1:])
}

// inputsOf returns the inputs that sort the blocks.
func (t *target) inputsOf() (slots []*flow.Slot) {
	for _, loss := range t.losses {
		if loss.Cause == flow.Input {
			slots = append(slots, loss.Slot)
		}
	}
	return module.Unique(slots)
}

// inputsKey is the same for all sinks that the same inputs sort, and empty if no input does.
func (t *target) inputsKey() string {
	if len(t.inputsOf()) == 0 {
		return ""
	}
	return t.sink.Module().Dir + variableFlags(t.inputsOf())
}

// withSameInputs widens a choice of findings to all that the same inputs sort. An order list that only
// some of them followed would promise more than it does.
func withSameInputs(findings []Finding, wanted func(Finding) bool) func(Finding) bool {
	isChosen := map[string]bool{}
	for _, f := range findings {
		isChosen[f.inputs] = isChosen[f.inputs] || f.inputs != "" && wanted(f)
	}
	return func(f Finding) bool { return wanted(f) || isChosen[f.inputs] }
}

// mayChange reports whether the run may change the inputs behind a finding. The answer is kept, since
// one fix can rename the input that the next is about.
func (c *checker) mayChange(f *Finding, inputs []*flow.Slot) bool {
	if isChosen, ok := c.chosen[f.id]; ok || c.opts.Inputs == KeepInputs {
		return isChosen
	}
	isUnnamed := func(slot *flow.Slot) bool {
		namesIt := func(given string) bool { return plainName(given) == variableName(slot) }
		return !slices.ContainsFunc(c.opts.Variables, namesIt)
	}
	// Blocks are fixed whole. So all of their inputs must be named, and one that matters takes the others along.
	if len(c.opts.Variables) > 0 {
		c.chosen[f.id] = !slices.ContainsFunc(inputs, isUnnamed)
	} else {
		c.chosen[f.id] = c.isOneFinding || slices.ContainsFunc(inputs, c.isWorthChanging)
	}
	return c.chosen[f.id]
}

// isWorthChanging reports whether an input has an order list already, or blocks whose order is not harmless.
func (c *checker) isWorthChanging(slot *flow.Slot) bool {
	return slices.ContainsFunc(c.flow.Demands(slot.Variable.Block.Module, c.matters), func(demand flow.Demand) bool {
		return demand.Slot == slot && (demand.Listed || c.factsOf(c.target(demand.Sink)).Weight != schema.Harmless)
	})
}

// variableFlags returns the flags that pick some inputs, each after a space.
func variableFlags(inputs []*flow.Slot) string {
	var flags []string
	for _, slot := range inputs {
		flags = append(flags, " --variable "+shellWord(variableName(slot)))
	}
	return strings.Join(module.Unique(flags), "")
}

// shellWord quotes a name that a shell would not pass on as it is. The attributes of an untyped input
// can have any name.
func shellWord(name string) string {
	if strings.ContainsAny(name, " \t\n\"'\\$`&|;<>()[]{}*?!#~") {
		return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
	}
	return name
}
