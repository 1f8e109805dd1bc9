package law

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Outcome is what a plan holds, by address: every resource, data source and output, those of child
// modules included.
type Outcome map[string]value

// Diff explains how after differs from o. It is empty if the two are exactly the same.
func (o Outcome) Diff(after Outcome) string { return o.diff(after, format{}) }

// DiffButForOrder is like Diff, but lets nested blocks change places.
func (o Outcome) DiffButForOrder(after Outcome) string {
	return o.diff(after, format{sortBlocks: true})
}

func (o Outcome) diff(after Outcome, f format) string {
	show := func(o Outcome) string { return f.print(value{kind: mapping, fields: o}, "") + "\n" }
	return udiff.Unified("planned before", "planned after", show(o), show(after))
}

// IsFilledInBy reports whether after shows all that o does, in any order of blocks, and perhaps values
// where o has unknown ones.
func (o Outcome) IsFilledInBy(after Outcome) bool {
	return value{kind: mapping, fields: o}.isFilledInBy(value{kind: mapping, fields: after})
}

func (v value) isFilledInBy(after value) bool {
	if v.kind == unknown {
		return after.sensitive || !v.sensitive
	}
	if v.kind != after.kind || v.sensitive != after.sensitive || v.literal != after.literal {
		return false
	}
	if v.kind == blocks {
		return canPair(v.items, after.items)
	}
	return slices.EqualFunc(v.items, after.items, value.isFilledInBy) &&
		maps.EqualFunc(v.fields, after.fields, value.isFilledInBy)
}

// canPair reports whether each block is filled in by a partner of its own. One that finds its partner
// taken asks that one's holder to choose again.
func canPair(before, after []value) bool {
	holders := map[int]value{}
	var pair func(block value, asked map[int]bool) bool
	pair = func(block value, asked map[int]bool) bool {
		for i, partner := range after {
			if asked[i] || !block.isFilledInBy(partner) {
				continue
			}
			asked[i] = true
			if holder, isTaken := holders[i]; !isTaken || pair(holder, asked) {
				holders[i] = block
				return true
			}
		}
		return false
	}
	staysAlone := func(block value) bool { return !pair(block, map[int]bool{}) }
	return len(before) == len(after) && !slices.ContainsFunc(before, staysAlone)
}

// Pick returns the values at a dotted path in a resource, where * stands for every element.
// Strings, numbers and bools come quoted; the others are null and (unknown).
func (o Outcome) Pick(address, path string) []string {
	return o[address].pick(strings.Split(path, "."))
}

func (v value) pick(path []string) []string {
	if len(path) == 0 {
		return []string{format{hideSensitivity: true}.print(v, "")}
	}
	if v.kind == mapping {
		return v.fields[path[0]].pick(path[1:])
	}
	var found []string
	for i, item := range v.items {
		if path[0] == "*" || path[0] == strconv.Itoa(i) {
			found = append(found, item.pick(path[1:])...)
		}
	}
	return found
}
