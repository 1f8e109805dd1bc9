package module

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/source"
)

// values are the tfvars and test files that belong to a module: those beside it, and those in
// subfolders that are no modules themselves, such as envs/ and tests/.
type values struct {
	entries    map[string][]*source.Item
	attributes map[string][]*Attribute
	testItems  []*source.Item
	broken     []brokenFile
}

type brokenFile struct {
	file *source.File
	err  error
}

func (m *Module) valueFiles() *values {
	if m.values != nil {
		return m.values
	}
	m.values = &values{entries: map[string][]*source.Item{}, attributes: map[string][]*Attribute{}}
	m.Workspace.Store.Walk(m.Dir, func(dir string, folder source.Folder) bool {
		if dir != m.Dir && folder.IsModule && !m.Workspace.Module(dir).isPlaceholder() {
			return false
		}
		for _, path := range folder.Files {
			if !source.IsConfiguration(path) {
				m.values.load(m.Workspace, path)
			}
		}
		return true
	})
	return m.values
}

// isPlaceholder reports whether the module declares nothing that values could be meant for.
func (m *Module) isPlaceholder() bool {
	return len(m.Errors) == 0 && !slices.ContainsFunc(m.items, func(item *source.Item) bool { return item.Name != "terraform" })
}

func (v *values) load(w *Workspace, path string) {
	file, items, err := w.items(path)
	if err != nil {
		v.broken = append(v.broken, brokenFile{file, err})
	}
	for _, item := range items {
		if source.IsTest(path) && item.IsBlock {
			v.testItems = append(v.testItems, item)
		} else if source.IsVariables(path) && !item.IsBlock {
			v.entries[item.Name] = append(v.entries[item.Name], item)
		}
	}
}

// ValueErrors returns the errors of the tfvars and test files that Terraform itself would read.
func (m *Module) ValueErrors() (errs []error) {
	for _, dir := range []string{m.Dir, filepath.Join(m.Dir, "tests")} {
		if dir != m.Dir && !slices.Contains(m.Workspace.Store.List(m.Dir).Folders, dir) {
			break
		}
		for _, path := range m.Workspace.Store.List(dir).Files {
			if source.IsTest(path) || dir == m.Dir && source.IsVariables(path) {
				if _, _, err := m.Workspace.items(path); err != nil {
					errs = append(errs, err)
				}
			}
		}
	}
	return errs
}

func (m *Module) tfvars(name string) []*Attribute {
	v := m.valueFiles()
	if v.attributes[name] == nil {
		for _, item := range v.entries[name] {
			v.attributes[name] = append(v.attributes[name], m.newAttribute(item.File, item.Attribute(), nil, nil))
		}
	}
	return v.attributes[name]
}

func (m *Module) tests() (blocks []*Block) {
	for _, item := range m.valueFiles().testItems {
		blocks = append(blocks, m.block(item))
	}
	return blocks
}

// testVariables returns the variables blocks in m's tests that reach target.
func (m *Module) testVariables(target *Module) (found []*Block) {
	reached := map[*source.File]bool{}
	for _, run := range m.tests() {
		if run.Type == "run" && run.Callee() == target {
			reached[run.File] = true
			found = append(found, run.Blocks...)
		}
	}
	for _, b := range m.tests() {
		if reached[b.File] {
			found = append(found, b)
		}
	}
	return slices.DeleteFunc(found, func(b *Block) bool { return b.Type != "variables" })
}

// Settings returns what the module's own tfvars files and tests give to the variable.
func (v *Variable) Settings() []*Attribute {
	m := v.Block.Module
	return append(slices.Clip(m.tfvars(v.Name)), attributesNamed(m.testVariables(m), v.Name)...)
}

// Arguments returns every value in reach that is given to the variable, apart from its default.
func (v *Variable) Arguments() []*Attribute {
	return append(v.Settings(), attributesNamed(v.Block.Module.Callers().Blocks, v.Name)...)
}

// Autoloaded returns the tfvars entry that a plain `terraform plan` uses, or nil.
func (v *Variable) Autoloaded() *Attribute {
	m := v.Block.Module
	loaded := slices.DeleteFunc(slices.Clone(m.tfvars(v.Name)), func(a *Attribute) bool {
		return filepath.Dir(a.File.Path) != m.Dir || !source.IsAutoloaded(a.File.Path)
	})
	if len(loaded) == 0 {
		return nil
	}
	rank := func(a *Attribute) string {
		if name := filepath.Base(a.File.Path); strings.Contains(name, ".auto.tfvars") {
			return "1" + name
		}
		return "0" + a.File.Path
	}
	return slices.MaxFunc(loaded, func(a, b *Attribute) int { return cmp.Compare(rank(a), rank(b)) })
}

// Unreadable returns the error of a file that may set the variable but is not valid, or nil.
func (v *Variable) Unreadable() error {
	m := v.Block.Module
	for _, broken := range m.valueFiles().broken {
		if broken.file == nil || bytes.Contains(bytes.ReplaceAll(broken.file.Bytes, []byte{0}, nil), []byte(v.Name)) {
			return broken.err
		}
	}
	return m.Callers().Err
}

// Receivers returns the variables that an argument, a tfvars entry or a default sets.
func (a *Attribute) Receivers() (found []*Variable) {
	add := func(m *Module, name string) {
		if m != nil && m.Variable(name) != nil && !slices.Contains(found, m.Variable(name)) {
			found = append(found, m.Variable(name))
		}
	}
	switch b := a.Block; {
	case b == nil:
		add(a.Module, a.Name)
	case b.Parent == nil && b.Type == "module":
		add(b.Callee(), a.Name)
	case b.Parent == nil && b.Type == "variable" && a.Name == "default" && len(b.Labels) == 1:
		add(a.Module, b.Labels[0])
	case b.Type == "variables" && source.IsTest(a.File.Path):
		for _, run := range a.Module.tests() {
			if run.Type == "run" && (run == b.Parent || b.Parent == nil && run.File == b.File) {
				add(run.Callee(), a.Name)
			}
		}
	}
	return found
}

func attributesNamed(blocks []*Block, name string) (found []*Attribute) {
	for _, b := range blocks {
		if a := b.Attribute(name); a != nil {
			found = append(found, a)
		}
	}
	return found
}
