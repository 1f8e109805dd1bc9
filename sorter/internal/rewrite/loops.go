package rewrite

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// orderedInput returns the input map that a loop iterates, directly or through values(), if the
// loop can take the map's order list itself. That saves nesting it around another loop.
func (d *draft) orderedInput(e *module.Expr) *module.Expr {
	input := e.Loop.Source
	if input.IsCall("values") && len(e.Loop.KeyUses) == 0 {
		input = input.Args[0]
	}
	value := d.Of(input).Filled()
	isShort := input.End-input.Start <= 80 && !strings.Contains(input.Text(), "\n") && input.Op != module.For
	if !d.ordersInputs || !isKeyed(value) && !value.Is(module.AnyKind) || !value.KeyedOrder().Has(flow.Input) || !isShort ||
		len(comments(e.Text())) > 0 || d.variablesOf(e) == "" {
		return nil
	}
	return input
}

// listInputLoop replaces a loop over an input by one over its order list. The function returns the
// element that the loop yields, once its references are in place.
func (d *draft) listInputLoop(e, input *module.Expr, element func() string, yieldsNoList bool) {
	loop, keys, entries := e.Loop, d.keys(input), d.text(input)
	k := loop.KeyName
	if k == "" || k == "_" {
		k = fresh(e, []string{"k", "key"}, e.Text(), keys.text())
	}
	r := loopReader(e)
	if loop.Filter == nil && d.canIndex(input) && isPlain(d.indexable(input)) && r.canRead(input, nil, r.values) &&
		!slices.ContainsFunc(r.values, func(use *module.Expr) bool { return slices.Contains(boundAt(use, r), k) }) {
		for _, use := range r.values {
			d.put(use, d.operand(d.indexable(input))+"["+k+"]")
		}
		all := call("keys", entries)
		d.put(e, forList(k, keys.before(all), element(), call("contains", all, k)))
		return
	}
	// The author's loop stays as it is, filter and all, and picks one entry at each turn of ours.
	name := fresh(e, []string{"key", "name", "next"}, e.Text(), keys.text(), k)
	filter := k + " == " + name
	if loop.Filter != nil {
		own := d.text(loop.Filter)
		if loop.Filter.Op == module.Conditional || loop.Filter.Operation() == hclsyntax.OpLogicalOr || strings.Contains(own, "\n") {
			own = "(" + own + ")"
		}
		filter += " && " + own
	}
	d.put(e, d.joinMatches(input, forList(name, keys.before(d.allKeys(input)), forList(k+", "+loop.ValueName, entries, element(), filter), ""), yieldsNoList))
}

// allKeys avoids keys() for an untyped value, since that rejects the lists and sets that a caller
// may be passing today.
func (d *draft) allKeys(e *module.Expr) string {
	if !d.isLoose(e) {
		return call("keys", d.text(e))
	}
	k := fresh(e, []string{"k", "key"}, d.text(e))
	return forList(k+", _", d.text(e), k, "")
}

// joinMatches joins the lists made from a map. flatten() would also open elements that are lists.
func (d *draft) joinMatches(from *module.Expr, lists string, yieldsNoList bool) string {
	if yieldsNoList {
		return call("flatten", lists)
	}
	if d.Taint(d.Of(from))&flow.Sensitive != 0 {
		d.declineAt(from, "the map is sensitive, and would lose that mark when empty; declare the type of its values")
	}
	return "concat([], " + lists + "...)"
}

func isNoList(v flow.Value) bool {
	return v.All(func(k module.Kind) bool { return k.IsKeyed() || k.IsPrimitive() })
}
