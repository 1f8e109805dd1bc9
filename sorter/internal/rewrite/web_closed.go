package rewrite

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// isClosed reports whether nothing but the web's readers can tell that its cells became lists. It
// adds the other dynamic blocks that read them.
func (d *draft) isClosed(w *web, fixed *layout) bool {
	var outside []*module.Expr
	feeds := map[*module.Expr]bool{w.readers[0].feed: true}
	takesReaders := fixed == nil && w.readers[0].block != nil
	for checked := 0; checked < len(w.cells); {
		cell := w.cells[checked]
		if checked++; d.escapes(cell) && fixed == nil {
			return false
		}
		for _, use := range d.Uses(cell, nil) {
			switch {
			case use.Role == flow.Walked, feeds[use.Expr] && len(use.Path) == 0:
			case use.Role == flow.Feeds && takesReaders && !d.Ignored(use.Expr.Attribute.Block):
				feeds[use.Expr], w.readers = true, append(w.readers, blockReader(use.Expr.Attribute.Block))
				d.collect(w, producer{Expr: use.Expr})
			case use.Role == flow.Passed && fixed != nil && d.feedsChangedInputs(use):
			case len(use.Path) > 0 || use.Expr.Parent == nil:
				return false
			case use.Role == flow.Consumed && d.ignoresListing(use.Expr):
				w.seesNull = w.seesNull || !use.Expr.Parent.IsCall("length")
			default:
				outside = append(outside, use.Expr.Parent)
			}
		}
	}
	if slices.ContainsFunc(outside, func(e *module.Expr) bool { return !w.glue[e] }) {
		return false
	}
	return len(w.cells) == 0 || !d.readsCellsTwice(w)
}

// escapes reports whether a cell has a use that no web could take in. The answer is remembered,
// since each of the cell's readers asks.
func (r *Rewriter) escapes(cell *module.Expr) bool {
	escapes, ok := r.escaping[cell]
	if !ok {
		escapes = slices.ContainsFunc(r.Uses(cell, nil), func(use flow.Use) bool {
			return use.Role != flow.Walked && use.Role != flow.Feeds && (len(use.Path) > 0 || use.Expr.Parent == nil)
		})
		if r.escaping == nil {
			r.escaping = map[*module.Expr]bool{}
		}
		r.escaping[cell] = escapes
	}
	return escapes
}

// readsCellsTwice reports whether a producer hands on a cell that is about to change under it.
func (d *draft) readsCellsTwice(w *web) bool {
	changing := map[*flow.Shape]bool{}
	for _, cell := range w.cells {
		for _, s := range d.Of(cell).Filled() {
			changing[s] = true
		}
	}
	return slices.ContainsFunc(w.producers, func(p producer) bool {
		return slices.ContainsFunc(d.Of(p.Expr), func(s *flow.Shape) bool { return s.Expr != p.Expr && s.Expr != nil && changing[s] })
	})
}

// ignoresListing reports whether a use gives the same result for a collection and for its list.
func (d *draft) ignoresListing(e *module.Expr) bool {
	if e.Parent.IsComparison() {
		return e.Opposite().IsNull()
	}
	return e.Parent.IsCall("length") || !d.Of(e).Some(module.Kind.IsKeyed) && e.Parent.IsCall("contains", "toset", "sort") && e.Parent.Args[0] == e
}
