package flow

import (
	"cmp"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// This file counts the members that are written into a collection and then taken out again, whatever their values:
//
//	regions = [var.primary, var.secondary]
//
//	[for r in local.regions : r if r != var.primary]    leaves one at most
//	setsubtract(local.regions, [var.primary])           and so does this

// longestWithout is longest for the members of a collection that differ from some values.
func (a *Analysis) longestWithout(collection *module.Expr, excluded []*module.Expr, depth int) int {
	limit := a.longest(collection, depth)
	isTakenOut := func(value *module.Expr) bool { return a.isWrittenInto(collection, value, depth) }
	if limit > 0 && slices.ContainsFunc(excluded, isTakenOut) {
		return limit - 1
	}
	return limit
}

// isWrittenInto reports whether a list or set contains a value, or else is empty. A resource stands for its for_each.
func (a *Analysis) isWrittenInto(collection, member *module.Expr, depth int) bool {
	if depth++; depth > maxBoundDepth {
		return false
	}
	switch e := cmp.Or(collection.InstanceFeed(), collection); {
	case e.Op == module.Tuple:
		return e.IsEmpty() || slices.ContainsFunc(e.Args, member.Equals)
	case e.Op == module.Conditional:
		return a.isWrittenInto(e.Args[1], member, depth) && a.isWrittenInto(e.Args[2], member, depth)
	case e.IsCall("toset", "tolist", "distinct"):
		return a.isWrittenInto(e.Args[0], member, depth)
	case e.Ref == module.LocalRef:
		return a.isWrittenInto(a.definitionOf(e), member, depth)
	}
	return false
}

// excludedBy returns the values that no member of a loop's source has if it passes the filter.
func (a *Analysis) excludedBy(loop *module.Expr) (excluded []*module.Expr) {
	for _, side := range comparedIn(loop, false) {
		if a.isOwnKey(loop, side) {
			excluded = append(excluded, side.Opposite())
		}
	}
	return excluded
}

// isOwnKey reports whether e stands for the member itself in each turn of a loop: an element of a list or set, or the
// key of a resource's instance, also where an argument repeats that as in location = each.key.
func (a *Analysis) isOwnKey(loop, e *module.Expr) bool {
	source := loop.Loop.Source
	isOverInstances := source.Ref == module.ResourceRef && source.InstanceFeed() != nil
	if isOverInstances && e.Op == module.Access && e.Args[0].Binder == loop {
		argument := source.Declaration().Expr(StepOf(e.Args[1]).Name)
		return argument != nil && (argument.Ref == module.EachKeyRef || argument.Ref == module.EachValueRef)
	}
	if e.Ref == module.LoopKeyRef {
		return e.Binder == loop && !a.Of(source).Some(module.Kind.IsSequence)
	}
	return e.Binder == loop && !isOverInstances
}
