package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite"
	"tflint-ruleset-unordered/sorter/internal/schema"
)

// This file reports the sinks of a module, under the rules for blocks and under unordered_attribute.

var ruleOfCause = map[flow.Cause]string{
	flow.LostOrder: ruleLostOrder, flow.NumericKeys: ruleNumericKeys, flow.Literal: ruleLiteral, flow.Input: ruleInput,
}

var describers = map[string]func(*checker, *Finding, *target){
	ruleLostOrder: (*checker).describeLostOrder, ruleNumericKeys: (*checker).describeNumericKeys,
	ruleLiteral: (*checker).describeLiteral, ruleInput: (*checker).describeInput,
}

// target is what is known about one sink.
type target struct {
	sink flow.Sink
	id   string
	// facts is nil until factsOf is asked.
	facts *schema.Facts
	// isListed means that the provider keeps a list, or may.
	isListed bool
	// rule is that of the gravest cause, or "" if the sink keeps its order. losses has those of that cause.
	rule   string
	losses []flow.Loss
	// isIgnored means that the sink is neither reported nor moved.
	isIgnored bool
	// sorter is set in the place of losses if all that is sorted comes from a value of unknown shape.
	sorter *module.Expr

	fix      *rewrite.Fix
	declined error
	// These remember the answers of prospect and hasFix.
	prospect    rewrite.Mode
	noProspect  error
	hasOtherFix *bool
}

// String names the sink as messages do.
func (t *target) String() string { return fmt.Sprintf("%s in %s", t.sink, t.sink.Top().Address()) }

// reportedAs returns the rule of the target's finding. Attributes have one for all causes.
func (t *target) reportedAs() string {
	if t.sink.Dynamic() == nil {
		return ruleAttribute
	}
	return t.rule
}

// target examines all the sinks of a module when it is first asked for one.
func (c *checker) target(sink flow.Sink) *target {
	if sinks := c.flow.Sinks(sink.Module()); len(sinks) > 0 && c.targets[sinks[0]] == nil {
		for i, s := range sinks {
			c.targets[s] = &target{sink: s, id: idOf(s, i)}
		}
		for _, s := range sinks {
			c.examine(c.targets[s])
		}
	}
	if c.targets[sink] == nil {
		c.targets[sink] = &target{sink: sink, isIgnored: true} // in a test, a check or the like
	}
	return c.targets[sink]
}

// idOf names a sink in a way that fixes leave alone. A dynamic block keeps its index among the sinks of
// its module. An attribute does not, since it is no sink once it is fixed.
func idOf(sink flow.Sink, index int) string {
	if sink.Dynamic() != nil {
		return fmt.Sprint(sink.Module().Dir, "#", index)
	}
	top, attribute := sink.Top(), sink.Feed.Attribute
	place := []int{slices.Index(slices.Collect(top.All()), attribute.Block)}
	if top.Type == "provider" { // Several have one address.
		place = append(place, slices.Index(top.Module.Blocks(top.Type), top))
	}
	for e := sink.Feed; e.Parent != nil; e = e.Parent {
		if e.Parent.Op != module.For && e.Parent.Op != module.Object { // A fix may add a filter or a key.
			place = append(place, slices.Index(e.Parent.Args, e))
		}
	}
	return fmt.Sprint(top.Module.Dir, "#", top.Address(), sink.Path(), place)
}

// examine decides under which rule, if any, a target is reported.
func (c *checker) examine(t *target) {
	nesting := c.nestingOf(t)
	if nesting.IsPinned() {
		t.isListed, t.isIgnored = true, true // No fix of another sink may move it either.
		return
	}
	t.isListed = nesting.MayBeList()
	if !t.isListed || c.isCancelled() || makesEqualBlocks(t.sink.Dynamic()) {
		return
	}
	order := c.flow.FeedOrder(t.sink)
	switch losses := order.Lost(); {
	case !order.IsSorted(), c.flow.HoldsOneAtMost(t.sink.Feed), c.isCappedAbove(t.sink), c.isSparedByChild(t.sink, losses):
	case len(losses) == 0:
		t.rule, t.sorter = ruleLostOrder, order.Sorter
	default:
		cause := flow.Gravest(losses).Cause
		t.rule = ruleOfCause[cause]
		t.losses = slices.DeleteFunc(losses, func(l flow.Loss) bool { return l.Cause != cause })
	}
	if t.rule == "" {
		return
	}
	// With unordered_input off, a caller still hears that its order is discarded.
	rule := t.reportedAs()
	isOff := rule != ruleInput && c.configs.of(t.sink.Module().Dir).Disabled[rule]
	t.isIgnored = isOff || c.isIgnoredAt(rule, t.sink.Feed.Attribute, locateSink(t.sink).Start.Byte)
}

// isCappedAbove reports whether a block around a sink iterates the same feed, and is allowed only once.
func (c *checker) isCappedAbove(sink flow.Sink) bool {
	for b := sink.Feed.Attribute.Block; b != nil; b = b.Parent {
		isTwin := b.IsDynamic() && b.Feed() != sink.Feed && b.Feed().Equals(sink.Feed)
		if isTwin && c.factsOf(c.target(flow.Sink{Feed: b.Feed()})).Nesting.TakesOne() {
			return true
		}
	}
	return false
}

// makesEqualBlocks reports whether a dynamic block, which may be nil, sets values and takes none from its
// iterator. One that sets none is taken to be unfinished.
func makesEqualBlocks(dynamic *module.Block) bool {
	setsValues := func(content *module.Block) bool { return len(content.Attributes) > 0 }
	return dynamic != nil && len(dynamic.Uses) == 0 && slices.ContainsFunc(dynamic.Blocks, setsValues)
}

// matters reports whether the order of a sink can show in a plan, and the user wants to hear of it.
func (c *checker) matters(sink flow.Sink) bool {
	return c.target(sink).isListed && !c.target(sink).isIgnored
}

func (c *checker) sinkFindings(m *module.Module) (findings []Finding) {
	for _, sink := range c.flow.Sinks(m) {
		if c.isCancelled() {
			return nil
		}
		t := c.target(sink)
		if t.rule == "" || t.isIgnored || c.configs.of(m.Dir).Disabled[t.reportedAs()] {
			continue
		}
		f := c.newFinding(t.reportedAs(), sink.Feed.Attribute, t)
		f.id, f.cause, f.Severity, f.Location = t.id, t.rule, severityOf(t.rule), locateSink(sink)
		describers[t.rule](c, &f, t)
		if t.rule == ruleInput && !c.mayChange(&f, t.inputsOf()) {
			c.adviseInputs(&f, t, t.inputsOf(), m)
		} else {
			fix, declined := c.fixOf(t)
			f.inputs = t.inputsKey()
			c.advise(&f, fix, declined, m)
			c.adviseOnDecline(&f, t)
		}
		c.weigh(&f, t)
		c.temper(&f, t)
		findings = append(findings, f)
	}
	return findings
}

func (c *checker) newFinding(rule string, at *module.Attribute, t *target) Finding {
	return Finding{
		Rule:     rule,
		Severity: severityOf(rule),
		Location: locateAttribute(at),
		Resource: t.sink.Top().Address(),
		Block:    strings.Join(t.sink.Path(), "."),

		Disruptive: c.unsafeFlag(t) != "",
		Ignorable:  !at.File.IsJSON() && c.isIgnorable(rule, at.Module.Dir),
	}
}

// fixOf drafts the fix of a sink once for all the sinks that it rewrites.
func (c *checker) fixOf(t *target) (*rewrite.Fix, error) {
	if t.fix != nil || t.declined != nil {
		return t.fix, t.declined
	}
	if reason := cmp.Or(c.vetoes[t.id], c.whyNoModeFixes(t)); reason != "" {
		return nil, errors.New(reason)
	}
	if t.fix, t.declined = c.rewriter.Sink(t.sink); t.fix != nil {
		for _, moved := range t.fix.Moves {
			if other := c.target(moved); other.fix == nil && other.declined == nil && c.vetoes[other.id] == "" {
				other.fix = t.fix
			}
		}
	}
	return t.fix, t.declined
}
