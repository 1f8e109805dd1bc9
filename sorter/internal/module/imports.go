package module

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// Import is a file that an expression in a Terragrunt configuration stands for:
//
//	include.root                                             Config
//	read_terragrunt_config(find_in_parent_folders("x.hcl"))  Config
//	yamldecode(file("x.yaml"))                               Data
//
// If neither is set, the file is not known.
type Import struct {
	// Config has the members locals and inputs.
	Config *Module
	// Data is the contents of a data file, or the fallback for a file that is missing.
	Data *Expr
}

// Imports returns what an expression stands for, which may differ from unit to unit. It returns
// nothing for an expression that imports nothing.
func (e *Expr) Imports() []Import {
	if !e.isImport() {
		return nil
	}
	if found := e.Module().Workspace.estate().imports[e]; len(found) > 0 {
		return found
	}
	return []Import{{}}
}

// Import returns what an expression stands for in one unit.
func (c *Caller) Import(e *Expr) Import {
	if u, ok := c.form.(*unit); ok && len(u.imports[e]) == 1 {
		return u.imports[e][0]
	}
	return Import{}
}

// Constant returns the value that an expression has in one of a unit's files, or an unknown.
func (c *Caller) Constant(e *Expr) cty.Value {
	if u, ok := c.form.(*unit); ok && len(u.readings[e.Module()]) == 1 {
		return u.readings[e.Module()][0].value(e)
	}
	return cty.DynamicVal
}

// DecodedPath returns the path in yamldecode(file(path)) or jsondecode(file(path)), or nil.
func (e *Expr) DecodedPath() *Expr {
	if e.IsCall("yamldecode", "jsondecode") && e.Args[0].IsCall("file") {
		return e.Args[0].Args[0]
	}
	return nil
}

// Decodings returns the module's expressions that have a DecodedPath.
func (m *Module) Decodings() (found []*Expr) {
	blocks := listOf(m.top)
	for _, item := range m.items {
		if item.Mentions("decode") {
			blocks = append(blocks, m.block(item))
		}
	}
	for _, b := range blocks {
		for e := range b.Exprs() {
			if e.DecodedPath() != nil {
				found = append(found, e)
			}
		}
	}
	return found
}

func (e *Expr) isImport() bool {
	if !e.Module().IsTerragrunt() {
		return false
	}
	return e.DecodedPath() != nil || e.Ref == IncludeRef || e.IsCall("read_terragrunt_config")
}

// IsTerragrunt reports whether this is no module, but the scope of one Terragrunt file.
func (m *Module) IsTerragrunt() bool { return m.top != nil }

// Inputs returns the inputs attributes of a Terragrunt file and of those that it includes, its own last.
func (m *Module) Inputs() (found []*Expr) {
	for _, scope := range append(slices.Clip(m.Workspace.estate().included[m]), m) {
		found = append(found, listOf(scope.ownInputs())...)
	}
	return found
}

// Importers returns the expressions that may stand for a Terragrunt file, and so read its locals.
func (m *Module) Importers() []*Expr {
	if !m.IsTerragrunt() {
		return nil
	}
	estate := m.Workspace.estate()
	return slices.Concat(estate.importers[m], estate.importers[nil])
}

// IsInputs reports whether each member of the attribute is an argument: see PassesTo.
func (a *Attribute) IsInputs() bool {
	b := a.Block
	return a.Name == "inputs" && b != nil && (b == a.Module.top || b.Type == "component" && b.Parent == nil)
}

// PassesTo returns the variables that one member of an inputs attribute sets. Without a name, it
// returns all that any member may set.
func (a *Attribute) PassesTo(name string) (found []*Variable) {
	users := a.Module.Workspace.estate().users[a]
	if name != "" {
		return receivers(users, name)
	}
	for _, c := range users {
		for _, callee := range c.Callees() {
			for _, b := range callee.Blocks("variable") {
				found = append(found, listOf(callee.Variable(strings.Join(b.Labels, ".")))...)
			}
		}
	}
	return Unique(found)
}

// InputsReaders returns the expressions that have an inputs attribute as their member inputs.
func (a *Attribute) InputsReaders() []*Expr {
	readers := a.Module.Importers()
	for _, includer := range a.Module.Workspace.estate().includers[a.Module] {
		readers = append(readers, includer.Importers()...)
	}
	return Unique(readers)
}

// imported resolves an import. For a configuration it also returns the holder that stands for it.
func (r *reading) imported(e *Expr) (Import, holder) {
	switch {
	case e.Ref == IncludeRef:
		if included := r.config.included(e.Name); included.reading != nil {
			return Import{Config: included.scope}, holder{kind: configHolder, in: included.reading}
		}
	case e.IsCall("read_terragrunt_config"):
		path, isKnown := r.path(e.Args[0])
		if !isKnown {
			break
		}
		if c := r.config.unit.config(r.configPath(path)); c != nil {
			return Import{Config: c.own.scope}, holder{kind: configHolder, in: c.own}
		}
		if len(e.Args) > 1 && !r.scope.Workspace.Store.Exists(path) {
			return Import{Data: e.Args[1]}, holder{}
		}
	default:
		if path, isKnown := r.path(e.DecodedPath()); isKnown {
			return Import{Data: r.scope.Decoded(path, e.Name == "yamldecode")}, holder{}
		}
	}
	return Import{}, holder{}
}

// importsIn returns the imports in a file's locals and inputs.
func (s *estate) importsIn(scope *Module) []*Expr {
	found, ok := s.importing[scope]
	if !ok {
		for _, b := range append(scope.Blocks("locals"), scope.top) {
			for e := range b.Exprs() {
				if e.isImport() {
					found = append(found, e)
				}
			}
		}
		s.importing[scope] = found
	}
	return found
}

// link resolves the imports of a configuration, and of those that it reads.
func (u *unit) link(c *config, linked map[*config]bool) {
	if linked[c] {
		return
	}
	linked[c] = true
	s, files := u.estate, []*reading{c.own}
	for _, included := range c.includes {
		files = append(files, listOf(included.reading)...)
		if included.reading != nil && included.isMerged {
			addTo(s.included, c.own.scope, included.scope)
			addTo(s.includers, included.scope, c.own.scope)
		}
	}
	for _, r := range files {
		addTo(u.readings, r.scope, r)
		for _, e := range s.importsIn(r.scope) {
			found, config := r.imported(e)
			addTo(s.imports, e, found)
			addTo(u.imports, e, found)
			// An import whose path is not known may read any file, so it is listed under nil.
			if found.Config != nil || found.Data == nil && r.mayReadAnyConfig(e) {
				addTo(s.importers, found.Config, e)
			}
			if config.in != nil {
				u.link(config.in.config, linked)
			}
		}
	}
}

func (r *reading) mayReadAnyConfig(e *Expr) bool {
	if !e.IsCall("read_terragrunt_config") {
		return e.Ref == IncludeRef
	}
	// A file that find_in_parent_folders() does not find is not read.
	path := e.Args[0]
	if path.IsCall("find_in_parent_folders") {
		path = path.Args[0]
	}
	_, isKnown := r.text(path)
	return !isKnown
}
