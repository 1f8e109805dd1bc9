// Package sample generates modules whose dynamic blocks lose their order, by composing the shapes
// that the engine supports.
package sample

import (
	"maps"
	"math/bits"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pgregory.net/rapid"

	"tflint-ruleset-unordered/sorter/internal/law"
)

// Module is a root module with a google_cloudbuild_trigger, in itself or in a child.
// A few do not plan.
type Module struct {
	Files law.Files
	// Block is the dotted path to the dynamic block that the module is about.
	Block string
	// InputsOnly is set if nothing but map and set inputs loses order.
	InputsOnly bool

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

// Planned returns the counterpart of Written in a plan.
func (m Module) Planned(plan law.Outcome) law.Order {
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

var firstKey = regexp.MustCompile(`\btest( += |": )`)

// EditedLater returns files in which the callers have renamed a key of their maps, and have left
// any order list as it was.
func EditedLater(files law.Files) law.Files {
	edited := maps.Clone(files)
	_, rootIsCaller := files[folders[1][0]+"/main.tf"]
	for name, text := range files {
		if strings.Contains(name, ".tfvars") || rootIsCaller && name == "main.tf" {
			edited[name] = firstKey.ReplaceAll(text, []byte("added$1"))
		}
	}
	return edited
}

// generator collects the parts of one module while its feed is drawn.
type generator struct {
	t *rapid.T
	// secrets, unknowns and comments allow those things in this module.
	secrets, unknowns, comments bool
	// nestsValue is set if a nested dynamic block reads the outer iterator.
	nestsValue bool
	// legacy modules support Terraform 0.13, which has neither optional() nor nullable.
	legacy bool
	// sparse records may leave out an optional attribute.
	sparse bool

	declarations []string
	inputs       []*input
	carriers     []*carrier
	// files are in the module's folder, beside main.tf.
	files map[string]string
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

func (g *generator) declare(block string) { g.declarations = append(g.declarations, block) }
