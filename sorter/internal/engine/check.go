// Package engine checks modules, grades the fixes of its findings, applies them in rounds and writes
// the result. Package sorter is its public face.
package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/config"
	"tflint-ruleset-unordered/sorter/internal/factory"
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// Check reports findings. Files that cannot be read are Problems; the error is for bad options,
// a bad configuration or a cancelled context.
func Check(ctx context.Context, opts Options) (*Result, error) {
	c, err := start(ctx, opts)
	if err != nil {
		return nil, err
	}
	return c.inParts(ctx, func(c *checker) (*Result, error) {
		if opts.Inputs != KeepInputs {
			if err := c.foretell(ctx); err != nil {
				return nil, err
			}
		}
		return c.check(ctx, c.modules)
	})
}

// checker checks one state of the files.
type checker struct {
	*scope
	opts      Options
	workspace *module.Workspace
	// vetoes holds, by the id of a finding, why its fix failed when tried.
	vetoes map[string]string
	// changed holds the inputs whose interface the fixes so far have changed.
	changed map[inputKey]bool
	// chosen holds, by the id of a finding, whether its inputs may change. isOneFinding means that the
	// user has picked the finding to fix.
	chosen       map[string]bool
	isOneFinding bool
	// isInterim is set for the checks that a round of fixes follows, whose advice on modes no one reads.
	// Of all but the first, only the fixes are used: seeksOnlyFixes.
	isInterim, seeksOnlyFixes bool
	// followers are the findings whose fix only those of others make possible.
	followers map[findingKey]bool

	flow        *flow.Analysis
	factories   *factory.Finder
	unreadData  []Unread
	rewriter    *rewrite.Rewriter
	targets     map[flow.Sink]*target
	demands     map[*module.Module][]flow.Demand
	verdicts    map[*rewrite.Fix]verdict
	secrets     map[*module.Attribute]bool
	annotations map[*source.File]*config.Annotations
}

func start(ctx context.Context, opts Options) (*checker, error) {
	s, err := newScope(opts)
	if err != nil {
		return nil, err
	}
	s.interrupted, s.isCancelled = s.interruptedFixes(), func() bool { return ctx.Err() != nil }
	search := module.Search{Roots: s.searchRoots, GivesUp: s.isCancelled, KeepsTexts: len(s.modules) > 1}
	c := newChecker(s, opts, search.In(s.store))
	for _, dir := range s.modules {
		c.workspace.ReadInstalled(dir)
	}
	return c, c.requireVariables()
}

func newChecker(s *scope, opts Options, workspace *module.Workspace) *checker {
	c := &checker{scope: s, opts: opts, workspace: workspace, vetoes: map[string]string{}, chosen: map[string]bool{}}
	c.reset()
	return c
}

// with returns a checker for the state in which files replace those of the same path.
func (c *checker) with(files []*source.File) *checker { return c.on(c.workspace.With(files)) }

// on returns a checker that goes on with this one's run in a workspace.
func (c *checker) on(workspace *module.Workspace) *checker {
	next := newChecker(c.scope, c.opts, workspace)
	next.vetoes, next.changed, next.chosen, next.isOneFinding = c.vetoes, c.changed, c.chosen, c.isOneFinding
	next.opts.Progress = nil
	return next
}

// reset forgets all that was worked out for this state of the files.
func (c *checker) reset() {
	c.flow, c.demands = c.newAnalysis(c.dataFiles), map[*module.Module][]flow.Demand{}
	c.factories, c.unreadData = factory.New(), nil
	c.targets, c.annotations = map[flow.Sink]*target{}, map[*source.File]*config.Annotations{}
	c.verdicts, c.secrets = map[*rewrite.Fix]verdict{}, map[*module.Attribute]bool{}
	c.rewriter = &rewrite.Rewriter{Mode: rewriteModes[c.opts.Inputs], Setting: rewrite.Setting{
		Analysis:  c.flow,
		KeepOrder: c.opts.KeepOrder,
		Obstacle:  c.obstacle,
		Matters:   c.matters,
		IsNewList: func(s *flow.Slot) bool { return c.changed[inputKeyOf(s)] },
		Ignored:   func(s flow.Sink) bool { return c.target(s).isIgnored },
	}}
}

func (c *checker) newAnalysis(dataFiles func(flow.DecodedFile) []*module.Expr) *flow.Analysis {
	analysis := flow.New()
	analysis.ProviderMarks, analysis.Schemas, analysis.DataFiles = c.providerMarks, schemas{c}, dataFiles
	return analysis
}

func (c *checker) check(ctx context.Context, modules []string) (*Result, error) {
	result := &Result{Modules: len(c.modules), checker: c, broken: map[string]bool{}}
	result.Problems = slices.Clone(c.interrupted)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go c.workspace.Prefetch(ctx, modules)
	seen := map[*module.Module]bool{}
	for i, dir := range modules {
		findings, errs := c.checkModule(dir, seen)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		result.Findings = append(result.Findings, findings...)
		for _, err := range errs {
			result.Problems, result.broken[dir] = append(result.Problems, problemOf(dir, err)), true
		}
		if c.opts.Progress != nil {
			c.opts.Progress(i+1, len(modules))
		}
	}
	sortFindings(result.Findings)
	result.Findings, result.Unread = withoutRepeats(result.Findings), c.unread(modules)
	return result, nil
}

func sortFindings(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int { return a.Location.compare(b.Location) })
}

// checkModule skips a module that was seen under another name. A panic is a problem of that module alone.
func (c *checker) checkModule(dir string, seen map[*module.Module]bool) (findings []Finding, errs []error) {
	defer func() {
		if cause := recover(); cause != nil {
			// What was remembered halfway must not mislead the checks of other modules.
			c.workspace = c.workspace.With(nil)
			c.reset()
			findings, errs = nil, []error{fmt.Errorf("internal error, please report it: %v", cause)}
		}
	}()
	m := c.workspace.Module(dir)
	if seen[m] {
		return nil, nil
	}
	seen[m] = true
	errs = slices.DeleteFunc(append(slices.Clone(m.Errors), m.ValueErrors()...), func(err error) bool {
		failure, ok := errors.AsType[*source.Error](err)
		return ok && c.configs.of(dir).Excludes(failure.Path)
	})
	if len(m.Errors) > 0 {
		return nil, errs
	}
	findings = slices.Concat(c.sinkFindings(m), c.argumentFindings(m))
	if !c.seeksOnlyFixes {
		findings = append(findings, c.positionFindings(m)...)
	}
	for i := range findings {
		findings[i].module = dir
	}
	return findings, errs
}

func problemOf(dir string, err error) Problem {
	failure, ok := errors.AsType[*source.Error](err)
	if !ok {
		return Problem{Location: Location{File: dir}, Message: err.Error()}
	}
	at := Position(failure.Pos)
	return Problem{
		Location: Location{File: failure.Path, Start: at, End: at},
		Message:  failure.Message, MayShowSecret: failure.MayShowSecret,
	}
}

func (c *checker) text(path string) []byte {
	if file, err := c.workspace.Store.Read(path); err == nil {
		return file.Bytes
	}
	return nil
}
