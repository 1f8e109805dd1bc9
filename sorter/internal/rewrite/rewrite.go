// Package rewrite gives dynamic blocks and list attributes their written order. A fix changes nothing
// but that order; where that cannot be shown, it is declined. Every error here is such a decline,
// and its text is the reason, for users.
//
// This package picks the family of fix, each of which has a package below it:
//
//	local       the feed becomes a list, within its module
//	orderlist   a map or set input gets an order list beside it
//	retype      a map or set input becomes a list
package rewrite

import (
	"errors"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/draft"
	"tflint-ruleset-unordered/sorter/internal/rewrite/orderlist"
	"tflint-ruleset-unordered/sorter/internal/rewrite/retype"
)

// Mode says what to do about map and set variables.
type Mode int

// The modes.
const (
	KeepInputs Mode = iota
	OrderInputs
	ListInputs
)

type (
	// Setting is what all fixes for one state of the files share.
	Setting = draft.Setting
	// Fix is a set of edits that holds only as a whole.
	Fix = draft.Fix
)

// Rewriter drafts fixes for one state of the files.
type Rewriter struct {
	Setting
	Mode Mode
}

// Sink returns the fix for a sink that loses its order.
func (r *Rewriter) Sink(sink flow.Sink) (*Fix, error) { return r.SinkIn(r.Mode, sink) }

// SinkIn is Sink in any mode.
func (r *Rewriter) SinkIn(mode Mode, sink flow.Sink) (*Fix, error) {
	losses := r.FeedOrder(sink).Lost()
	input := slices.IndexFunc(losses, func(l flow.Loss) bool { return l.Cause == flow.Input })
	if mode == ListInputs && input >= 0 {
		return retype.Input(&r.Setting, sink.Module(), losses[input].Slot)
	}
	ordersInputs := mode == OrderInputs && input >= 0
	if ordersInputs {
		if fix, err := retype.Callers(&r.Setting, sink.Module(), losses[input].Slot); !errors.Is(err, retype.ErrNeedsMaps) {
			return fix, err
		}
	}
	// Changing the definitions that the feed reads gives the shorter code, so that is tried first.
	if fix, err := r.reorder(sink, mode, ordersInputs, true); err == nil {
		return fix, nil
	}
	return r.reorder(sink, mode, ordersInputs, false)
}

func (r *Rewriter) reorder(sink flow.Sink, mode Mode, ordersInputs, inPlace bool) (*Fix, error) {
	lists := orderlist.New(draft.New(&r.Setting, sink.Module()))
	lists.Lister.InPlace, lists.Lister.OrdersInputs, lists.Lister.ListsInputs = inPlace, ordersInputs, mode == ListInputs
	if err := lists.Sink(sink); err != nil {
		return nil, err
	}
	return lists.Finish()
}

// Argument returns the fix for an argument that reaches a sink which has an order list already.
func (r *Rewriter) Argument(argument *module.Attribute, slot *flow.Slot, sink flow.Sink) (*Fix, error) {
	lists := orderlist.New(draft.New(&r.Setting, argument.Module))
	if err := lists.Argument(argument, slot, sink); err != nil {
		return nil, err
	}
	return lists.Finish()
}

// Prospect tells from a sink's own module whether a fix of its inputs can help. It returns OrderInputs if
// either mode may, ListInputs if only that one may, and else the reason why none does.
func (r *Rewriter) Prospect(sink flow.Sink) (Mode, error) {
	err := orderlist.Sketch(draft.New(&r.Setting, sink.Module()), sink)
	switch {
	case err == nil:
		return OrderInputs, nil
	case draft.SparesLists(err):
		return ListInputs, nil
	}
	// An untyped input may take lists as it stands, whatever the sink makes of it.
	for _, loss := range r.FeedOrder(sink).Lost() {
		if loss.Cause != flow.Input {
			continue
		}
		if _, declined := retype.Callers(&r.Setting, sink.Module(), loss.Slot); declined == nil {
			return OrderInputs, nil
		}
	}
	return KeepInputs, err
}
