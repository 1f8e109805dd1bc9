package config

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// blockTypes are those whose expressions are evaluated.
var blockTypes = slices.Concat(consumerTypes, []string{"locals", "import"})

// references indexes the references to the resources of each module, by address.
type references map[*module.Module]map[string][]*module.Expr

func (r references) to(m *module.Module, address string) []*module.Expr {
	if r[m] == nil {
		r[m] = map[string][]*module.Expr{}
		for _, blockType := range blockTypes {
			for _, b := range m.Blocks(blockType) {
				for e := range b.Exprs() {
					if e.Ref == module.ResourceRef && e.Attribute.Name != "depends_on" {
						r[m][e.Name] = append(r[m][e.Name], e)
					}
				}
			}
		}
	}
	return r[m][address]
}

// IsReferenced reports whether an expression refers to a resource or a module call.
func (c *Config) IsReferenced(b *module.Block) bool {
	if b.Type == "module" && len(b.Labels) == 1 {
		return len(b.Module.References(module.CallRef, b.Labels[0])) > 0
	}
	return len(c.references.to(b.Module, b.Address())) > 0
}

// attributesRead returns the attributes that are read from a resource, or nil if it is also used whole.
// Then r.x[*].id need not hold all that the plan has on thousands of instances.
func (r references) attributesRead(m *module.Module, address string) map[string]bool {
	b := m.Declaration(address)
	if b == nil {
		return nil
	}
	names := map[string]bool{}
	for _, e := range r.to(m, address) {
		instances := []*module.Expr{e}
		if b.Repeater() != nil {
			instances = elementsOf(e)
		}
		if len(instances) == 0 {
			return nil
		}
		for _, instance := range instances {
			if !IsAccessed(instance) {
				return nil
			}
			name, isConstant := instance.Parent.Args[1].AsKey()
			if !isConstant {
				return nil
			}
			names[name] = true
		}
	}
	return names
}

// elementsOf returns the expressions that stand for an element of a collection, or nil if it is used whole.
func elementsOf(collection *module.Expr) (elements []*module.Expr) {
	switch parent := collection.Parent; {
	case parent == nil:
		if b := collection.Attribute.Block; b != nil && b.Feed() == collection && !b.IsDynamic() {
			isKey := func(e *module.Expr) bool { return e.Ref == module.EachKeyRef }
			return slices.DeleteFunc(slices.Clone(b.Uses), isKey)
		}
	case IsAccessed(collection):
		return []*module.Expr{parent}
	case parent.Op == module.For && parent.Loop.Source == collection:
		return parent.Loop.ValueUses
	case parent.Op == module.Splat && parent.Args[0] == collection:
		for e := range parent.Args[1].All() {
			if e.Binder == parent {
				elements = append(elements, e)
			}
		}
	}
	return elements
}
