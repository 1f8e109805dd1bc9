package engine

// This file says with which values a module is evaluated, to see what arrives at a sink.

import (
	"path/filepath"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/eval"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/source"
)

type unknownInputs struct{}

func (unknownInputs) Given(_ *eval.Instance, v *module.Variable) *eval.Term {
	return eval.Supplied(cty.DynamicVal, v, eval.Computed)
}

func evaluateForAnyInputs(m *module.Module) *eval.Evaluation { return evaluateWith(m, unknownInputs{}) }

func evaluateWith(m *module.Module, inputs eval.Inputs) *eval.Evaluation {
	return eval.New(m, eval.Setup{Inputs: inputs, Budget: eval.BudgetFor(0), SkipsPlaces: true})
}

// callersInputs gives a module what a tfvars file, a unit or a component sets, and else its defaults.
type callersInputs struct {
	caller *module.Caller
	// argument is the one that is asked about, or nil.
	argument *module.Attribute
}

func (c callersInputs) isTfvars() bool { return c.argument != nil && c.argument.IsFrom(module.Tfvars) }

func (c callersInputs) Given(root *eval.Instance, v *module.Variable) *eval.Term {
	if c.caller.Gap(v) != nil {
		return unknownInputs{}.Given(root, v)
	}
	if given := root.Argument(c.caller, v.Name); given != nil {
		return given
	}
	if v.Default == nil || c.isTfvars() && slices.ContainsFunc(v.Settings(), c.mayAccompany) {
		return unknownInputs{}.Given(root, v)
	}
	return nil
}

// mayAccompany reports whether an entry of another tfvars file may be passed along with the argument.
// A file beside it that sets the same variable is an alternative, such as another environment's.
func (c callersInputs) mayAccompany(entry *module.Attribute) bool {
	if !entry.IsFrom(module.Tfvars) {
		return false
	}
	dir := filepath.Dir(entry.File.Path)
	isBeside := dir == filepath.Dir(c.argument.File.Path) && !entry.Caller().Sets(c.argument.Name)
	isAlwaysLoaded := dir == entry.Module.Dir && source.IsAutoloaded(entry.File.Path)
	return isBeside || isAlwaysLoaded
}
