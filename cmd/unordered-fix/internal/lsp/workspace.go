package lsp

import (
	"maps"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"tflint-ruleset-unordered/cmd/unordered-fix/internal/span"
	"tflint-ruleset-unordered/sorter"
)

// workspace is what the editor has open.
type workspace struct {
	options   sorter.Options
	folders   []protocol.WorkspaceFolder
	documents map[string]document
}

type document struct {
	version int32
	text    []byte
}

// snapshot returns a copy that later messages do not change.
func (w workspace) snapshot() workspace {
	return workspace{w.options, slices.Clone(w.folders), maps.Clone(w.documents)}
}

// checks reports whether a file is open and is Terraform's.
func (w workspace) checks(file string) bool {
	_, open := w.documents[file]
	return open && sorter.IsTerraformFile(file)
}

// openModules groups the files to check by folder, starting with the folder of first.
func (w workspace) openModules(first string) [][]string {
	byDir := map[string][]string{}
	for file := range w.documents {
		if w.checks(file) {
			byDir[filepath.Dir(file)] = append(byDir[filepath.Dir(file)], file)
		}
	}
	var modules [][]string
	for dir, files := range byDir {
		if dir == filepath.Dir(first) {
			modules = slices.Insert(modules, 0, files)
		} else {
			modules = append(modules, files)
		}
	}
	return modules
}

// fileOptions checks the module of files, and lets fixes change only them.
func (w workspace) fileOptions(files ...string) sorter.Options {
	options := w.options
	options.Paths, options.Buffers = files, map[string][]byte{}
	for file, doc := range w.documents {
		options.Buffers[file] = doc.text
	}
	return options
}

// folderOptions checks the module of files, and lets fixes reach all of their workspace folder.
// Outside any, fixes stay within the module's own folder.
func (w workspace) folderOptions(files ...string) sorter.Options {
	options := w.fileOptions(files...)
	options.WriteRoot = filepath.Dir(files[0])
	for _, folder := range w.folders {
		if rel, err := filepath.Rel(folder.URI.FsPath(), options.WriteRoot); err == nil && filepath.IsLocal(rel) {
			options.WriteRoot = folder.URI.FsPath()
		}
	}
	return options
}

// index locates a file's bytes as the editor counts them. Editors drop a byte order mark when they
// open a file, so one counts only in text that the editor sent.
func (w workspace) index(file string, text []byte) span.Index {
	_, open := w.documents[file]
	return span.NewIndex(text, open)
}

func (w workspace) locate(at sorter.Location, result *sorter.Result) protocol.Location {
	r := w.index(at.File, result.Text(at.File)).Range(at.Start.Byte, at.End.Byte)
	return protocol.Location{URI: uri.File(at.File), Range: protocolRange(r)}
}

func (w workspace) edit(changes []sorter.Change) *protocol.WorkspaceEdit {
	edits := map[uri.URI][]protocol.TextEdit{}
	for _, change := range changes {
		address := uri.File(change.File)
		for _, e := range w.index(change.File, change.Before).Edits(change.After) {
			edits[address] = append(edits[address], protocol.TextEdit{Range: protocolRange(e.Range), NewText: e.Text})
		}
	}
	return &protocol.WorkspaceEdit{Changes: edits}
}

func protocolRange(r span.Range) protocol.Range {
	position := func(at span.Position) protocol.Position {
		return protocol.Position{Line: uint32(at.Line), Character: uint32(at.Column)}
	}
	return protocol.Range{Start: position(r.Start), End: position(r.End)}
}
