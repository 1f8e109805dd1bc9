package inputs

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/local"
)

// SharesType reports whether a slot is untyped inside a typed collection, as in
// list(object({ to = any })). Terraform then converts all elements to one type that it infers.
func SharesType(slot *flow.Slot) bool {
	for above := slot.Parent; above != nil; above = above.Parent {
		if above.Type.Element != nil {
			return slot.Type.Expr == nil || slot.Type.Kind == module.AnyKind
		}
	}
	return false
}

// RequireSameInference evaluates an argument before and after the fix, since what Terraform infers
// for it may fail, or convert values differently.
func (c *Changes) RequireSameInference(argument *module.Attribute, slot *flow.Slot) error {
	if !SharesType(slot) {
		return nil
	}
	root, seen := argument.Expr, map[*module.Expr]bool{}
	for !seen[root] && local.DefinitionOf(root) != nil {
		seen[root], root = true, local.DefinitionOf(root)
		c.RelyOn(root)
	}
	t := slot.Variable.Type
	cells := c.At(root, slot.Path)
	for _, cell := range cells {
		own := cell.Slot()
		// One expression gives all its elements one type, wherever it stands.
		isOutOfSight := cell.Expr != nil && (!root.Holds(cell.Expr) || len(cells) > 1 && !isWrittenIn(root, cell.Expr))
		changesInOtherType := c.Has(own) && !own.Variable.Type.Equals(t)
		if changesInOtherType || isOutOfSight {
			return c.DeclineAt(argument.Expr, "the elements must keep one inferred type, which cannot be checked "+
				"for a computed argument; declare the type of "+slot.String())
		}
	}
	fixed := c.Code(root).String()
	if fixed == root.Text() {
		return nil
	}
	before, plans := t.Convert(evaluate(root.Text()))
	after, stillPlans := t.Convert(evaluate(fixed))
	if plans && (!stillPlans || !keepsLeaves(before, after)) {
		return c.DeclineAt(argument.Expr,
			"the elements would no longer share one inferred type; declare the type of "+slot.String())
	}
	return nil
}

// isWrittenIn reports whether only brackets and braces lie between e and a root that holds it.
func isWrittenIn(root, e *module.Expr) bool {
	return e == root || (e.Parent.Op == module.Tuple || e.Parent.Op == module.Object) && isWrittenIn(root, e.Parent)
}

// RequireSameDefault is RequireSameInference for the default of a slot's variable.
func (c *Changes) RequireSameDefault(slot *flow.Slot) error {
	if slot.Variable.Default == nil {
		return nil
	}
	return c.RequireSameInference(slot.Variable.Default.Attribute, slot)
}

// evaluate returns the value of text, unknown wherever it reads anything.
func evaluate(text string) cty.Value {
	node, _ := hclsyntax.ParseExpression([]byte(text+"\n"), "", hcl.InitialPos)
	v, _ := node.Value(nil)
	return v
}

// keepsLeaves reports whether every string, number and bool in one value is also in another, with its
// type. The fix only adds to them, whatever shape it gives the collections.
func keepsLeaves(before, after cty.Value) bool {
	missing := map[string]int{}
	count := func(v cty.Value, by int) {
		for _, part := range cty.DeepValues(v) {
			if part.IsKnown() && !part.IsNull() && part.Type().IsPrimitiveType() {
				missing[flow.Identity(part)] += by
			}
		}
	}
	count(before, 1)
	count(after, -1)
	return !slices.ContainsFunc(slices.Collect(maps.Values(missing)), func(n int) bool { return n > 0 })
}
