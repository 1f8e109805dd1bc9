package engine

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/eval"
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// An argument that picks from a collection is described by all its members, although a call may get only some:
//
//	for_each = { for name, app in local.apps : name => app if app.tier == "web" }
//	ports    = each.value.ports

// passedOf leaves out the values that evaluation shows a call never to pass. It fails if that shows nothing.
func passedOf(found []flow.Given, from arrival, argument *module.Attribute, slot *flow.Slot) ([]flow.Given, bool) {
	isElsewhere := func(g flow.Given) bool { return g.IsStatic && !argument.Expr.Holds(g.Origin) }
	if from.call == nil || !slices.ContainsFunc(found, isElsewhere) {
		return found, true
	}
	var values []cty.Value
	for _, scope := range from.Root.ScopesAt(argument.Expr) {
		values = append(values, scope.Eval(argument.Expr).Value)
	}
	if from.Spent() {
		return found, false
	}
	isPassed := map[string]bool{}
	for _, v := range partsAt(values, slot.Path) {
		members := membersOf(v)
		if slices.ContainsFunc(members, isNameless) {
			return found, false
		}
		isPassed[asSet(members)] = true
	}
	return where(found, func(g flow.Given) bool { return !isElsewhere(g) || isPassed[asSet(g.Orders.Written)] }), true
}

// partsAt returns what a path leads to in some values. An unknown one stands for its own parts.
func partsAt(values []cty.Value, path flow.Path) []cty.Value {
	for _, step := range path {
		var parts []cty.Value
		for _, v := range values {
			if !v.IsKnown() {
				parts = append(parts, v)
			} else if eval.IsIterable(v) {
				for key, member := range v.Elements() {
					if name, _ := module.KeyText(key); step == flow.Each || step.Name == name {
						parts = append(parts, member)
					}
				}
			}
		}
		values = parts
	}
	return values
}

// membersOf returns the keys of a map, or the elements of a list or set. An unknown one is its own only member.
func membersOf(v cty.Value) (members []cty.Value) {
	if !v.IsKnown() {
		return []cty.Value{v}
	}
	if !eval.IsIterable(v) {
		return nil
	}
	for key, element := range v.Elements() {
		if eval.IsKeyed(v) {
			element = key
		}
		members = append(members, element)
	}
	return members
}

func isNameless(member cty.Value) bool {
	_, hasName := module.KeyText(member)
	return !hasName
}

// asSet returns a text that is the same for the same members in any order.
func asSet(members []cty.Value) string {
	names := make([]string, len(members))
	for i, member := range members {
		names[i], _ = module.KeyText(member)
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), "\x00")
}

// mayBeFilteredOut reports whether a filter in a call's for_each decides if the call gets a value.
func (c *checker) mayBeFilteredOut(given flow.Given, argument *module.Attribute) bool {
	feed := argument.Block.Feed()
	if feed == nil || argument.Expr.Holds(given.Origin) || !c.flow.Of(feed).Order().IsFiltered {
		return false
	}
	return slices.ContainsFunc(argument.Block.Uses, argument.Expr.Holds)
}
