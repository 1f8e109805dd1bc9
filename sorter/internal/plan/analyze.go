package plan

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	tfjson "github.com/hashicorp/terraform-json"

	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/schema"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// Report is what a plan does to lists, and the rewrite that aligns them.
type Report struct {
	// Lists are sorted by urgency, then as in the plan.
	Lists []*List
	// Rewrites hold the Aligned lists' files.
	Rewrites []Rewrite
	// Problems are the errors of files that cannot be read. With any, nothing is aligned.
	Problems []*source.Error
}

// Rewrite is a file before and after alignment.
type Rewrite struct {
	Before, After *source.File
	// Sensitive is set if a diff of the two would show a secret.
	Sensitive bool
}

type analysis struct {
	Report
	opts    Options
	plan    *tfjson.Plan
	root    *module.Module
	modules map[*module.Module]bool
	known   map[string]schema.Facts
	secrets *secrets

	recorded  *recordedModule
	changes   []*record
	settings  *settings
	consumers []*consumer
}

// Options say what may be aligned.
type Options struct {
	Table *schema.Table
	// Unsafe also aligns lists whose order changes behaviour.
	Unsafe bool
	// Locked reports whether a file must not be written.
	Locked func(path string) bool
}

// Analyze compares a plan with the root module that it was made from.
func Analyze(ctx context.Context, plan *tfjson.Plan, root *module.Module, opts Options) (*Report, error) {
	a := &analysis{
		plan: plan, root: root, modules: map[*module.Module]bool{}, opts: opts, known: map[string]schema.Facts{},
		secrets: findSecrets(plan), settings: &settings{planned: plan.Variables},
	}
	a.recorded, a.changes = indexPlan(plan)
	a.inspect(root)
	if len(root.Errors) == 0 {
		config := newConfig(root, a.recorded, a.settings, nil)
		a.settings.settle(config.root)
		a.consumers = config.root.consumers(nil)
	}
	a.findLists()
	a.align(ctx)
	slices.SortStableFunc(a.Lists, func(x, y *List) int { return cmp.Compare(x.urgency(), y.urgency()) })
	return &a.Report, ctx.Err()
}

// inspect notes the problems and the secrets of a module and its callees.
func (a *analysis) inspect(m *module.Module) {
	if a.modules[m] {
		return
	}
	a.modules[m] = true
	for _, err := range slices.Concat(m.Errors, m.ValueErrors()) {
		if problem, ok := errors.AsType[*source.Error](err); ok && !source.IsTest(problem.Path) && (m == a.root || !source.IsVariables(problem.Path)) {
			a.Problems = append(a.Problems, problem)
		}
	}
	for _, b := range m.Blocks("variable") {
		if v := variableOf(b); v != nil && v.Sensitive {
			a.secrets.addWritten(v.Default)
			for _, setting := range v.Settings() {
				a.secrets.addWritten(setting.Expr)
			}
		}
	}
	for _, call := range m.Calls() {
		callee := call.Callee()
		if callee == nil && call.Expr("source") != nil {
			if path, _ := call.Expr("source").AsKey(); strings.HasPrefix(path, ".") {
				callee = m.Workspace.Module(filepath.Join(m.Dir, path))
			}
		}
		if callee == nil {
			continue
		}
		a.inspect(callee)
		for _, argument := range call.Attributes {
			if v := callee.Variable(argument.Name); v != nil && v.Sensitive {
				a.secrets.addWritten(argument.Expr)
			}
		}
	}
}

func (a *analysis) findLists() {
	sources := map[*tfjson.ResourceChange]*consumer{}
	for _, c := range a.consumers {
		sources[c.change] = c
	}
	for _, changed := range a.changes {
		r, from := changed.change, cmp.Or(sources[changed.change], &consumer{})
		link(changed.deployed, changed.planned, from.body)
		d := differ{resource: r, secrets: a.secrets, isSet: func(names []string) bool { return a.facts(r.Type, names).Nesting == schema.Set }}
		if r.Mode != tfjson.DataResourceMode {
			d.compare(changed.deployed, changed.planned, route{})
		}
		for _, l := range d.lists {
			if l.block = from.block; l.block != nil {
				l.Cause.List = headOf(l.block)
			}
		}
		a.Lists = append(a.Lists, d.lists...)
	}
}

func (a *analysis) facts(resourceType string, names []string) schema.Facts {
	key := resourceType + " " + strings.Join(names, " ")
	facts, ok := a.known[key]
	if !ok {
		facts = a.opts.Table.Lookup(schema.Target{Kind: schema.Resource, Type: resourceType, Path: names})
		a.known[key] = facts
	}
	return facts
}

func (a *analysis) align(ctx context.Context) {
	var allowed, withheld []*group
	for _, g := range a.groups() {
		outcome, reason := Aligned, a.significance(g)
		if reason != "" && !a.opts.Unsafe {
			outcome, withheld = Unsafe, append(withheld, g)
		} else {
			allowed = append(allowed, g)
		}
		for _, l := range g.lists {
			l.Outcome, l.Reason = outcome, reason
		}
	}
	v := verifier{analysis: a}
	v.admit(ctx, allowed)
	for _, after := range v.files {
		before, _ := a.root.Workspace.Store.Read(after.Path) // It was read to be rewritten.
		a.Rewrites = append(a.Rewrites, Rewrite{before, after, a.showsSecret(before, after)})
	}
	// These are checked too, so that --unsafe is not advised in vain.
	v.admit(ctx, withheld)
}

func (a *analysis) showsSecret(before, after *source.File) bool {
	for line := range strings.Lines(udiff.Unified("", "", string(before.Bytes), string(after.Bytes))) {
		if line[0] != '@' && a.secrets.inSource(line[1:]) {
			return true
		}
	}
	// The parts of a secret may be written apart.
	return slices.ContainsFunc(a.Lists, func(l *List) bool { return l.Outcome == Aligned && l.Sensitive && l.Cause.Origin.File == before })
}

// urgency puts first the reorderings that force replacement.
func (l *List) urgency() int {
	rank := 2 * slices.Index([]Kind{Reorder, Shift, Modified, Unknown}, l.Kind)
	switch {
	case l.Replaces && l.Kind == Reorder:
		return -2
	case l.Replaces && (l.Kind == Shift || l.Moved):
		return -1
	case l.Moved:
		return rank
	}
	return rank + 1
}
