// Package module gives configuration its structure: modules, their declarations and callers, and
// expressions whose references are resolved. Everything is parsed on first use, so a Workspace is
// not safe for concurrent use.
package module

import (
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tflint-ruleset-unordered/sorter/internal/source"
)

// Module is the configuration in one folder. A Terragrunt file and a stack, which have locals too, are
// each the scope of a Module that nothing calls.
type Module struct {
	Dir       string
	Workspace *Workspace
	// Files are the configuration files in effect, override files last.
	Files []*source.File
	// Errors are the *source.Error of each file that is not valid. Such a module is not analysed.
	Errors []error

	// declared lists the items of each address: a declaration, then its overrides.
	declared    map[string][]*source.Item
	items       []*source.Item
	itemsByType map[string][]*source.Item
	blocks      map[*source.Item]*Block
	// entries are those of the tfvars files whose home the module is.
	entries    map[*source.Item]*Attribute
	variables  map[string]*Variable
	locals     map[string]*Attribute
	references map[referent][]*Expr
	decoded    map[string]*Expr
	dynamics   []*Block
	callees    map[*source.Item][]string
	callsByDir map[string][]*source.Item
	values     *values
	providers  *providers
	requires   map[Release]bool
	hidden     map[string]bool
	shadowed   []*source.File
	reading    *reading
	// top holds the top-level attributes of a Terragrunt file.
	top *Block
}

func newModule(w *Workspace, dir string) *Module {
	return &Module{
		Dir: dir, Workspace: w,
		declared: map[string][]*source.Item{}, blocks: map[*source.Item]*Block{},
		entries: map[*source.Item]*Attribute{}, requires: map[Release]bool{},
		variables: map[string]*Variable{}, decoded: map[string]*Expr{}, callees: map[*source.Item][]string{},
	}
}

func (m *Module) load() {
	folder := m.Workspace.Store.List(m.Dir)
	if folder.Err != nil {
		m.Errors = append(m.Errors, &source.Error{Path: m.Dir, Message: folder.Err.Error()})
	}
	for _, overrides := range []bool{false, true} {
		for _, path := range folder.Files {
			if source.IsConfiguration(path) && source.IsOverride(path) == overrides {
				m.loadFile(path, slices.Contains(folder.Files, source.TofuTwin(path)))
			}
		}
	}
}

func (m *Module) loadFile(path string, shadowed bool) {
	file, items, err := m.Workspace.items(path)
	switch {
	case err != nil:
		m.Errors = append(m.Errors, err)
		return
	case shadowed:
		m.shadowed = append(m.shadowed, file)
		return
	}
	m.Files = append(m.Files, file)
	for _, item := range items {
		if !item.IsBlock {
			continue
		}
		address := addressOf(item)
		if len(m.declared[address]) == 0 || !overrides(item) {
			m.items = append(m.items, item)
		}
		m.declared[address] = append(m.declared[address], item)
	}
}

func addressOf(item *source.Item) string {
	return (&Block{Type: item.Name, Labels: item.Labels}).Address()
}

func overrides(item *source.Item) bool {
	return source.IsOverride(item.File.Path) && len(item.Labels) > 0
}

// PathTo names a file as a message about this module does.
func (m *Module) PathTo(file *source.File) string {
	if path, err := filepath.Rel(m.Dir, file.Path); err == nil {
		return filepath.ToSlash(path)
	}
	return file.Path
}

func (m *Module) block(item *source.Item) *Block {
	b := m.blocks[item]
	if b == nil {
		b = m.newBlock(item.File, item.Block(), nil, nil)
		m.blocks[item] = b
		for _, other := range m.overridesOf(item) {
			b.override(other.File, other.Block().Body)
		}
	}
	return b
}

func (m *Module) overridesOf(item *source.Item) (found []*source.Item) {
	if len(item.Labels) == 0 || source.IsTest(item.File.Path) {
		return nil
	}
	for _, other := range m.declared[addressOf(item)] {
		if other != item && overrides(other) {
			found = append(found, other)
		}
	}
	return found
}

// Declaration returns the top-level block with an address such as aws_vpc.this, data.aws_ami.base,
// module.net or output.id, or nil.
func (m *Module) Declaration(address string) *Block {
	if items := m.declared[address]; len(items) > 0 {
		return m.block(items[0])
	}
	return nil
}

// Blocks returns the top-level blocks of one type.
func (m *Module) Blocks(blockType string) []*Block {
	if m.itemsByType == nil {
		m.itemsByType = map[string][]*source.Item{}
		for _, item := range m.items {
			m.itemsByType[item.Name] = append(m.itemsByType[item.Name], item)
		}
	}
	var found []*Block
	for _, item := range m.itemsByType[blockType] {
		found = append(found, m.block(item))
	}
	return found
}

// BlocksWhere returns the top-level blocks of which the declaration or an override passes. It parses no other.
func (m *Module) BlocksWhere(pass func(*source.Item) bool) (found []*Block) {
	hasOverrides := slices.ContainsFunc(m.Files, func(f *source.File) bool { return source.IsOverride(f.Path) })
	for _, item := range m.items {
		if pass(item) || hasOverrides && slices.ContainsFunc(m.overridesOf(item), pass) {
			found = append(found, m.block(item))
		}
	}
	return found
}

// providerLabels has the number of labels of each top-level block whose contents a provider reads.
var providerLabels = map[string]int{"resource": 2, "data": 2, "ephemeral": 2, "action": 2, "provider": 1}

// IsForProvider reports whether a provider reads the contents of a top-level item.
func IsForProvider(item *source.Item) bool {
	return item.IsBlock && len(item.Labels) > 0 && len(item.Labels) == providerLabels[item.Name]
}

// holdsDynamic reports whether a top-level item may hold a dynamic block that a provider reads.
func holdsDynamic(item *source.Item) bool { return IsForProvider(item) && item.Mentions("dynamic") }

// Dynamics returns the dynamic blocks of resources, data sources and providers, outer ones first.
func (m *Module) Dynamics() []*Block {
	if m.dynamics != nil {
		return m.dynamics
	}
	found := []*Block{}
	for _, top := range m.BlocksWhere(holdsDynamic) {
		for b := range top.All() {
			if b.IsDynamic() {
				found = append(found, b)
			}
		}
	}
	m.dynamics = found
	return found
}

// Local returns the definition in effect of a local value, or nil.
func (m *Module) Local(name string) *Attribute {
	if m.locals == nil {
		m.locals = map[string]*Attribute{}
		for _, b := range m.Blocks("locals") {
			for _, a := range b.Attributes {
				m.locals[a.Name] = a
			}
		}
	}
	return m.locals[name]
}

// Locals returns the definitions in effect of all local values.
func (m *Module) Locals() (found []*Attribute) {
	for _, b := range m.Blocks("locals") {
		for _, a := range b.Attributes {
			if m.Local(a.Name) == a {
				found = append(found, a)
			}
		}
	}
	return found
}

// Decoded returns the contents of a YAML or JSON file that the module reads, or nil.
func (m *Module) Decoded(path string, isYAML bool) *Expr {
	if !filepath.IsAbs(path) {
		path = filepath.Join(m.Dir, path)
	}
	if e, ok := m.decoded[path]; ok {
		return e
	}
	m.decoded[path] = nil
	file, err := m.Workspace.Store.Read(filepath.Clean(path))
	if err != nil {
		return nil
	}
	m.Workspace.dataFiles[m.Workspace.Store.Real(file.Path)] = true
	parse := (*source.File).JSON
	if isYAML {
		parse = m.Workspace.yaml.Parse
	}
	if node, err := parse(file); err == nil {
		m.decoded[path] = m.newAttribute(file, &hclsyntax.Attribute{Expr: node}, nil, nil).Expr
	}
	return m.decoded[path]
}

// IsDecoded reports whether the expression is part of a file that yamldecode or jsondecode reads.
func (e *Expr) IsDecoded() bool { return e.Attribute.Name == "" }
