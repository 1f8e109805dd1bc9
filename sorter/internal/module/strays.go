package module

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/source"
)

// Stray returns a file that seems to set the variable but cannot be followed, or nil: a tfvars file
// that lies under no module, or a Terragrunt configuration.
func (v *Variable) Stray() *source.File {
	m := v.Block.Module
	w, name := m.Workspace, filepath.Base(m.Dir)
	isRoot := len(m.Callers().Blocks) == 0
	sets := regexp.MustCompile(`(?m)^\s*(\w+\s*=\s*\{\s*)?"?` + regexp.QuoteMeta(v.Name) + `"?\s*[=:]`)
	for _, path := range w.index.strays {
		file, err := w.Store.Read(path)
		if err != nil || !bytes.Contains(file.Bytes, []byte(v.Name)) || !sets.Match(file.Bytes) {
			continue
		}
		isNamed := slices.Contains(strings.Split(filepath.ToSlash(path), "/"), name) && !source.Within(filepath.Dir(path), m.Dir)
		if source.IsVariables(path) && (isRoot || isNamed) || filepath.Dir(path) == m.Dir ||
			!source.IsVariables(path) && bytes.Contains(file.Bytes, []byte("/"+name)) {
			return file
		}
	}
	return nil
}
