package engine

import (
	"path/filepath"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/edit"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// linksAgree reports whether each file that several modules share through symbolic links gets the
// same new text in all of them. Otherwise it vetoes the fixes of that file.
func (f *fixing) linksAgree(files []*source.File, taken []Finding) bool {
	texts := map[string][]byte{}
	for _, file := range files {
		texts[file.Path] = file.Bytes
	}
	agree := true
	for _, names := range f.shared {
		differs := func(name string) bool { return !slices.Equal(texts[name], texts[names[0]]) }
		if !slices.ContainsFunc(names, differs) {
			continue
		}
		agree = false
		isInFile := func(e edit.Edit) bool { return slices.Contains(names, e.File.Path) }
		for _, finding := range taken {
			if slices.ContainsFunc(finding.fix.Edits, isInFile) {
				f.vetoes[finding.id] = "modules share the file through a symbolic link, " +
					"and the fix does not suit them all; iterate a list by hand"
			}
		}
	}
	return agree
}

// joinLinked finds the files that have several names, and adds the modules that share one with the
// run. It returns those modules.
func (s *scope) joinLinked() (visitors []string) {
	s.shared, s.aliases = s.store.Links(s.searchRoots(), func(string) bool { return true }), map[string]bool{}
	inRun := func(path string) bool {
		_, found := slices.BinarySearch(s.modules, filepath.Dir(path))
		return found
	}
	isInModule := func(path string) bool { return s.store.List(filepath.Dir(path)).IsModule }
	isToWrite := func(path string) bool { return inRun(path) && s.covers(path) }
	for target, links := range s.shared {
		// The target is named as the run would name it, which may be through a linked root.
		for _, root := range s.searchRoots() {
			rest, err := filepath.Rel(s.store.Real(root), target)
			if err == nil && filepath.IsLocal(rest) && IsTerraformFile(target) {
				links = append(links, filepath.Join(root, rest))
			}
		}
		names := slices.Compact(slices.Sorted(slices.Values(links)))
		s.shared[target] = where(names, isInModule)
		isWritten := slices.ContainsFunc(s.shared[target], isToWrite)
		for _, name := range s.shared[target] {
			s.aliases[name] = isWritten && !s.covers(name)
			if isWritten && !inRun(name) {
				visitors = append(visitors, filepath.Dir(name))
			}
		}
	}
	s.modules = slices.Compact(slices.Sorted(slices.Values(append(s.modules, visitors...))))
	return slices.Compact(slices.Sorted(slices.Values(visitors)))
}

// leaveOut removes what concerns modules that the user did not ask about.
func (r *Result) leaveOut(modules []string) {
	isForeign := func(f Finding) bool { return slices.Contains(modules, f.module) }
	r.Findings, r.Fixed = slices.DeleteFunc(r.Findings, isForeign), slices.DeleteFunc(r.Fixed, isForeign)
	r.Problems = slices.DeleteFunc(r.Problems, func(p Problem) bool {
		return slices.Contains(modules, filepath.Dir(p.Location.File))
	})
	r.Modules -= len(modules)
}
