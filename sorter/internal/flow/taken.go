package flow

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// All the members of a map or list variable share one slot, although a module may take each by name for another purpose:
//
//	labels   = var.tree.labels
//	for_each = var.tree.env        the slot is var.tree[*], but a caller's labels never get here

// TakenBy returns those of the values that an argument gives to a slot that the sink of a demand may iterate.
func (a *Analysis) TakenBy(demand Demand, argument *module.Attribute, given []Given) []Given {
	isTaken := setOf(a.takenFrom(argument.Expr, demand.Slot, []*module.Expr{demand.Sink.Feed}))
	return slices.DeleteFunc(slices.Clone(given), func(g Given) bool { return !isTaken[g.cell] })
}

// takenFrom returns those cells of givenAt that some readers of the slot may take.
func (a *Analysis) takenFrom(argument *module.Expr, slot *Slot, readers []*module.Expr) []Cell {
	all := a.givenAt(argument, slot)
	var named []Cell
	for _, path := range pathsTaken(readers, slot) {
		named = append(named, a.givenAlong(argument, slot, path)...)
	}
	// A loop describes its members by name in other cells, which tell nothing about these.
	isGiven := setOf(all)
	if slices.ContainsFunc(named, func(cell Cell) bool { return !isGiven[cell] }) {
		return all
	}
	return module.Unique(named)
}

func setOf(cells []Cell) map[Cell]bool {
	set := make(map[Cell]bool, len(cells))
	for _, cell := range cells {
		set[cell] = true
	}
	return set
}

// pathsTaken returns the path of a slot as each read of its variable behind some readers spells it.
func pathsTaken(readers []*module.Expr, slot *Slot) (paths []Path) {
	// What a module below does with the variable is not followed, so it may take any member.
	anyMember := []Path{slot.Path}
	if !slices.Contains(slot.Path, Each) || readers[0].Module() != slot.Variable.Block.Module {
		return anyMember
	}
	for _, e := range referencesBehind(readers, map[*module.Expr]bool{}) {
		if e.Ref == module.CallRef {
			return anyMember
		}
		if e.Ref == module.VariableRef && e.Name == slot.Variable.Name {
			paths = append(paths, namedBy(e, slot.Path))
		}
	}
	if paths == nil {
		return anyMember
	}
	return slices.CompactFunc(paths, slices.Equal)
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
