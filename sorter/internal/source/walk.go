package source

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// Walk visits root and the folders under it that git does not ignore, parents first. It enters a
// folder's subfolders if visit returns true.
func (s *Store) Walk(root string, visit func(dir string, folder Folder) bool) {
	s.walk(root, root, visit)
}

func (s *Store) walk(root, dir string, visit func(string, Folder) bool) {
	folder := s.List(dir)
	if !visit(dir, folder) {
		return
	}
	for _, sub := range folder.Folders {
		if !s.matchesIgnore(root, sub, true) {
			s.walk(root, sub, visit)
		}
	}
}

// Skipped reports whether a walk from root passes over a file under it.
func (s *Store) Skipped(root, file string) bool {
	for path := file; path != root && Within(root, path); path = filepath.Dir(path) {
		if filepath.Base(path) == ".terraform" || s.matchesIgnore(root, path, path != file) {
			return true
		}
	}
	return false
}

// Repository returns the top of the git work tree that holds dir, or "".
func (s *Store) Repository(dir string) string { return s.ignoreRules(dir).repository }

type ignoreRules struct {
	repository string
	patterns   []gitignore.Pattern
}

// matchesIgnore lets a folder that the user named be checked although git ignores it.
func (s *Store) matchesIgnore(root, path string, isDir bool) bool {
	return s.isIgnored(path, isDir) && (!s.isIgnored(root, true) || s.List(root).isRepository)
}

func (s *Store) isIgnored(path string, isDir bool) bool {
	return s.disk.ignored.get(path, func() bool {
		patterns := s.ignoreRules(filepath.Dir(path)).patterns
		return len(patterns) > 0 && gitignore.NewMatcher(patterns).Match(segments(path), isDir)
	})
}

func (s *Store) ignoreRules(dir string) ignoreRules {
	return s.disk.ignores.get(dir, func() ignoreRules {
		var rules ignoreRules
		folder := s.List(dir)
		if folder.isRepository {
			rules = ignoreRules{repository: dir, patterns: readPatterns(dir, ".git/info/exclude")}
		} else if parent := filepath.Dir(dir); parent != dir {
			rules = s.ignoreRules(parent)
		}
		if folder.hasGitignore {
			rules.patterns = append(slices.Clip(rules.patterns), readPatterns(dir, ".gitignore")...)
		}
		return rules
	})
}

func readPatterns(dir, name string) (patterns []gitignore.Pattern) {
	text, _ := os.ReadFile(filepath.Join(dir, name))
	for line := range strings.Lines(strings.TrimPrefix(string(text), BOM)) {
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "#") {
			patterns = append(patterns, gitignore.ParsePattern(line, segments(dir)))
		}
	}
	return patterns
}

func segments(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == filepath.Separator })
}
