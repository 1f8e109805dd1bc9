package module

import (
	"bytes"
	"maps"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/source"
)

// Callers are the places in other folders that set a module's variables.
type Callers struct {
	// Blocks are module blocks, and variables blocks in other modules' tests.
	Blocks []*Block
	// Err is set if a module that may be a caller is not valid.
	Err error
}

// Callers finds the module's callers under the workspace's search roots. The first call reads
// every configuration file there, so checks ask only when the module alone cannot tell.
func (m *Module) Callers() *Callers {
	w := m.Workspace
	if w.callers[m] != nil {
		return w.callers[m]
	}
	callers := &Callers{}
	w.callers[m] = callers
	if m.IsInstalled() {
		callers.Blocks = w.installedCalls(m)
		return callers
	}
	for _, dir := range w.index.mentioning(w.Store, m.Dir) {
		caller := w.Module(dir)
		if len(caller.Errors) > 0 {
			callers.Err = caller.Errors[0]
			continue
		}
		for _, call := range caller.callsMentioning(m) {
			if call.Callee() == m {
				callers.Blocks = append(callers.Blocks, call)
			}
		}
		if caller != m {
			callers.Blocks = append(callers.Blocks, caller.testVariables(m)...)
		}
	}
	return callers
}

func (w *Workspace) installedCalls(callee *Module) (calls []*Block) {
	for _, key := range slices.SortedFunc(maps.Keys(w.installed), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		if w.installed[key] != callee.Dir || key[1] == "" {
			continue
		}
		if call := w.Module(key[0]).Declaration("module." + key[1]); call != nil {
			calls = append(calls, call)
		}
	}
	return calls
}

// callsMentioning spares parsing the calls that cannot lead to callee.
func (m *Module) callsMentioning(callee *Module) []*Block {
	if m.callItems == nil {
		m.callItems = map[string][]*source.Item{}
		for _, item := range m.items {
			if item.Name != "module" {
				continue
			}
			var dirs []string
			for _, part := range append(m.overridesOf(item), item) {
				dirs = append(dirs, localTargets(m.Workspace.Store, m.Dir, part.File.Bytes[part.Start:part.End])...)
			}
			for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
				m.callItems[dir] = append(m.callItems[dir], item)
			}
		}
	}
	var calls []*Block
	for _, item := range m.callItems[m.Workspace.Store.Real(callee.Dir)] {
		calls = append(calls, m.block(item))
	}
	return calls
}

// callIndex maps a folder to the modules whose text names it as a source. Fixes never change a
// source, so one index serves every state of the files.
type callIndex struct {
	roots   []string
	callers map[string][]string
}

func (x *callIndex) mentioning(store *source.Store, dir string) []string {
	if x.callers == nil {
		x.callers = map[string][]string{}
		for _, root := range x.roots {
			x.scan(store, root)
		}
		for target, dirs := range x.callers {
			x.callers[target] = slices.Compact(slices.Sorted(slices.Values(dirs)))
		}
	}
	return x.callers[store.Real(dir)]
}

func (x *callIndex) scan(store *source.Store, root string) {
	// A test file in a subfolder names sources relative to the module above it.
	var modules []string
	store.Walk(root, func(dir string, folder source.Folder) bool {
		modules = slices.DeleteFunc(modules, func(m string) bool { return !source.Within(m, dir) })
		if folder.IsModule {
			modules = append(modules, dir)
		}
		for _, path := range folder.Files {
			if len(modules) == 0 || source.IsVariables(path) {
				continue
			}
			if file, err := store.Read(path); err == nil {
				owner := modules[len(modules)-1]
				for _, target := range localTargets(store, owner, file.Bytes) {
					x.callers[target] = append(x.callers[target], owner)
				}
			}
		}
		return true
	})
}

// localTargets returns the folders that text seems to name as a source.
func localTargets(store *source.Store, from string, text []byte) (dirs []string) {
	for {
		_, rest, found := bytes.Cut(text, []byte("source"))
		if !found {
			return dirs
		}
		text = rest
		if path, _, _ := bytes.Cut(bytes.TrimLeft(rest, " \t\r\n=:\""), []byte(`"`)); len(path) > 0 && path[0] == '.' && isLocal(string(path)) {
			dirs = append(dirs, store.Real(localDir(from, string(path))))
		}
	}
}
