package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/edit"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// Fix applies every fix that the options allow, in memory, until none is left.
func Fix(ctx context.Context, opts Options) (*Result, error) {
	return fix(ctx, opts, nil)
}

// FixFinding is Fix for one finding, matched by rule, file and line, and for the others on the same
// input. If that is declined there are no Changes, and the reason is among the Findings.
func FixFinding(ctx context.Context, opts Options, wanted Finding) (*Result, error) {
	return fix(ctx, opts, &wanted)
}

// findingKey names a finding in every state of the files. A sink whose cause changes gets another.
type findingKey struct{ id, cause string }

func (f Finding) key() findingKey { return findingKey{f.id, cmp.Or(f.cause, f.Rule)} }

func (f Finding) isSame(other Finding) bool {
	isOnSameLine := f.Location.File == other.Location.File && f.Location.Start.Line == other.Location.Start.Line
	return f.Rule == other.Rule && isOnSameLine
}

// fix fixes one finding, or all if that is nil.
func fix(ctx context.Context, opts Options, one *Finding) (*Result, error) {
	c, err := start(ctx, opts)
	if err != nil {
		return nil, err
	}
	visitors := c.joinLinked()
	c.isOneFinding = one != nil
	wanted := func(f Finding) bool { return one == nil || one.isSame(f) }
	result, err := c.inParts(ctx, func(c *checker) (*Result, error) { return c.fix(ctx, wanted) })
	if err != nil {
		return nil, err
	}
	result.leaveOut(visitors)
	result.Stale = c.staleFiles(result.Interfaces, result.Changes)
	return result, nil
}

// foretell runs a fix and throws it away, so that a check grades each finding by what becomes of it.
// Whether the fix of an input holds shows only along with the others.
func (c *checker) foretell(ctx context.Context) error {
	result, err := c.fix(ctx, func(Finding) bool { return true })
	if err != nil {
		return err
	}
	c.followers = map[findingKey]bool{}
	for _, f := range result.Fixed {
		c.followers[f.key()] = f.Grade == Declined
	}
	c.keepVetoes(result, func(string) bool { return true })
	isUnsafe := map[string]bool{}
	for _, f := range result.Findings {
		if f.Grade == Unsafe {
			isUnsafe[f.id] = true
		}
	}
	if c.opts.Unsafe || len(isUnsafe) == 0 {
		return nil
	}
	// Their advice is to add --unsafe, so that must be tried too.
	bolder := c.with(nil)
	bolder.opts, bolder.vetoes = c.opts, maps.Clone(c.vetoes)
	bolder.opts.Unsafe = true
	if result, err = bolder.fix(ctx, func(Finding) bool { return true }); err == nil {
		c.keepVetoes(result, func(id string) bool { return isUnsafe[id] })
	}
	return err
}

// keepVetoes declines, among some findings, those that turned out to have no fix when it was tried.
func (c *checker) keepVetoes(result *Result, among func(id string) bool) {
	for _, f := range result.Findings {
		if f.Grade == Declined && result.wasFixable[f.id] && among(f.id) {
			c.vetoes[f.id] = f.Reason
		}
	}
}

// fix starts over whenever a fix turns out not to hold, with that one vetoed.
func (c *checker) fix(ctx context.Context, wanted func(Finding) bool) (*Result, error) {
	editor, unchanged := edit.NewEditor(), c.workspace.With(nil)
	for {
		vetoed := len(c.vetoes)
		// Each attempt starts from the files as they are, whose blocks are drafted anew.
		attempt := c.on(unchanged)
		attempt.opts, attempt.changed = c.opts, map[inputKey]bool{}
		f := &fixing{
			checker: attempt, editor: editor, trial: trialOf(ctx),
			edited: map[string]*source.File{}, unwrapped: map[string]bool{},
			owes: map[string][]string{}, turns: map[findingKey]int{},
		}
		result, err := f.converge(ctx, wanted)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil || len(c.vetoes) == vetoed {
			return result, err
		}
		unchanged = attempt.workspace // It is another after an internal error.
	}
}

// resolved returns the findings that are gone.
func resolved(before, after []Finding) []Finding {
	remains := map[findingKey]bool{}
	for _, finding := range after {
		remains[finding.key()] = true
	}
	return slices.DeleteFunc(slices.Clone(before), func(finding Finding) bool { return remains[finding.key()] })
}

// changes compares edited files with this state. A file with several names is changed once.
func (c *checker) changes(edited map[string]*source.File) (changes []Change) {
	listed := map[string]bool{}
	for _, path := range slices.Sorted(maps.Keys(edited)) {
		target := c.store.Real(path)
		before, after := c.text(path), edited[path].Bytes
		if !listed[target] && !c.aliases[path] && !slices.Equal(before, after) {
			listed[target], changes = true, append(changes, Change{File: path, Before: before, After: after})
		}
	}
	return changes
}
