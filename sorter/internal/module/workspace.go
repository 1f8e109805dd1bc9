package module

import (
	"iter"
	"maps"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tflint-ruleset-unordered/sorter/internal/source"
)

// Workspace loads modules from one state of the files.
type Workspace struct {
	Store *source.Store

	modules map[string]*Module
	// outdated holds the modules that Advance has handed on, until they are asked for.
	outdated map[string]*Module
	// installed maps a call to the folder that `terraform init` filled.
	installed   map[callName]string
	callers     map[*Module]*outsiders
	tfvarsFiles map[string]*Caller
	// loadedEstate is nil until estate is called.
	loadedEstate *estate
	index        *index
	strings      map[string]*hclsyntax.LiteralValueExpr
	yaml         source.YAMLParser
	// dataFiles holds the real paths of the files that were decoded, in this state or a related one.
	dataFiles map[string]bool
}

// NewWorkspace returns a workspace in which callers are looked for under the search roots.
func NewWorkspace(store *source.Store, searchRoots []string) *Workspace {
	return Search{Roots: func() []string { return searchRoots }}.In(store)
}

// Search says how a workspace looks for callers.
type Search struct {
	// Roots is asked when callers are first needed.
	Roots func() []string
	// GivesUp, if set, ends the search early, for a run that is cancelled and will drop its results.
	GivesUp func() bool
	// KeepsTexts suits a run that goes on to read many of the files that are searched.
	KeepsTexts bool
}

// In returns a workspace for the files of a store.
func (s Search) In(store *source.Store) *Workspace {
	x := &index{Search: s, unfixed: store}
	return (&Workspace{Store: store, index: x, dataFiles: map[string]bool{}}).With(nil)
}

// With returns a workspace in which files replace those of the same path.
func (w *Workspace) With(files []*source.File) *Workspace {
	next := &Workspace{
		Store: w.Store.With(files), index: w.index, installed: w.installed, dataFiles: w.dataFiles,
		modules: map[string]*Module{}, callers: map[*Module]*outsiders{}, tfvarsFiles: map[string]*Caller{},
		strings: map[string]*hclsyntax.LiteralValueExpr{},
	}
	if next.installed == nil {
		next.installed = map[callName]string{}
	}
	return next
}

// Apart returns a workspace for the same state of the files, which shares no syntax tree with this one.
// Once Families has returned, the two may be used side by side.
func (w *Workspace) Apart() *Workspace {
	next := w.With(nil)
	next.Store, next.dataFiles, next.installed = w.Store.Apart(), map[string]bool{}, maps.Clone(w.installed)
	return next
}

// DataFiles returns the real paths of the files that were decoded so far, here or in a workspace that
// With has made from this one.
func (w *Workspace) DataFiles() iter.Seq[string] { return maps.Keys(w.dataFiles) }

// Module returns the module in a folder, given by its absolute path.
func (w *Workspace) Module(dir string) *Module {
	key := w.Store.Real(dir)
	if w.modules[key] != nil {
		return w.modules[key]
	}
	m := w.outdated[key]
	if m != nil && m.Dir == dir {
		m.reload(w)
	} else {
		m = newModule(w, dir)
		m.load()
	}
	delete(w.outdated, key)
	w.modules[key] = m
	return m
}

func (w *Workspace) items(path string) (*source.File, []*source.Item, error) {
	file, err := w.Store.Read(path)
	if err != nil {
		return nil, nil, err
	}
	items, err := file.Items()
	if err != nil {
		return file, nil, err
	}
	return file, items, nil
}
