package flow

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// A loss stays where the order was first lost, since that is what a fix changes. A message also needs
// what decides the order in the end:
//
//	{ for path, url in var.routes : sha1(path) => url }   not in the order of the keys of var.routes
//	merge({ b = 1 }, { a = 2 })                           neither literal has an order to lose

// resortedBy notes that e sorts the members by other keys than before, if they are sorted already.
func (o Order) resortedBy(e *module.Expr) Order {
	if !o.IsKept() {
		o.resorters = append([]*module.Expr{e}, o.resorters...)
	}
	return o
}

// IsResorted reports whether some of the members are sorted a second time, by other keys.
func (o Order) IsResorted() bool { return len(o.resorters) > 0 }

// Resorter returns the last to sort the members of a loss anew, or nil.
func (a *Analysis) Resorter(o Order, loss Loss) *module.Expr {
	for _, e := range o.resorters {
		if a.ifPassedBy(loss, e) != nil {
			return e
		}
	}
	return nil
}

// LastMerge returns the merge() or setunion() that sorts the members of several losses together, or nil.
func (o Order) LastMerge() *module.Expr {
	if len(o.Losses) < 2 {
		return nil
	}
	return o.merger
}

// Merger returns the merge() or setunion() that joins a literal, or a loop with one turn, with others, or nil.
// That call is sure to sort, where the part may be in order by itself, or be left out by a child module.
func (a *Analysis) Merger(o Order, part *module.Expr) *module.Expr {
	switch {
	case part.Op != module.Object && a.Of(part).Order().Size == Many:
		return nil
	case o.merger != nil && o.merger.Module() != part.Module():
		return o.merger
	}
	return a.ifPassedBy(Loss{Expr: part}, o.merger)
}

func (a *Analysis) ifPassedBy(loss Loss, e *module.Expr) *module.Expr {
	if e == nil || !slices.ContainsFunc(a.Of(e).Order().Losses, loss.isSame) {
		return nil
	}
	return e
}

// keysFollowSource reports whether the keys that a loop makes start with those by which it meets its members.
func (a *Analysis) keysFollowSource(e *module.Expr) bool {
	lead := leadingPart(e.Loop.Key)
	source := a.Of(e.Loop.Source)
	if source.May(module.SetKind) && a.Elements(source).May(module.NumberKind) {
		return false // A set counts numbers up, and keys sort as text.
	}
	return lead.Binder == e && (lead.Ref == module.LoopKeyRef || a.holdsOwnKeys(e.Loop.Source))
}

// holdsOwnKeys reports whether a collection is sorted by its members themselves.
func (a *Analysis) holdsOwnKeys(e *module.Expr) bool {
	return !slices.ContainsFunc(a.Of(e).Filled(), func(s *Shape) bool {
		return s.Kind != module.SetKind && !s.Expr.IsCall("keys")
	})
}
