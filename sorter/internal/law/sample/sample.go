// Package sample generates modules whose dynamic blocks and list attributes lose their order, by composing
// the shapes that the engine supports.
package sample

import (
	"maps"
	"math/bits"
	"path"
	"slices"
	"strconv"
	"strings"

	"pgregory.net/rapid"

	"tflint-ruleset-unordered/sorter/internal/law"
)

// Module is a root module with a google_cloudbuild_trigger or a cloudflare_ruleset, in itself or in
// a child. A few do not plan.
type Module struct {
	Files law.Files
	// Block is the dotted path to the dynamic block or list attribute that the module is about.
	Block string
	// InputsOnly is set if nothing but map and set inputs loses order.
	InputsOnly bool
	// Legacy is set if the module, or only a root that calls it, must run on Terraform 0.13.
	Legacy bool
	// Merges is set if maps are merged on the way to the block, and EmptyInput if the
	// first caller leaves a map input empty, null or out.
	Merges, EmptyInput bool
	// StrangerPassesMaps is set if the caller out of reach writes a map where blocks come from, or a list
	// in its place.
	StrangerPassesMaps bool
	// StrangerTakesDefault is set if it leaves out an input whose default has elements.
	StrangerTakesDefault bool
	// NeedsTerraform is set if the module has a typed output, or reads what its provider computes.
	NeedsTerraform bool
	// Edits are changes to values that someone may make later, each on its own.
	Edits []law.Edit

	// written names the elements of Block in resource, which is its first caller's first instance.
	written  law.Order
	resource string
	// ambiguous is set where a fix may fairly choose another order than written.
	ambiguous bool
	// stranger calls the module from a root that is not in Files.
	stranger law.Files
}

// Modules generates modules. They shrink towards the first choice at every step.
func Modules() *rapid.Generator[Module] {
	return rapid.Custom(func(t *rapid.T) Module { return (&generator{t: t}).module() })
}

// GoString is how rapid prints a failing module.
func (m Module) GoString() string { return "\n" + m.Files.String() }

// Written names the elements of Block, for the first caller and instance, in the order written.
// It is not known where a fix has a choice, nor where the plan of Files shows that conversions
// made other elements than the generator foresaw.
func (m Module) Written(plan law.Outcome) (order law.Order, known bool) {
	sorted := func(o law.Order) []string { return slices.Sorted(slices.Values(o)) }
	return m.written, !m.ambiguous && slices.Equal(sorted(m.written), sorted(m.Planned(plan)))
}

// NeedsCloudflare reports whether the module has a resource of another provider than Google's, which has
// no list of objects among its attributes.
func (m Module) NeedsCloudflare() bool { return m.Block == rulesAttribute }

// Planned returns the counterpart of Written in a plan.
func (m Module) Planned(plan law.Outcome) law.Order {
	if m.Block == argsAttribute {
		return plan.Pick(m.resource, "build.0.step.0.args.*")
	}
	if m.Block == rulesAttribute {
		return plan.Pick(m.resource, "rules.*.name")
	}
	steps := plan.Pick(m.resource, "build.0.step.*.name")
	if m.Block == stepBlock {
		return steps[min(1, len(steps)):] // The first step is static.
	}
	outer := slices.Index(steps, strconv.Quote(worlds[0]))
	return plan.Pick(m.resource, "build.0.step."+strconv.Itoa(outer)+".volumes.*.name")
}

// CalledByStranger returns a root that calls the module in files, fixed or not, with values of
// its own.
func (m Module) CalledByStranger(files law.Files) law.Files {
	root := maps.Clone(m.stranger)
	for name, text := range files {
		root[path.Join(library, name)] = text
	}
	return root
}

// generator collects the parts of one module while its feed is drawn.
type generator struct {
	t *rapid.T
	// secrets, unknowns and comments allow those things in this module.
	secrets, unknowns, comments bool
	secrecy                     secrecy
	// secretNames makes sensitive some of the strings that become keys.
	secretNames bool
	// marks allows collections that are secret as a whole, and that hold Secret or Private.
	marks bool
	// unseen is set while the values of the caller out of reach are drawn.
	unseen bool
	// nameField is the attribute that names a record.
	nameField string
	// nestsValue is set if a nested dynamic block reads the outer iterator.
	nestsValue bool
	// keysByValue is set if a value that may be sensitive has a say in the keys of a map.
	keysByValue bool
	// legacy modules support Terraform 0.13, which has neither optional() nor nullable.
	legacy bool
	// ignoresKeys keeps the blocks from reading a key where they can.
	ignoresKeys bool
	// sparse records may leave out an optional attribute.
	sparse bool

	declarations []string
	inputs       []*input
	carriers     []*carrier
	// files are in the module's folder, beside main.tf.
	files map[string]string
	// rootFiles are those that the module reads from path.root.
	rootFiles map[string]string
	edits     []law.Edit
	// untyped names the slots that no type converts, by the expression that reads them, and iterated
	// is the one of them that the block iterates as it is. Callers may pass it a list for a map.
	untyped  map[string]string
	iterated string
	// mapsDrawn counts the maps written for slots, and the others are as in Module.
	mapsDrawn                          int
	merges, emptyInput, needsTerraform bool
	// losesLocally records that order is lost by more than an input's type.
	losesLocally bool
	names        map[string]int
}

// below draws a number under n. It is built from bits because rapid's ranges favour small values.
func (g *generator) below(n int) int {
	drawn := 0
	for range bits.Len(uint(n - 1)) {
		drawn *= 2
		if rapid.Bool().Draw(g.t, "") {
			drawn++
		}
	}
	return drawn % n
}

// oneIn is true once in n draws, for n a power of two.
func (g *generator) oneIn(n int) bool { return g.below(n) == n-1 }

func pick[T any](g *generator, choices ...T) T { return choices[g.below(len(choices))] }

// name returns a name that the module has not used yet.
func (g *generator) name(stem string) string {
	if g.names[stem]++; g.names[stem] > 1 {
		return stem + strconv.Itoa(g.names[stem])
	}
	return stem
}

// named returns an expression that reads the name of a record by this module's word for it.
func (g *generator) named(expr string) string {
	return strings.ReplaceAll(expr, ".name", "."+g.nameField)
}

func (g *generator) declare(block string) { g.declarations = append(g.declarations, block) }
