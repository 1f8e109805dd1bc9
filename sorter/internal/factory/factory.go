// Package factory finds the data files that a module decodes, where their paths are computed:
//
//	{ for f in fileset(var.folder, "*.yaml") : f => yamldecode(file("${var.folder}/${f}")) }
//
// It evaluates the path in each iteration of the loops around it: with the module's defaults, and with
// the values of each caller in reach that has a say in it.
package factory

import (
	"maps"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/eval"
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// A plain check runs this, so it gets less room than a plan does.
const (
	budgetBytes  = 1 << 14
	maxInstances = 256
	// fewCalls is how many calls are followed although they leave the path to its defaults.
	fewCalls = 8
)

// Finder remembers its evaluations, and is not safe for concurrent use.
type Finder struct {
	roots map[root]*eval.Evaluation
	// entered holds the modules on the way up from a path, since calls can form a cycle.
	entered map[*module.Module]bool
}

// root is a module that is planned with the values of one caller, which may be nil.
type root struct {
	module *module.Module
	caller *module.Caller
}

// New returns a Finder for one state of the files.
func New() *Finder {
	return &Finder{roots: map[root]*eval.Evaluation{}, entered: map[*module.Module]bool{}}
}

// Files returns the sorted paths of the files that exist among those which an expression may name.
// isKnown is false if it names none, and may name one that cannot be evaluated.
func (f *Finder) Files(path *module.Expr) (files []string, isKnown bool) {
	found, isKnown := map[string]bool{}, true
	for _, in := range f.instances(path.Module(), readBy(path)) {
		for _, scope := range in.ScopesAt(path) {
			term := scope.Eval(path)
			if file, ok := scope.Path(term); ok && in.Module.Workspace.Store.Exists(file) {
				found[file] = true
			} else if !term.Failed && !term.Value.IsKnown() {
				isKnown = false
			}
		}
	}
	return slices.Sorted(maps.Keys(found)), isKnown || len(found) > 0
}

// instances returns the instances of a module in which an expression may have different values.
func (f *Finder) instances(m *module.Module, read reads) (found []*eval.Instance) {
	if f.entered[m] {
		return nil
	}
	f.entered[m] = true
	defer delete(f.entered, m)
	alone := f.root(root{module: m})
	if read.isInModule && len(read.variables) == 0 {
		return []*eval.Instance{alone}
	}
	// Other paths are relative to the root, which a module that is called is not.
	calls := len(m.CallsHere())
	if read.isInModule || calls == 0 {
		found = append(found, alone)
	}
	for _, caller := range m.AllCallers() {
		var arguments []*module.Expr
		for _, name := range read.variables {
			for _, argument := range caller.InForce(name) {
				arguments = append(arguments, argument.Expr)
			}
		}
		switch {
		case caller.Kind == module.Test, len(found) > maxInstances:
		case caller.Kind == module.ModuleCall && (len(arguments) > 0 || calls <= fewCalls):
			found = append(found, f.called(caller.Block, arguments)...)
		case len(arguments) > 0:
			found = append(found, f.root(root{m, caller}))
		}
	}
	return found
}

// called returns the instances that a call makes, in each instance of the module around it.
func (f *Finder) called(call *module.Block, arguments []*module.Expr) (found []*eval.Instance) {
	for _, above := range f.instances(call.Module, readBy(arguments...)) {
		for _, repetition := range above.Expand(call).All {
			if repetition.Callee != nil && len(found) < maxInstances {
				found = append(found, repetition.Callee)
			}
		}
	}
	return found
}

func (f *Finder) root(r root) *eval.Instance {
	if f.roots[r] == nil {
		f.roots[r] = eval.New(r.module, eval.Setup{Inputs: r, Budget: eval.BudgetFor(budgetBytes), SkipsPlaces: true})
	}
	return f.roots[r].Root
}

// Given implements eval.Inputs.
func (r root) Given(in *eval.Instance, v *module.Variable) *eval.Term {
	if r.caller != nil {
		if given := in.Argument(r.caller, v.Name); given != nil {
			return given
		}
	}
	if entry := v.Autoloaded(); entry != nil {
		return in.Top.Eval(entry.Expr)
	}
	return nil
}

// reads is what expressions depend on, also through locals and loops.
type reads struct {
	variables []string
	// isInModule is set if they read path.module.
	isInModule bool
}

func readBy(exprs ...*module.Expr) (read reads) {
	seen := map[*module.Expr]bool{}
	for ; len(exprs) > 0; exprs = exprs[1:] {
		if seen[exprs[0]] {
			continue
		}
		seen[exprs[0]] = true
		for part := range exprs[0].All() {
			switch {
			case part.Ref == module.VariableRef:
				read.variables = module.Unique(append(read.variables, part.Name))
			case part.Ref == module.AmbientRef:
				read.isInModule = read.isInModule || part.Name == "path.module"
			case part.Ref == module.LocalRef && part.Module().Local(part.Name) != nil:
				exprs = append(slices.Clip(exprs), part.Module().Local(part.Name).Expr)
			case flow.Iterated(part) != nil:
				exprs = append(slices.Clip(exprs), flow.Iterated(part))
			}
		}
	}
	return read
}
