// Package law is test support: a referee that plans a root module in process, so that tests can
// compare what it plans before and after a fix. It shares no code with the engine that it judges.
package law

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Files holds a root module and all that it reads, by slash-separated relative path.
type Files map[string][]byte

// ReadFolder reads every file under dir.
func ReadFolder(dir string) (Files, error) {
	files, folder := Files{}, os.DirFS(dir)
	return files, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(folder, name)
		}
		return err
	})
}

// Write creates the files under dir.
func (f Files) Write(dir string) error {
	for file, text := range f.Under(dir) {
		if err := os.MkdirAll(filepath.Dir(file), 0o750); err != nil {
			return err
		}
		if err := os.WriteFile(file, text, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// Under returns the files by the paths that they have in the folder dir.
func (f Files) Under(dir string) map[string][]byte {
	moved := make(map[string][]byte, len(f))
	for name, text := range f {
		moved[filepath.Join(dir, name)] = text
	}
	return moved
}

// String prints each file under its name, as a txtar archive.
func (f Files) String() string {
	var out strings.Builder
	for _, name := range sortedKeys(f) {
		out.WriteString("-- " + name + " --\n" + strings.TrimSuffix(string(f[name]), "\n") + "\n")
	}
	return out.String()
}

// Diff returns a unified diff from f to after, which is empty if they are the same.
func (f Files) Diff(after Files) string {
	all := maps.Clone(f)
	maps.Copy(all, after)
	var out strings.Builder
	for _, name := range sortedKeys(all) {
		out.WriteString(udiff.Unified("a/"+name, "b/"+name, string(f[name]), string(after[name])))
	}
	return out.String()
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
