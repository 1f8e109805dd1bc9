package law

import (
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
