package local

import (
	"fmt"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
	"tflint-ruleset-unordered/sorter/internal/rewrite/draft"
)

// A map that has to stay moves to a local, so that the block can list its keys and look its values up:
//
//	for_each = merge(local.a, local.b)   =>   locals { port_by_name = merge(local.a, local.b) }
//	port     = port.value                     port = local.port_by_name[port.value]

// wantsLocal reports whether a block's feed is a map that must stay, and can move to a local.
func (c chooser) wantsLocal(readsValues bool) bool {
	r := c.readers[0]
	isWholeFeed := len(c.allReaders()) == 1 && len(c.producers) == 1 && c.producers[0].Expr == r.feed
	if !isWholeFeed || r.block == nil || slices.ContainsFunc(r.Values, code.HidesRoots) {
		return false
	}
	e := r.feed
	if c.keepsTry(e) {
		return !c.isLoose(e.Args[0]) // it never fails, so a local can hold it wherever the block stands
	}
	if !draft.IsAlwaysEvaluated(r.block) {
		return false
	}
	becomesList := IsListable(e) || c.isSimpleLoop(e) || c.isTagged(e)
	isRepeated := readsValues || c.Of(e).Order().Has(flow.Literal, flow.Input)
	return !becomesList && isRepeated && !code.IsPlain(c.indexable(e)) && c.canIndex(e)
}

// keepsTry reports whether a block iterates try(X, {}), where X is to follow an order list, and the try()
// stays around X alone. It must if no type checks the list, or a wrong one would quietly yield no blocks.
// It does too if X is too long to repeat.
func (l *Lister) keepsTry(e *module.Expr) bool {
	isTried := e.IsCall("try") && len(e.Args) == 2 && e.Args[1].IsEmpty() && code.IsPlain(e.Args[0])
	if !l.OrdersInputs || !isTried || (flow.Sink{Feed: e}).Dynamic() == nil {
		return false
	}
	input, value := e.Args[0], l.Of(e.Args[0])
	if !value.All(MayBeMap) || !value.KeyedOrder().Has(flow.Input) {
		return false
	}
	isUntyped := value.Is(module.AnyKind) && areInputs(value)
	return isUntyped || !isShort(input, maxRepeated) && CanMoveToLocal(input) && l.canIndex(input)
}

// isWholeCallArgument reports whether a map is an argument of a module call that every plan evaluates.
func (m mapProducer) isWholeCallArgument() bool {
	b := m.Attribute.Block
	isInCall := b != nil && b.Type == "module" && len(b.Labels) == 1 && !b.File.IsJSON()
	return isInCall && m.Parent == nil && draft.HasOneInstance(b) && !m.IsCopying()
}

// localFor names the map of a block, with its resource if another block has the same name.
func localFor(block *module.Block, keyName string) string {
	name := block.Name() + "_by_" + keyName
	namesakes := slices.DeleteFunc(slices.Clone(block.Module.Dynamics()), func(b *module.Block) bool {
		return b.Name() != block.Name()
	})
	if i := slices.Index(namesakes, block); len(namesakes) > 1 {
		top := block.Top()
		name = top.Labels[len(top.Labels)-1] + "_" + name
		hasSameLabel := func(b *module.Block) bool { return slices.Equal(b.Top().Labels[1:], top.Labels[1:]) }
		if slices.ContainsFunc(namesakes[:i], hasSameLabel) {
			name = fmt.Sprint(name, "_", i+1)
		}
	}
	return draft.UnusedLocal(block.Module, name)
}
