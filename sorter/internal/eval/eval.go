// Package eval computes the values of a configuration, without providers. HCL does the arithmetic. What
// this package adds is kept in a Term:
//
//   - whether a value has failed, is unknown or is sensitive;
//   - a Digest, by which even two unknown values show that they are computed alike;
//   - for each element of a list, the Place in the source that gave it its position.
//
// An Evaluation holds one Instance of the root module. Expand lists the instances of a resource or a
// module call, each with a Scope in which its expressions are evaluated:
//
//	root := eval.New(m, setup).Root
//	for _, r := range root.Expand(resource).All {
//		name := r.Scope.Eval(resource.Expr("name")).Value
//	}
package eval

import (
	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// Setup says what an evaluation knows beyond the files.
type Setup struct {
	Inputs Inputs
	// State may be nil. Resources are then unknown.
	State  State
	Budget Budget
	// Strict keeps every error. Without it the files are known to have planned, so an error in a
	// variable or a local shows only that something is missing here, and the value is unknown.
	Strict bool
	// SkipsPlaces leaves the Place of an element open. Known values are then far cheaper to take apart.
	SkipsPlaces bool
}

// Inputs gives the variables of the root module their values.
type Inputs interface {
	// Given returns nil for a variable that is not set.
	Given(root *Instance, v *module.Variable) *Term
}

// State is what is known about the resources and calls of one module instance, each by its address.
type State interface {
	// Keys returns the keys of the instances of a block.
	Keys(address string) []string
	Resource(address, key string) cty.Value
	// Callee returns nil if nothing is known of that instance of a call.
	Callee(address, key string) State
}

type noState struct{}

func (noState) Keys(string) []string              { return nil }
func (noState) Resource(string, string) cty.Value { return cty.DynamicVal }
func (noState) Callee(string, string) State       { return nil }

func (in *Instance) known() State {
	if in.State == nil {
		return noState{}
	}
	return in.State
}

// Evaluation evaluates one state of the files, on demand.
type Evaluation struct {
	Budget
	Root *Instance
	// HasFailed means that a variable or local is an error. That fails the plan even if try() reads it.
	HasFailed bool

	// named holds the variables and locals that were read, if errors count.
	named       []*Term
	inputs      Inputs
	isStrict    bool
	skipsPlaces bool
	files       map[callerFile]*Instance
	applied     map[*module.Expr]application
}

// New starts an evaluation with a module as the root.
func New(root *module.Module, setup Setup) *Evaluation {
	c := &Evaluation{Budget: setup.Budget, inputs: setup.Inputs, isStrict: setup.Strict, skipsPlaces: setup.SkipsPlaces}
	c.applied, c.Root = map[*module.Expr]application{}, c.newInstance(root, setup.State, nil)
	return c
}

// needsDraft reports whether the elements of a value must be traced to the terms that they come from:
// for their Place, or for the Digest of an unknown one.
func (c *Evaluation) needsDraft(v cty.Value) bool { return !c.skipsPlaces || !funcs.IsWhollyKnown(v) }

// Supplied returns a value that a variable gets from outside the files.
func Supplied(value cty.Value, to *module.Variable, by Orderer) *Term {
	return &Term{Value: value, origin: Origin{By: by, Block: to.Block}, label: Label(to.Name)}
}
