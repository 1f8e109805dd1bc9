package module

// A round of fixes changes a few files of modules that may have hundreds. This file lets the next state
// take over what was resolved in the others.

import (
	"maps"

	"tflint-ruleset-unordered/sorter/internal/source"
)

// Advance is With for a caller that will use nothing of this workspace again: its modules become those
// of the next one.
func (w *Workspace) Advance(files []*source.File) *Workspace {
	next := w.With(files)
	next.outdated = maps.Clone(w.modules)
	maps.Copy(next.outdated, w.outdated)
	return next
}

// reload brings a module of an earlier state up to date. It stays the same object, since its blocks
// point to it. Only what depends on a single unchanged file is kept.
func (m *Module) reload(w *Workspace) {
	blocks, entries := m.blocks, m.entries
	*m = *newModule(w, m.Dir)
	m.load()
	isCurrent := func(item *source.Item) bool {
		file, _ := w.Store.Read(item.File.Path)
		return file == item.File
	}
	for item, b := range blocks {
		if isCurrent(item) && source.IsConfiguration(item.File.Path) && !b.overridden {
			b.source, m.blocks[item] = nil, b // A source may be computed from other files.
		}
	}
	for item, entry := range entries {
		if isCurrent(item) {
			m.entries[item] = entry
		}
	}
}
