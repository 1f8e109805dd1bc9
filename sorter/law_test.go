package sorter_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"tflint-ruleset-unordered/sorter"
	"tflint-ruleset-unordered/sorter/internal/engine"
	"tflint-ruleset-unordered/sorter/internal/law"
)

// mode is one way to fix a module.
type mode struct {
	inputs    sorter.InputMode
	keepOrder bool
}

var modes = []mode{
	{sorter.KeepInputs, false}, {sorter.OrderInputs, false}, {sorter.ListInputs, false},
	{sorter.KeepInputs, true}, {sorter.OrderInputs, true}, {sorter.ListInputs, true},
}

func (m mode) inputsName() string {
	if m.inputs == sorter.KeepInputs {
		return "keep"
	}
	return string(m.inputs)
}

func (m mode) String() string {
	if m.keepOrder {
		return m.inputsName() + "-keeporder"
	}
	return m.inputsName()
}

// emptyRepository returns a folder that bounds the engine's search for callers and configuration.
func emptyRepository(t testing.TB) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		err = os.Mkdir(filepath.Join(root, ".git"), 0o755)
	}
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// options shows files to the engine as unsaved text under root.
func (m mode) options(root string, files law.Files) sorter.Options {
	return sorter.Options{Paths: []string{root}, Buffers: files.Under(root), Inputs: m.inputs, KeepOrder: m.keepOrder, Unsafe: true}
}

// trial is one fix of a root module.
type trial struct {
	mode
	root          string
	before, after law.Files
	result        *sorter.Result
	// vetoes are the reasons for which verify held back what the rewriter had drafted.
	vetoes []string
}

func (m mode) fix(ctx context.Context, root string, files law.Files) (trial, error) {
	return m.fixUnder(ctx, &engine.Trial{}, root, files)
}

func (m mode) fixUnder(ctx context.Context, watch *engine.Trial, root string, files law.Files) (trial, error) {
	tr := trial{mode: m, root: root, before: files, after: maps.Clone(files)}
	var err error
	if tr.result, err = sorter.Fix(engine.WithTrial(ctx, watch), m.options(root, files)); err != nil {
		return tr, err
	}
	tr.vetoes = watch.Vetoes
	for _, change := range tr.result.Changes {
		name, err := filepath.Rel(root, change.File)
		if err != nil {
			return tr, err
		}
		tr.after[filepath.ToSlash(name)] = change.After
	}
	return tr, nil
}

func (tr trial) changed() bool { return len(tr.result.Changes) > 0 }

// hold checks what every fix owes: the law, the files' habits and convergence. It returns the new plan.
func (tr trial) hold(ctx context.Context, planned law.Outcome) (law.Outcome, error) {
	if len(tr.result.Problems) > 0 {
		return nil, fmt.Errorf("the engine has problems: %v", tr.result.Problems)
	}
	if !tr.changed() {
		return planned, nil
	}
	replanned, err := replan(tr.before, planned, tr.after, tr.keepOrder)
	if err != nil {
		return nil, err
	}
	if err := law.TextKept(tr.before, tr.after); err != nil {
		return nil, err
	}
	again, err := tr.fix(ctx, tr.root, tr.after)
	if err == nil && again.changed() {
		err = errors.New("a second run changes it again:\n" + tr.after.Diff(again.after))
	}
	return replanned, err
}

var errNoPlan = errors.New("it no longer plans")

// replan checks that fixed files plan as before: exactly, or but for the order of blocks. A plan
// may show what was unknown, if that is what the files gave once it was known.
func replan(before law.Files, planned law.Outcome, fixed law.Files, exactly bool) (law.Outcome, error) {
	replanned, err := law.Plan(fixed)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errNoPlan, err)
	}
	if err = holdAlike(planned, replanned, exactly); err == nil || !planned.IsFilledInBy(replanned) {
		return replanned, err
	}
	applied, rejected := law.Apply(before)
	if rejected != nil {
		return nil, err
	}
	reapplied, err := law.Apply(fixed)
	if err != nil {
		return nil, fmt.Errorf("it no longer applies: %w", err)
	}
	return replanned, holdAlike(applied, reapplied, exactly)
}

func holdAlike(before, after law.Outcome, exactly bool) error {
	if diff := before.DiffButForOrder(after); diff != "" {
		return errors.New("the plan differs by more than block order:\n" + diff)
	}
	if exactly {
		if diff := before.Diff(after); diff != "" {
			return errors.New("blocks moved that had to stay:\n" + diff)
		}
	}
	return nil
}

func readCases(t testing.TB) []law.Case {
	t.Helper()
	cases, err := law.ReadCases("../testdata/cases")
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

func TestLawOnCases(t *testing.T) {
	for _, c := range readCases(t) {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			planned, err := law.Plan(c.Files)
			if got := planned.Pick(c.Resource, c.Path); err != nil || !slices.Equal(got, c.Before) {
				t.Fatalf("the case plans %v (error: %v), want %v", got, err, c.Before)
			}
			if c.Later != (law.Edit{}) && !c.Later.Applies(c.Files) {
				t.Fatalf("the case lacks the text of its later edit: %v", c.Later)
			}
			root := emptyRepository(t)
			if err := c.Files.Write(root); err != nil {
				t.Fatal(err)
			}
			for _, m := range modes {
				// The rewriter has to pass by itself, and verify must not take back what it rightly does.
				for name, unverified := range map[string]bool{m.String(): false, m.String() + "-unverified": true} {
					t.Run(name, func(t *testing.T) {
						tr, err := m.fixUnder(t.Context(), &engine.Trial{Unverified: unverified}, root, c.Files)
						if err == nil {
							err = judge(t.Context(), c, tr, planned)
						}
						if err != nil {
							t.Errorf("%v\nThe fix:\n%s", err, tr.before.Diff(tr.after))
						}
					})
				}
			}
		})
	}
}

// holdLater checks a case's later edit, which must plan without the fix.
func holdLater(edit law.Edit, tr trial) error {
	planned, err := law.Plan(edit.Apply(tr.before))
	if err == nil {
		_, err = replan(edit.Apply(tr.before), planned, edit.Apply(tr.after), false)
	}
	if err != nil {
		return fmt.Errorf("after the later edit, %w", err)
	}
	return nil
}

func judge(ctx context.Context, c law.Case, tr trial, planned law.Outcome) error {
	replanned, err := tr.hold(ctx, planned)
	if err != nil {
		return err
	}
	if c.Later.Survives(tr.before, tr.after) {
		if err := holdLater(c.Later, tr); err != nil {
			return err
		}
	}
	found, err := sorter.Check(ctx, mode{}.options(tr.root, tr.before))
	if err != nil {
		return err
	}
	left, err := sorter.Check(ctx, mode{}.options(tr.root, tr.after))
	if err != nil {
		return err
	}
	// The fix is due in the modes that are meant for the case. In the others it is only lawful.
	due := c.Fix == "local" && tr.inputs == sorter.KeepInputs || c.Fix == "input" && tr.inputs != sorter.KeepInputs
	switch order := replanned.Pick(c.Resource, c.Path); {
	case c.Fix == "silent" && (len(found.Findings) > 0 || tr.changed()):
		return fmt.Errorf("false alarm: %v", found.Findings)
	case due && len(found.Findings) == 0:
		return errors.New("not reported")
	case !tr.changed() && due && !tr.keepOrder && !slices.Contains(c.MayDecline, tr.inputsName()):
		return fmt.Errorf("not fixed: %v", tr.result.Findings)
	case !tr.changed():
		return nil
	case !tr.keepOrder && (due || c.Fix != "input") && !slices.Equal(order, c.After):
		return fmt.Errorf("the order is %v, want %v", order, c.After)
	case due && len(left.Findings) > 0:
		return fmt.Errorf("still reported after the fix: %s", left.Findings[0].Message)
	}
	return nil
}
