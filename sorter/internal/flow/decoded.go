package flow

import (
	"path/filepath"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// DecodedFile is a file whose text reaches yamldecode() or jsondecode().
type DecodedFile struct {
	Decoding, Path *module.Expr
	// IsChanged is set if the text is filled in, cut or joined on its way, as by templatefile() or split().
	IsChanged bool
}

// decodedBy describes the result of yamldecode() and the like by the files that they may be given.
func (a *Analysis) decodedBy(e *module.Expr) Value {
	if text := e.Args[0]; text.IsCall("jsonencode", "yamlencode") && len(text.Args) == 1 && e.Name != "csvdecode" {
		return Value{a.reread(e, text.Args[0])}
	}
	files := a.decodedFiles(DecodedFile{Decoding: e}, e.Args[0], map[*module.Expr]bool{})
	if len(files) == 0 && !a.isInputText(a.definitionOf(e.Args[0])) {
		return Value{a.external}
	}
	if e.Name == "csvdecode" {
		return Value{a.decoded}
	}
	var documents []*module.Expr
	for _, read := range files {
		var contents *module.Expr
		if file, ok := a.filePath(read.Path); ok && !read.IsChanged {
			contents = e.Module().Decoded(file, e.Name == "yamldecode")
		}
		if contents != nil && a.isAlwaysDecoded(read) {
			a.decoders[contents] = append(a.decoders[contents], e)
			return a.Of(contents)
		}
		if contents != nil {
			documents = append(documents, contents)
		}
		if a.DataFiles != nil {
			documents = append(documents, a.DataFiles(read)...)
		}
	}
	var v Value
	for _, contents := range module.Unique(documents) {
		a.decoders[contents], v = append(a.decoders[contents], e), append(v, a.Of(contents)...)
	}
	// Another input, or a new file, may bring other data.
	return append(v, a.decoded)
}

// isAlwaysDecoded reports whether no input, condition or loop can put another text in the file's place.
func (a *Analysis) isAlwaysDecoded(read DecodedFile) bool {
	text := read.Decoding.Args[0]
	if text.Ref == module.LocalRef {
		text = a.definitionOf(text)
	}
	return read.Path.Parent == text && !a.dependsOnInput(read.Path)
}

// decodedFiles completes read for each file that a text is made from. A string in a decoded file is made from none.
func (a *Analysis) decodedFiles(read DecodedFile, text *module.Expr, seen map[*module.Expr]bool) (found []DecodedFile) {
	if seen[text] || Called(text).Effect == funcs.Decodes {
		return nil
	}
	seen[text] = true
	var sources []*module.Expr
	switch definition := a.definitionOf(text); {
	case Called(text).Has(funcs.ReadsFile) && len(text.Args) > 0:
		return []DecodedFile{{read.Decoding, text.Args[0], read.IsChanged || text.Name != "file"}}
	case definition != text:
		sources = []*module.Expr{definition}
	case text.Op == module.Conditional:
		sources = text.Args[1:]
	case text.IsCall("try", "coalesce"):
		sources = text.Args
	case Iterated(text) != nil:
		sources, read.IsChanged = []*module.Expr{Iterated(text)}, true
	default:
		sources, read.IsChanged = text.Args, true
	}
	for _, source := range sources {
		found = append(found, a.decodedFiles(read, source, seen)...)
	}
	return found
}

// isInputText reports whether a text is a variable, or a part of one, in which a caller has written an order.
func (a *Analysis) isInputText(text *module.Expr) bool {
	if Called(text).Effect == funcs.Spells && len(text.Args) == 1 {
		return a.isInputText(text.Args[0])
	}
	return slices.ContainsFunc(a.Of(text), func(s *Shape) bool { return s.Slot != nil })
}

// definitionOf returns the one expression of e's module that e reads, or else e.
func (a *Analysis) definitionOf(e *module.Expr) *module.Expr {
	cells, _ := a.Cells(e)
	if len(cells) != 1 || cells[0].Expr == nil || cells[0].Expr.Module() != e.Module() {
		return e
	}
	return cells[0].Expr
}

// filePath returns the absolute path that file() reads. A relative one starts at the root's folder.
func (a *Analysis) filePath(e *module.Expr) (string, bool) {
	path, ok := module.KeyText(a.Static(e, nil))
	if !ok || filepath.IsAbs(path) {
		return path, ok
	}
	root, ok := e.Module().RootDir()
	return filepath.Join(root, path), ok
}
