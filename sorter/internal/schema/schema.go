// Package schema says how a provider stores a nested block, and how much the order of such blocks
// matters.
package schema

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tflint-ruleset-unordered/sorter/internal/schema/index"
)

// Kind is the kind of top-level block that holds a nested one.
type Kind int

// The kinds.
const (
	Resource Kind = iota
	Data
	Provider
	Ephemeral
)

var kindNames = [...]string{Resource: "resource", Data: "data", Provider: "provider", Ephemeral: "ephemeral"}

// Target names a nested block.
type Target struct {
	Kind Kind
	// Type is the resource type, or the provider's name.
	Type string
	// Path holds the names of the nested blocks, outermost first.
	Path []string
}

// Nesting is how a provider stores the blocks of one name.
type Nesting int

// The nestings. Only a List can hold several blocks in an order of the author's.
const (
	Unknown Nesting = iota
	List
	Set
	One
	Map
)

var nestings = map[index.Mode]Nesting{
	index.List: List, index.Set: Set, index.One: One, index.Capped: One, index.Map: Map,
}

// Weight is how much the order of blocks matters.
type Weight int

// The weights.
const (
	Ordinary Weight = iota
	Harmless
	// Significant blocks behave differently in another order.
	Significant
	// Disruptive blocks replace or interrupt something when they move.
	Disruptive
)

// Facts are what is known about a nested block.
type Facts struct {
	Nesting Nesting
	Weight  Weight
	// Reason is a lower-case clause that explains the Weight, or a curated Nesting.
	Reason string
}

// Row gives a weight to the blocks that match a pattern.
type Row struct {
	// Pattern is TYPE.block.path, with * inside a segment, ** for any segments and {a,b} for either.
	Pattern string
	Weight  Weight
	Reason  string
}

//go:embed nesting.txt
var embedded index.Index

// Table answers questions about nested blocks. It is safe for concurrent use.
type Table struct {
	// Both are in order of precedence.
	indexes []index.Index
	rows    []Row
}

// Load returns the embedded table, extended by files of `terraform providers schema -json` output
// and by rows. A later file wins over an earlier one. Rows win over the curated ones, and the
// heaviest of them over the others.
func Load(schemaFiles []string, rows []Row) (*Table, error) {
	table := &Table{rows: slices.Clone(rows)}
	for _, row := range rows {
		if err := checkPattern(row.Pattern); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(table.rows, func(a, b Row) int { return cmp.Compare(b.Weight, a.Weight) })
	for _, file := range slices.Backward(schemaFiles) {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, fmt.Errorf("reading a provider schema: %w", err)
		}
		x, err := parse(text)
		if err != nil {
			return nil, fmt.Errorf("%s is not the output of `terraform providers schema -json`: %w", file, err)
		}
		table.indexes = append(table.indexes, x)
	}
	table.indexes = append(table.indexes, embedded)
	return table, nil
}

func parse(text []byte) (index.Index, error) {
	// PowerShell's > writes UTF-16, or UTF-8 with a byte order mark.
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return "", err
	}
	var dump index.Dump
	if err := json.Unmarshal(text, &dump); err != nil {
		return "", err
	}
	if len(dump.Providers) == 0 {
		return "", errors.New("it describes no provider")
	}
	return index.Encode(dump.Bodies()), nil
}

// Lookup returns the facts about a block. Its Nesting is Unknown if no schema has it.
func (t *Table) Lookup(target Target) Facts {
	facts := Facts{Nesting: t.nesting(target)}
	name := matchName(target)
	for _, row := range curatedNestings {
		if facts.Nesting == row.schema && matches(row.pattern, name) {
			facts.Nesting, facts.Reason = row.actual, row.reason
		}
	}
	for _, rows := range [][]Row{t.rows, curatedWeights} {
		for _, row := range rows {
			if matches(row.Pattern, name) {
				facts.Weight, facts.Reason = row.Weight, row.Reason
				return facts
			}
		}
	}
	return facts
}

func (t *Table) nesting(target Target) Nesting {
	key := kindNames[target.Kind] + "." + target.Type
	for _, x := range t.indexes {
		mode := x.Find(key, target.Path)
		// A schema file cannot show a cap, so it does not lift one.
		if mode == index.List && embedded.Find(key, target.Path) == index.Capped {
			return One
		}
		if mode != "" {
			return nestings[mode]
		}
	}
	if key == "provider.google-beta" {
		return t.nesting(Target{Kind: Provider, Type: "google", Path: target.Path})
	}
	return Unknown
}
