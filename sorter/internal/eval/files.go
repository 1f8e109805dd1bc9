package eval

import (
	"hash/maphash"
	"path/filepath"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// Path returns the absolute path that a term names. A relative one starts at the root's folder.
func (in *Instance) Path(t *Term) (string, bool) {
	path, isKnown := module.KeyText(t.Value)
	if filepath.IsAbs(path) {
		return filepath.Clean(path), isKnown
	}
	return filepath.Join(in.shared.Root.Module.Dir, path), isKnown
}

// onFiles evaluates the calls by which a factory finds and reads its data. It returns nil for others,
// and where the result is unknown.
func (s *Scope) onFiles(e *module.Expr, args []*Term) *Term {
	if e.DecodedPath() != nil {
		return s.decoded(e)
	}
	if !e.IsCall("fileset", "fileexists", "abspath", "pathexpand") {
		return s.fromFile(e, args)
	}
	path, isKnown := s.Path(args[0])
	store := s.Module.Workspace.Store
	switch text, _ := module.KeyText(args[0].Value); {
	case args[0].Value.IsNull():
		return failure(e, args...)
	case !isKnown, strings.HasPrefix(text, "~"): // That is the home of whoever plans.
		return nil
	case e.Name == "pathexpand":
		return args[0]
	case e.Name == "abspath":
		return computed(cty.StringVal(filepath.ToSlash(path)), e, args...).hiddenBy(args...)
	case e.Name == "fileexists":
		return computed(cty.BoolVal(store.Exists(path)), e, args...)
	}
	return s.fileset(e, path, args)
}

// fromFile returns the result of file(), filemd5() and the like: an unknown that changes with the file.
func (s *Scope) fromFile(e *module.Expr, args []*Term) *Term {
	if len(args) == 0 || !strings.HasPrefix(e.Name, "file") && !funcs.Of(e.Name).Has(funcs.ReadsFile) {
		return nil
	}
	path, isKnown := s.Path(args[0])
	if !isKnown || !source.IsData(path) {
		return nil
	}
	file, err := s.Module.Workspace.Store.Read(path)
	if err != nil {
		return nil
	}
	t := opaque(e, args...)
	t.label = Mix(t.label, maphash.Bytes(seed, file.Bytes))
	return t
}

func (s *Scope) fileset(e *module.Expr, dir string, args []*Term) *Term {
	pattern, isKnown := module.KeyText(args[len(args)-1].Value)
	// The pattern may lead out of the folder, and the names are relative to the folder all the same.
	pattern, way := filepath.ToSlash(filepath.Clean(pattern)), ""
	for strings.HasPrefix(pattern, "../") {
		pattern, way = pattern[len("../"):], way+"../"
	}
	if !isKnown || len(args) != 2 {
		return nil
	}
	names, isKnown := s.Module.Workspace.Store.Glob(filepath.Join(dir, way), strings.TrimPrefix(pattern, "/"))
	if !isKnown {
		return nil
	}
	if len(names) == 0 {
		return computed(cty.SetValEmpty(cty.String), e, args...)
	}
	elements := make([]cty.Value, len(names))
	for i, name := range names {
		relative, _ := filepath.Rel(dir, filepath.Join(dir, way, name))
		elements[i] = cty.StringVal(filepath.ToSlash(relative))
	}
	return computed(cty.SetVal(elements), e, args...)
}

func (s *Scope) decoded(e *module.Expr) *Term {
	path, isKnown := s.Path(s.Eval(e.DecodedPath()))
	if !isKnown {
		return nil
	}
	if contents := s.Module.Decoded(path, e.Name == "yamldecode"); contents != nil {
		return s.Eval(contents)
	}
	// Elsewhere a missing file was there for Terraform, or nothing would plan.
	if !s.Module.Workspace.Store.Exists(path) && flow.IsRecovered(e) {
		return failure(e)
	}
	return nil
}
