package module

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tflint-ruleset-unordered/sorter/internal/source"
)

// ResourceReferences returns, by address, the references to the resources and data sources of one
// type, in the module and its tests. It parses only the items that name the type.
func (m *Module) ResourceReferences(resourceType string) map[string][]*Expr {
	found := map[string][]*Expr{}
	for _, item := range slices.Concat(m.items, m.valueFiles().testItems) {
		if !item.Mentions(resourceType) && len(m.overridesOf(item)) == 0 {
			continue
		}
		for e := range m.block(item).Exprs() {
			if e.Ref == ResourceRef {
				found[e.Name] = append(found[e.Name], e)
			}
		}
	}
	return found
}

// SelfAttribute returns the name in self.NAME, if e is such a reference.
func (e *Expr) SelfAttribute() (string, bool) {
	name, isSelf := strings.CutPrefix(e.Name, "self.")
	return name, isSelf && e.Ref == ResourceRef
}

// IgnoredChange is one entry of ignore_changes, with the names and indexes that it is made of.
type IgnoredChange struct {
	Expr  *Expr
	Steps []string
}

// IgnoredChanges returns the entries of a resource's ignore_changes.
func (b *Block) IgnoredChanges() (found []IgnoredChange) {
	for _, inner := range b.Blocks {
		if list := inner.Expr("ignore_changes"); inner.Type == "lifecycle" && list != nil {
			for _, entry := range list.Args {
				found = append(found, IgnoredChange{entry, relativeSteps(entry)})
			}
		}
	}
	return found
}

// IgnoresChangesAt reports whether ignore_changes covers all that is at a path of names. The 0 in
// spec[0].port is taken for the only block of its name.
func (b *Block) IgnoresChangesAt(path []string) bool {
	ignoresAll := func(inner *Block) bool {
		list := inner.Expr("ignore_changes")
		return inner.Type == "lifecycle" && list != nil && hcl.ExprAsKeyword(list.Node) == "all"
	}
	covers := func(ignored IgnoredChange) bool {
		names := slices.DeleteFunc(slices.Clone(ignored.Steps), func(step string) bool { return step == "0" })
		if len(names) == len(path) {
			return slices.Equal(names, path) && ignored.Steps[len(ignored.Steps)-1] != "0"
		}
		return len(names) > 0 && len(names) < len(path) && slices.Equal(names, path[:len(names)])
	}
	return slices.ContainsFunc(b.Blocks, ignoresAll) || slices.ContainsFunc(b.IgnoredChanges(), covers)
}

// relativeSteps reads port[0].name, which Terraform also takes in quotes.
func relativeSteps(e *Expr) (steps []string) {
	node := e.Node
	if quoted, ok := e.AsKey(); ok {
		node, _ = hclsyntax.ParseExpression([]byte(quoted), "", hcl.InitialPos)
	}
	traversal, _ := hcl.AbsTraversalForExpr(node)
	for _, step := range traversal {
		name, _ := KeyText(stepKey(step))
		steps = append(steps, name)
	}
	return steps
}

// AttributesAt returns the attributes that overlap a range in one of the module's files, which
// include its tfvars files and tests.
func (m *Module) AttributesAt(file *source.File, start, end int) (found []*Attribute) {
	items, _ := file.Items()
	first, _ := slices.BinarySearchFunc(items, start, func(item *source.Item, at int) int { return item.End - at })
	for _, item := range items[first:] {
		if item.Start > end {
			break
		}
		if !item.IsBlock {
			found = append(found, m.topLevel(item)...)
			continue
		}
		for b := range m.block(item).All() {
			found = append(found, b.Attributes...)
		}
	}
	return slices.DeleteFunc(found, func(a *Attribute) bool {
		return a.File.Path != file.Path || a.Start > end || a.End <= start
	})
}

// topLevel returns a tfvars entry, or the inputs of a Terragrunt file: one by one, if it is an object.
func (m *Module) topLevel(item *source.Item) []*Attribute {
	switch inputs := m.ownInputs(); {
	case source.IsVariables(item.File.Path):
		return m.Workspace.tfvars(item.File.Path).Arguments(item.Name)
	case inputs == nil || item.Name != "inputs":
		return nil
	default:
		if named := m.Workspace.estate().layers[layerKey{m, inputs}]; len(named) == len(inputs.Entries()) {
			return slices.Collect(maps.Values(named))
		}
		return []*Attribute{inputs.Attribute}
	}
}

// References returns every reference to a variable, a local or a module call. For variables that
// includes the module's tests.
func (m *Module) References(kind RefKind, name string) []*Expr {
	if m.references == nil {
		m.references = map[referent][]*Expr{}
		blocks := append(m.tests(), listOf(m.top)...)
		for _, item := range m.items {
			if mayRefer(item) || len(m.overridesOf(item)) > 0 {
				blocks = append(blocks, m.block(item))
			}
		}
		for _, b := range blocks {
			for e := range b.Exprs() {
				if e.Ref == VariableRef || e.Ref == LocalRef || e.Ref == CallRef {
					key := referent{e.Ref, e.Name}
					m.references[key] = append(m.references[key], e)
				}
			}
		}
	}
	return m.references[referent{kind, name}]
}

type referent struct {
	kind RefKind
	name string
}

// mayRefer spares parsing the items whose text names no variable, local or call. The word variable itself
// holds "var", so there only a validation counts.
func mayRefer(item *source.Item) bool {
	mayReadVariable := !isVariable(item) && item.Mentions("var") || item.Mentions("validation")
	return mayReadVariable || item.Mentions("local") || item.Mentions("module")
}
