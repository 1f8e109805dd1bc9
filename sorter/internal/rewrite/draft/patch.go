package draft

import (
	"cmp"
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/edit"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// patches holds sorted, disjoint edits. One that covers others replaces them, so rewrites work from
// the inside out: an outer one reads its parts, as patched, and puts them into its own text.
type patches struct{ byFile map[*source.File][]edit.Edit }

// bounds returns the indexes of the patches in a range. Insertions at its ends are outside it. It
// fails if a patch reaches out of the range.
func (p *patches) bounds(file *source.File, start, end int) (from, to int, ok bool) {
	edits := p.byFile[file]
	from, _ = slices.BinarySearchFunc(edits, start+1, func(e edit.Edit, at int) int { return e.End - at })
	for to = from; to < len(edits) && edits[to].Start < end; to++ {
		if edits[to].Start < start || edits[to].End > end {
			return from, from, false
		}
	}
	return from, to, true
}

func (p *patches) replace(file *source.File, from, to int, edits ...edit.Edit) {
	if p.byFile == nil {
		p.byFile = map[*source.File][]edit.Edit{}
	}
	if p.byFile[file] = slices.Replace(p.byFile[file], from, to, edits...); len(p.byFile[file]) == 0 {
		delete(p.byFile, file)
	}
}

func (d *Draft) within(p *patches, file *source.File, start, end int) []edit.Edit {
	from, to, ok := p.bounds(file, start, end)
	d.isTangled = d.isTangled || !ok
	return p.byFile[file][from:to]
}

func (d *Draft) add(p *patches, e edit.Edit) {
	from, to, ok := p.bounds(e.File, e.Start, e.End)
	if !ok {
		d.isTangled = true
		return
	}
	edits := p.byFile[e.File]
	for i := from - 1; e.Start == e.End && i >= 0 && edits[i].Start == e.Start; i-- {
		if edits[i] == e {
			return // it is inserted already
		}
	}
	if from == to && e.Text == e.File.Text(e.Start, e.End) {
		return
	}
	covered := slices.Clone(edits[from:to])
	p.replace(e.File, from, to, e)
	d.OnUndo(func() { p.replace(e.File, from, from+1, covered...) })
}

// Text returns a range of a file with the patches made so far.
func (d *Draft) Text(file *source.File, start, end int) string {
	return d.textIn(d.current, file, start, end)
}

func (d *Draft) textIn(p *patches, file *source.File, start, end int) string {
	if end < start || end > len(file.Bytes) {
		return "" // JSON's escapes can put the range of a template's part astray
	}
	return edit.Splice(file.Text(start, end), start, d.within(p, file, start, end))
}

// Code returns e with the patches made so far.
func (d *Draft) Code(e *module.Expr) code.Expr { return code.Written(d.Text(e.File(), e.Start, e.End)) }

// OuterCode is Code with the parentheses that the author put around e.
func (d *Draft) OuterCode(e *module.Expr) code.Expr {
	return code.Written(d.Text(e.File(), e.OuterStart, e.OuterEnd))
}

// Sibling returns the code that reads another attribute of the object that e reads from, in the
// author's spelling: x.name, or x["name"].
func (d *Draft) Sibling(e *module.Expr, name string) code.Expr {
	if e.Op == module.Access && strings.HasSuffix(e.Text(), "]") {
		return d.Code(e.Args[0]).Index(code.String(name))
	}
	return d.Code(e.Args[0]).Attribute(name)
}

// Put replaces e, in parentheses if its place needs them.
func (d *Draft) Put(e *module.Expr, replacement code.Expr) {
	parent := e.Parent
	switch {
	case e.OuterStart != e.Start: // it has them
	case parent != nil && (parent.Op == module.Access || parent.Op == module.Splat) && parent.Args[0] == e:
		replacement = replacement.Term()
	case replacement.IsMultiline(), isOperator(parent):
		replacement = replacement.Operand()
	case parent != nil && parent.Op == module.Conditional:
		replacement = replacement.Branch()
	}
	d.doubled = cmp.Or(d.doubled, doubledIn(e, replacement))
	d.Patch(e, e.Start, e.End, replacement.String())
}

func isOperator(e *module.Expr) bool {
	return e != nil && (e.Op == module.Binary || e.Op == module.Other)
}

// Rename makes a call one of another function.
func (d *Draft) Rename(call *module.Expr, function string) {
	name := call.NameRange()
	d.Patch(call, name.Start.Byte, name.End.Byte, function)
}

// Patch replaces a range in or near e.
func (d *Draft) Patch(near *module.Expr, start, end int, text string) {
	d.Apply(near, edit.Edit{File: near.File(), Start: start, End: end, Text: text})
}

// Apply makes edits in or near e.
func (d *Draft) Apply(near *module.Expr, edits ...edit.Edit) { d.apply(d.current, near, edits) }

// ApplyToFile is Apply, but changes the file even while a Copy is being made. Near may be nil.
func (d *Draft) ApplyToFile(near *module.Expr, edits ...edit.Edit) { d.apply(d.files, near, edits) }

// AddNamed is ApplyToFile for edits, of which the last adds something called name.
func (d *Draft) AddNamed(name string, near *module.Expr, edits ...edit.Edit) {
	d.ApplyToFile(near, edits...)
	d.Fix.Adds = append(d.Fix.Adds, Addition{name, edits[len(edits)-1]})
}

func (d *Draft) apply(p *patches, near *module.Expr, edits []edit.Edit) {
	if near != nil {
		d.touched = append(d.touched, near)
	}
	for _, e := range edits {
		d.add(p, e)
	}
}

// SpanOf returns the range of e with its parentheses.
func SpanOf(e *module.Expr) edit.Span { return edit.Span{Start: e.OuterStart, End: e.OuterEnd} }
