package local

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// Iterating a sensitive map moves its mark to the block, whereas M[k] keeps it on the value.

// canIndex reports whether M[k] is sure to be what iterating M yields.
func (l *Lister) canIndex(e *module.Expr) bool {
	return !l.isLoose(e) && !l.isMarkedWhole(e)
}

// isMarkedWhole is mayBeMarked for an expression.
func (l *Lister) isMarkedWhole(e *module.Expr) bool {
	e = l.indexable(e)
	return l.mayBeMarked(l.Of(e), map[*flow.Shape]bool{}) || l.isMarkedByChoice(e, follower{})
}

// isMarkedByChoice reports whether what chooses a value may mark it, which its shapes do not show. A test
// for null is sensitive if any part of what it tests is, and so is the result of coalesce().
func (l *Lister) isMarkedByChoice(e *module.Expr, met follower) bool {
	isMarked := func(part *module.Expr) bool { return part != nil && l.isMarkedByChoice(part, met) }
	switch {
	case e.IsCall("coalesce"):
		return l.MayBeSensitive(e)
	case e.Op == module.Conditional:
		return l.MayBeSensitive(e.Args[0]) || slices.ContainsFunc(e.Args[1:], isMarked)
	case e.IsCall("try", "merge", "tomap"):
		return slices.ContainsFunc(e.Args, isMarked)
	case e.Op == module.For:
		return isMarked(e.Loop.Source)
	}
	return isMarked(met.definition(e))
}

// mayBeMarked reports whether a collection may be sensitive as a whole, and not only in its values.
func (l *Lister) mayBeMarked(v flow.Value, seen map[*flow.Shape]bool) bool {
	return slices.ContainsFunc(v, func(s *flow.Shape) bool {
		if seen[s] || l.Taint(flow.Value{s})&flow.Sensitive == 0 {
			return false
		}
		seen[s] = true
		isMarked := func(e *module.Expr) bool { return l.mayBeMarked(l.Of(e), seen) }
		e := s.Expr
		switch {
		case s.Slot != nil:
			return s.Slot.Variable.Sensitive || l.mayBeMarked(l.Given(s.Slot), seen)
		case e == nil, s.IsSensitive():
			return true
		case e.Op == module.Object:
			return slices.ContainsFunc(e.Entries(), func(entry module.Entry) bool { return l.MayBeSensitive(entry.Key) })
		case e.Op == module.For:
			decides := func(clause *module.Expr) bool { return clause != nil && l.MayBeSensitive(clause) }
			return isMarked(e.Loop.Source) || decides(e.Loop.Key) || decides(e.Loop.Filter)
		case e.IsCall("merge"):
			return slices.ContainsFunc(e.Args, isMarked)
		}
		return e.Op != module.Tuple
	})
}

// requireOwnMarks declines to rewrite one of the alternatives of e that reads a sensitive collection. It marks
// the result even if it is not chosen, unless it fails, and a list fails on other values than a map or set.
func (l *Lister) requireOwnMarks(e *module.Expr, alternatives []*module.Expr) error {
	filled := slices.DeleteFunc(slices.Clone(alternatives), flow.IsBlank)
	if len(filled) < 2 || l.Of(e).IsSensitive() {
		return nil
	}
	for _, alternative := range filled {
		stays := l.Of(e).Filled().All(module.Kind.IsSequence) && l.Of(alternative).Order().IsKept()
		if !stays && l.readsMarkedCollection(alternative, map[*module.Expr]bool{}) {
			return l.DeclineAt(alternative, "a sensitive alternative hides the others unless it fails, and its list "+
				"would fail on other values; iterate a list by hand")
		}
	}
	return nil
}

func (l *Lister) readsMarkedCollection(e *module.Expr, met follower) bool {
	isMarked := func(s *flow.Shape) bool { return s.IsSensitive() && !s.Kind.IsPrimitive() }
	for part := range e.All() {
		if slices.ContainsFunc(l.Of(part), isMarked) {
			return true
		}
		if definition := met.definition(part); definition != nil && l.readsMarkedCollection(definition, met) {
			return true
		}
	}
	return false
}

// mayDropMark reports whether a member of a set, which is written or which a loop yields, may be a sensitive null.
// A set forgets that mark, whereas distinct() puts it on the whole list.
func (l *Lister) mayDropMark(set *module.Expr) bool {
	return slices.ContainsFunc(l.Of(set).Parts(flow.Each), func(member flow.Cell) bool {
		e := member.Expr
		if e == nil || e.Parent == nil {
			return false
		}
		// A loop over a sensitive collection is sensitive as a whole, and so is its set.
		isYielded := e.Parent.Op == module.For && !l.Of(e.Parent.Loop.Source).IsSensitive()
		return (e.Parent.Op == module.Tuple || isYielded) && l.mayBeSensitiveNull(e)
	})
}

func (l *Lister) mayBeSensitiveNull(e *module.Expr) bool {
	return slices.ContainsFunc(l.Of(e).Filled(), (*flow.Shape).IsSensitive) && l.mayBeNull(e)
}

// mayMarkKey reports whether a key of a loop may be sensitive by itself, and not only as part of a source
// that is sensitive as a whole. The map takes that mark off the key, and onto itself.
func (l *Lister) mayMarkKey(loop *module.Expr) bool {
	holdsMark := func(given *flow.Shape) bool {
		return given.Slot == nil && !given.IsSensitive() && l.Taint(flow.Value{given})&flow.Sensitive != 0
	}
	isGivenMark := func(s *flow.Shape) bool { return s.Slot != nil && slices.ContainsFunc(l.Given(s.Slot), holdsMark) }
	source := l.Of(loop.Loop.Source)
	return l.MayBeSensitive(loop.Loop.Key) && (!source.IsSensitive() || slices.ContainsFunc(source, isGivenMark))
}

// MayBeOpaque reports whether one of some elements may be unknown or sensitive as a whole. A key that
// merge() adds to it would be so too.
func (l *Lister) MayBeOpaque(elements []flow.Cell) bool {
	seen := map[*flow.Slot]bool{}
	for pending := slices.Clone(elements); len(pending) > 0; pending = pending[1:] {
		switch cell, slot := pending[0], pending[0].Slot(); {
		case slot != nil && !seen[slot]:
			seen[slot], pending = true, append(pending, slot.Supplied()...)
		case slot != nil, cell.Expr != nil && cell.Expr.Op == module.Object:
		case cell.Expr != nil && cell.Expr.Op == module.Conditional:
			if l.readsTainted(cell.Expr.Args[0]) {
				return true
			}
			pending = append(pending, flow.Cell{Expr: cell.Expr.Args[1]}, flow.Cell{Expr: cell.Expr.Args[2]})
		case cell.Expr != nil && areInputs(l.Of(cell.Expr)):
			for _, s := range l.Of(cell.Expr) {
				if s.Slot.Variable.Sensitive {
					return true
				}
				pending = append(pending, flow.Cell{Shape: s})
			}
		case l.Taint(l.In([]flow.Cell{cell})) != 0:
			return true
		}
	}
	return false
}

func (l *Lister) readsTainted(e *module.Expr) bool {
	return slices.ContainsFunc(slices.Collect(e.All()), func(part *module.Expr) bool { return l.Taint(l.Of(part)) != 0 })
}

func areInputs(v flow.Value) bool {
	return !slices.ContainsFunc(v, func(s *flow.Shape) bool { return s.Slot == nil })
}
