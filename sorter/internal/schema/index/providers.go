package index

import (
	"maps"
	"path"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// Schemas returns the top-level blocks of the providers by KIND.TYPE. Where two providers share a
// type the later name wins, which prefers google-beta to its subset google.
func Schemas(providers *tfjson.ProviderSchemas) map[string]*tfjson.SchemaBlock {
	blocks := map[string]*tfjson.SchemaBlock{}
	for _, source := range slices.Sorted(maps.Keys(providers.Schemas)) {
		provider := providers.Schemas[source]
		if provider == nil {
			continue
		}
		for kind, schemas := range map[string]map[string]*tfjson.Schema{
			"provider":  {path.Base(source): provider.ConfigSchema},
			"resource":  provider.ResourceSchemas,
			"data":      provider.DataSourceSchemas,
			"ephemeral": provider.EphemeralResourceSchemas,
		} {
			for name, schema := range schemas {
				if schema != nil {
					blocks[kind+"."+name] = schema.Block
				}
			}
		}
	}
	return blocks
}

// Bodies returns the nested blocks of each schema.
func Bodies(schemas map[string]*tfjson.SchemaBlock) map[string]Body {
	bodies := map[string]Body{}
	for key, schema := range schemas {
		bodies[key] = bodyOf(schema)
	}
	return bodies
}

func bodyOf(schema *tfjson.SchemaBlock) Body {
	if schema == nil {
		return nil
	}
	settable := map[string]cty.Type{}
	for name, attr := range schema.Attributes {
		if attr != nil && (attr.Optional || attr.Required) {
			settable[name] = attr.AttributeType
		}
	}
	body := attributesAsBlocks(settable)
	for name, nested := range schema.NestedBlocks {
		if nested != nil {
			body[name] = &Block{Mode: modeOf(nested), Body: bodyOf(nested.Block)}
		}
	}
	return body
}

func modeOf(nested *tfjson.SchemaBlockType) Mode {
	mode := Mode(nested.NestingMode)
	if nested.MaxItems != 1 && (mode == List || mode == Set || mode == Map) {
		return mode
	}
	return One
}

// attributesAsBlocks returns the lists and sets of objects, which may be written as blocks.
func attributesAsBlocks(types map[string]cty.Type) Body {
	body := Body{}
	for name, ty := range types {
		if !ty.IsListType() && !ty.IsSetType() || !ty.ElementType().IsObjectType() {
			continue
		}
		body[name] = &Block{Mode: List, Body: attributesAsBlocks(ty.ElementType().AttributeTypes())}
		if ty.IsSetType() {
			body[name].Mode = Set
		}
	}
	return body
}
