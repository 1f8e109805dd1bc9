package module

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tflint-ruleset-unordered/sorter/internal/source"
)

// Workspace loads modules from one state of the files.
type Workspace struct {
	Store *source.Store

	modules map[string]*Module
	// installed maps a calling folder and a call's name to the folder that `terraform init` filled.
	installed map[[2]string]string
	callers   map[*Module]*Callers
	index     *callIndex
	strings   map[string]*hclsyntax.LiteralValueExpr
}

// NewWorkspace returns a workspace in which callers are looked for under the search roots.
func NewWorkspace(store *source.Store, searchRoots []string) *Workspace {
	return (&Workspace{Store: store, index: &callIndex{roots: searchRoots}}).With(nil)
}

// With returns a workspace in which files replace those of the same path.
func (w *Workspace) With(files []*source.File) *Workspace {
	next := &Workspace{
		Store: w.Store.With(files), index: w.index, installed: w.installed,
		modules: map[string]*Module{}, callers: map[*Module]*Callers{}, strings: map[string]*hclsyntax.LiteralValueExpr{},
	}
	if next.installed == nil {
		next.installed = map[[2]string]string{}
	}
	return next
}

// Module returns the module in a folder, given by its absolute path.
func (w *Workspace) Module(dir string) *Module {
	key := w.Store.Real(dir)
	if w.modules[key] == nil {
		w.modules[key] = load(w, dir)
	}
	return w.modules[key]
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

// ReadInstalled makes the remote modules that were installed for a root known to Callee.
func (w *Workspace) ReadInstalled(root string) {
	file, err := w.Store.Read(filepath.Join(root, ".terraform", "modules", "modules.json"))
	if err != nil {
		return
	}
	var manifest struct{ Modules []struct{ Key, Dir string } }
	if json.Unmarshal(file.Bytes, &manifest) != nil {
		return
	}
	dirs := map[string]string{"": root}
	for _, m := range manifest.Modules {
		dirs[m.Key] = filepath.Join(root, filepath.FromSlash(m.Dir))
	}
	for _, m := range manifest.Modules {
		dot := strings.LastIndexByte(m.Key, '.')
		w.installed[[2]string{dirs[m.Key[:max(dot, 0)]], m.Key[dot+1:]}] = dirs[m.Key]
	}
}

// IsInstalled reports whether the module is a download of `terraform init`.
func (m *Module) IsInstalled() bool { return source.IsInstalled(m.Dir) }

// Calls returns the module blocks.
func (m *Module) Calls() []*Block { return m.Blocks("module") }

// Callee returns the valid module that a module block calls or a test's run block runs, or nil.
func (b *Block) Callee() *Module {
	call := b
	if b.Type == "run" {
		call = nil
		for _, inner := range b.Blocks {
			if inner.Type == "module" {
				call = inner
			}
		}
		if call == nil {
			return b.Module
		}
	}
	if call.Expr("source") == nil {
		return nil
	}
	w := b.Module.Workspace
	dir := w.installed[[2]string{b.Module.Dir, strings.Join(call.Labels, "")}]
	if path, _ := call.Expr("source").AsKey(); isLocal(path) {
		dir = localDir(b.Module.Dir, path)
	}
	if dir == "" {
		return nil
	}
	if callee := w.Module(dir); len(callee.Errors) == 0 {
		return callee
	}
	return nil
}

func isLocal(path string) bool {
	path = strings.ReplaceAll(path, `\`, "/")
	return strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../") || path == "." || path == ".."
}

func localDir(from, path string) string {
	return filepath.Join(from, filepath.FromSlash(strings.ReplaceAll(path, `\`, "/")))
}
