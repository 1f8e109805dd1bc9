package engine

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/edit"
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite"
	"tflint-ruleset-unordered/sorter/internal/source"
	"tflint-ruleset-unordered/sorter/internal/verify"
)

// Verification says how the Changes of a Result were checked. A run evaluates a module before and after
// them, with one set of inputs.
type Verification struct {
	// Real and Sampled count the runs with values from files, and with values made from types.
	Real, Sampled int
	// Open counts the runs in which unknown values kept something from being compared.
	Open int
	// Unchecked counts the changed modules in which no run could compare anything.
	Unchecked int
}

// applied is what must be remembered of a fix to check it. It keeps no state of the files alive.
type applied struct {
	// ids are those of the findings that it fixes.
	ids   []string
	edits []edit.Edit
	// earlier holds the files that the rounds before it had changed.
	earlier []*source.File
	moves   []verify.List
	retyped []verify.Variable
}

func listOf(s flow.Sink) verify.List {
	return verify.List{Dir: s.Module().Dir, Address: s.Top().Address(), Path: strings.Join(s.Path(), ".")}
}

// summarize returns what a fix does, for a finding in the module at dir.
func (c *checker) summarize(fix *rewrite.Fix, dir string) *applied {
	a := &applied{edits: fix.Edits}
	moves := slices.Concat(fix.Moves, fix.Precedes)
	if len(moves) == 0 || len(fix.Inputs) > 0 {
		// An order that a caller writes reaches whatever blocks follow an order list.
		m := c.workspace.Module(dir)
		modules := []*module.Module{m}
		for _, call := range c.flow.DemandingCalls(m, c.matters) {
			modules = append(modules, call.Callee())
		}
		for _, m := range modules {
			for _, demand := range c.flow.Demands(m, c.matters) {
				if demand.Listed {
					moves = append(moves, demand.Sink)
				}
			}
		}
	}
	for _, sink := range moves {
		a.moves = append(a.moves, listOf(sink))
	}
	for _, input := range fix.Inputs {
		if v := input.Slot.Variable; fix.Retypes {
			a.retyped = append(a.retyped, verify.Variable{Dir: v.Block.Module.Dir, Name: v.Name})
		}
	}
	return a
}

// remember notes the fixes of a round, before its files count as edited.
func (f *fixing) remember(taken []Finding) {
	earlier, byFix := slices.Collect(maps.Values(f.edited)), map[*rewrite.Fix]*applied{}
	for _, finding := range taken {
		if byFix[finding.fix] == nil {
			a := f.summarize(finding.fix, finding.module)
			a.edits, a.earlier = f.trial.tampered(a.edits), earlier
			byFix[finding.fix], f.applied = a, append(f.applied, a)
		}
		byFix[finding.fix].ids = append(byFix[finding.fix].ids, finding.id)
	}
}

// compare evaluates the step that some fixes make from one state of the files to another.
func (c *checker) compare(before, after *module.Workspace, files []string, fixes ...*applied) verify.Report {
	orders, retyped := map[verify.List]verify.Order{}, map[verify.Variable]bool{}
	for _, a := range fixes {
		for _, list := range a.moves {
			orders[list] = verify.Moves
		}
		for _, v := range a.retyped {
			retyped[v] = true
		}
	}
	seen := map[string]bool{}
	order := func(list verify.List) verify.Order {
		if !seen[list.Dir] {
			seen[list.Dir] = true
			for _, sink := range c.flow.Sinks(c.workspace.Module(list.Dir)) {
				if !c.target(sink).isListed {
					orders[listOf(sink)] = verify.Unordered
				}
			}
		}
		return orders[list]
	}
	return verify.Check(verify.Change{
		Before: before, After: after, Files: files, Order: order, KeepOrder: c.opts.KeepOrder, Retyped: retyped,
	})
}

// alone returns what one fix alters apart from order, in the state that it was made for.
func (c *checker) alone(a *applied) []verify.Difference {
	files, err := edit.NewEditor().Stage(a.edits)
	if err != nil {
		return nil
	}
	before, paths := c.workspace.With(a.earlier), make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	return c.compare(before, before.With(files), paths, a).Differences
}

// verify compares the state after all rounds with the original one, and vetoes the fixes to blame for
// each difference.
func (f *fixing) verify(original *checker) Verification {
	if f.trial.Unverified || len(f.edited) == 0 {
		return Verification{}
	}
	report := original.compare(original.workspace, f.workspace, slices.Sorted(maps.Keys(f.edited)), f.applied...)
	faults := map[*applied][]verify.Difference{}
	for _, difference := range report.Differences {
		suspects := f.suspects(difference)
		// Fixes that are sound alone can be at fault together. Then all are blamed.
		culprits := slices.DeleteFunc(slices.Clone(suspects), func(a *applied) bool {
			if _, tried := faults[a]; !tried && len(suspects) > 1 {
				faults[a] = original.alone(a)
			}
			return len(faults[a]) == 0
		})
		for _, a := range culprits {
			f.veto(a, faults[a][0])
		}
		if len(culprits) == 0 {
			for _, a := range suspects {
				f.veto(a, difference)
			}
		}
	}
	return Verification{report.Real, report.Sampled, report.Open, report.Unchecked}
}

// suspects returns the fixes that are nearest to a difference: those that move its list, or else
// those that change its modules, or else all.
func (f *fixing) suspects(d verify.Difference) []*applied {
	movesList := func(a *applied) bool {
		return slices.ContainsFunc(a.moves, func(l verify.List) bool {
			l.Path, _, _ = strings.Cut(l.Path, ".")
			return l == d.At
		})
	}
	changesModule := func(a *applied) bool {
		return slices.ContainsFunc(a.edits, func(e edit.Edit) bool {
			return filepath.Dir(e.File.Path) == d.At.Dir || source.Within(d.Root, e.File.Path)
		})
	}
	for _, isNear := range []func(*applied) bool{movesList, changesModule} {
		if near := where(f.applied, isNear); len(near) > 0 {
			return near
		}
	}
	return f.applied
}

func (f *fixing) veto(a *applied, d verify.Difference) {
	for _, id := range a.ids {
		if f.vetoes[id] == "" {
			f.vetoes[id] = "the rewrite was tried and would change more than order (" + d.Reason +
				"); iterate a list by hand"
			f.trial.noteVeto(d.Reason)
		}
	}
}
