package rewrite

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tflint-ruleset-unordered/sorter/internal/edit"
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// wantsName reports whether a block's feed is a map that must stay, and can move to a local.
// A local is always evaluated, so the feed must be too: it may fail whenever it is not needed.
func (d *draft) wantsName(w *web, readsValues bool) bool {
	r := w.readers[0]
	if len(w.readers) != 1 || len(w.producers) != 1 || r.block == nil || w.producers[0].Expr != r.feed {
		return false
	}
	e, top := r.feed, r.block.Top()
	isAlwaysEvaluated := top.Type != "provider" && top.Feed() == nil && top.Attribute("count") == nil && len(boundAt(e, nil)) == 0 &&
		!slices.ContainsFunc(top.Blocks, func(b *module.Block) bool { return b.Type == "lifecycle" && b.Attribute("enabled") != nil })
	isRewritten := isListable(e) || d.isSimpleLoop(e) || d.isTagged(e)
	return isAlwaysEvaluated && !slices.ContainsFunc(r.values, hidesRoots) && !isRewritten && !isPlain(d.indexable(e)) && d.canIndex(e) &&
		(readsValues || d.Of(e).Order().Has(flow.Literal, flow.Input))
}

// freshLocal names the map of a block, with its resource if another block has the same name.
func (d *draft) freshLocal(block *module.Block, keyName string) string {
	name := block.Name() + "_by_" + keyName
	namesakes := slices.DeleteFunc(slices.Clone(block.Module.Dynamics()), func(b *module.Block) bool { return b.Name() != block.Name() })
	if i := slices.Index(namesakes, block); len(namesakes) > 1 {
		top := block.Top()
		name = top.Labels[len(top.Labels)-1] + "_" + name
		if slices.ContainsFunc(namesakes[:i], func(b *module.Block) bool { return slices.Equal(b.Top().Labels[1:], top.Labels[1:]) }) {
			name = fmt.Sprint(name, "_", i+1)
		}
	}
	return unusedLocal(block.Module, name)
}

func unusedLocal(m *module.Module, name string) string {
	for m.Local(name) != nil || m.MayHide(name) {
		name += "_map"
	}
	return name
}

// define adds a local value near the expression that first needs it.
func (d *draft) define(near *module.Expr, name, value string) {
	if _, diags := hclsyntax.ParseConfig([]byte("x = "+value+"\n"), "", hcl.InitialPos); diags.HasErrors() {
		value = "(" + value + ")" // it relied on the parentheses around it for its line breaks
	}
	top, definition := near.Attribute.Block.Top(), name+" = "+value
	if near.Attribute.IsLocal() && top.File.Line(top.Open) != top.File.Line(near.Attribute.Start) {
		d.root.insert(edit.After(top.File, edit.Span{Start: near.Attribute.Start, End: near.Attribute.End}, definition))
		return
	}
	d.root.insert(edit.Beside(top.File, edit.Span{Start: top.Start, End: top.End}, "locals {\n"+definition+"\n}"))
}
