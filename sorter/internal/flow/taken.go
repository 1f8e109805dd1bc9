package flow

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// All the members of a map or list variable share one slot, although a module may take each by name for another purpose:
//
//	labels   = var.tree.labels
//	for_each = var.tree.env        the slot is var.tree[*], but a caller's labels never get here

// Takes reports whether the sink of a demand may iterate one of the values that an argument gives to its slot.
func (a *Analysis) Takes(demand Demand, argument *module.Attribute, given Given) bool {
	path := pathTaken([]*module.Expr{demand.Sink.Feed}, demand.Slot)
	return slices.Equal(path, demand.Slot.Path) || slices.Contains(a.givenAlong(argument.Expr, demand.Slot, path), given.cell)
}

// pathTaken returns the path of a slot, with a name in the place of Each wherever some readers all use that name.
func pathTaken(readers []*module.Expr, slot *Slot) Path {
	if !slices.Contains(slot.Path, Each) {
		return slot.Path
	}
	var taken Path
	for _, e := range referencesBehind(readers, map[*module.Expr]bool{}) {
		if e.Ref == module.CallRef {
			return slot.Path // The child may hand back any member.
		}
		if e.Ref != module.VariableRef || e.Module().Variable(e.Name) != slot.Variable {
			continue
		}
		own := namedBy(e, slot.Path)
		for i := range taken {
			if taken[i] != own[i] {
				own[i] = Each
			}
		}
		taken = own
	}
	if taken == nil {
		return slot.Path
	}
	return taken
}

// namedBy returns a path from a variable with the names that the accesses on one reference to it give to its Each steps.
func namedBy(reference *module.Expr, path Path) Path {
	path = slices.Clone(path)
	for i, e := 0, accessOn(reference); i < len(path) && e != nil; i, e = i+1, accessOn(e) {
		if path[i] == Each {
			path[i] = StepOf(e.Args[1])
		}
	}
	return path
}
