// Package rewrite makes dynamic blocks iterate in written order. A fix changes nothing but the
// order of blocks; where that cannot be shown, it is declined with a reason.
//
// A reader is a dynamic block, or a for expression on the way to one. Its web is what it iterates:
// the producers that make the collection, and the glue that only hands it on. Every producer is
// rewritten to make a list with one layout, and the readers' references follow that layout.
package rewrite

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/edit"
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// Mode says what to do about map and set variables.
type Mode int

// The modes.
const (
	KeepInputs Mode = iota
	OrderInputs
	ListInputs
)

// Rewriter drafts fixes for one state of the files.
type Rewriter struct {
	*flow.Analysis
	Mode Mode
	// KeepOrder writes the order that is planned today.
	KeepOrder bool
	// Obstacle says why a file may not be changed, and what to do about it, or returns "".
	Obstacle func(path string) string
	// Matters reports whether the order of a block shows in a plan and is not ignored.
	Matters func(*module.Block) bool
	// Ignored reports whether the user has asked to leave a block as it is.
	Ignored func(*module.Block) bool

	// IsNewList reports whether this run has added a slot's order list, in today's order if KeepOrder.
	IsNewList func(*flow.Slot) bool

	escaping map[*module.Expr]bool
	listed   map[*module.Module]map[*flow.Slot]bool
}

func (r *Rewriter) isWritable(path string) bool { return r.Obstacle(path) == "" }

// Fix is a set of edits that holds only as a whole.
type Fix struct {
	Edits []edit.Edit
	// Relies are no-op edits over text that must stay as it is for the fix to hold.
	Relies []edit.Edit
	// Moves are the blocks whose order changes.
	Moves []*module.Block
	// Precedes are the blocks that will move once a fix that must follow this one is applied.
	Precedes []*module.Block
	Inputs   []ChangedInput
	// Retypes means that the inputs become lists, and that the blocks still need their own fixes.
	Retypes bool
}

// ChangedInput is an input that was retyped or given an order list, with its updated arguments.
type ChangedInput struct {
	Slot      *flow.Slot
	Arguments []*module.Attribute
}

// Declined says why there is no fix, and what to do by hand.
type Declined struct{ Reason string }

// Block returns the fix for a dynamic block that loses its order.
//
// With ListInputs, the fix for an input only changes the interface: every use turns the list back
// into the map or set that it was. That is lost order, which a second fix then removes.
func (r *Rewriter) Block(block *module.Block) (*Fix, *Declined) {
	order := r.FeedOrder(block)
	if r.Mode == ListInputs && order.Has(flow.Input) {
		first := slices.IndexFunc(order.Lost(), func(l flow.Loss) bool { return l.Cause == flow.Input })
		return r.retype(block.Module, order.Lost()[first].Slot, maxWrappers)
	}
	fix, declined := r.attempt(block.Module, func(d *draft) { d.block(block, order, true) })
	if declined != nil {
		return r.attempt(block.Module, func(d *draft) { d.block(block, order, false) })
	}
	return fix, nil
}

// block rewrites one block. With inPlace it may also change the definitions that the block reads.
func (d *draft) block(block *module.Block, order flow.Order, inPlace bool) {
	d.inPlace = inPlace
	d.ordersInputs = d.Mode == OrderInputs && order.Has(flow.Input)
	d.followsLists = d.ordersInputs
	d.listify(blockReader(block), nil)
	d.supplyOrderLists()
	if i := slices.IndexFunc(order.Lost(), d.isUncured); i >= 0 {
		d.declineAt(order.Lost()[i].Expr, "the way from there to the block cannot be rewritten; iterate a list by hand")
	}
}

func (d *draft) isUncured(loss flow.Loss) bool {
	switch loss.Cause {
	case flow.Listed:
		return false
	case flow.Input:
		return d.ordersInputs && !d.changes(loss.Slot)
	default:
		return !d.cured[loss.Expr]
	}
}
