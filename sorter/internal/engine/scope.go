package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// scope is the part of the disk that a run is about.
type scope struct {
	store   *source.Store
	configs *configs
	// modules are the folders to report on, sorted.
	modules []string
	// folders and files are what the user named, and so what may be written.
	folders, files []string
	// nested are the submodules and work trees under the folders, which are read but not reported on.
	nested []string
	// searchRoots returns where the callers of the folders in searched are looked for. It asks git, which
	// takes longer than most checks of one module, and those need no callers.
	searchRoots func() []string
	searched    []string
	// obstacles remembers the answers of obstacle.
	obstacles map[string]string
	// writes is Options.Writes.
	writes bool
	// interrupted are the fixes that a killed run has left half applied.
	interrupted []Problem
	// isCancelled lets long loops end early. What they return is then incomplete, and is thrown away.
	isCancelled func() bool
	// shared holds the names of each file that has several. Those in aliases belong to modules that
	// are checked only to see that a fix suits them too.
	aliases map[string]bool
	shared  map[string][]string
}

func newScope(opts Options) (*scope, error) {
	store := source.NewStore(opts.Buffers)
	s := &scope{store: store, obstacles: map[string]string{}, configs: newConfigs(opts, store)}
	s.writes, s.searchRoots = opts.Writes, sync.OnceValue(s.findSearchRoots)
	paths := opts.Paths
	if len(paths) == 0 {
		paths = []string{"."}
	}
	for _, path := range paths {
		if err := s.add(path, opts); err != nil {
			return nil, err
		}
	}
	if opts.WriteRoot != "" {
		s.folders, s.files = []string{opts.WriteRoot}, nil
		s.searched = append(s.searched, opts.WriteRoot)
	}
	s.addReaders()
	s.modules = slices.Compact(slices.Sorted(slices.Values(s.modules)))
	slices.Sort(s.files)
	for _, dir := range s.modules {
		if err := s.configs.of(dir).err; err != nil {
			return nil, err
		}
	}
	s.modules = slices.DeleteFunc(s.modules, func(dir string) bool { return s.configs.of(dir).Excludes(dir) })
	return s, s.configs.of("").err
}

// IsTerraformFile reports whether path names configuration, tfvars, a test, a stack's components, or
// a file that Terragrunt may read.
func IsTerraformFile(path string) bool {
	return source.IsConfiguration(path) || IsValuesFile(path) || source.IsStack(path) || source.MayBeTerragrunt(path)
}

// IsValuesFile reports whether path names tfvars or a test.
func IsValuesFile(path string) bool { return source.IsVariables(path) || source.IsTest(path) }

// add takes in one of Options.Paths: a folder with all modules under it, or a file with its own.
func (s *scope) add(given string, opts Options) error {
	path, err := filepath.Abs(given)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok && !s.store.Has(path) {
		return fmt.Errorf("%s: %w", given, failure.Err)
	}
	if _, isBuffer := opts.Buffers[path]; !isBuffer && (err != nil || info.IsDir()) {
		s.folders, s.searched = append(s.folders, path), append(s.searched, path)
		s.store.Walk(path, func(dir string, folder source.Folder) bool {
			if s.isNested(dir) {
				s.nested = append(s.nested, dir)
				return false
			}
			if folder.IsModule || folder.HasCallers() || folder.Err != nil {
				s.modules = append(s.modules, dir)
			}
			return !opts.Shallow
		})
		return nil
	}
	if source.IsHidden(path) { // A commit hook names every file with the right extension.
		return nil
	}
	if !IsTerraformFile(path) {
		return fmt.Errorf("%s: not a Terraform file", given)
	}
	s.files = append(s.files, path)
	dir := filepath.Dir(path)
	if IsValuesFile(path) {
		dir = cmp.Or(s.owner(dir), dir)
	}
	if !source.MayBeTerragrunt(path) || s.store.List(dir).Terragrunt == path {
		s.modules = append(s.modules, dir)
	}
	s.searched = append(s.searched, dir)
	return nil
}

// addReaders lets a named file stand for the Terragrunt units that include, read or pass it.
func (s *scope) addReaders() {
	workspace := module.Search{Roots: s.searchRoots}.In(s.store)
	for _, path := range s.files {
		isStray := source.IsVariables(path) && !s.store.List(filepath.Dir(path)).IsModule
		if source.MayBeTerragrunt(path) || isStray {
			s.modules = append(s.modules, workspace.UnitsReading(path)...)
		}
	}
}

// owner returns the nearest module or unit at or above dir, as for envs/prod.tfvars, or "".
func (s *scope) owner(dir string) string {
	for !s.store.List(dir).IsModule && s.store.List(dir).Terragrunt == "" {
		if filepath.Dir(dir) == dir || s.store.Repository(dir) == dir {
			return ""
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// maxLevelsAbove is how far up callers are looked for outside a repository.
const maxLevelsAbove = 3

func (s *scope) findSearchRoots() (roots []string) {
	for _, dir := range module.Unique(s.searched) {
		root := s.searchRootOf(dir)
		if s.store.Skipped(root, filepath.Join(dir, "main.tf")) {
			roots = append(roots, dir)
		}
		roots = append(roots, root)
	}
	return module.Unique(roots)
}

// searchRootOf returns the place where the callers of dir may be: its repository, or else the working
// directory and any module shortly above.
func (s *scope) searchRootOf(dir string) string {
	if repository := s.store.Repository(dir); repository != "" {
		return repository
	}
	root := dir
	if cwd, err := os.Getwd(); err == nil && source.Within(cwd, dir) && filepath.Dir(cwd) != cwd {
		root = cwd
	}
	for above, levels := dir, 0; levels < maxLevelsAbove; levels++ {
		if above = filepath.Dir(above); s.store.List(above).IsModule && source.Within(above, root) {
			root = above
		}
	}
	return root
}
