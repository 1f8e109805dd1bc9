package plan

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
)

const maxNameParts = 3

// namer names the elements of a list by the attributes that tell them apart.
type namer struct {
	// leaves holds each element's scalars by path.
	leaves map[*value]map[string]*value
	paths  []string
}

func newNamer(deployed, planned []*value, usable func(*value) bool) *namer {
	n := &namer{leaves: map[*value]map[string]*value{}}
	candidates := map[string]bool{}
	for _, element := range slices.Concat(deployed, planned) {
		n.leaves[element] = map[string]*value{}
		collectLeaves(element, "", func(path string, leaf *value) {
			if usable(leaf) {
				n.leaves[element][path], candidates[path] = leaf, true
			}
		})
	}
	ranked := slices.SortedFunc(maps.Keys(candidates), func(a, b string) int {
		return cmp.Or(cmp.Compare(nameRank(a), nameRank(b)), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	})
	// A free-form map has a path for every key.
	ranked = ranked[:min(len(ranked), 64)]
	for told := 0; len(n.paths) < maxNameParts; {
		best := -1
		for i, path := range ranked {
			paths := append(slices.Clip(n.paths), path)
			if distinct := n.distinct(deployed, paths) + n.distinct(planned, paths); distinct > told {
				told, best = distinct, i
			}
		}
		if best < 0 {
			break
		}
		n.paths = append(n.paths, ranked[best])
	}
	return n
}

// collectLeaves visits the scalars of an element, in nested blocks too where there is only one.
func collectLeaves(v *value, path string, visit func(string, *value)) {
	if v.kind == scalar && (v.text != "" || path == "") {
		visit(path, v)
	}
	if len(v.items) == 1 {
		collectLeaves(v.items[0], path, visit)
	}
	for name, field := range v.fields {
		if !field.column.computed() && !v.sensitive {
			collectLeaves(field, strings.TrimPrefix(path+"."+name, "."), visit)
		}
	}
}

// nameRank prefers the attributes that people call things by, and puts positions last.
func nameRank(path string) int {
	word := path[strings.LastIndexAny(path, "._")+1:]
	switch {
	case path == "name":
		return 0
	case word == "name" || word == "id" || word == "key":
		return 1
	case slices.Contains([]string{"description", "priority", "index", "order", "position"}, word):
		return 3
	}
	return 2
}

func (n *namer) distinct(elements []*value, paths []string) int {
	seen := map[string]bool{}
	for _, element := range elements {
		if parts := n.parts(element, paths); parts != nil {
			seen[strings.Join(parts, " ")] = true
		}
	}
	return len(seen)
}

func (n *namer) parts(element *value, paths []string) (parts []string) {
	for _, path := range paths {
		if leaf := n.leaves[element][path]; leaf != nil {
			parts = append(parts, cmp.Or(leaf.written(), `""`))
		}
	}
	return parts
}

// names returns what to call the elements of both lists, and the attributes that the names come from.
// An element with nothing to show goes by its deployed position.
func (p *pairing) names(usable func(*value) bool) (deployed, planned, by []string) {
	n := newNamer(p.deployed, p.planned, usable)
	name := func(element *value, slot int) string {
		switch parts := n.parts(element, n.paths); {
		case parts != nil:
			return strings.Join(parts, " ")
		case element.kind == unknown:
			return "(known after apply)"
		case slot == unmatched:
			return "(new)"
		}
		return "#" + strconv.Itoa(slot+1)
	}
	for j, element := range p.deployed {
		deployed = append(deployed, name(element, j))
	}
	for i, element := range p.planned {
		planned = append(planned, name(element, p.slot[i]))
	}
	return deployed, planned, slices.DeleteFunc(n.paths, func(path string) bool { return path == "" })
}
