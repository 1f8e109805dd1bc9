package local

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
)

// Package flow knows what a configuration holds today. A fix must also hold after someone fills an
// empty local, sets an absent attribute or adds an element, so where it drops or copies code it asks
// the questions in this file, which only structure answers.

// valueOf is what e may be, less null and its empty alternatives. If that leaves nothing, e is only
// empty for now, and its kind still counts. The result is empty for what is absent or null today.
func (l *Lister) valueOf(e *module.Expr) flow.Value {
	if filled := l.Of(e).Filled(); len(filled) > 0 || flow.IsBlank(e) {
		return filled
	}
	return slices.DeleteFunc(slices.Clone(l.Of(e)), func(s *flow.Shape) bool { return s.Kind == module.NullKind })
}

// mayBeNull reports whether e can be null. What is absent today can, and so can any value of a data file.
func (l *Lister) mayBeNull(e *module.Expr) bool {
	isDecoded := func(s *flow.Shape) bool { return s.Expr != nil && s.Expr.IsDecoded() && s.Expr.Parent != nil }
	return len(l.Of(e)) == 0 || l.Of(e).MayBeNull() || slices.ContainsFunc(l.Of(e), isDecoded)
}

// hasVacancy reports whether one of the places that e reads is absent or null today. Whoever fills it
// will write a map, as in the other places.
func (l *Lister) hasVacancy(e *module.Expr) bool {
	cells, isNamed := l.Cells(e)
	if slices.ContainsFunc(cells, func(cell flow.Cell) bool { return cell.Expr != nil && cell.Expr.IsNull() }) {
		return true
	}
	if !isNamed || e.Op == module.Reference {
		return false
	}
	step := flow.StepOf(e.Args[1])
	lacksIt := func(holder *flow.Shape) bool { return step != flow.Each && len(holder.Parts(step)) == 0 }
	return slices.ContainsFunc(l.Of(e.Args[0]), lacksIt) || l.hasVacancy(e.Args[0])
}

// DefinitionOf returns the expression that e always stands for, if its text means the same at e, or nil.
func DefinitionOf(e *module.Expr) *module.Expr {
	definition := follower{}.definition(e)
	if definition == nil || len(code.Borrowed(definition)) > 0 || code.HidesRoots(e) {
		return nil
	}
	return definition
}

// follower follows references. It holds those that it has met, since locals can form a cycle.
type follower map[*module.Expr]bool

// definition takes one step. It takes none to an element of a literal, even the only one.
func (met follower) definition(e *module.Expr) *module.Expr {
	if met[e] {
		return nil
	}
	met[e] = true
	if e.Ref == module.LocalRef && e.Module().Local(e.Name) != nil {
		return e.Module().Local(e.Name).Expr
	}
	switch holder := met.holder(e); {
	case holder == nil:
	case holder.Op == module.For && !holder.Loop.Grouped:
		return holder.Loop.Value
	case e.Op == module.Access && e.Args[1].Op == module.Literal:
		if _, areWritten := flow.LiteralKeys(holder); areWritten {
			return holder.Member(flow.StepOf(e.Args[1]).Name)
		}
	}
	return nil
}

// holder returns the expression that makes the collection of which e is a member, or nil.
func (met follower) holder(e *module.Expr) (holder *module.Expr) {
	switch {
	case e.Op == module.Access:
		holder = e.Args[0]
	case e.Ref == module.EachValueRef, e.Ref == module.IteratorValueRef, e.Ref == module.LoopValueRef:
		holder = flow.Iterated(e)
	}
	for next := holder; next != nil; next = met.definition(holder) {
		holder = next
	}
	return holder
}

// spellsKeys reports whether a literal has a say in which keys or members e has. Someone may edit
// that literal, and a copy of e would then be wrong.
func spellsKeys(e *module.Expr) bool {
	switch {
	case e == nil:
		return false
	case e.Op == module.For && e.Loop.Key != nil:
		return spellsKeys(e.Loop.Source) || spellsValue(e.Loop.Key) || spellsValue(e.Loop.Filter)
	case e.Op == module.Tuple, e.Op == module.Object:
		return true
	case e.Op == module.Call, e.Op == module.Conditional, e.Op == module.For:
		return slices.ContainsFunc(e.Args, spellsKeys)
	}
	return spellsValue(e)
}

// spellsValue reports whether e, which may be nil, holds a literal other than null and the names of attributes.
func spellsValue(e *module.Expr) bool {
	switch {
	case e == nil:
		return false
	case e.Op == module.Literal:
		return !e.IsNull()
	case e.Op == module.Access && e.Args[1].Op == module.Literal:
		return spellsValue(e.Args[0])
	case e.Op == module.Object && !e.IsEmpty():
		return slices.ContainsFunc(e.Entries(), func(entry module.Entry) bool { return spellsValue(entry.Value) })
	}
	return e.Op == module.Tuple || e.IsEmpty() || slices.ContainsFunc(e.Args, spellsValue)
}

// isString reports whether e is a string by its declaration or by how it is made. A literal that it
// only refers to may come to be a number, and an element that flatten() yields may be a null list.
func (l *Lister) isString(e *module.Expr) bool {
	if e.Ref == module.LoopValueRef && l.MayHoldNullList(e.Binder.Loop.Source) {
		return false
	}
	if !l.Of(e).Is(module.StringKind) {
		return false
	}
	isMade := e.Op != module.Reference && e.Op != module.Access
	isDeclared := isMade || !l.readsAbsent(e, map[*module.Expr]bool{})
	return e.Op == module.Literal || isDeclared && !slices.ContainsFunc(l.Of(e), l.IsLiteral)
}

// readsAbsent reports whether e may take its value from an attribute that no literal has today. Whoever
// adds it is bound by no type.
func (l *Lister) readsAbsent(e *module.Expr, seen map[*module.Expr]bool) bool {
	if e == nil || seen[e] {
		return false
	}
	seen[e] = true
	if e.Op == module.Access || e.IsCall("lookup") {
		if cells, _ := l.Cells(e); len(cells) == 0 && slices.ContainsFunc(l.Of(e.Args[0]), isObjectLiteral) {
			return true
		}
	}
	origins := e.Args
	switch e.Ref {
	case module.LocalRef:
		origins = []*module.Expr{follower{}.definition(e)}
	case module.LoopValueRef, module.IteratorValueRef, module.EachValueRef:
		origins = []*module.Expr{flow.Iterated(e)}
	default:
	}
	return slices.ContainsFunc(origins, func(origin *module.Expr) bool { return l.readsAbsent(origin, seen) })
}
