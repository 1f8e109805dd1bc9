package local

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
)

// A filter only leaves entries out, so it passes on whatever layout its source gets:
//
//	{ for k, v in M : k => v if v.public }   =>   [for v in L : v if v.public]

// IsFilter reports whether e is a loop that yields some of its source's entries as they are.
func IsFilter(e *module.Expr) bool {
	if e.Op != module.For || e.Loop.Key == nil || e.Loop.Grouped {
		return false
	}
	return keepsKeys(e) && isElementOf(e.Loop.Value, e)
}

// filtersLostOrder reports whether e is a filter over a map whose order is to be restored.
func (l *Lister) filtersLostOrder(e *module.Expr) bool {
	if !IsFilter(e) || !l.HasPlainHead(e) {
		return false
	}
	source := l.Of(e.Loop.Source).Filled()
	return IsKeyed(source) && l.IsLosing(source) && !l.maySortIndexes(e)
}

// showsFilteredIndex reports whether a reader could tell that a filter is gone. An untyped source may
// be a list, and the filter makes strings of its indexes.
func (l *Lister) showsFilteredIndex(f *feed) bool {
	return slices.ContainsFunc(f.filters, func(filter *module.Expr) bool {
		return l.isLoose(filter.Loop.Source) && slices.ContainsFunc(f.allReaders(), func(r *Reader) bool {
			return r.loop != filter && (len(r.Wholes) > 0 || slices.ContainsFunc(r.Keys, r.showsType))
		})
	})
}

// filterReader returns a filter as a reader. Only its condition reads anything.
func filterReader(filter *module.Expr) *Reader {
	r := LoopReader(filter)
	isYielded := func(use *module.Expr) bool { return !filter.Loop.Filter.Holds(use) }
	r.Keys = slices.DeleteFunc(slices.Clone(r.Keys), isYielded)
	r.Values = slices.DeleteFunc(slices.Clone(r.Values), isYielded)
	return r
}

// listFilter comes after the filter's source has become a list, and its condition has followed.
func (l *Lister) listFilter(e *module.Expr, layout *Layout) {
	r, loop := filterReader(e), e.Loop
	if loop.Filter == nil && len(code.Comments(e.Text())) == 0 {
		l.Put(e, l.Code(loop.Source))
		return
	}
	l.Patch(e, loop.Key.OuterStart, loop.Value.OuterEnd, r.variable(layout))
	l.bracesToBrackets(e)
}
