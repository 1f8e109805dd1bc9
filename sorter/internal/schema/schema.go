// Package schema says how a provider stores a nested block or an attribute, what reordering it does,
// and how much its order matters.
package schema

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tflint-ruleset-unordered/sorter/internal/schema/index"
)

// Row gives a weight to the lists that match a pattern.
type Row struct {
	// Pattern is TYPE.block.path, with * inside a segment, ** for any segments and {a,b} for either.
	Pattern string
	Weight  Weight
	Reason  string
}

//go:embed table.txt
var embedded index.Index

// Table answers questions about blocks and attributes. It is safe for concurrent use.
type Table struct {
	// Both are the user's, in order of precedence.
	files []index.Index
	rows  []Row
	// listNames holds the answers of ListNames.
	listNames sync.Map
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
		table.files = append(table.files, x)
	}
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

// Lookup returns the facts about a block or an attribute.
func (t *Table) Lookup(target Target) Facts {
	facts := t.structure(target)
	name := matchName(target)
	matchesName := func(pattern string) bool { return matches(pattern, name) }
	if facts.Nesting == List && slices.ContainsFunc(curatedSingles, matchesName) {
		facts.Nesting = Limited
	}
	if facts.Nesting == List && slices.ContainsFunc(curatedSorted, matchesName) {
		facts.Nesting = Sorted
	}
	if facts.Nesting == List && target.Kind != Resource {
		facts.Effect = Stateless
	}
	if row, found := firstMatch(t.rows, name); found {
		facts.Weight, facts.Reason, facts.IsConfigured = row.Weight, row.Reason, true
	} else if row, found := curatedRow(target, facts.Form); found {
		facts.Weight, facts.Reason = row.Weight, row.Reason
	}
	return facts
}

// structure returns what the schemas and the measurements say.
func (t *Table) structure(target Target) Facts {
	e := editionsOf(target)
	known := e.find(target)
	f, isKnownType := known, e.hasType()
	for _, file := range t.files {
		isKnownType = isKnownType || file.Has(target.key())
		if given := findIn(file, target.key(), target); given != nil {
			f = given
			break
		}
	}
	switch {
	case f == nil && isKnownType:
		return Facts{Nesting: Absent}
	case f == nil:
		return Facts{}
	case f.Mode == index.List && known != nil && known.Mode == index.Capped:
		// A schema file cannot show a cap, so it does not lift one.
		return Facts{Nesting: One, Form: forms[f.Form]}
	}
	facts := Facts{Nesting: nestings[f.Mode], Form: forms[f.Form]}
	if measured := e.measured(target); facts.Nesting == List && measured != nil {
		if e.isNewest() {
			facts.Effect, facts.Causes = effects[measured.Effect], measured.Causes
		} else if e.major != e.newest() {
			facts.MeasuredOn = e.newest()
		}
	}
	return facts
}

func (target Target) key() string { return kindNames[target.Kind] + "." + target.Type }

// findIn returns the block or the collection that a target means, or nil.
func findIn(x index.Index, key string, target Target) *index.Field {
	f := x.Find(key, target.Path)
	isCollection := f != nil && f.Mode != ""
	if !isCollection || target.IsBlock && !f.TakesBlocks() {
		return nil
	}
	return f
}

// VariesByVersion reports whether the target's Nesting may depend on the provider's major version.
// Where it does not, only the Effect needs that version to be found out.
func (*Table) VariesByVersion(target Target) bool {
	e := editionsOf(target)
	return slices.ContainsFunc(e.keys, func(key string) bool {
		return key != e.key && findIn(embedded, key, target) != nil
	})
}

// Describes reports whether there is a schema for a provider, by the last part of its source address.
func (t *Table) Describes(provider string) bool {
	const builtIn = "terraform" // it has no nested block and no list
	target := Target{Kind: Provider, Type: provider}
	inFile := func(file index.Index) bool { return file.Has(target.key()) }
	return provider == builtIn || editionsOf(target).hasType() || slices.ContainsFunc(t.files, inFile)
}
