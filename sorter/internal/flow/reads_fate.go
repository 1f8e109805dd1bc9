package flow

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// This file follows what a read by position yields, since not all of it reaches a plan:
//
//	for_each = { for i, s in local.secrets : s.name => i }
//	value    = local.secrets[each.value].value                  the position only finds its member again
//
//	zones = var.new ? var.zones : keys(var.subnets)
//	zone  = var.new ? local.zones[1] : null                     the list is read only while it is in order

// fate is what comes of a read. Of several, the highest holds.
type fate int

const (
	// unread ends in a local or a field that nothing reads.
	unread fate = iota
	// harmless is used, but only in ways that give the same in any order.
	harmless
	shown
)

// fateOf follows a read within its module. at is the read itself, or the argument that sorts its list.
func (a *Analysis) fateOf(read Read, at *module.Expr) (end fate) {
	var whileSorted []guard
	if at == read.Expr {
		whileSorted = a.guardsOfSorting(read.List)
	}
	f := a.newFollower(func(e *module.Expr, t trail) bool {
		holder, isItself := e.Attribute, len(t.path) == 0
		isHandedOn := holder.IsLocal() || holder.Block != nil && holder.Block.Feed() == e && !isItself
		switch indexed := listIndexedBy(e); {
		case end == shown:
		case isRuledOut(e, whileSorted):
			end = harmless
		case indexed != nil && read.How == ByNumber && !t.isDerived && movesWith(indexed, read.List):
			end = harmless
		case e.Parent == nil && !isHandedOn, indexed != nil, isDecisive(e, t):
			end = shown
		case e.Parent != nil && e.Parent.Op == module.For && e.Parent.Loop.Key == e && dropsKeys(e.Parent, 0):
			end = harmless
		default:
			return true
		}
		return false
	})
	if f.follow(read.Expr, trail{}); f.isCut {
		return shown
	}
	return end
}

// isDecisive reports whether e has a say in what holds it, although a follower ends there.
func isDecisive(e *module.Expr, t trail) bool {
	if e.Parent == nil {
		return false
	}
	effect := Called(e.Parent).Effect
	isMeasured := effect == funcs.Decides || effect == funcs.Counts && len(t.path) == 0
	isLookupKey := e.Parent.IsCall("lookup") && len(e.Parent.Args) > 1 && e.Parent.Args[1] == e
	isSource := e.Parent.Op == module.For && e.Parent.Loop.Source == e && len(t.path) == 0
	return isMeasured || isLookupKey || isSource || isTested(e)
}

// movesWith reports whether a list has each member where another has its counterpart.
func movesWith(list, other *module.Expr) bool {
	if list.Ref == module.ResourceRef && list.Declaration() != nil {
		count := list.Declaration().Expr("count")
		return count.IsCall("length") && count.Args[0].Equals(unsplatted(other))
	}
	return unsplatted(list).Equals(unsplatted(other))
}

func unsplatted(e *module.Expr) *module.Expr {
	if e.Op == module.Splat {
		return e.Args[0]
	}
	return e
}

// dropsKeys reports whether a map is used, and only ever for its values.
func dropsKeys(e *module.Expr, depth int) bool {
	switch parent := e.Parent; {
	case parent == nil && e.Attribute.IsLocal() && depth < maxBoundDepth:
		uses := e.Module().References(module.LocalRef, e.Attribute.Name)
		return len(uses) > 0 && !slices.ContainsFunc(uses, func(use *module.Expr) bool { return !dropsKeys(use, depth+1) })
	case parent != nil && parent.Op == module.For:
		return parent.Loop.Source == e && len(parent.Loop.KeyUses) == 0
	default:
		return parent.IsCall("values")
	}
}

// guardsOfSorting returns what must be so for a list to be sorted, if only one of two alternatives is.
func (a *Analysis) guardsOfSorting(list *module.Expr) []guard {
	choice := a.definitionOf(list)
	if choice.Op != module.Conditional || a.isSorted(choice.Args[1]) == a.isSorted(choice.Args[2]) {
		return nil
	}
	return guard{choice.Args[0], a.isSorted(choice.Args[1])}.split()
}

// isRuledOut reports whether e is evaluated only where one of some guards is not met.
func isRuledOut(e *module.Expr, guards []guard) bool {
	if len(guards) == 0 {
		return false
	}
	var around []guard
	for ; e.Parent != nil; e = e.Parent {
		if choice := e.Parent; choice.Op == module.Conditional && choice.Args[0] != e {
			around = append(around, guard{choice.Args[0], choice.Args[1] == e}.split()...)
		}
	}
	if a := e.Attribute; a.Block != nil && !a.IsLocal() && a.Name != "count" {
		around = append(around, guardsOfCount(a.Block.Top().Expr("count"))...)
	}
	return contradict(around, guards)
}

// guardsOfCount returns what must be so for a count, which may be nil, to make an instance.
func guardsOfCount(count *module.Expr) []guard {
	if count == nil || count.Op != module.Conditional || written(count.Args[1]) != 0 && written(count.Args[2]) != 0 {
		return nil
	}
	return guard{count.Args[0], written(count.Args[2]) == 0}.split()
}
