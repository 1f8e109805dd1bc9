package source

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// Repository returns the top of the git work tree that holds dir, or "".
func (s *Store) Repository(dir string) string {
	return s.disk.repositories.get(dir, func() string {
		switch parent := filepath.Dir(dir); {
		case s.List(dir).isRepository:
			return dir
		case parent != dir:
			return s.Repository(parent)
		}
		return ""
	})
}

// isIgnored lets git decide: only it knows all of its patterns, their sources, and what it tracks.
// Outside a repository, or without git, the .gitignore files are read here.
func (s *Store) isIgnored(path string, isDir bool) bool {
	if repository := s.Repository(filepath.Dir(path)); repository != "" {
		if s.isTracked(repository, path, isDir) {
			return false
		}
		if ignored := s.disk.ignored.get(repository, func() pathSet { return ignoredIn(repository) }); ignored != nil {
			return ignored[path]
		}
	}
	patterns := s.ignorePatterns(filepath.Dir(path))
	return len(patterns) > 0 && gitignore.NewMatcher(patterns).Match(segments(path), isDir)
}

// isTracked reports whether git tracks a file, or a file in a folder. Git reads that from its index, while it
// walks the whole work tree to tell what is ignored.
func (s *Store) isTracked(repository, path string, isDir bool) bool {
	sorted := s.disk.tracked.get(repository, func() []string {
		names, _ := askGit(repository, "--cached")
		return names
	})
	name := strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(path, repository)), "/")
	if isDir {
		name += "/"
	}
	i, isListed := slices.BinarySearch(sorted, name)
	return isListed || isDir && i < len(sorted) && strings.HasPrefix(sorted[i], name)
}

// askGit returns the names that `git ls-files` lists.
func askGit(repository string, flags ...string) ([]string, error) {
	// A repository's own configuration could name a program as its monitor.
	git := exec.Command("git", "-c", "core.fsmonitor=", "--git-dir=.git", "--work-tree=.", "ls-files", "-z")
	git.Args, git.Dir = append(git.Args, flags...), repository
	// A hook is given the index of one repository, and this may be another.
	git.Env = slices.DeleteFunc(git.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_INDEX_FILE=") })
	listing, err := git.Output()
	names := strings.Split(string(listing), "\x00")
	return names[:len(names)-1], err
}

type pathSet map[string]bool

// ignoredIn returns the ignored files and the outermost ignored folders of a work tree, or nil.
func ignoredIn(repository string) pathSet {
	names, err := askGit(repository, "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return nil
	}
	ignored := pathSet{}
	for _, name := range names {
		path := filepath.Join(repository, filepath.FromSlash(name))
		// Git also lists a folder, before its contents, if it holds only ignored files. Those may be
		// callers all the same, such as envs/prod.tfvars.
		ignored[path], ignored[filepath.Dir(path)] = true, false
	}
	return ignored
}

func (s *Store) ignorePatterns(dir string) []gitignore.Pattern {
	return s.disk.patterns.get(dir, func() (patterns []gitignore.Pattern) {
		folder := s.List(dir)
		if folder.isRepository {
			patterns = readPatterns(dir, ".git/info/exclude")
		} else if parent := filepath.Dir(dir); parent != dir {
			patterns = s.ignorePatterns(parent)
		}
		if folder.hasGitignore {
			patterns = append(slices.Clip(patterns), readPatterns(dir, ".gitignore")...)
		}
		return patterns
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
