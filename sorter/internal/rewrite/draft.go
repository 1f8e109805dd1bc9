package rewrite

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tflint-ruleset-unordered/sorter/internal/edit"
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// Copied text doubles where locals do. No one would merge what comes near these bounds.
const (
	maxCopies     = 200
	maxCopyLength = 4000
)

// draft is a fix in the making. Its first reason to decline sticks, so steps need not check for
// one: they go on, and their work is thrown away.
type draft struct {
	*work
	// patches are sorted and disjoint. One that covers others replaces them.
	patches map[*source.File][]edit.Edit
	// inPlace lets the draft change the definitions that a reader refers to.
	inPlace bool
}

// work is what a draft shares with the copies that it makes.
type work struct {
	*Rewriter
	home *module.Module
	root *draft
	fix  Fix
	// ordersInputs gives inputs an order list.
	ordersInputs bool
	// followsLists means that a block starts to follow order lists.
	followsLists bool
	// joinsLists means that order lists follow one another, so that even a single key has a place.
	joinsLists bool
	// slots are the inputs whose interface changes.
	slots []*flow.Slot
	// unified are the places that must treat all their operands alike: see changesAlike.
	unified []flow.Use
	cured   map[*module.Expr]bool
	copies  int
	reason  string
}

func (r *Rewriter) newDraft(home *module.Module) *draft {
	d := &draft{work: &work{Rewriter: r, home: home, cured: map[*module.Expr]bool{}}, patches: map[*source.File][]edit.Edit{}}
	d.root = d
	return d
}

// probe returns the reason that steps would decline with, and keeps none of their work.
func (d *draft) probe(steps func(*draft)) string {
	trial := d.newDraft(d.home)
	trial.joinsLists = d.joinsLists
	trial.inPlace, trial.ordersInputs, trial.slots = d.inPlace, d.ordersInputs, slices.Clip(d.slots)
	steps(trial)
	return trial.reason
}

func (r *Rewriter) attempt(home *module.Module, steps func(*draft)) (*Fix, *Declined) {
	d := r.newDraft(home)
	steps(d)
	for _, file := range slices.SortedFunc(maps.Keys(d.patches), func(a, b *source.File) int { return strings.Compare(a.Path, b.Path) }) {
		d.fix.Edits = append(d.fix.Edits, d.patches[file]...)
	}
	if len(d.fix.Edits) == 0 {
		d.decline("there is nothing to rewrite here; iterate a list by hand")
	}
	if d.reason == "" && losesComment(d.fix.Edits) {
		d.decline("the rewrite would drop a comment inside the expression; move it above the argument")
	}
	if d.reason != "" {
		return nil, &Declined{d.reason}
	}
	return &d.fix, nil
}

// copyOf returns the text that e would have after steps, which leave the original as it is.
func (d *draft) copyOf(e *module.Expr, steps func(*draft)) string {
	if d.copies++; d.copies > maxCopies+len(d.slots)*maxCopies || e.End-e.Start > maxCopyLength {
		d.declineAt(e, "it is too long to repeat in the block; make it a list by hand")
	}
	if d.reason != "" {
		return ""
	}
	scratch := &draft{work: d.work, patches: map[*source.File][]edit.Edit{e.File(): slices.Clone(d.patchesIn(e.File(), e.Start, e.End))}}
	steps(scratch)
	return scratch.text(e)
}

func (w *work) decline(reason string) {
	if w.reason == "" {
		w.reason = reason
	}
}

// declineAt declines because of an expression, which may be nil.
func (w *work) declineAt(e *module.Expr, reason string) {
	if e != nil && w.reason == "" {
		reason = fmt.Sprintf("at %s, %s", w.placeOf(e), reason)
	}
	w.decline(reason)
}

// placeOf names a line by its path from the folder of the module that is being fixed.
func (w *work) placeOf(e *module.Expr) string {
	return fmt.Sprintf("%s:%d", w.home.PathTo(e.File()), e.File().Line(e.Start))
}

// relyOn keeps other fixes from changing e in the same batch.
func (w *work) relyOn(e *module.Expr) {
	w.fix.Relies = append(w.fix.Relies, edit.Edit{File: e.File(), Start: e.Start, End: e.End})
}

// trust declines if the text of e is not the one to copy or to edit.
func (w *work) trust(e *module.Expr) {
	switch a := e.Attribute; {
	case a.Overridden():
		w.declineAt(e, "an override file replaces part of the declaration; make it a list in both files by hand")
	case e.IsDecoded():
		w.declineAt(e, "the value is in a data file; make it a list there by hand")
	case a.File.IsJSON() && !source.IsVariables(a.File.Path):
		w.declineAt(e, "the configuration is JSON, which is usually generated; make it a list in the generator")
	case a.IsLocal() && a.Module.TwinMentions(a.Name), a.Module.HasTwin(a.File):
		w.declineAt(e, "Terraform and OpenTofu read different files; make it a list in both by hand")
	}
}

func (d *draft) patchesIn(file *source.File, start, end int) []edit.Edit {
	from, to := d.bounds(file, start, end)
	return d.patches[file][from:to]
}

// bounds returns the indexes of the patches in a range. Insertions at its ends are outside it.
func (d *draft) bounds(file *source.File, start, end int) (from, to int) {
	patches := d.patches[file]
	from, _ = slices.BinarySearchFunc(patches, start+1, func(e edit.Edit, at int) int { return e.End - at })
	for to = from; to < len(patches) && patches[to].Start < end; to++ {
		if patches[to].Start < start || patches[to].End > end {
			d.decline("two rewrites need the same text; fix the outer block by hand")
			return from, from
		}
	}
	return from, to
}

// text returns e with the patches made so far.
func (d *draft) text(e *module.Expr) string { return d.between(e.File(), e.Start, e.End) }

func (d *draft) between(file *source.File, start, end int) string {
	if end < start || end > len(file.Bytes) {
		return ""
	}
	return edit.Splice(file.Text(start, end), start, d.patchesIn(file, start, end))
}

// operand returns the text of e, ready to stand before an index or beside an operator.
func (d *draft) operand(e *module.Expr) string { return tight(d.text(e)) }

// isNull returns the test of e for null. Comparing marks the result if any part is sensitive.
func (d *draft) isNull(e *module.Expr) string {
	if v := d.Of(e); d.Taint(v)&flow.Sensitive != 0 && !v.IsSensitive() {
		d.declineAt(e, "part of the value is sensitive, and testing it for null would make all of it so; iterate a list by hand")
	}
	return d.operand(e) + " == null"
}

// patch replaces a range near e.
func (d *draft) patch(e *module.Expr, start, end int, text string) {
	d.apply(e, edit.Edit{File: e.File(), Start: start, End: end, Text: text})
}

func (d *draft) apply(near *module.Expr, edits ...edit.Edit) {
	d.trust(near)
	for _, e := range edits {
		from, to := d.bounds(e.File, e.Start, e.End)
		isRepeated := e.Start == e.End && from > 0 && d.patches[e.File][from-1] == e
		if d.reason == "" && !isRepeated && (from < to || e.Text != e.File.Text(e.Start, e.End)) {
			d.patches[e.File] = slices.Replace(d.patches[e.File], from, to, e)
		}
	}
}

// put replaces e, in parentheses if its place needs them.
func (d *draft) put(e *module.Expr, text string) {
	parent := e.Parent
	binds := parent != nil && (parent.Op == module.Binary || parent.Op == module.Other || parent.Op == module.Conditional ||
		(parent.Op == module.Access || parent.Op == module.Splat) && parent.Args[0] == e)
	if e.OuterStart == e.Start && (binds || strings.Contains(text, "\n")) {
		text = tight(text)
	}
	d.patch(e, e.Start, e.End, text)
}

// tight parenthesises text unless it is one term.
func tight(text string) string {
	if len(text) > maxCopyLength || !strings.ContainsAny(text, " !-*\n") {
		return text
	}
	switch node, _ := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos); node.(type) {
	case *hclsyntax.ConditionalExpr, *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr:
		return "(" + text + ")"
	default:
		return text
	}
}

// insert adds text between declarations.
func (d *draft) insert(e edit.Edit) {
	if from, to := d.bounds(e.File, e.Start, e.End); d.reason == "" && !slices.Contains(d.patches[e.File], e) {
		d.patches[e.File] = slices.Replace(d.patches[e.File], from, to, e)
	}
}
