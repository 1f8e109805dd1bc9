// Package draft holds a fix in the making: the text that it replaces, what it relies on, and the
// ways to decline. The families of fixes all write into a Draft.
package draft

import (
	"maps"
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/edit"
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// Fix is a set of edits that holds only as a whole.
type Fix struct {
	Edits []edit.Edit
	// Relies are no-op edits over text that must stay as it is for the fix to hold.
	Relies []edit.Edit
	// Adds are the names that the edits declare or set.
	Adds []Addition
	// Moves are the sinks whose order changes.
	Moves []flow.Sink
	// Precedes are the sinks that will move once a fix that must follow this one is applied.
	Precedes []flow.Sink
	Inputs   []ChangedInput
	// Retypes means that the inputs become lists, and that the sinks still need their own fixes.
	Retypes bool
}

// Addition is an edit that adds an argument, an entry or a local called Name.
type Addition struct {
	Name string
	Edit edit.Edit
}

// ChangedInput is an input that was retyped or given an order list, with its updated arguments.
type ChangedInput struct {
	Slot      *flow.Slot
	Arguments []*module.Attribute
	// Unordered are the values of callers whose order is not known, and which so stay sorted.
	Unordered []*module.Expr
	// TookLists means that the module stays as it is, and only its callers change.
	TookLists bool
}

// Draft is a fix in the making.
type Draft struct {
	*Setting
	// Home is the module of the finding, from which reasons name their files.
	Home *module.Module
	// Fix gets its Edits from Finish.
	Fix Fix

	// files has the patches of the fix. current is the same, or those of the copy that is being made.
	files, current *patches
	// touched are the expressions that are edited or copied: see Trust.
	touched []*module.Expr
	// isTangled means that two patches wanted the same text.
	isTangled bool
	// doubled, if set, is a collection whose elements a patch writes twice.
	doubled *module.Expr
	// undo has what Attempt runs, last first, to take steps back.
	undo []func()
	// depth and steps bound the work of one outermost Step.
	depth, steps int
}

// New returns an empty draft.
func New(setting *Setting, home *module.Module) *Draft {
	files := &patches{}
	return &Draft{Setting: setting, Home: home, files: files, current: files}
}

// RelyOn keeps other fixes from changing e in the same round.
func (d *Draft) RelyOn(e *module.Expr) {
	d.Fix.Relies = append(d.Fix.Relies, edit.Edit{File: e.File(), Start: e.Start, End: e.End})
}

// HasEdits reports whether the draft changes anything so far.
func (d *Draft) HasEdits() bool { return len(d.files.byFile) > 0 }

// Attempt runs steps that the fix can do without. If they decline, it takes back all that they did.
func (d *Draft) Attempt(steps func() error) error {
	fix, touched, isTangled, doubled, undone := d.Fix, len(d.touched), d.isTangled, d.doubled, len(d.undo)
	err := steps()
	if err == nil {
		err = d.checkEdits(d.touched[touched:])
	}
	if err == nil {
		return nil
	}
	for _, undo := range slices.Backward(d.undo[undone:]) {
		undo()
	}
	d.Fix, d.touched, d.isTangled, d.doubled, d.undo = fix, d.touched[:touched], isTangled, doubled, d.undo[:undone]
	return err
}

// OnUndo lets a family take back its own notes when an Attempt fails.
func (d *Draft) OnUndo(undo func()) { d.undo = append(d.undo, undo) }

// Finish returns the fix, or declines if its edits cannot be made.
func (d *Draft) Finish() (*Fix, error) {
	if err := d.checkEdits(d.touched); err != nil {
		return nil, err
	}
	byPath := func(a, b *source.File) int { return strings.Compare(a.Path, b.Path) }
	for _, file := range slices.SortedFunc(maps.Keys(d.files.byFile), byPath) {
		d.Fix.Edits = append(d.Fix.Edits, d.files.byFile[file]...)
	}
	if len(d.Fix.Edits) == 0 {
		return nil, Decline("there is nothing to rewrite here; iterate a list by hand")
	}
	if losesComment(d.Fix.Edits) {
		return nil, Decline("the rewrite would drop a comment inside the expression; move it above the argument")
	}
	return &d.Fix, nil
}

func (d *Draft) checkEdits(touched []*module.Expr) error {
	for _, e := range touched {
		if err := d.Trust(e); err != nil {
			return err
		}
	}
	if d.isTangled {
		return Decline("two rewrites need the same text; fix the outer list by hand")
	}
	if d.doubled != nil {
		return d.DeclineAt(d.doubled, "the rewrite would write these elements twice; move them to a local first")
	}
	return nil
}

func losesComment(edits []edit.Edit) bool {
	balance := map[string]int{}
	for _, e := range edits {
		for _, comment := range code.Comments(e.File.Text(e.Start, e.End)) {
			balance[comment]--
		}
		for _, comment := range code.Comments(e.Text) {
			balance[comment]++
		}
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(balance)), func(n int) bool { return n < 0 })
}
