package plan

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// Cause is what gives a list its planned order.
type Cause struct {
	// By is the kind of thing at Origin.
	By     Orderer
	Origin Site
	// List is where the resource is given the list.
	List Site
	// Feed is the for_each of the dynamic block that generates the misplaced elements, if one does.
	Feed *module.Expr
	// Unlisted is set if a Map or Set orders only what an order list before it does not name.
	Unlisted bool
	// Stale is set if the source does not give the planned list.
	Stale bool
}

// precedence says that one element of a literal has to come before another.
type precedence struct {
	orderer
	first, second int
}

// trace sets l.Cause. It returns what the deployed order asks of literals, and false if it also asks
// something of an orderer that cannot be rewritten.
func (l *List) trace() (wanted []precedence, possible bool) {
	source := l.planned.source
	if source == nil {
		return nil, false
	}
	l.Cause.List = source.at
	switch {
	case source.kind != list:
		l.Cause.By = Computed
		for _, at := range source.places {
			if last := len(at) - 1; at[last].by == Computed {
				l.blame(at, last)
			}
		}
		return nil, false
	case l.planned.bond != direct:
		l.Cause.Stale = !l.pairing.fixed
		return nil, false
	case len(source.places) == 0:
		return nil, true
	}
	// Unless an element is out of place, the innermost orderer is the one to name.
	l.blame(source.places[0], len(source.places[0])-1)
	order, blamed := l.pairing.order(), false
	for n := 1; n < len(order); n++ {
		early, late := source.places[order[n-1]], source.places[order[n]]
		x, y, depth := fork(early, late)
		if x.reversed {
			x, y = y, x
		}
		switch misplaced := order[n-1] > order[n]; {
		case misplaced && (!x.movable() || x.orderer != y.orderer):
			l.blame(early, depth)
			return nil, false
		case misplaced && !blamed:
			l.blame(early, depth)
			blamed = true
		}
		if x.movable() && x.orderer == y.orderer {
			wanted = append(wanted, precedence{x.orderer, x.index, y.index})
		}
	}
	return wanted, true
}

// blame names one step of an element's place as the cause.
func (l *List) blame(at place, depth int) {
	if depth < 0 || depth >= len(at) {
		return
	}
	l.Cause = Cause{List: l.Cause.List, By: at[depth].by, Origin: at[depth].site()}
	if i := slices.IndexFunc(at[:depth], func(s step) bool { return s.by == feed }); i >= 0 {
		l.Cause.Feed = at[i].expr
	}
	// An order list is the first argument of a concat() whose second is the keys.
	for i, s := range at[:min(depth+1, len(at)-1)] {
		if next := at[i+1]; s.by == Joined && s.index == 1 && i+1 >= depth && (next.by == Map || next.by == Set) && s.listsOrder() {
			l.Cause.By, l.Cause.Origin, l.Cause.Unlisted = next.by, next.site(), true
		}
	}
}

func (s step) listsOrder() bool { return s.expr.Parent.IsCall("distinct") && len(s.expr.Args) == 2 }
