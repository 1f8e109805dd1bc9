package sorter

import (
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
	for _, names := range f.sharedFiles() {
		if !slices.ContainsFunc(names, func(name string) bool { return !slices.Equal(texts[name], texts[names[0]]) }) {
			continue
		}
		agree = false
		for _, finding := range taken {
			if slices.ContainsFunc(finding.fix.Edits, func(e edit.Edit) bool { return slices.Contains(names, e.File.Path) }) {
				f.vetoes[finding.id] = "modules share the file through a symbolic link, and need different fixes; iterate a list by hand"
			}
		}
	}
	return agree
}

// sharedFiles returns the names of each linked file, in the modules of the run.
func (s *scope) sharedFiles() map[string][]string {
	if s.shared != nil {
		return s.shared
	}
	s.shared = map[string][]string{}
	for _, dir := range s.modules {
		for _, link := range s.store.List(dir).Links {
			s.shared[s.store.Real(link)] = nil
		}
	}
	for _, dir := range s.modules {
		for _, path := range s.store.List(dir).Files {
			if len(s.shared) == 0 {
				return s.shared
			}
			if names, ok := s.shared[s.store.Real(path)]; ok {
				s.shared[s.store.Real(path)] = append(names, path)
			}
		}
	}
	return s.shared
}
