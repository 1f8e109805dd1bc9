//go:build schemagen

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"tflint-ruleset-unordered/sorter/internal/schema/index"
)

// maxBlocks bounds the probe of one type. Validation is superlinear, and the recursive WAF and
// QuickSight schemas are probed only as deep as this allows.
const maxBlocks = 600

// crashes holds the types whose validation panics on an unknown value.
var crashes = map[string]bool{"resource.aws_dynamodb_table": true}

var (
	// The plugin framework's and the older SDK's words for a list that takes one item.
	tooMany = regexp.MustCompile(`^Attribute (.+) (?:list must contain .*at most 1 elements|supports 1 item maximum)`)
	// The indexes in rule[0].filter, rule[Value({...})].filter and rule.0.filter.
	indexes = regexp.MustCompile(`\[\d+\]|\[Value\(.*?\)\]|\.\d+`)
)

// markCapped finds the lists that hold one item although their schema shows no limit, as is usual
// for plugin framework resources and for attributes written as blocks. It validates a module that
// has every list block twice, and reads the complaints.
func markCapped(dir string, schemas map[string]index.Schema, bodies map[string]index.Body) error {
	// Providers do not look inside a list that is too long, so a type is probed until nothing is new.
	for pending := bodies; len(pending) > 0; {
		diags, err := probe(dir, schemas, pending)
		if err != nil {
			return err
		}
		pending = map[string]index.Body{}
		for _, diag := range diags {
			if diag.Summary == "Plugin did not respond" {
				return errors.New("a provider crashed: add the type in its stack trace to crashes")
			}
			complaint := tooMany.FindStringSubmatch(diag.Detail)
			if complaint == nil {
				continue
			}
			key := keyOf(diag.Address)
			block := &index.Block{Body: bodies[key]}
			for name := range strings.SplitSeq(indexes.ReplaceAllString(complaint[1], ""), ".") {
				if block = block.Body[name]; block == nil {
					return fmt.Errorf("%s has no block %s", key, complaint[1])
				}
			}
			if block.Mode == index.List {
				block.Mode, pending[key] = index.Capped, bodies[key]
			}
		}
	}
	return nil
}

// probe validates one block of each type. Each gets its own file, because Terraform parses a file
// again for every complaint about it.
func probe(dir string, schemas map[string]index.Schema, bodies map[string]index.Body) ([]tfjson.Diagnostic, error) {
	for key, body := range bodies {
		kind, name, _ := strings.Cut(key, ".")
		if kind == "provider" || crashes[key] || !hasList(body) {
			continue
		}
		var config strings.Builder
		fmt.Fprintf(&config, "%s %q \"probe\" {\n", kind, name)
		writeBody(&config, schemas[key], body, probeDepth(body))
		file := filepath.Join(dir, key+".tf")
		if err := os.WriteFile(file, []byte(config.String()), 0o644); err != nil {
			return nil, err
		}
		defer os.Remove(file)
	}
	var result tfjson.ValidateOutput
	err := query(dir, &result, "validate")
	return result.Diagnostics, err
}

// keyOf turns the address of a probe into KIND.TYPE.
func keyOf(address string) string {
	key := strings.TrimSuffix(address, ".probe")
	if !strings.Contains(key, ".") {
		return "resource." + key
	}
	return key
}

// writeBody writes the required arguments and blocks, the others down to depth, and the closing
// brace. The schema is empty inside an attribute, where nothing is required.
func writeBody(config *strings.Builder, schema index.Schema, body index.Body, depth int) {
	for name, attr := range schema.Attributes {
		if attr.Required && (body[name] == nil || depth <= 0) {
			fmt.Fprintf(config, "%s = var.unknown\n", name)
		}
	}
	for name, block := range body {
		nested := schema.Nested[name]
		copies := nested.MinItems
		if depth > 0 && block.Mode == index.List {
			copies = max(copies, 2)
		} else if depth > 0 && (hasList(block.Body) || schema.Attributes[name].Required) {
			copies = max(copies, 1)
		}
		for inner := depth - 1; copies > 0; copies, inner = copies-1, 0 {
			config.WriteString(name + " {\n")
			writeBody(config, nested.Block, block.Body, inner)
		}
	}
	config.WriteString("}\n")
}

func hasList(body index.Body) bool {
	for _, block := range body {
		if block.Mode == index.List || hasList(block.Body) {
			return true
		}
	}
	return false
}

// probeDepth returns how many levels of a body fit in maxBlocks.
func probeDepth(body index.Body) (depth int) {
	for level, total := []index.Body{body}, 0; len(level) > 0; depth++ {
		var next []index.Body
		for _, body := range level {
			for _, block := range body {
				next = append(next, block.Body)
			}
		}
		if total += len(next); total > maxBlocks {
			break
		}
		level = next
	}
	return depth
}
