package rewrite

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// isTagged reports whether e merges lists whose names each get a constant:
//
//	merge({ for m in A : m => "method" }, { for p in B : p => "permission" })
func (d *draft) isTagged(e *module.Expr) bool {
	return e.IsCall("merge") && len(e.Args) > 1 && !d.KeepOrder && !slices.ContainsFunc(e.Args, func(arg *module.Expr) bool {
		if !d.isSimpleLoop(arg) || !d.isSimpleLoop(e.Args[0]) {
			return true
		}
		loop, tag := arg.Loop, arg.Loop.Value.Constant()
		return loop.Key.Ref != module.LoopValueRef || loop.Key.Binder != arg || loop.Filter != nil ||
			!d.Of(loop.Source).Order().IsKept() ||
			!tag.Type().IsPrimitiveType() || tag.Type() != e.Args[0].Loop.Value.Constant().Type()
	})
}

// isFlag reports whether the tags of two lists are true and false.
func isFlag(e *module.Expr) bool {
	first, second := e.Args[0].Loop.Value.Constant(), e.Args[1].Loop.Value.Constant()
	return len(e.Args) == 2 && first.Type() == cty.Bool && first.True() != second.True()
}

// tagName returns a name for the values of a web of tagged lists, or "".
func (d *draft) tagName(w *web) string {
	if len(w.producers) != 1 || !d.isTagged(w.producers[0].Expr) {
		return ""
	}
	e := w.producers[0].Expr
	if isFlag(e) {
		holder := e.Args[slices.IndexFunc(e.Args, func(arg *module.Expr) bool { return arg.Loop.Value.Constant().True() })]
		return "is_" + singular(lastName(holder.Loop.Source))
	}
	return "kind"
}

// listTagged yields one element for each name. As with merge(), the last list that has it decides
// its tag.
func (d *draft) listTagged(e *module.Expr, l *layout) {
	lists := make([]string, len(e.Args))
	needsNames := false
	for i, arg := range e.Args {
		d.cured[arg] = true
		lists[i] = d.loopKeys(arg).text()
		needsNames = needsNames || i > 0 && l.form != keyForm && (!isPlain(arg.Loop.Source) || lists[i] != d.text(arg.Loop.Source))
	}
	if !needsNames {
		d.put(e, d.tagAll(e, l, lists))
		return
	}
	holder := fresh(e, []string{"lists", "names"}, lists...)
	var names, entries []string
	for i, arg := range e.Args {
		tag, _ := arg.Loop.Value.AsKey()
		name := cmp.Or(lastName(arg.Loop.Source), tag)
		if slices.Contains(names, attributeOf(holder, name)) {
			name += strings.Repeat("_", i)
		}
		names, entries = append(names, attributeOf(holder, name)), append(entries, entryText(false, name, lists[i]))
	}
	d.put(e, let(holder, "{\n"+strings.Join(entries, "\n")+"\n}", d.tagAll(e, l, names)))
}

func (d *draft) tagAll(e *module.Expr, l *layout, lists []string) string {
	all := call("distinct", call("concat", lists...))
	if l.form == keyForm {
		return all
	}
	name := fresh(e, []string{"name", "key", "k"}, lists...)
	tag := e.Args[0].Loop.Value.Text()
	for i := 1; i < len(lists); i++ {
		tag = call("contains", lists[i], name) + " ? " + e.Args[i].Loop.Value.Text() + " : " + tag
	}
	if isFlag(e) {
		tag = map[bool]string{false: "!"}[e.Args[1].Loop.Value.Constant().True()] + call("contains", lists[1], name)
	}
	return forList(name, all, l.make(name, tag), "")
}
