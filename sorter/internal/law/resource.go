package law

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/dynblock"
	"github.com/hashicorp/hcl/v2/hcldec"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

var resourceMetaArguments = []string{
	"count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection",
}

func (in *instance) resource(address string, declared *hclsyntax.Body, bound bindings) (cty.Value, error) {
	body := &hclsyntax.Body{Attributes: maps.Clone(declared.Attributes)}
	for _, name := range resourceMetaArguments {
		delete(body.Attributes, name)
	}
	for _, block := range declared.Blocks {
		if block.Type == "lifecycle" {
			if err := in.check(block.Body, "precondition", bound); err != nil {
				return cty.NilVal, err
			}
		}
		if !slices.Contains(resourceMetaArguments, block.Type) {
			body.Blocks = append(body.Blocks, block)
		}
	}
	ctx, err := in.scope(references(body, nil), bound)
	if err != nil {
		return cty.NilVal, err
	}
	attrs, err := decode(dynblock.Expand(body, ctx), layoutOf(body), ctx)
	if err != nil {
		return cty.NilVal, err
	}
	resourceType, _, _ := strings.Cut(address, ".")
	planned := fromCty(cty.ObjectVal(attrs))
	if ignored := ignoredValues(declared, attrs); len(ignored) > 0 {
		planned.fields["ignore_changes"] = fromCty(cty.TupleVal(ignored))
	}
	in.outcome[in.prefix+address] = planned.storedBy(resourceType)
	for _, name := range providerSecrets[resourceType] {
		attrs[name] = in.computed(name).Mark(sensitive)
	}
	return in.withUnsetAttributes(attrs), nil
}

// computed returns an attribute that a provider sets.
func (p *planner) computed(name string) cty.Value {
	if p.isApplied {
		return cty.StringVal("computed-" + name)
	}
	return cty.UnknownVal(cty.String)
}

// providerSecrets are the computed attributes that providers declare sensitive, as far as tests need them.
var providerSecrets = map[string][]string{
	"google_service_account_key": {"private_key"},
	"random_password":            {"result", "bcrypt_hash"},
}

// ignoredValues returns what ignore_changes points at. No plan shows it, but an index in there
// must go on meaning the same block.
func ignoredValues(resource *hclsyntax.Body, attrs map[string]cty.Value) []cty.Value {
	var ignored []cty.Value
	for _, block := range resource.Blocks {
		attr := block.Body.Attributes["ignore_changes"]
		if block.Type != "lifecycle" || attr == nil {
			continue
		}
		paths, _ := hcl.ExprList(attr.Expr)
		for _, path := range paths {
			if val, diags := path.Value(&hcl.EvalContext{Variables: attrs}); !diags.HasErrors() {
				ignored = append(ignored, val)
			}
		}
	}
	return ignored
}

// layout is the schema that the text of some blocks of one type implies.
type layout struct {
	schema hcl.BodySchema
	nested map[string]*layout
}

func layoutOf(bodies ...*hclsyntax.Body) *layout {
	arguments, blocks := hclsyntax.Attributes{}, map[string][]*hclsyntax.Body{}
	for _, body := range bodies {
		maps.Copy(arguments, body.Attributes)
		for _, block := range body.Blocks {
			contents := hclsyntax.Blocks{block}
			if block.Type == "dynamic" {
				contents = block.Body.Blocks
			}
			for _, content := range contents {
				blocks[blockType(block)] = append(blocks[blockType(block)], content.Body)
			}
		}
	}
	l := &layout{nested: map[string]*layout{}}
	for name := range arguments {
		l.schema.Attributes = append(l.schema.Attributes, hcl.AttributeSchema{Name: name})
	}
	for name, nested := range blocks {
		l.schema.Blocks = append(l.schema.Blocks, hcl.BlockHeaderSchema{Type: name})
		l.nested[name] = layoutOf(nested...)
	}
	return l
}

// decode evaluates a body. Its nested blocks become one tuple for each type.
func decode(body hcl.Body, l *layout, ctx *hcl.EvalContext) (map[string]cty.Value, error) {
	content, diags := body.Content(&l.schema)
	if diags.HasErrors() {
		return nil, diags
	}
	attrs := map[string]cty.Value{}
	for name, attr := range content.Attributes {
		if attrs[name], diags = attr.Expr.Value(ctx); diags.HasErrors() {
			return nil, diags
		}
	}
	byType := content.Blocks.ByType()
	for name, nested := range l.nested {
		var err error
		if attrs[name], err = decodeBlocks(byType[name], nested, ctx); err != nil {
			return nil, err
		}
	}
	return attrs, nil
}

func decodeBlocks(blocks hcl.Blocks, l *layout, ctx *hcl.EvalContext) (cty.Value, error) {
	items := make([]cty.Value, len(blocks))
	for i, block := range blocks {
		if body, ok := block.Body.(hcldec.UnknownBody); ok && body.Unknown() {
			return cty.DynamicVal, nil
		}
		attrs, err := decode(block.Body, l, ctx)
		if err != nil {
			return cty.NilVal, err
		}
		items[i] = cty.ObjectVal(attrs)
	}
	return cty.TupleVal(items), nil
}

var attributeName = regexp.MustCompile(`(?:\.|\[")([a-z]\w*)`)

// resourceTag is an attribute that only resources have, and that no module can name.
const resourceTag = "\x00resource"

// withUnsetAttributes returns a resource as references see it. For want of a schema, every name
// that the files read from anything is an attribute, unknown unless the resource sets it.
func (p *planner) withUnsetAttributes(set map[string]cty.Value) cty.Value {
	if p.attributeNames == nil {
		for _, text := range p.files {
			for _, match := range attributeName.FindAllSubmatch(text, -1) {
				p.attributeNames = append(p.attributeNames, string(match[1]))
			}
		}
	}
	attrs := map[string]cty.Value{}
	for _, name := range p.attributeNames {
		attrs[name] = cty.DynamicVal
	}
	attrs[resourceTag], attrs["id"] = cty.DynamicVal, p.computed("id").RefineNotNull()
	maps.Copy(attrs, set)
	return cty.ObjectVal(attrs)
}
