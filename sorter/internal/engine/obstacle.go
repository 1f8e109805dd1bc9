package engine

import (
	"os"
	"path/filepath"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/save"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// A run reads more than it may change. This file says which files it reports on, and which a fix may write.

func (s *scope) isNamed(path string) bool {
	_, found := slices.BinarySearch(s.files, path)
	return found
}

// isNested reports whether a folder belongs to a submodule or work tree inside a repository that the
// user named, and was not named itself.
func (s *scope) isNested(dir string) bool {
	own := s.store.Repository(dir)
	if own == "" || s.store.Repository(filepath.Dir(own)) == "" {
		return false
	}
	named := slices.Concat(s.folders, s.files)
	isInside := func(path string) bool { return source.Within(s.store.Real(own), s.store.Real(path)) }
	isAround := func(path string) bool {
		outer := s.store.Repository(path)
		return outer != "" && source.Within(s.store.Real(outer), s.store.Real(own))
	}
	return slices.ContainsFunc(named, isAround) && !slices.ContainsFunc(named, isInside)
}

// hides reports whether a file is excluded, or ignored by git without having been named.
func (s *scope) hides(path string) bool {
	if s.configs.of(filepath.Dir(path)).Excludes(path) {
		return true
	}
	reaches := func(root string) bool { return source.Within(root, path) && !s.store.Skipped(root, path) }
	return !s.isNamed(path) && !slices.ContainsFunc(slices.Concat(s.folders, s.searchRoots()), reaches)
}

// covers reports whether a file, and what it links to, is among those that the user named.
func (s *scope) covers(path string) bool {
	if s.isNamed(path) || s.aliases[path] {
		return true
	}
	holdsName := func(dir string) bool { return source.Within(dir, path) }
	holdsTarget := func(dir string) bool {
		return s.store.Real(path) == path || source.Within(s.store.Real(dir), s.store.Real(path))
	}
	return slices.ContainsFunc(s.folders, holdsName) && slices.ContainsFunc(s.folders, holdsTarget)
}

// obstacle says why a file may not be changed, and what to do about it, or returns "".
func (s *scope) obstacle(path string) string {
	obstacle, ok := s.obstacles[path]
	if ok {
		return obstacle
	}
	switch {
	case s.store.IsInstalled(filepath.Dir(path)), s.store.IsInstalled(filepath.Dir(s.store.Real(path))):
		obstacle = "belongs to an installed module; fix it at its source"
	case s.isNested(filepath.Dir(path)), s.isNested(filepath.Dir(s.store.Real(path))):
		obstacle = "belongs to a submodule or another work tree; run the fix there"
	case s.hides(path):
		obstacle = "is excluded or ignored by git; name it on the command line"
	case isReadOnly(path):
		obstacle = "is read-only; make it writable"
	case s.writes && s.covers(path) && !save.IsWritable(path):
		obstacle = "is not yours to write, or its folder is not; run the fix as its owner"
	case !s.covers(path):
		obstacle = outsidePaths
	}
	s.obstacles[path] = obstacle
	return obstacle
}

// isReadOnly asks the system, since the superuser may write whatever the mode says.
func isReadOnly(path string) bool {
	if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o200 != 0 {
		return false
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	return err != nil || file.Close() != nil
}

const outsidePaths = "is outside the paths given; run the fix on a folder that holds it"
