// Package funcs describes Terraform's functions, one row each: how to compute it, what it does to the
// order and the type of its arguments, and which of them it passes on. To teach the project a function,
// add its row to table.go and an example to the end-to-end test, which holds the rows against Terraform
// and OpenTofu.
package funcs

import (
	"maps"

	"github.com/zclconf/go-cty/cty/function"
)

// Row is what is known about one function. The zero Row is a function that is not understood.
type Row struct {
	Effect Effect
	Passes Passing
	// Members is set if the members of the result have one type, whatever the arguments hold.
	Members Members

	traits Trait
	// impl is the zero Function if the result cannot be computed from the arguments alone.
	impl function.Function
}

// Of returns the row of a function.
func Of(name string) Row { return table[name] }

// Has reports whether the function has one of the traits.
func (r Row) Has(traits Trait) bool { return r.traits&traits != 0 }

// IsComputable reports whether Implementations holds the function.
func (r Row) IsComputable() bool { return r.impl != function.Function{} }

// Table returns all the rows by name.
func Table() map[string]Row { return maps.Clone(table) }

// Implementations returns the functions that can be computed, as HCL takes them.
func Implementations() map[string]function.Function {
	all := map[string]function.Function{}
	for name, row := range table {
		if row.IsComputable() {
			all[name] = row.impl
		}
	}
	return all
}

// Effect is what a function does to the order of its arguments.
type Effect int

// The effects.
const (
	// Opaque functions have a result whose order is not followed.
	Opaque Effect = iota
	// Chooses returns one of its arguments as it is.
	Chooses
	// Unifies returns one of its arguments, converted to a type that fits all of them.
	Unifies
	// Selects returns one member of its first argument.
	Selects
	// Keeps returns a sequence of its first argument's members, in their order.
	Keeps
	// Chains returns the members of all its arguments, one after another.
	Chains
	// Flattens is Chains at every depth.
	Flattens
	// Lists returns the keys or values of a map, sorted by key.
	Lists
	// Collects returns a set.
	Collects
	// Merges returns one map from several.
	Merges
	// Zips returns a map from a list of keys and a list of values.
	Zips
	// Multiplies returns every combination of one member from each argument.
	Multiplies
	// Chunks cuts a list into lists.
	Chunks
	// Derives returns at most one member for each position in the lists that it is given, in their order.
	Derives
	// Transposes returns a map that lists, for each string in the lists of a map, the keys that had it.
	Transposes
	// Finds returns a set of things that nobody has listed.
	Finds
	// Sorts returns a list in an order that the caller asks for.
	Sorts
	// Splits returns a list in the order of a string.
	Splits
	// Decodes returns what a string describes.
	Decodes
	// Converts returns its first argument as the type that its second spells.
	Converts
	// Spells returns a string, Counts a number and Decides a bool.
	Spells
	Counts
	Decides
)

// Passing says which parts of a collection among the arguments arrive in the result.
type Passing int

// The ways of passing.
const (
	// Consumes may read all of an argument, and passes on nothing that can be followed.
	Consumes Passing = iota
	// Ignores reads no part of it.
	Ignores
	// Whole passes every member on as it is.
	Whole
	// Unified passes the members on, converted to one type.
	Unified
	// Member passes on the member that the second argument names, and Element any one.
	Member
	Element
	// Size reads only how many members there are, and Keys only their names.
	Size
	Keys
	// Values passes the members on without their names.
	Values
	// Leaves passes on whatever is no list or set, at any depth.
	Leaves
)

// Members is the type of the members of a result.
type Members int

// The member types.
const (
	AsGiven Members = iota
	Strings
	Numbers
)

// Trait is a property that several functions share.
type Trait uint

// The traits.
const (
	// IgnoresOrder gives the same result for any order of a list that it is given.
	IgnoresOrder Trait = 1 << iota
	// OnlyMoves gives the same members for any order of a list that it is given, in another order.
	OnlyMoves
	// Positional takes, groups or finds the members of a list by their position.
	Positional
	// ReadsPart returns or tests a part of a text, which depends on where its pieces stand.
	ReadsPart
	// Casts changes only the kind of its collection, so an empty one stays empty.
	Casts
	// Joins has the keys or elements of all its arguments, and KeyedByFirst has those of its first as keys.
	Joins
	KeyedByFirst
	// Drops leaves some elements of its list out.
	Drops
	// Dedupes compares whole elements, to leave out repeats.
	Dedupes
	// Listifies converts its first argument to a list or set of one type before anything else.
	Listifies
	// FallsBack may return a later argument, as it is or converted, in the place of its first.
	FallsBack
	// Recovers goes on when an argument fails.
	Recovers
	// Coerces converts each argument to a string or a number, so whether it was 80 or "80" does not show.
	Coerces
	// EditsText changes or tests the letters of a string, which nobody does to an index.
	EditsText
	// Hides makes its result sensitive, and Reveals makes it plain.
	Hides
	Reveals
	// Hashes returns a digest, and Encodes a text from which the argument can be read back.
	Hashes
	Encodes
	// ReadsFile takes a path first.
	ReadsFile
	// UnknownUntilApply has no result in a plan.
	UnknownUntilApply
	// Grows may return far more elements than it is given.
	Grows
)
