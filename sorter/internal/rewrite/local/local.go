// Package local makes an expression yield a list in written order, and has its readers follow:
//
//	for_each = { for c in var.columns : c.name => c }        for_each = var.columns
//	content { name = columns.key }                      =>   content { name = columns.value.name }
//
// A reader is a sink, or a for expression on the way to one. The producers are the
// expressions that make what it iterates. Every producer is rewritten to make a list with one layout,
// and the readers' references follow that layout. Where a map has to stay, only its keys are listed.
//
// Input fixes use this package too, for the feeds in a module and for the values of its callers.
package local

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
	"tflint-ruleset-unordered/sorter/internal/rewrite/draft"
)

// Lister rewrites expressions of one draft.
type Lister struct {
	*draft.Draft
	// InPlace lets it change the definitions that a reader refers to, if nothing else can tell.
	InPlace bool
	// OrdersInputs means that map and set inputs are to follow an order list.
	OrdersInputs bool
	OrderLists   OrderLists
	// ListsInputs means that the user has chosen lists for the inputs that take maps too.
	ListsInputs bool
	// Accepts, if set, reports whether the variables that a value is passed to will take a list.
	Accepts func(flow.Use) bool
	// Rekeys is set once a loop gives an input new keys, which may sort in another order than its own.
	Rekeys bool
	// OptIns gathers the literals that are merged with inputs.
	OptIns []OptIn

	// restored holds the expressions at which order is no longer lost.
	restored map[*module.Expr]bool
}

// OrderLists gives a map or set a list of its keys to stand beside it.
type OrderLists interface {
	// Beside returns the order list of what a reference names. If isJoined, other keys will follow it.
	Beside(e *module.Expr, isJoined bool) (Keys, error)
	// Orders reports whether a slot gets an order list.
	Orders(slot *flow.Slot) bool
}

// Sink gives a sink its members in written order.
func (l *Lister) Sink(sink flow.Sink) error {
	if err := l.list(SinkReader(sink), nil); err != nil {
		return err
	}
	for _, loss := range l.FeedOrder(sink).Lost() {
		if !l.isRestored(loss) {
			return l.DeclineAt(loss.Expr, "the order is lost, and the way on to the block cannot be rewritten; "+
				"iterate a list by hand")
		}
	}
	return nil
}

// Value makes e yield a list with a layout. What reads e is the caller's concern.
func (l *Lister) Value(e *module.Expr, layout *Layout) error { return l.list(&Reader{feed: e}, layout) }

func (l *Lister) isRestored(loss flow.Loss) bool {
	switch loss.Cause {
	case flow.Listed:
		return true
	case flow.Input:
		return !l.OrdersInputs || l.OrderLists.Orders(loss.Slot)
	default:
		return l.restored[loss.Expr]
	}
}

// Restore notes that order is no longer lost at e.
func (l *Lister) Restore(e *module.Expr) {
	if l.restored == nil {
		l.restored = map[*module.Expr]bool{}
	}
	if !l.restored[e] {
		l.restored[e] = true
		l.OnUndo(func() { delete(l.restored, e) })
	}
}

// list makes a reader iterate a list in written order. If layout is nil, it chooses one.
func (l *Lister) list(r *Reader, layout *Layout) error {
	f, err := l.feedOf(r, layout)
	if err != nil {
		return err
	}
	if layout == nil {
		if layout, err = (chooser{l, f}).layout(); err != nil {
			return err
		}
	}
	// keys() and values() are about to go, and with them their errors.
	if i := slices.IndexFunc(f.blanks, isNoMap); i >= 0 && layout.IsMap && !layout.KeepsNull && r.isCaught() {
		return l.DeclineAt(f.blanks[i], "try() falls back because this is no map, and would not among lists; "+
			"write {} here, or iterate a list by hand")
	}
	layout.KeepsNull = layout.KeepsNull || slices.ContainsFunc(f.readers, (*Reader).takesNull)
	catchesNull := len(f.definitions) > 0 && slices.ContainsFunc(f.allReaders(), (*Reader).isCaught)
	f.seesNull = f.seesNull || layout.KeepsNull || catchesNull
	for _, joined := range f.readers[1:] {
		l.RelyOn(joined.feed) // its own fix would take the definitions for what they are now
	}
	for _, r := range f.allReaders() {
		if err := l.Redirect(r, layout); err != nil {
			return err
		}
	}
	return l.convertFeed(f, layout)
}

func isNoMap(blank *module.Expr) bool { return blank.IsNull() || blank.Op == module.Tuple }

func (l *Lister) convertFeed(f *feed, layout *Layout) error {
	for _, blank := range f.blanks {
		if !isNoMap(blank) {
			l.Put(blank, code.Tuple())
		}
	}
	for _, p := range f.producers {
		p.isDefinition = p.isDefinition || layout.KeepsNull
		if err := l.convert(f, p, layout); err != nil {
			return err
		}
	}
	// These two take the text of their parts along, so the inner ones come first.
	for _, e := range InnerFirst(slices.Concat(f.conversions, f.filters)) {
		if e.Op == module.Call {
			l.Put(e, l.Code(e.Args[0]))
		} else {
			l.listFilter(e, layout)
		}
	}
	return nil
}

const listOrSet = "the value may be a list or a set, so its repeats may or may not count; declare its type"

func (l *Lister) convert(f *feed, p producer, layout *Layout) error {
	value := l.valueOf(p.Expr)
	// Whoever fills what is absent today will write a map, if its alternatives are maps.
	isMap := func(other producer) bool { return IsKeyed(l.valueOf(other.Expr)) }
	isAbsentMap := len(value) == 0 && slices.ContainsFunc(f.producers, isMap)
	switch {
	case layout.IsMap && value.Some(isListOrSet):
		return l.DeclineAt(p.Expr, "the value is no map, although it is read as one; write a map here, or iterate a list by hand")
	case layout.Form != ValueForm && layout.Form != SetForm, layout.IsMap, IsKeyed(value), isAbsentMap:
		return mapProducer{l, f, p, layout}.convert()
	case value.May(module.SetKind) || p.becomesSet:
		return setProducer{l, f, p}.convert()
	case layout.Form == SetForm && f.readsKey():
		// Its keys are indexes, and would become the members.
		return l.DeclineAt(p.Expr, listOrSet)
	case value.All(module.Kind.IsSequence) || !p.isUnified && value.Order().IsKept():
		return sequenceProducer{l}.convert(p)
	default:
		return l.DeclineAt(p.Expr, listOrSet)
	}
}

// InnerFirst sorts expressions so that an outer one takes the new text of its parts along.
func InnerFirst(exprs []*module.Expr) []*module.Expr {
	slices.SortStableFunc(exprs, func(a, b *module.Expr) int { return (a.End - a.Start) - (b.End - b.Start) })
	return exprs
}
