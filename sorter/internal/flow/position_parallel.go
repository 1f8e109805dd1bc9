package flow

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// Two lists that one resource makes from one map belong together by position, and one cannot move alone:
//
//	names     = keys(var.backends)
//	addresses = values(var.backends)

// parallelList returns a list beside a list attribute of plain values that loses its order at the same
// place, or nil. Objects and blocks name themselves, and need no such partner.
func (a *Analysis) parallelList(sink Sink) *module.Expr {
	if sink.Dynamic() != nil || a.Elements(a.Of(sink.Feed)).Some(module.Kind.IsKeyed) {
		return nil
	}
	losses := a.FeedOrder(sink).Lost()
	isShared := func(loss Loss) bool { return slices.ContainsFunc(losses, loss.isSame) }
	for e := range sink.Top().Exprs() {
		isElsewhere := !sink.Feed.Holds(e) && !e.Holds(sink.Feed) && e.Attribute.Block.Feed() != e.Attribute.Expr
		if !isElsewhere || !OrderMatters(e) || e.Equals(sink.Feed) || e.Parent != nil && isIndexed(e) {
			continue
		}
		if v := a.Of(e).Filled(); v.Some(module.Kind.IsSequence) && slices.ContainsFunc(v.Order().Lost(), isShared) {
			return e
		}
	}
	return nil
}
