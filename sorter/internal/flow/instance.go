package flow

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// maxAttributeDepth bounds the names that are told apart inside a resource.
const maxAttributeDepth = 8

// instance describes one instance of a resource, data source or module call.
func (a *Analysis) instance(b *module.Block) *Shape {
	if b.Type != "module" || b.Callee() == nil {
		return a.provided(b, nil)
	}
	return &Shape{Kind: module.ObjectKind, parts: func(step Step) []Cell {
		output := b.Callee().Declaration("output." + step.Name)
		if output == nil || output.Expr("value") == nil {
			return []Cell{{Shape: a.computed}}
		}
		cells := cellsOf(output.Expr("value"))
		if constraint := output.Expr("type"); constraint != nil {
			cells = a.converted(cells, module.ReadType(constraint), constraint)
		}
		if output.IsSecret() {
			cells = a.concealed(cells)
		}
		return cells
	}}
}

// provided describes what a provider or a remote module returns at the end of some names. Of that,
// only its taints are known. An element is described as its collection is.
func (a *Analysis) provided(top *module.Block, names []string) *Shape {
	s := &Shape{taint: Unknown}
	switch top.Type {
	case "data":
		s.taint = 0
	case "ephemeral":
		s.taint |= Sensitive
	}
	if len(names) == 0 {
		s.ordered = &Order{Size: Many, Incidental: true} // One instance has attributes, and no order to lose.
	}
	s.holdsSecret = func() bool {
		if len(names) > 0 && top.Type != "module" && a.isGivenSecret(top, names[0]) {
			return true
		}
		return a.ProviderMarks != nil && a.ProviderMarks(top, names)
	}
	s.parts = func(step Step) []Cell {
		if _, isIndex := step.index(); isIndex || step == Each || len(names) == maxAttributeDepth {
			return []Cell{{Shape: s}}
		}
		return []Cell{{Shape: a.provided(top, append(slices.Clip(names), step.Name))}}
	}
	return s
}

// isGivenSecret reports whether a resource's argument is sensitive, as it then is when read back.
func (a *Analysis) isGivenSecret(top *module.Block, name string) bool {
	if slices.Contains(top.Labels, "terraform_data") && name == "output" {
		name = "input"
	}
	return top.Expr(name) != nil && a.Taint(a.Of(top.Expr(name)))&Sensitive != 0
}
