package draft

import (
	"cmp"
	"path/filepath"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/edit"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// UnusedLocal returns name, or a longer one if the module has a local of that name.
func UnusedLocal(m *module.Module, name string) string {
	for m.Local(name) != nil || m.MayHide(name) {
		name += "_map"
	}
	return name
}

// Define adds a local value near the expression that first needs it, and returns the reference to it.
// A local is evaluated in every plan, so its value must not fail where nothing reads it.
func (d *Draft) Define(near *module.Expr, name string, value code.Expr) code.Expr {
	return d.define(near, d.lastLocalIn(near.Module(), near.File().Path), name, value)
}

// define puts a local behind near if that is in one, else behind last, else in a block of its own.
func (d *Draft) define(near *module.Expr, last *module.Attribute, name string, value code.Expr) code.Expr {
	a, definition := near.Attribute, code.HCL.Field(code.Field{Name: name, Value: value.Alone()})
	switch top := a.Block.Top(); {
	case a.IsLocal() && !OpensItsBlock(a):
		d.AddNamed(name, near, edit.After(a.File, edit.Span{Start: a.Start, End: a.End}, definition))
	case last != nil:
		if last.File.Line(last.Start) == last.File.Line(last.End) && edit.FitsLine(last.File, definition) {
			definition = "\n" + definition // or its neighbours would be aligned anew
		}
		d.AddNamed(name, near, edit.After(last.File, edit.Span{Start: last.Start, End: last.End}, definition))
	default:
		block := "locals {\n" + definition + "\n}"
		d.AddNamed(name, near, edit.Beside(top.File, edit.Span{Start: top.Start, End: top.End}, block))
	}
	return code.Local(name)
}

// OpensItsBlock reports whether an attribute stands on the line of its block's opening brace.
func OpensItsBlock(a *module.Attribute) bool {
	return a.File.Line(a.Block.Open) == a.File.Line(a.Start)
}

// lastLocalIn returns the last local of the first locals block in a file, if one can be added behind it.
func (d *Draft) lastLocalIn(m *module.Module, path string) *module.Attribute {
	isLocalsThere := func(item *source.Item) bool { return item.Name == "locals" && item.File.Path == path }
	for _, b := range m.BlocksWhere(isLocalsThere) {
		if len(b.Attributes) == 0 || b.File.Path != path {
			continue
		}
		last := slices.MaxFunc(b.Attributes, func(x, y *module.Attribute) int { return x.Start - y.Start })
		if !OpensItsBlock(last) && d.Trust(last.Expr) == nil && d.IsWritable(last.File) {
			return last
		}
	}
	return nil
}

// DefineOnce is Define for a value that several readers share, and reuses a local that has it already.
// It adds to a name that is taken. Readers in several files find it among the module's common locals.
func (d *Draft) DefineOnce(readers []*module.Expr, name string, value code.Expr) code.Expr {
	near, m := readers[0], readers[0].Module()
	for ; m.Local(name) != nil || m.MayHide(name); name += "_list" {
		if local := m.Local(name); local != nil && code.Written(local.Expr.Text()).Tokens() == value.Tokens() {
			d.RelyOn(local.Expr)
			return code.Local(name)
		}
	}
	last := d.lastLocalIn(m, near.File().Path)
	if slices.ContainsFunc(readers, func(e *module.Expr) bool { return e.File() != near.File() }) {
		in := func(file string) *module.Attribute { return d.lastLocalIn(m, filepath.Join(m.Dir, file)) }
		last = cmp.Or(in("locals.tf"), in("main.tf"), last)
	}
	return d.define(near, last, name, value)
}
