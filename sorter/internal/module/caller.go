package module

import (
	"path/filepath"
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/source"
)

// Caller is anything in the repository that sets a module's variables. Whatever its kind, each value
// that it gives is an Attribute, called an argument.
type Caller struct {
	Kind CallerKind
	// Name tells it from the other callers in its folder.
	Name string
	// File and Start are where it begins.
	File  *source.File
	Start int
	// Block is nil for a tfvars file and for a unit.
	Block *Block

	form form
}

// CallerKind says how a Caller is written. Each kind has a file of its own.
type CallerKind int

// The kinds.
const (
	ModuleCall CallerKind = iota // a module block
	Tfvars                       // a tfvars file
	Test                         // a variables block in a test
	Unit                         // a terragrunt.hcl, with the files that it includes
	Component                    // a component block of Terraform Stacks
)

// form is what the kinds differ in.
type form interface {
	callees() []*Module
	arguments(name string) []*Attribute
	// gap is asked about the variables of callees, and about all if it is not known what is called.
	gap(v *Variable) *Gap
}

// Gap is a place that has a say in a module's variables, but cannot be followed.
type Gap struct {
	File  *source.File
	Start int
	// Reason is a clause about that place, such as "the source cannot be evaluated".
	Reason string
}

func gapAt(e *Expr, reason string) *Gap { return &Gap{File: e.File(), Start: e.Start, Reason: reason} }

// Callees returns the valid modules whose variables the caller sets. There are several if a test
// file runs several, or if a unit chooses its source by a condition that cannot be evaluated.
func (c *Caller) Callees() []*Module { return c.form.callees() }

// Arguments returns what the caller gives to a variable. Of several, the later overrides the earlier.
func (c *Caller) Arguments(name string) []*Attribute { return c.form.arguments(name) }

// InForce returns those of Arguments that may have an effect, and for a unit those in the tfvars
// files that it passes.
func (c *Caller) InForce(name string) []*Attribute {
	switch form := c.form.(type) {
	case *unit:
		return form.inForce(name)
	case *component:
		return form.inputs.inForce(name)
	default:
		return c.Arguments(name)
	}
}

// Joins reports whether the caller gives a variable all that is InForce, joined by a deep merge.
func (c *Caller) Joins(name string) bool {
	u, isUnit := c.form.(*unit)
	return isUnit && u.joins(name)
}

// Gap says why Arguments may not be all that the caller does with a variable, or returns nil.
func (c *Caller) Gap(v *Variable) *Gap { return c.form.gap(v) }

// UnknownInputs returns the part of a unit's or component's inputs that may set a variable, and cannot
// be evaluated, or nil.
func (c *Caller) UnknownInputs(v *Variable) *Gap { return c.inputs().gap(v) }

func (c *Caller) inputs() inputs {
	switch form := c.form.(type) {
	case *unit:
		return form.inputs
	case *component:
		return form.inputs
	default:
		return inputs{}
	}
}

// LastArgument returns the argument behind which a new one belongs, or nil if there is no place that
// holds for this caller alone.
func (c *Caller) LastArgument() *Attribute {
	if c.Kind == ModuleCall {
		return c.Block.Attributes[len(c.Block.Attributes)-1]
	}
	return c.inputs().last(c.File)
}

var sampleFolders = []string{"example", "examples", "sample", "samples", "test", "tests", "fixture", "fixtures"}

// isSampleOf reports whether the caller is a test or an example of a module. A module that has no
// other callers here has its real ones elsewhere.
func (c *Caller) isSampleOf(m *Module) bool {
	way, _ := filepath.Rel(m.Dir, filepath.Dir(c.File.Path))
	return c.Kind == Test || slices.ContainsFunc(strings.Split(filepath.ToSlash(way), "/"), func(folder string) bool {
		return slices.Contains(sampleFolders, strings.ToLower(strings.TrimLeft(folder, "._")))
	})
}

// outsiders are the callers of a module, apart from its own tfvars files and tests.
type outsiders struct {
	callers []*Caller
	// withOwn is nil until allCallers is asked.
	withOwn []*Caller
	// private is nil until PrivateCallers is asked.
	private *[]*Caller
	// err is set if a module that may be a caller is not valid.
	err error
}

// CalledBy finds the module's callers under the workspace's search roots, apart from its own tfvars
// files and tests. The first call reads every configuration file there, so checks ask only when the
// module alone cannot tell.
func (m *Module) CalledBy() []*Caller { return m.outsiders().callers }

// AllCallers is CalledBy with the module's own tfvars files and tests.
func (m *Module) AllCallers() []*Caller { return slices.Clone(m.allCallers()) }

func (m *Module) allCallers() []*Caller {
	found := m.outsiders()
	if found.withOwn == nil {
		found.withOwn = Unique(slices.Concat(m.ownCallers(), found.callers))
	}
	return found.withOwn
}

func (m *Module) outsiders() *outsiders {
	w := m.Workspace
	if w.callers[m] != nil {
		return w.callers[m]
	}
	found := &outsiders{}
	w.callers[m] = found
	if m.IsInstalled() {
		found.callers = w.installedCalls(m)
	}
	for _, dir := range w.mentioning(m) {
		other := w.Module(dir)
		if len(other.Errors) > 0 {
			found.err = other.Errors[0]
			continue
		}
		found.callers = append(found.callers, other.callsTo(m)...)
		if other != m {
			found.callers = append(found.callers, other.testsOf(m)...)
		}
	}
	found.callers = slices.Concat(found.callers, w.estate().callers[m], m.namesakes())
	found.withOwn, found.private = nil, nil // Whoever has asked meanwhile has seen only some.
	return found
}

// Settings returns what the module's own tfvars files and tests give to the variable.
func (v *Variable) Settings() []*Attribute {
	if v.settings == nil {
		v.settings = new(argumentsOf(v.Block.Module.ownCallers(), v.Name))
	}
	return slices.Clone(*v.settings)
}

// Arguments returns every value in reach that is given to the variable, apart from its default.
func (v *Variable) Arguments() []*Attribute {
	return Unique(append(v.Settings(), argumentsOf(v.Block.Module.CalledBy(), v.Name)...))
}

// argumentsOf lists an argument once, although several units may include it.
func argumentsOf(callers []*Caller, name string) (found []*Attribute) {
	for _, c := range callers {
		found = append(found, c.Arguments(name)...)
	}
	return Unique(found)
}

// HasRealCallers reports whether anything but examples and tests sets the variable or calls its module.
func (v *Variable) HasRealCallers() bool {
	m := v.Block.Module
	isReal := func(c *Caller) bool { return !c.isSampleOf(m) && (c.Kind != Tfvars || len(c.Arguments(v.Name)) > 0) }
	return slices.ContainsFunc(m.allCallers(), isReal)
}

// Gap returns a place that may set or read the variable although Arguments lacks it, or nil. While
// there is one, neither the variable's type nor the meaning of its order may change.
func (v *Variable) Gap() *Gap {
	m := v.Block.Module
	for _, c := range slices.Concat(m.CalledBy(), m.Workspace.lostCalls(), m.Workspace.estate().lost) {
		if gap := c.Gap(v); gap != nil {
			return gap
		}
	}
	return strayTfvars(v)
}
