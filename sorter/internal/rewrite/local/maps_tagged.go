package local

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
)

// Tagged lists are merged so that each name gets a constant. A name in both yields one block, with
// the tag of the last list that has it:
//
//	merge({ for m in A : m => "method" }, { for p in B : p => "permission" })
//	=>
//	distinct(concat(A, B)), and it.value == "permission" becomes contains(B, it.value)
//
// Where the readers cannot repeat B, each element holds its name and its tag.

func (l *Lister) isTagged(e *module.Expr) bool {
	if !e.IsCall("merge") || len(e.Args) < 2 || l.KeepOrder {
		return false
	}
	for _, operand := range e.Args {
		if !l.isSimpleLoop(operand) {
			return false
		}
		loop := operand.Loop
		canRepeat := operand == e.Args[0] || l.canAskForTag(loop.Source)
		takesWholeList := isElementOf(loop.Key, operand) && loop.Filter == nil && l.Of(loop.Source).Order().IsKept()
		if !canRepeat || !takesWholeList {
			return false
		}
		if kind := tagOf(operand).Type(); !kind.IsPrimitiveType() || kind != tagOf(e.Args[0]).Type() {
			return false
		}
	}
	return true
}

// canAskForTag reports whether a list may be written once more, in contains(). That would mark the tag if
// any name were sensitive.
func (l *Lister) canAskForTag(list *module.Expr) bool {
	return (!spellsKeys(list) || isRepeatable(list)) && !l.MayBeSensitive(list)
}

func tagOf(loop *module.Expr) cty.Value { return loop.Loop.Value.Constant() }

// isFlag reports whether the tags of two lists are true and false.
func isFlag(e *module.Expr) bool {
	first, second := tagOf(e.Args[0]), tagOf(e.Args[1])
	return len(e.Args) == 2 && first.Type() == cty.Bool && first.True() != second.True()
}

// tagName returns a name for the values of a feed of tagged lists, or "".
func (c chooser) tagName() string {
	if len(c.producers) != 1 || !c.isTagged(c.producers[0].Expr) {
		return ""
	}
	e := c.producers[0].Expr
	if !isFlag(e) {
		return "kind"
	}
	flagged := e.Args[slices.IndexFunc(e.Args, func(loop *module.Expr) bool { return tagOf(loop).True() })]
	return "is_" + code.Singular(code.NameOf(flagged.Loop.Source))
}

// canWorkOutTags reports whether the readers can ask the lists themselves for the tag of a name.
func (c chooser) canWorkOutTags() bool {
	if len(c.producers) != 1 || !c.isTagged(c.producers[0].Expr) {
		return false
	}
	return !slices.ContainsFunc(c.producers[0].Args[1:], func(loop *module.Expr) bool {
		list := loop.Loop.Source
		// contains() converts nothing.
		holdsNames := c.Of(list).All(module.Kind.IsSequence) && c.isString(loop.Loop.Key)
		return !holdsNames || !code.IsPlain(list) || slices.ContainsFunc(c.allReaders(), func(r *Reader) bool {
			return !r.canRead(list, nil, r.Values)
		})
	})
}

// putTag replaces a read of the tag, or the whole test if it is compared with one of two tags.
func (l *Lister) putTag(use, merge *module.Expr, name code.Expr) {
	lists := make([]code.Expr, len(merge.Args))
	for i, loop := range merge.Args {
		lists[i] = l.Code(loop.Loop.Source)
	}
	first, second := tagOf(merge.Args[0]), tagOf(merge.Args[1])
	if use.Parent.IsComparison() && len(lists) == 2 && !first.RawEquals(second) {
		if other := use.Opposite().Constant(); other.RawEquals(first) || other.RawEquals(second) {
			test := code.Call("contains", lists[1], name)
			l.putTest(use.Parent, test, other.RawEquals(second) == (use.Parent.Operation() == hclsyntax.OpEqual))
			return
		}
	}
	l.Put(use, l.tag(merge, lists, name))
}

// putTest replaces a comparison by a test or by its opposite, which reads better with null in front:
//
//	!TEST ? it.value : null   =>   TEST ? null : it.value
func (l *Lister) putTest(comparison *module.Expr, test code.Expr, holds bool) {
	choice := comparison.Parent
	isCondition := choice != nil && choice.Op == module.Conditional && choice.Args[0] == comparison
	switch {
	case holds:
		l.Put(comparison, test)
	case isCondition && choice.Args[2].IsNull() && choice.Args[1].Op != module.Conditional:
		l.Put(comparison, test)
		l.Patch(choice, comparison.OuterEnd, choice.Args[1].OuterStart, " ? null : ")
		l.Patch(choice, choice.Args[1].OuterEnd, choice.Args[2].OuterEnd, "")
	default:
		l.Put(comparison, code.Not(test))
	}
}

func (m mapProducer) listTagged() error {
	lists := make([]code.Expr, len(m.Args))
	for i, loop := range m.Args {
		keys, err := m.keysOf(loop)
		if err != nil {
			return err
		}
		lists[i] = keys.List()
	}
	list := code.Call("distinct", code.Call("concat", lists...))
	if !m.layout.holdsOnlyKeys() {
		name := code.Fresh(m.Expr, []string{"name", "key", "k"}, lists...)
		tagged := m.element(code.Name(name), m.tag(m.Expr, lists, code.Name(name)))
		list = code.Loop{Value: name, In: list, Yield: tagged}.List()
	}
	m.Put(m.Expr, list)
	return nil
}

// tag returns the code that works out the tag of a name.
func (l *Lister) tag(merge *module.Expr, lists []code.Expr, name code.Expr) code.Expr {
	if isFlag(merge) {
		inSecond := code.Call("contains", lists[1], name)
		if tagOf(merge.Args[1]).True() {
			return inSecond
		}
		return code.Not(inSecond)
	}
	tag := l.Code(merge.Args[0].Loop.Value)
	for i := 1; i < len(lists); i++ {
		tag = code.If(code.Call("contains", lists[i], name), l.Code(merge.Args[i].Loop.Value), tag)
	}
	return tag
}
