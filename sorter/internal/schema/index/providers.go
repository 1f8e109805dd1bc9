package index

import (
	"bytes"
	"encoding/json"
	"maps"
	"path"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// Dump is the part of `terraform providers schema -json` that concerns blocks. It decodes
// faster than terraform-json's full model, and TFLint decodes it once per folder.
type Dump struct {
	Providers map[string]struct {
		Config    wrapper            `json:"provider"`
		Resources map[string]wrapper `json:"resource_schemas"`
		Data      map[string]wrapper `json:"data_source_schemas"`
		Ephemeral map[string]wrapper `json:"ephemeral_resource_schemas"`
	} `json:"provider_schemas"`
}

type wrapper struct {
	Block Schema `json:"block"`
}

// Schema describes the inside of a block.
type Schema struct {
	Attributes map[string]struct {
		Type     json.RawMessage `json:"type"`
		Optional bool            `json:"optional"`
		Required bool            `json:"required"`
	} `json:"attributes"`
	Nested map[string]struct {
		Mode     Mode   `json:"nesting_mode"`
		MinItems int    `json:"min_items"`
		MaxItems int    `json:"max_items"`
		Block    Schema `json:"block"`
	} `json:"block_types"`
}

// Schemas returns the top-level blocks by KIND.TYPE. Where two providers share a type the later
// name wins, which prefers google-beta to its subset google.
func (d Dump) Schemas() map[string]Schema {
	schemas := map[string]Schema{}
	for _, source := range slices.Sorted(maps.Keys(d.Providers)) {
		provider := d.Providers[source]
		for kind, types := range map[string]map[string]wrapper{
			"provider":  {path.Base(source): provider.Config},
			"resource":  provider.Resources,
			"data":      provider.Data,
			"ephemeral": provider.Ephemeral,
		} {
			for name, wrapped := range types {
				schemas[kind+"."+name] = wrapped.Block
			}
		}
	}
	return schemas
}

// Bodies returns the nested blocks of each of Schemas.
func (d Dump) Bodies() map[string]Body {
	bodies := map[string]Body{}
	for key, schema := range d.Schemas() {
		bodies[key] = schema.body()
	}
	return bodies
}

func (s Schema) body() Body {
	settable := map[string]cty.Type{}
	for name, attr := range s.Attributes {
		// Types are slow to decode, and few can be blocks. One that cty cannot read is not.
		var ty cty.Type
		if (attr.Optional || attr.Required) && bytes.Contains(attr.Type, []byte(`"object"`)) && ty.UnmarshalJSON(attr.Type) == nil {
			settable[name] = ty
		}
	}
	body := attributesAsBlocks(settable)
	for name, nested := range s.Nested {
		body[name] = &Block{Mode: nested.Mode, Body: nested.Block.body()}
		if nested.MaxItems == 1 || nested.Mode == "single" || nested.Mode == "group" {
			body[name].Mode = One
		}
	}
	return body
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
