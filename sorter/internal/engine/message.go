package engine

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// maxShown is how many members of each order a message shows.
const maxShown = 6

// whereFrom names the line of e, unless it is part of the attribute that is reported.
func whereFrom(at *module.Attribute, e *module.Expr) string {
	if at.Expr.Holds(e) {
		return ""
	}
	return placeOf(at.Module, e)
}

// placeOf returns " (FILE:LINE)" for a message about the module m.
func placeOf(m *module.Module, e *module.Expr) string {
	return fmt.Sprintf(" (%s:%d)", m.PathTo(e.File()), e.File().Line(e.Start))
}

// sideBySide shows both orders from shortly before their first difference. It does not call the second one
// planned, since the members may be filtered or sorted again on their way.
func sideBySide(orders flow.Orders) string {
	from := 0
	for from < len(orders.Written)-1 && orders.Written[from].RawEquals(orders.Planned[from]) {
		from++
	}
	from = max(0, min(from-1, len(orders.Written)-maxShown))
	attribute := tellingAttribute(orders.Written)
	show := func(members []cty.Value) string {
		names := make([]string, len(members))
		for i := from; i < min(len(members), from+maxShown); i++ {
			member := members[i]
			if attribute != "" {
				member = member.GetAttr(attribute)
			}
			if names[i], _ = module.KeyText(member); member.IsNull() {
				names[i] = "null"
			} else if member.CanIterateElements() {
				names[i] = "#" + strconv.Itoa(slices.IndexFunc(orders.Written, members[i].RawEquals)+1)
			}
		}
		return shorten(names, from)
	}
	label := "Sorted"
	if first := orders.Written[0]; !first.IsNull() && first.CanIterateElements() {
		label = "In the set"
	}
	return " Written: " + show(orders.Written) + ". " + label + ": " + show(orders.Planned) + "."
}

// tellingAttribute returns an attribute that tells objects apart, or "".
func tellingAttribute(members []cty.Value) string {
	if !members[0].Type().IsObjectType() || slices.ContainsFunc(members, cty.Value.IsNull) {
		return ""
	}
	for _, name := range append([]string{"name"}, slices.Sorted(maps.Keys(members[0].Type().AttributeTypes()))...) {
		texts := map[string]bool{}
		for _, member := range members {
			if member.Type().HasAttribute(name) {
				if text, ok := module.KeyText(member.GetAttr(name)); ok {
					texts[text] = true
				}
			}
		}
		if len(texts) == len(members) {
			return name
		}
	}
	return ""
}

// shorten lists a few of the names, from an index on.
func shorten(names []string, from int) string {
	var shown []string
	if from > 0 {
		shown = append(shown, "…")
	}
	for _, name := range names[from:min(len(names), from+maxShown)] {
		if name == "" || strings.ContainsAny(name, ", \n") {
			name = strconv.Quote(name)
		}
		shown = append(shown, name)
	}
	if from+maxShown < len(names) {
		shown = append(shown, "…")
	}
	return strings.Join(shown, ", ")
}

// filterCaveat follows the orders of an input's value, of which a sink in that order may get only a part.
func filterCaveat(order flow.Order) string {
	if order.IsFiltered {
		return " A filter may leave some of these out."
	}
	return ""
}
