package module

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/source"
)

// tfvars is a file of variables. It belongs to the nearest module above it that has variables, to
// the module of each Terragrunt unit that holds it or passes it, or else to its namesake:
//
//	ports = { web = 80, admin = 81 }
type tfvars struct {
	// home is the module or unit that the file belongs to, or else its own folder.
	home  *Module
	path  string
	items map[string]*source.Item
}

// tfvars returns the caller that a file is. If the file is not valid, it has no arguments.
func (w *Workspace) tfvars(path string) *Caller {
	if w.tfvarsFiles[path] == nil {
		file, items, _ := w.items(path)
		t := &tfvars{home: w.Module(w.homeOf(filepath.Dir(path))), path: path, items: map[string]*source.Item{}}
		for _, item := range items {
			if !item.IsBlock {
				t.items[item.Name] = item
			}
		}
		file = cmp.Or(file, source.NewFile(path, nil))
		w.tfvarsFiles[path] = &Caller{Kind: Tfvars, Name: filepath.Base(path), File: file, form: t}
	}
	return w.tfvarsFiles[path]
}

// homeOf returns the nearest folder at or above dir that takes values, or else dir.
func (w *Workspace) homeOf(dir string) string {
	for above := dir; ; above = filepath.Dir(above) {
		if w.takesValues(above) {
			return above
		}
		if filepath.Dir(above) == above || w.Store.Repository(above) == above {
			return dir
		}
	}
}

// takesValues reports whether the tfvars files in and under a folder are meant for it.
func (w *Workspace) takesValues(dir string) bool {
	folder := w.Store.List(dir)
	if folder.Terragrunt != "" || !folder.IsModule {
		return folder.Terragrunt != ""
	}
	m := w.Module(dir)
	return len(m.Errors) > 0 || slices.ContainsFunc(m.items, isVariable)
}

func (t *tfvars) callees() []*Module {
	found := []*Module{t.home}
	for _, u := range t.home.Workspace.estate().passers[t.path] {
		found = append(found, u.Callees()...)
	}
	return Unique(append(found, listOf(t.namesake())...))
}

// namesake returns the module that a file without a home is kept for, or nil: its folder mirrors the
// module's, it sets nothing but the module's variables, and it suits no other module of that name.
func (t *tfvars) namesake() *Module {
	w, dir := t.home.Workspace, filepath.Dir(t.path)
	if w.takesValues(t.home.Dir) || len(w.estate().passers[t.path]) > 0 {
		return nil
	}
	suited := slices.DeleteFunc(Unique(slices.Clone(w.indexed().named[lastName(dir)])), func(other string) bool {
		return !t.suits(w.valid(other))
	})
	if len(suited) != 1 || !mirrors(w.Store.Real(dir), suited[0]) {
		return nil
	}
	return w.valid(suited[0])
}

// mirrors reports whether a folder ends in the way to a module from the folder that holds them both, as
// tests/modules/net_vpc does in modules/net-vpc.
func mirrors(dir, module string) bool {
	way := spelling(relative(dir, module))
	for strings.HasPrefix(way, "../") {
		way = way[len("../"):]
	}
	return strings.HasSuffix(spelling(dir), "/"+way)
}

// suits reports whether a module, which may be nil, has a variable for each entry.
func (t *tfvars) suits(m *Module) bool {
	for name := range t.items {
		if m == nil || m.declared["variable."+name] == nil {
			return false
		}
	}
	return m != nil
}

// namesakes returns the tfvars files of which the module is the namesake.
func (m *Module) namesakes() (found []*Caller) {
	w := m.Workspace
	for _, path := range w.indexed().tfvarsIn[lastName(m.Dir)] {
		if c := w.tfvars(path); c.form.(*tfvars).namesake() == m {
			found = append(found, c)
		}
	}
	return found
}

func (t *tfvars) arguments(name string) []*Attribute { return listOf(t.entry(name)) }

func (t *tfvars) entry(name string) *Attribute {
	item := t.items[name]
	if item == nil {
		return nil
	}
	if t.home.entries[item] == nil {
		t.home.entries[item] = t.home.newAttribute(item.File, item.Attribute(), nil, nil)
	}
	return t.home.entries[item]
}

func (t *tfvars) gap(v *Variable) *Gap {
	if file, _, err := t.home.Workspace.items(t.path); err != nil && file != nil && mentions(file, v.Name) {
		return &Gap{File: file, Reason: "the file does not parse"}
	}
	return nil
}

// isPassedWith reports whether a unit that has an argument also passes this file.
func (t *tfvars) isPassedWith(argument *Attribute) bool {
	units := t.home.Workspace.estate().passers[t.path]
	return slices.ContainsFunc(argument.callers(), func(c *Caller) bool { return slices.Contains(units, c) })
}

// mentions also finds a name in UTF-16, which is one way for a file not to parse.
func mentions(file *source.File, name string) bool {
	return bytes.Contains(bytes.ReplaceAll(file.Bytes, []byte{0}, nil), []byte(name))
}

// Autoloaded returns the tfvars entry that a plain `terraform plan` uses, or nil.
func (v *Variable) Autoloaded() *Attribute {
	m := v.Block.Module
	var loaded []*Attribute
	for _, path := range m.Workspace.Store.List(m.Dir).Files {
		if source.IsVariables(path) && source.IsAutoloaded(path) {
			loaded = append(loaded, m.Workspace.tfvars(path).Arguments(v.Name)...)
		}
	}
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

// Sets reports whether the caller has Arguments for a variable, without parsing a tfvars file for it.
func (c *Caller) Sets(name string) bool {
	if t, ok := c.form.(*tfvars); ok {
		return t.items[name] != nil
	}
	return len(c.Arguments(name)) > 0
}

// strayTfvars returns an entry that may be passed to the variable with -var-file, or nil. Such an
// entry has no variable of its own, and the module is a root or is named in the file's path.
func strayTfvars(v *Variable) *Gap {
	m := v.Block.Module
	w := m.Workspace
	isRealCall := func(c *Caller) bool { return c.Kind == ModuleCall && !c.isSampleOf(m) }
	isRoot := !slices.ContainsFunc(m.CalledBy(), isRealCall)
	for _, path := range w.tfvarsSetting(v.Name) {
		c := w.tfvars(path)
		entry := c.form.(*tfvars).items[v.Name]
		if entry == nil || len(variablesNamed(c.Callees(), v.Name)) > 0 {
			continue
		}
		way, _ := filepath.Rel(filepath.Dir(m.Dir), path)
		isNamed := slices.Contains(strings.Split(spelling(way), "/"), lastName(m.Dir))
		// The samples of other modules are many, so one counts only if it has no home, and would do for this one.
		file := c.form.(*tfvars)
		mayBeMeant := !c.isSampleOf(m) || !w.takesValues(file.home.Dir) && file.suits(m)
		isPassed := len(w.estate().passers[path]) > 0
		if isNamed || isRoot && mayBeMeant && !isPassed {
			return &Gap{c.File, entry.Start, "a tfvars file that belongs to no module with that variable sets it"}
		}
	}
	return nil
}
