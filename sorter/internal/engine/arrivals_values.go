package engine

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/eval"
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// An argument that picks from a collection is described by all its members, although a call may get only some:
//
//	for_each = { for name, app in local.apps : name => app if app.tier == "web" }
//	ports    = each.value.ports

// passedOf leaves out the values that evaluation shows a call never to pass. isSure is false if it shows nothing.
func passedOf(found []flow.Given, from arrival, argument *module.Attribute, slot *flow.Slot) (_ []flow.Given, isSure bool) {
	isElsewhere := func(g flow.Given) bool { return g.IsStatic && !argument.Expr.Holds(g.Origin) }
	if from.call == nil || !slices.ContainsFunc(found, isElsewhere) {
		return found, true
	}
	var values []cty.Value
	for _, scope := range from.Root.ScopesAt(argument.Expr) {
		values = append(values, scope.Eval(argument.Expr).Value)
	}
	values = partsAt(values, slot.Path)
	isUnknown := func(v cty.Value) bool { return !v.IsKnown() }
	if from.Spent() || slices.ContainsFunc(values, isUnknown) {
		return found, false
	}
	namesPassed := make([]map[string]bool, len(values))
	for i, v := range values {
		if namesPassed[i], isSure = memberNames(v); !isSure {
			return found, false
		}
	}
	return where(found, func(g flow.Given) bool {
		return !isElsewhere(g) || slices.ContainsFunc(namesPassed, func(names map[string]bool) bool {
			return hasAll(names, g.Orders.Written)
		})
	}), true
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

// memberNames returns the keys of a map, or the members of a list or set. It fails unless those are known primitives.
func memberNames(v cty.Value) (map[string]bool, bool) {
	names := map[string]bool{}
	if !eval.IsIterable(v) {
		return names, true
	}
	for key, member := range v.Elements() {
		if eval.IsKeyed(v) {
			member = key
		}
		name, isPrimitive := module.KeyText(member)
		if !isPrimitive {
			return nil, false
		}
		names[name] = true
	}
	return names, true
}

func hasAll(names map[string]bool, members []cty.Value) bool {
	return !slices.ContainsFunc(members, func(member cty.Value) bool {
		name, _ := module.KeyText(member)
		return !names[name]
	})
}

// mayBeFilteredOut reports whether a filter in a call's for_each decides if the call gets a value.
func (c *checker) mayBeFilteredOut(given flow.Given, argument *module.Attribute) bool {
	feed := argument.Block.Feed()
	if feed == nil || argument.Expr.Holds(given.Origin) || !c.flow.Of(feed).Order().IsFiltered {
		return false
	}
	return slices.ContainsFunc(argument.Block.Uses, argument.Expr.Holds)
}
