package module

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"tflint-ruleset-unordered/sorter/internal/source"
)

// index says where under the search roots callers may be, from the bytes of the files alone. Fixes
// never change a source, so one index serves every state of the files.
type index struct {
	Search
	// unfixed holds the files as they were before any fix.
	unfixed *source.Store
	once    sync.Once
	scratch bytes.Buffer
	// mentions maps a folder to the modules whose text names it as a source.
	mentions map[string][]string
	// computing are the modules with a source that must be parsed to be known.
	computing []string
	// tfvars are files; units and stacks are folders.
	tfvars, units, stacks []string
	// named lists the modules by their lastName, and tfvarsIn the tfvars files by that of their folder.
	named, tfvarsIn map[string][]string

	// setting maps a name to the tfvars files that set it.
	setting     map[string][]string
	settingOnce sync.Once

	// computed is mentions for the sources in computing, and lost are the modules in which one of
	// them stays unknown. Both are nil until a workspace has evaluated those.
	computed map[string][]string
	lost     map[string]bool
}

// indexed touches only the store, so it may run beside any other method.
func (w *Workspace) indexed() *index {
	x := w.index
	x.once.Do(func() {
		x.mentions, x.named, x.tfvarsIn = map[string][]string{}, map[string][]string{}, map[string][]string{}
		for _, root := range x.Roots() {
			x.scan(w.Store, root)
		}
		x.computing, x.tfvars = Unique(x.computing), Unique(x.tfvars)
		x.units, x.stacks = Unique(x.units), Unique(x.stacks)
	})
	return x
}

func (x *index) scan(store *source.Store, root string) {
	// A test file in a subfolder names sources relative to the module above it.
	var modules []string
	store.Walk(root, func(dir string, folder source.Folder) bool {
		if x.GivesUp != nil && x.GivesUp() {
			return false
		}
		modules = slices.DeleteFunc(modules, func(m string) bool { return !source.Within(m, dir) })
		if folder.IsModule {
			modules = append(modules, dir)
			x.named[lastName(dir)] = append(x.named[lastName(dir)], store.Real(dir))
		}
		if folder.Terragrunt != "" {
			x.units = append(x.units, dir)
		}
		if len(folder.Stack) > 0 {
			x.stacks = append(x.stacks, dir)
		}
		for _, path := range folder.Files {
			if source.IsVariables(path) {
				x.tfvars, x.tfvarsIn[lastName(dir)] = append(x.tfvars, path), append(x.tfvarsIn[lastName(dir)], path)
			} else if len(modules) > 0 {
				x.scanFile(store, modules[len(modules)-1], path)
			}
		}
		return true
	})
}

// spelling returns a path in which _ and - are the same.
func spelling(path string) string { return strings.ReplaceAll(filepath.ToSlash(path), "_", "-") }

func lastName(dir string) string { return spelling(filepath.Base(dir)) }

func (x *index) scanFile(store *source.Store, owner, path string) {
	for _, found := range sourcesIn(x.textOf(store, path)) {
		switch {
		case found.isPlain && isLocal(found.text):
			target := store.Real(localDir(owner, found.text))
			x.mentions[target] = append(x.mentions[target], owner)
		case !found.isPlain && isInCall(store, path, found.offset):
			x.computing = append(x.computing, owner)
		}
	}
}

func (x *index) textOf(store *source.Store, path string) []byte {
	if !x.KeepsTexts {
		return store.Glance(path, &x.scratch)
	}
	if file, err := store.Read(path); err == nil {
		return file.Bytes
	}
	return nil
}

func isInCall(store *source.Store, path string, offset int) bool {
	file, err := store.Read(path)
	if err != nil {
		return false
	}
	items, _ := file.Items()
	i, _ := slices.BinarySearchFunc(items, offset, func(item *source.Item, at int) int { return item.End - at })
	return i < len(items) && (items[i].Name == "module" || items[i].Name == "run")
}

// mentioning returns the folders of the modules that may call m in place.
func (w *Workspace) mentioning(m *Module) []string {
	if m.IsInstalled() {
		return nil
	}
	x, dir := w.withComputedSources(), w.Store.Real(m.Dir)
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(x.mentions[dir], x.computed[dir]))))
}

func (w *Workspace) withComputedSources() *index {
	x := w.indexed()
	if x.computed != nil {
		return x
	}
	x.computed, x.lost = map[string][]string{}, map[string]bool{}
	for _, dir := range x.computing {
		m := w.Module(dir)
		for _, call := range m.computedCalls() {
			if target := call.CalleeDir(); target != "" {
				x.computed[w.Store.Real(target)] = append(x.computed[w.Store.Real(target)], dir)
			} else if call.address().isUnknown() {
				x.lost[dir] = true
			}
		}
	}
	return x
}

// computedCalls returns the module blocks, also in tests, whose source may be more than a plain string.
func (m *Module) computedCalls() (calls []*Block) {
	for _, item := range m.callItems() {
		if _, isPlain := m.writtenSource(item); !isPlain {
			calls = append(calls, m.block(item))
		}
	}
	for _, run := range m.tests() {
		for _, b := range run.Blocks {
			if b.Type == "module" {
				calls = append(calls, b)
			}
		}
	}
	return calls
}

// lostCalls returns the module calls that may lead anywhere.
func (w *Workspace) lostCalls() (lost []*Caller) {
	for _, dir := range slices.Sorted(maps.Keys(w.withComputedSources().lost)) {
		for _, call := range w.Module(dir).computedCalls() {
			if call.address().isUnknown() {
				lost = append(lost, call.asCaller())
			}
		}
	}
	return lost
}

// tfvarsSetting returns the tfvars files under the search roots that had an entry before any fix.
func (w *Workspace) tfvarsSetting(name string) []string {
	x := w.indexed()
	x.settingOnce.Do(func() {
		x.setting = map[string][]string{}
		unfixed := &Workspace{Store: x.unfixed.Apart()}
		for _, path := range x.tfvars {
			_, items, _ := unfixed.items(path)
			for _, item := range items {
				x.setting[item.Name] = append(x.setting[item.Name], path)
			}
		}
	})
	return x.setting[name]
}
