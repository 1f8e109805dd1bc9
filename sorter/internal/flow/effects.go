package flow

// Effect is what a function does to the order of its arguments.
type Effect int

// The effects.
const (
	// Opaque functions are not understood.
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
	// Sorts returns a list in an order that the caller asks for.
	Sorts
	// Splits returns a list in the order of a string.
	Splits
	// Decodes returns what a string describes.
	Decodes
	// Spells returns a string, Counts a number and Decides a bool.
	Spells
	Counts
	Decides
)

// Effects is the table of functions. End-to-end tests hold it against Terraform and OpenTofu.
var Effects = tabulate(map[Effect][]string{
	Chooses:  {"try", "sensitive", "nonsensitive", "tomap"},
	Unifies:  {"coalesce", "coalescelist"},
	Selects:  {"lookup", "element", "one"},
	Keeps:    {"tolist", "distinct", "compact", "slice", "reverse"},
	Chains:   {"concat"},
	Flattens: {"flatten"},
	Lists:    {"keys", "values"},
	Collects: {"toset", "setunion", "setintersection", "setsubtract"},
	Merges:   {"merge"},
	Zips:     {"zipmap"},
	Sorts:    {"sort", "range"},
	Splits:   {"split"},
	Decodes:  {"yamldecode", "jsondecode", "csvdecode"},
	Spells: {
		"tostring", "format", "join", "lower", "upper", "title", "replace", "substr", "trim", "trimspace", "trimprefix",
		"trimsuffix", "chomp", "basename", "dirname", "jsonencode", "yamlencode", "md5", "sha1", "sha256", "base64encode",
		"cidrhost", "cidrsubnet", "urlencode",
	},
	Counts:  {"tonumber", "length", "index", "parseint", "abs", "ceil", "floor", "min", "max", "sum"},
	Decides: {"tobool", "contains", "can", "alltrue", "anytrue", "startswith", "endswith"},
})

func tabulate(names map[Effect][]string) map[string]Effect {
	effects := map[string]Effect{}
	for effect, functions := range names {
		for _, name := range functions {
			effects[name] = effect
		}
	}
	return effects
}
