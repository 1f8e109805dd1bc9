package module

import (
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/source"
)

// This file looks from an argument outwards: to its caller, the variables that it sets, and its neighbours.

// Caller returns the caller of which the attribute is an argument, or nil. Of several units that
// share the argument it returns the first.
func (a *Attribute) Caller() *Caller {
	switch b := a.Block; {
	case a.input != nil:
		return a.input.callers[0]
	case source.IsVariables(a.File.Path) && a.Name != "":
		return a.Module.Workspace.tfvars(a.File.Path)
	case b == nil:
		return nil
	case b.Parent == nil && b.Type == "module", b.Type == "variables" && source.IsTest(b.File.Path):
		return b.asCaller()
	}
	return nil
}

// IsFrom reports whether the attribute is an argument of one kind of caller.
func (a *Attribute) IsFrom(kind CallerKind) bool { return a.Caller() != nil && a.Caller().Kind == kind }

// callers returns every caller of which the attribute is an argument.
func (a *Attribute) callers() []*Caller {
	if a.input != nil {
		return a.input.callers
	}
	if c := a.Caller(); c != nil {
		return []*Caller{c}
	}
	return nil
}

// Receivers returns the variables that an argument or a default sets.
func (a *Attribute) Receivers() []*Variable {
	if b := a.Block; a.Name == "default" && b != nil && b.Type == "variable" {
		return variablesNamed([]*Module{a.Module}, strings.Join(b.Labels, "."))
	}
	return receivers(a.callers(), a.Name)
}

func receivers(callers []*Caller, name string) (found []*Variable) {
	for _, c := range callers {
		found = append(found, variablesNamed(c.Callees(), name)...)
	}
	return Unique(found)
}

func variablesNamed(modules []*Module, name string) (found []*Variable) {
	for _, m := range modules {
		if v := m.Variable(name); v != nil {
			found = append(found, v)
		}
	}
	return found
}

// Sibling returns the attribute called name in the same block, tfvars file or object of inputs, or nil.
func (a *Attribute) Sibling(name string) *Attribute {
	switch {
	case a.input != nil:
		return a.input.layer[name]
	case a.Block != nil:
		return a.Block.Attribute(name)
	case a.IsFrom(Tfvars):
		return a.Caller().form.(*tfvars).entry(name)
	}
	return nil
}

// Overrides returns the arguments that this one may replace while their siblings stay in force: those
// in the variable's other tfvars files, and in the inputs that a unit includes or merges.
func (a *Attribute) Overrides() (found []*Attribute) {
	if a.IsFrom(Tfvars) {
		for _, v := range a.Receivers() {
			found = append(found, v.Arguments()...)
		}
		// Terragrunt passes inputs in the environment, which any tfvars file overrides.
		return slices.DeleteFunc(Unique(found), func(other *Attribute) bool {
			return other == a || !other.IsFrom(Tfvars) && !a.Caller().form.(*tfvars).isPassedWith(other)
		})
	}
	for _, c := range a.callers() {
		layers := c.Arguments(a.Name)
		found = append(found, layers[:max(0, slices.Index(layers, a))]...)
	}
	return Unique(found)
}

// IsSetElsewhere reports whether a variable beside the argument's own always gets a value from
// another place: a tfvars file that Terraform loads unasked, or another layer of a unit's inputs.
func (a *Attribute) IsSetElsewhere(v *Variable) bool {
	switch {
	case a.Sibling(v.Name) != nil:
		return false
	case a.IsFrom(Tfvars):
		return v.Autoloaded() != nil
	}
	// One that stands beside another value belongs to that value.
	standsAlone := func(other *Attribute) bool { return other.Sibling(a.Name) == nil }
	return a.input != nil && !slices.ContainsFunc(a.callers(), func(c *Caller) bool {
		return !slices.ContainsFunc(c.Arguments(v.Name), standsAlone)
	})
}

// AllowsCalls reports whether a function may be called where the expression stands.
func (e *Expr) AllowsCalls() bool {
	b := e.Attribute.Block
	isDefault := b != nil && b.Type == "variable" // also one inside a type
	isData := source.IsVariables(e.File().Path) || e.File().IsJSON() || e.IsDecoded()
	return !isDefault && !isData
}
