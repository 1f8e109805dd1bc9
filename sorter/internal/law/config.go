package law

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/json"
)

// config holds a module's declarations by address, such as var.x, local.x, output.x, module.x,
// data.type.x or type.x. A local is a body with the one argument "value".
type config map[string]*hclsyntax.Body

var addressPrefixes = map[string]string{
	"variable": "var.", "output": "output.", "module": "module.", "data": "data.", "resource": "",
}

func loadConfig(files Files, dir string) (config, error) {
	var primary, overrides []string
	for _, name := range sortedKeys(files) {
		switch base := path.Base(name); {
		case path.Dir(name) != dir:
		case strings.HasSuffix(base, ".tf.json"):
			return nil, fmt.Errorf("%s: without schemas, blocks and arguments look alike in JSON", name)
		case base == "override.tf" || strings.HasSuffix(base, "_override.tf"):
			overrides = append(overrides, name)
		case strings.HasSuffix(base, ".tf"):
			primary = append(primary, name)
		}
	}
	if len(primary) == 0 {
		return nil, fmt.Errorf("no module in %q", dir)
	}
	c := config{}
	for i, name := range slices.Concat(primary, overrides) {
		file, diags := hclsyntax.ParseConfig(files[name], name, hcl.InitialPos)
		if diags.HasErrors() {
			return nil, diags
		}
		for _, block := range file.Body.(*hclsyntax.Body).Blocks {
			if err := c.add(declarations(block), i >= len(primary)); err != nil {
				return nil, fmt.Errorf("%s: %w", block.DefRange(), err)
			}
		}
	}
	return c, nil
}

func declarations(block *hclsyntax.Block) config {
	found := config{}
	if prefix, ok := addressPrefixes[block.Type]; ok {
		found[prefix+strings.Join(block.Labels, ".")] = block.Body
	}
	if block.Type == "locals" {
		for name, attr := range block.Body.Attributes {
			found["local."+name] = &hclsyntax.Body{Attributes: hclsyntax.Attributes{"value": attr}}
		}
	}
	return found
}

func (c config) add(more config, overriding bool) error {
	for address, body := range more {
		switch base := c[address]; {
		case base == nil && overriding:
			return fmt.Errorf("no %s to override", address)
		case base == nil:
			c[address] = body
		case overriding:
			override(base, body)
		default:
			return fmt.Errorf("%s is declared twice", address)
		}
	}
	return nil
}

// override replaces arguments by name, and nested blocks by type.
func override(base, with *hclsyntax.Body) {
	maps.Copy(base.Attributes, with.Attributes)
	for _, block := range with.Blocks {
		base.Blocks = slices.DeleteFunc(base.Blocks, func(b *hclsyntax.Block) bool {
			return b.Type != "lifecycle" && blockType(b) == blockType(block)
		})
	}
	base.Blocks = append(base.Blocks, with.Blocks...)
}

// blockType is the type of a static block, or of the blocks that a dynamic one generates.
func blockType(block *hclsyntax.Block) string {
	if block.Type == "dynamic" && len(block.Labels) == 1 {
		return block.Labels[0]
	}
	return block.Type
}

// RootArguments returns the expression that wins for each name in the tfvars files that Terraform
// loads by itself.
func RootArguments(files Files) (hcl.Attributes, error) {
	names := []string{"terraform.tfvars", "terraform.tfvars.json"}
	for _, name := range sortedKeys(files) {
		if path.Dir(name) == "." && strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".auto.tfvars") {
			names = append(names, name)
		}
	}
	arguments := hcl.Attributes{}
	for _, name := range names {
		text, ok := files[name]
		if !ok {
			continue
		}
		var file *hcl.File
		var diags hcl.Diagnostics
		if path.Ext(name) == ".json" {
			file, diags = json.Parse(text, name)
		} else {
			file, diags = hclsyntax.ParseConfig(text, name, hcl.InitialPos)
		}
		attrs, more := file.Body.JustAttributes()
		if err := cmp.Or(failure(diags), failure(more)); err != nil {
			return nil, err
		}
		maps.Copy(arguments, attrs)
	}
	return arguments, nil
}

func failure(diags hcl.Diagnostics) error {
	if diags.HasErrors() {
		return diags
	}
	return nil
}
