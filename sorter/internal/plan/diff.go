package plan

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// Kind says how a list changes.
type Kind string

// The kinds, most telling first.
const (
	// Reorder lists hold the same elements in another order.
	Reorder Kind = "reorder"
	// Shift lists gain or lose elements, which pushes the others to new indexes.
	Shift Kind = "shift"
	// Modified lists really change.
	Modified Kind = "change"
	// Unknown lists are known only after apply.
	Unknown Kind = "unknown"
)

// Rule returns the name under which reports list the kind.
func (k Kind) Rule() string { return "unordered_plan_" + string(k) }

// List is a list that the plan changes.
type List struct {
	// Resource is the address of the instance, and Path leads to the list by its planned indexes.
	Resource, Path string
	Kind           Kind
	// Moved is set if deployed elements pass each other, and Replaces if the change to the list forces
	// replacement.
	Moved, Replaces bool
	// Deployed and Planned name the elements, by the attributes in NamedBy if they are objects.
	Deployed, Planned, NamedBy []string
	// Sensitive is set if values were kept out of the names.
	Sensitive bool
	Cause     Cause
	// Outcome says whether the source can be aligned. Reason says why not, or why that is unsafe, and
	// Obstacle is the other use that stands in the way.
	Outcome  Outcome
	Reason   string
	Obstacle Site

	resource *tfjson.ResourceChange
	block    *module.Block
	// names is Path without its indexes.
	names   []string
	planned *value
	pairing *pairing
}

// differ collects the changed lists of one resource.
type differ struct {
	resource *tfjson.ResourceChange
	secrets  *secrets
	// isSet reports whether the provider stores the blocks at a path as a set.
	isSet func(names []string) bool
	lists []*List
}

// route leads to a value. Below a sensitive value, even keys are secret.
type route struct {
	text   string
	names  []string
	hidden bool
}

func (d *differ) into(at route, name string) route {
	switch {
	case at.hidden || d.secrets.reveals(name):
		at.text += "[(sensitive)]"
	case !hclsyntax.ValidIdentifier(name):
		at.text += fmt.Sprintf("[%q]", name)
	case at.text == "":
		at.text = name
	default:
		at.text += "." + name
	}
	at.names = append(slices.Clip(at.names), name)
	return at
}

// compare reports whether planned differs from deployed by more than order.
func (d *differ) compare(deployed, planned *value, at route) (modified bool) {
	at.hidden = at.hidden || deployed.sensitive || planned.sensitive
	switch {
	case planned.prior == deployed && unchanged(deployed, planned):
		return false
	case deployed.kind == list && planned.kind == unknown:
		d.add(&List{Kind: Unknown, planned: planned, pairing: match(deployed.items, nil)}, at)
		return true
	case deployed.kind == list && planned.kind == null, planned.kind == list && (deployed.kind == list || deployed.kind == null):
		return d.compareLists(deployed, planned, at)
	case deployed.kind == object && planned.kind == object:
		for _, name := range fieldNames(deployed, planned) {
			was, field := deployed.field(name), planned.field(name)
			if (!was.empty() || !field.empty()) && (!field.unset || !field.column.computed()) {
				modified = d.compare(was, field, d.into(at, name)) || modified
			}
		}
		return modified
	case planned.kind == scalar:
		return !sameScalar(deployed, planned)
	}
	return deployed.kind != planned.kind
}

func (d *differ) compareLists(deployed, planned *value, at route) (modified bool) {
	p := match(deployed.items, planned.items)
	first := len(d.lists)
	for i, slot := range p.slot {
		if slot != unmatched {
			item := at
			item.text += fmt.Sprintf("[%d]", i)
			modified = d.compare(deployed.items[slot], planned.items[i], item) || modified
		}
	}
	added, removed := p.leftovers()
	resized := len(added)+len(removed) > 0
	l := &List{Kind: Modified, Moved: p.moved(), planned: planned, pairing: p}
	switch {
	case d.isSet(at.names) || planned.bond == resorted && resized:
		// Terraform chooses the order of a set, so only its members count.
		l.Moved, l.pairing.fixed = false, true
		if !modified && !resized {
			return false
		}
	case !modified && !resized && !l.Moved:
		return false
	case !modified && !resized:
		l.Kind = Reorder
	case !modified && !l.Moved && !p.ambiguous && p.displaced():
		l.Kind = Shift
	}
	// A lone block is a group of attributes, not a list to its readers.
	if len(p.slot) > 1 || len(p.taker) > 1 || deployed.item(0).kind != object && planned.item(0).kind != object {
		nested := slices.Clone(d.lists[first:])
		d.lists = d.lists[:first]
		d.add(l, at)
		d.lists = append(d.lists, nested...)
	}
	return modified || resized
}

func (d *differ) add(l *List, at route) {
	l.Resource, l.Path, l.resource, l.names = d.resource.Address, at.text, d.resource, at.names
	l.Replaces = slices.ContainsFunc(d.resource.Change.ReplacePaths, func(path any) bool { return overlaps(path, at.names) })
	// A mark belongs to an index, so an element that is marked anywhere hides its whole column.
	marked := map[*column]bool{}
	for _, element := range slices.Concat(l.pairing.deployed, l.pairing.planned) {
		element.contains(func(v *value) bool {
			marked[v.column] = marked[v.column] || v.sensitive
			return false
		})
	}
	l.Deployed, l.Planned, l.NamedBy = l.pairing.names(func(leaf *value) bool {
		hidden := at.hidden || marked[leaf.column] || d.secrets.reveals(leaf.text) || d.secrets.reveals(leaf.written())
		l.Sensitive = l.Sensitive || hidden
		return !hidden
	})
	l.Sensitive = l.Sensitive || at.hidden || slices.Contains(slices.Collect(maps.Values(marked)), true)
	d.lists = append(d.lists, l)
}

// overlaps reports whether a path from replace_paths leads to, into or through the list at names.
func overlaps(path any, names []string) bool {
	steps, _ := path.([]any)
	for _, step := range steps {
		if name, ok := step.(string); ok && len(names) > 0 {
			if name != names[0] {
				return false
			}
			names = names[1:]
		}
	}
	return len(steps) > 0
}
