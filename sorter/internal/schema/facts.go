package schema

import "tflint-ruleset-unordered/sorter/internal/schema/index"

// Kind is the kind of a top-level block.
type Kind int

// The kinds. An Action has its arguments in a block, so its paths start with "config".
const (
	Resource Kind = iota
	Data
	Provider
	Ephemeral
	Action
)

var kindNames = [...]string{
	Resource: "resource", Data: "data", Provider: "provider", Ephemeral: "ephemeral", Action: "action",
}

// Target names a nested block or an attribute.
type Target struct {
	Kind Kind
	// Type is the type of the resource or the like, or the provider's name.
	Type string
	// Path holds the names of the blocks and attributes, outermost first, without indexes or keys.
	Path []string
	// IsBlock passes over the versions in which the path is an attribute that takes no blocks.
	IsBlock bool
	// Provider may be left out.
	Provider Requirement
	// Argument, if set, returns the constant string at a path in the same top-level block, or "".
	Argument func(path ...string) string
}

// Requirement is the provider that a module asks for. The zero value is the newest version of the
// provider that the type's name starts with.
type Requirement struct {
	// Name is the last part of the provider's source address.
	Name string
	// The major version is at least From, and less than Below unless that is 0.
	From, Below int
}

// Facts are what is known about a Target.
type Facts struct {
	Nesting Nesting
	// Form is meaningful for a List, a Set and a Map.
	Form Form
	// Effect is meaningful for a List.
	Effect Effect
	// Causes names the fields of an element that force a Replace, if the provider names any, or the
	// resource's attributes that show a NewVersion.
	Causes []string
	// MeasuredOn is the major version that was measured, if that is not the one in use. Else it is 0.
	MeasuredOn int

	Weight Weight
	// Reason is a lower-case clause that explains the Weight.
	Reason string
	// IsConfigured means that the Weight is the user's word, which wins over the Effect.
	IsConfigured bool
}

// Nesting is how a provider stores the blocks of one name, or an attribute.
type Nesting int

// The nestings. Only a List can hold several elements in an order of the author's.
const (
	// Unknown is for a type that no schema describes.
	Unknown Nesting = iota
	List
	Set
	One
	Map
	// Absent is for a known type that has no such block or collection in any known version.
	Absent
	// Sorted is for a list that the provider wants sorted, whatever the author wrote.
	Sorted
	// Limited is for a list that takes any number of items, of which one can work.
	Limited
)

// MayBeList reports whether the provider keeps a list in an order of the author's, or may.
func (n Nesting) MayBeList() bool { return n == List || n == Unknown }

// IsPinned reports whether a plan shows the order of a list, although the author has none to choose.
func (n Nesting) IsPinned() bool { return n == Sorted || n == Limited }

// TakesOne reports whether a second element cannot work.
func (n Nesting) TakesOne() bool { return n == One || n == Limited }

var nestings = map[index.Mode]Nesting{
	index.List: List, index.Set: Set, index.One: One, index.Capped: One, index.Map: Map,
}

// Form is what a collection holds.
type Form int

// The forms. Terraform takes some attributes of Objects as blocks too.
const (
	Blocks Form = iota
	Objects
	// Values are strings, numbers and whatever else is no object.
	Values
)

var forms = map[index.Form]Form{
	index.Block: Blocks, index.Either: Objects, index.Objects: Objects, index.Values: Values,
}

// Effect is what a provider plans when the elements of a list are reordered.
type Effect int

// The effects.
const (
	NotMeasured Effect = iota
	// Stateless is for the lists of data sources, providers and the like, which are never replaced.
	Stateless
	// NoDiff holds for a pure reordering. An insertion still shifts the elements after it.
	NoDiff
	Update
	// NewVersion is an update that changes an attribute which other resources follow.
	NewVersion
	Replace
)

var effects = map[index.Effect]Effect{
	index.NoDiff: NoDiff, index.Update: Update, index.NewVersion: NewVersion, index.Replace: Replace,
}

// Disrupts reports whether a reordering reaches beyond an update in place.
func (e Effect) Disrupts() bool { return e == NewVersion || e == Replace }

// Weight is how much the order of a list matters, as far as a provider cannot tell.
type Weight int

// The weights.
const (
	Ordinary Weight = iota
	Harmless
	// Significant elements behave differently in another order.
	Significant
	// Disruptive elements replace or interrupt something when they move.
	Disruptive
)
