package engine

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/edit"
	"tflint-ruleset-unordered/sorter/internal/rewrite"
	"tflint-ruleset-unordered/sorter/internal/rewrite/draft"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// One attempt at the fixes of a run:
//
//	check, apply what does not conflict, check the changed modules again, ...
//	wrap long lines, check all modules, verify against the original

// fixing applies fixes in rounds. Those that conflict wait for the next, which sees the new text.
type fixing struct {
	*checker
	// edited holds the new state of each changed file, and unwrapped those whose long lines wait for wrap.
	edited    map[string]*source.File
	unwrapped map[string]bool
	// owes holds, by the id of a block whose input was retyped, the ids of the findings that did so.
	// They stand only if the block is then fixed too.
	owes map[string][]string
	// turns counts the fixes of each finding, by id and rule.
	turns      map[findingKey]int
	interfaces []InterfaceChange
	unordered  []Unordered
	applied    []*applied
	editor     *edit.Editor
	trial      *Trial
}

// converge checks and fixes in turn until nothing is left to do. Its result is void if it has added a veto.
func (f *fixing) converge(ctx context.Context, wanted func(Finding) bool) (*Result, error) {
	original, vetoed := f.checker, len(f.vetoes)
	f.isInterim = true
	first, err := f.check(ctx, f.modules)
	if err != nil {
		return nil, err
	}
	wanted = withSameInputs(first.Findings, wanted)
	chosen := map[string]bool{}
	wasFixable := map[string]bool{}
	for _, finding := range first.Findings {
		chosen[finding.id], wasFixable[finding.id] = wanted(finding), finding.Grade != Declined
	}
	isChosen := func(finding Finding) bool {
		isWanted, isOld := chosen[finding.id]
		isOwed := len(f.owes[finding.id]) > 0
		return finding.Fixable && (isWanted || isOwed || !isOld && wanted(finding))
	}
	last := first
	for {
		pending := where(last.Findings, isChosen)
		modules := f.modules
		if files := f.round(pending, first.broken); len(files) > 0 {
			modules = modulesOf(pending, files, f.modules)
			f.advance(original, files)
		} else if wrapped := f.wrap(original); len(wrapped) > 0 {
			f.advance(original, wrapped)
		} else if !f.isInterim {
			break
		}
		// Other modules seldom gain a finding, so they are checked again only at the end.
		f.isInterim, f.opts.Progress = len(modules) < len(f.modules), nil
		f.seeksOnlyFixes = f.isInterim
		if last, err = f.check(ctx, modules); err != nil {
			return nil, err
		}
	}
	f.settleDebts(last.Findings)
	if len(f.vetoes) == vetoed {
		last.Verified = f.verify(original)
	}
	last.Fixed, last.Changes = resolved(first.Findings, last.Findings), original.changes(f.edited)
	last.Interfaces, last.Unordered = f.interfaces, f.unordered
	last.wasFixable, last.edited = wasFixable, slices.Collect(maps.Values(f.edited))
	return last, nil
}

// advance moves on to the state with some more changed files. Of the earlier states, only the original
// one is needed again.
func (f *fixing) advance(original *checker, files []*source.File) {
	if f.checker == original {
		f.checker = f.with(files)
	} else {
		f.checker = f.on(f.workspace.Advance(files))
	}
}

// wrap comes last, so that no line stays broken for the sake of a passing form.
func (f *fixing) wrap(original *checker) (files []*source.File) {
	var originals, staged []*source.File
	for path := range f.unwrapped {
		before, _ := original.workspace.Store.Read(path)
		originals, staged = append(originals, before), append(staged, f.edited[path])
	}
	for i, wrapped := range f.editor.Finish(originals, staged) {
		if wrapped != staged[i] {
			f.edited[wrapped.Path], files = wrapped, append(files, wrapped)
		}
	}
	clear(f.unwrapped)
	return files
}

// modulesOf returns those among some modules that hold one of the findings or files.
func modulesOf(findings []Finding, files []*source.File, among []string) []string {
	dirs := map[string]bool{}
	for _, finding := range findings {
		dirs[finding.module] = true
	}
	for _, file := range files {
		dirs[filepath.Dir(file.Path)] = true
	}
	return where(among, func(dir string) bool { return dirs[dir] })
}

// round applies as many of the pending fixes as hold together, and returns the files that changed.
func (f *fixing) round(pending []Finding, broken map[string]bool) []*source.File {
	retypes := func(finding Finding) bool { return finding.fix.Retypes }
	if slices.ContainsFunc(pending, retypes) {
		// Other fixes would copy references to the inputs that are changing their type.
		pending = where(pending, retypes)
		// A child's fix takes its wrappers along, and spares them rebuilding a map for it.
		slices.SortStableFunc(pending, func(a, b Finding) int { return len(b.fix.Inputs) - len(a.fix.Inputs) })
	}
	var batch rewrite.Batch
	var taken []Finding
	for _, finding := range pending {
		switch {
		case f.isCancelled():
			return nil
		case f.vetoes[finding.id] != "":
		case touchesBroken(finding, broken):
			f.vetoes[finding.id] = "the fix would change a module in which a file does not parse; mend that first"
		case f.turns[finding.key()] >= maxFixes:
			f.vetoes[finding.id] = "the rewrite does not settle; iterate a list by hand"
		case batch.Add(finding.fix):
			f.turns[finding.key()]++
			taken = append(taken, finding)
		}
	}
	files, err := f.editor.Stage(f.trial.tampered(batch.Edits))
	if err != nil {
		f.vetoUnparsable(taken)
	}
	if err != nil || !f.linksAgree(files, taken) {
		return nil
	}
	f.remember(taken)
	f.noteEffects(taken)
	for _, file := range files {
		f.edited[file.Path], f.unwrapped[file.Path] = file, true
	}
	return files
}

// noteEffects records the inputs that the fixes of a round change, and the blocks that must now follow.
func (f *fixing) noteEffects(taken []Finding) {
	owners := map[*rewrite.Fix][]string{}
	for _, finding := range taken {
		if owners[finding.fix] == nil {
			f.noteInterfaces(finding.fix)
		}
		owners[finding.fix] = append(owners[finding.fix], finding.id)
	}
	for fix, ids := range owners {
		for _, moved := range fix.Moves {
			if id := f.target(moved).id; fix.Retypes {
				f.owes[id] = append(f.owes[id], ids...)
			}
		}
	}
}

func touchesBroken(finding Finding, broken map[string]bool) bool {
	isInBroken := func(e edit.Edit) bool { return broken[filepath.Dir(e.File.Path)] }
	return len(broken) > 0 && (broken[finding.module] || slices.ContainsFunc(finding.fix.Edits, isInBroken))
}

// vetoUnparsable blames the fixes that do not parse alone, or else the last, so that the next attempt differs.
func (f *fixing) vetoUnparsable(taken []Finding) {
	const reason = "the rewrite would not parse, as with a heredoc inside a list; iterate a list by hand"
	vetoed := len(f.vetoes)
	for _, finding := range taken {
		if _, err := f.editor.Stage(finding.fix.Edits); err != nil {
			f.vetoes[finding.id] = reason
		}
	}
	if len(f.vetoes) == vetoed {
		f.vetoes[taken[len(taken)-1].id] = reason
	}
}

// settleDebts vetoes each fix that has not removed its finding, and each retyping that has left a
// block worse off than it was.
func (f *fixing) settleDebts(remaining []Finding) {
	for _, finding := range remaining {
		var debtors []string
		if finding.cause == ruleLostOrder || finding.cause == ruleNumericKeys {
			debtors = slices.Clone(f.owes[finding.id])
		}
		if f.turns[finding.key()] > 0 {
			debtors = append(debtors, finding.id)
		}
		for _, debtor := range debtors {
			f.vetoes[debtor] = cmp.Or(f.vetoes[debtor], f.reasonToShow(finding),
				"a list that reads the same input could not be fixed along with it")
		}
	}
}

// reasonToShow leaves out a place in text that is about to be thrown away, where lines may have moved.
func (f *fixing) reasonToShow(finding Finding) string {
	if path, reason := draft.Blame(finding.declined); f.edited[path] != nil {
		return reason
	}
	return finding.Reason
}

// maxFixes bounds how often one finding is fixed in a run: each input that it reads may take a turn.
const maxFixes = 12

// where returns the items that pass, in a new slice.
func where[T any](items []T, pass func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !pass(item) })
}
