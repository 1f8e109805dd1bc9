package law

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// argument evaluates a required argument of body.
func (in *instance) argument(body *hclsyntax.Body, name string, bound bindings) (cty.Value, error) {
	attr := body.Attributes[name]
	if attr == nil {
		return cty.NilVal, fmt.Errorf("%s: missing argument %q", body.SrcRange, name)
	}
	ctx, err := in.scope(attr.Expr.Variables(), bound)
	if err != nil {
		return cty.NilVal, err
	}
	val, diags := attr.Expr.Value(ctx)
	return val, failure(diags)
}

// check evaluates the conditions in the blocks of one type. An unknown condition passes.
func (in *instance) check(body *hclsyntax.Body, blockType string, bound bindings) error {
	for _, block := range body.Blocks {
		if block.Type != blockType {
			continue
		}
		val, err := in.argument(block.Body, "condition", bound)
		if err != nil {
			return err
		}
		if _, err := in.argument(block.Body, "error_message", bound); err != nil {
			return err
		}
		val, _ = val.Unmark()
		if val, err = convert.Convert(val, cty.Bool); err != nil || val.IsNull() || val.RawEquals(cty.False) {
			return fmt.Errorf("%s: the %s fails", block.DefRange(), blockType)
		}
	}
	return nil
}

// scope resolves references. As in Terraform, a name that nothing declares is an error even inside
// try() or a branch that is not taken.
func (in *instance) scope(references []hcl.Traversal, bound bindings) (*hcl.EvalContext, error) {
	found := map[string]cty.Value{}
	for _, reference := range references {
		root := reference.RootName()
		if _, ok := bound[root]; ok {
			continue
		}
		var err error
		switch address := addressOf(reference); address {
		case "path.module":
			found[address] = cty.StringVal(in.dir)
		case "path.root", "path.cwd":
			found[address] = cty.StringVal(".")
		case "terraform.workspace":
			found[address] = cty.StringVal("default")
		default:
			found[address], err = in.resolve(address)
		}
		if err != nil {
			return nil, err
		}
	}
	ctx := in.base.NewChild()
	ctx.Variables = nest(found)
	maps.Copy(ctx.Variables, bound)
	return ctx, nil
}

func addressOf(reference hcl.Traversal) string {
	address, steps := reference.RootName(), 2
	if address == "data" {
		steps = 3
	}
	for _, step := range reference[1:min(steps, len(reference))] {
		if attr, ok := step.(hcl.TraverseAttr); ok {
			address += "." + attr.Name
		}
	}
	return address
}

// nest turns values named "a.b" and "a.c" into an object named "a".
func nest(flat map[string]cty.Value) map[string]cty.Value {
	nested, groups := map[string]cty.Value{}, map[string]map[string]cty.Value{}
	for address, val := range flat {
		head, rest, dotted := strings.Cut(address, ".")
		switch {
		case !dotted:
			nested[head] = val
		case groups[head] == nil:
			groups[head] = map[string]cty.Value{rest: val}
		default:
			groups[head][rest] = val
		}
	}
	for head, group := range groups {
		nested[head] = cty.ObjectVal(nest(group))
	}
	return nested
}

// references lists what body and its nested blocks refer to, iterators apart.
func references(body *hclsyntax.Body, iterators []string) []hcl.Traversal {
	var found []hcl.Traversal
	for _, attr := range body.Attributes {
		found = append(found, freeVariables(attr.Expr, iterators)...)
	}
	for _, block := range body.Blocks {
		if block.Type != "dynamic" {
			found = append(found, references(block.Body, iterators)...)
			continue
		}
		if forEach := block.Body.Attributes["for_each"]; forEach != nil {
			found = append(found, freeVariables(forEach.Expr, iterators)...)
		}
		name := blockType(block)
		if iterator := block.Body.Attributes["iterator"]; iterator != nil {
			name = hcl.ExprAsKeyword(iterator.Expr)
		}
		for _, content := range block.Body.Blocks {
			found = append(found, references(content.Body, append(slices.Clip(iterators), name))...)
		}
	}
	return found
}

func freeVariables(expr hcl.Expression, iterators []string) []hcl.Traversal {
	return slices.DeleteFunc(expr.Variables(), func(t hcl.Traversal) bool {
		return slices.Contains(iterators, t.RootName())
	})
}
