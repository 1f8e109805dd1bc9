package config

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// IsAccessed reports whether e is the x in x.name or x[key].
func IsAccessed(e *module.Expr) bool {
	return e.Parent != nil && e.Parent.Op == module.Access && e.Parent.Args[0] == e
}

// ListReadBy returns the list in list[index] or element(list, index), or nil if index is used otherwise.
func ListReadBy(index *module.Expr) *module.Expr {
	parent := index.Parent
	isLookup := parent != nil && (parent.Op == module.Access || parent.IsCall("element"))
	if isLookup && len(parent.Args) == 2 && parent.Args[1] == index {
		return parent.Args[0]
	}
	return nil
}

// VariableOf returns the variable that a block declares, or nil.
func VariableOf(b *module.Block) *module.Variable {
	if len(b.Labels) != 1 {
		return nil
	}
	return b.Module.Variable(b.Labels[0])
}

// PathInType returns the path of the attribute that a call of optional() declares.
func PathInType(e *module.Expr) (path flow.Path) {
	for ; e.Parent != nil; e = e.Parent {
		if e.Parent.Op == module.Object {
			path = append(path, flow.StepOf(flow.KeyOf(e)))
		} else if !e.Parent.IsCall("object", "tuple", "optional") {
			path = append(path, flow.Each)
		}
	}
	slices.Reverse(path)
	return path
}
