package engine

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// A caller writes an order that the module discards, or its order list has gone stale:
//
//	ports = { web = 80, admin = 81 }   =>   the same, and ports_order = ["web", "admin"]
const ruleArgument = "unordered_argument"

var argumentRule = Rule{
	Name:    ruleArgument,
	Summary: "An argument has an order that the module discards, or its order list is stale",
	Help: "The module plans the entries sorted, not as written. " +
		"unordered-fix -w --inputs=order or --inputs=list updates the module and its callers.",
	Severity: Warning,
}

// argumentFindings checks the callers in a module's folder, and its tfvars files. There is one
// finding for each argument and input.
func (c *checker) argumentFindings(m *module.Module) (findings []Finding) {
	if c.configs.of(m.Dir).Disabled[ruleArgument] {
		return nil
	}
	check := func(caller *module.Caller, argument *module.Attribute, demand flow.Demand) {
		if c.isCancelled() {
			return
		}
		if f, ok := c.argumentFinding(caller, argument, demand); ok {
			findings = append(findings, f)
		}
	}
	for _, call := range c.callsToCheck(m) {
		for _, demand := range c.weightiest(call.Callee()) {
			if argument := call.Attribute(demand.Slot.Variable.Name); argument != nil {
				check(argument.Caller(), argument, demand)
			}
		}
	}
	for _, demand := range c.demandsOnTfvars(m) {
		for _, setting := range demand.Slot.Variable.Settings() {
			if setting.IsFrom(module.Tfvars) {
				check(setting.Caller(), setting, demand)
			}
		}
	}
	for _, p := range c.passings(m.Dir) {
		for _, argument := range p.arguments() {
			check(p.caller, argument, p.demand)
		}
	}
	return findings
}

// weightiest returns one demand for each slot: one without an order list if there is any, and of
// those the one whose order matters most.
func (c *checker) weightiest(m *module.Module) []flow.Demand {
	if demands, ok := c.demands[m]; ok {
		return demands
	}
	var demands []flow.Demand
	index := map[*flow.Slot]int{}
	for _, demand := range c.flow.Demands(m, c.matters) {
		i, ok := index[demand.Slot]
		if !ok {
			index[demand.Slot], demands = len(demands), append(demands, demand)
		} else if c.outweighs(demand, demands[i]) {
			demands[i] = demand
		}
	}
	c.demands[m] = demands
	return demands
}

func (c *checker) outweighs(a, b flow.Demand) bool {
	if a.Listed != b.Listed {
		return b.Listed
	}
	return severity(Warning, c.factsOf(c.target(a.Sink))) > severity(Warning, c.factsOf(c.target(b.Sink)))
}

func (c *checker) argumentFinding(by *module.Caller, argument *module.Attribute, demand flow.Demand) (Finding, bool) {
	lost, isLost := c.discardedOf(by, argument, demand)
	if !isLost || c.isIgnored(ruleArgument, argument) {
		return Finding{}, false
	}
	demand = lost.by[0]
	t := c.target(demand.Sink)
	f := c.newFinding(ruleArgument, argument, t)
	f.id = argumentID(argument, demand.Slot)
	c.describeArgument(&f, argument, lost.by, lost.values)
	if !lost.isKnownToBePassed && c.mayBeFilteredOut(lost.values[0], argument) {
		f.Message += " That holds only for values that pass the filter of this call's for_each."
	}
	inputs := t.inputsOf()
	if demand.Listed || t.rule == "" {
		inputs = []*flow.Slot{demand.Slot}
	}
	isUpstream := !demand.Listed && t.sink.Module().IsInstalled()
	switch {
	case c.vetoes[f.id] != "":
		decline(&f, c.vetoes[f.id])
	case isUpstream:
		c.adviseUpstream(&f, t, demand.Slot)
	case !c.mayChange(&f, inputs) && demand.Listed:
		f.Grade, f.Advice = Interface, "Run "+c.command(OrderInputs, t, inputs)+" to write the order list."
	case !c.mayChange(&f, inputs):
		c.adviseInputs(&f, t, inputs, argument.Module)
	case demand.Listed || t.rule == "":
		// The block has an order list, although a wrapper on the way may not.
		fix, declined := c.rewriter.Argument(argument, demand.Slot, demand.Sink)
		c.advise(&f, fix, declined, argument.Module)
	default:
		fix, declined := c.fixOf(t)
		f.inputs = t.inputsKey()
		c.advise(&f, fix, seenFrom(argument.Module, t, declined), argument.Module)
	}
	if !isUpstream && c.mayChange(&f, inputs) {
		c.adviseOnDecline(&f, t)
	}
	c.weigh(&f, t)
	if f.Severity != Notice && c.mayBeLatent(t) && !demand.Listed {
		makeLatent(&f, whySwitchedOff(argument))
	}
	return f, true
}

// seenFrom says which module a decline, which may be nil, names its files from, unless that is m.
func seenFrom(m *module.Module, t *target, declined error) error {
	if declined == nil || t.sink.Module() == m {
		return declined
	}
	return fmt.Errorf("in the module %s, %w", path.Dir(m.PathTo(t.sink.Feed.File())), declined)
}

func (c *checker) describeArgument(f *Finding, argument *module.Attribute, reached []flow.Demand, found []flow.Given) {
	demand := reached[0]
	given, feed := found[0], demand.Sink.Feed.Attribute
	name := strings.TrimPrefix(demand.Slot.String(), "var.")
	f.Origin, f.OriginNote = locateSink(demand.Sink), "this block iterates it"
	if demand.Sink.Dynamic() == nil {
		f.OriginNote = "this attribute iterates it"
	}
	place := fmt.Sprintf("%s:%d", argument.Module.PathTo(feed.File), f.Origin.Start.Line)
	sink := fmt.Sprintf("%s in %s (%s)", demand.Sink, f.Resource, place)
	if m := given.Mismatch; demand.Listed && m != nil {
		var faults []string
		if len(m.Missing) > 0 {
			faults = append(faults, "names "+shorten(m.Missing, 0)+", which "+demand.Slot.Name()+" lacks")
		}
		if len(m.Omitted) > 0 {
			faults = append(faults, "omits "+shorten(m.Omitted, 0))
		}
		if c.flow.HasSecretKeys(given.Origin) || c.flow.IsSecret(given.OrderList) {
			faults = []string{"has other keys than " + demand.Slot.Name()}
		}
		f.Message = fmt.Sprintf("%s%s is stale: it %s. It orders %s.",
			name, flow.OrderSuffix, strings.Join(faults, ", and "), sink)
		f.Origin, f.OriginNote = locateExpr(given.OrderList), "the order list"
		return
	}
	how, entries := "sorted", whereFrom(argument, given.Origin)
	order, iterated := c.flow.FeedOrder(demand.Sink), demand.Slot.Value()
	if order.IsResorted() {
		iterated = c.flow.Of(demand.Sink.Feed)
	}
	if c.isSetOfObjects(iterated) {
		how = "as a set"
	}
	if demand.Slot.Parent != nil && given.Origin.File().Line(given.Origin.Start) != f.Location.Start.Line {
		entries = placeOf(argument.Module, given.Origin) // An argument can run to hundreds of lines.
	}
	f.Message = fmt.Sprintf("The order of %s%s is discarded: %s iterates it %s", name, entries, sink, how)
	isElsewhere := func(other flow.Demand) bool { return other.Sink.Top() != demand.Sink.Top() }
	if slices.ContainsFunc(reached, isElsewhere) {
		f.Message += ", and so does at least one other resource"
	}
	if demand.Listed {
		f.Message += ", unless " + demand.Slot.Name() + flow.OrderSuffix + " is set"
	}
	f.Message += "."
	if given.IsStatic && !c.flow.HasSecretKeys(given.Origin) && !order.IsResorted() {
		f.Message += sideBySide(given.Orders) + filterCaveat(order)
	}
	if len(found) > 1 {
		f.Message += fmt.Sprintf(" The same holds for %d more of its values.", len(found)-1)
	}
}
