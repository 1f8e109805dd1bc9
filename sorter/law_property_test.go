package sorter_test

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tflint-ruleset-unordered/sorter"
	"tflint-ruleset-unordered/sorter/internal/law"
	"tflint-ruleset-unordered/sorter/internal/law/sample"
)

// A plain `go test` draws the same modules every time. -rapid.seed=0 draws new ones.
func init() {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
}

// TestLawOnSamples fixes -rapid.checks generated modules in each mode.
func TestLawOnSamples(t *testing.T) {
	withoutGit(t)
	for _, m := range modes {
		t.Run(m.String(), func(t *testing.T) {
			t.Parallel()
			root := sampleRepository(t)
			var drawn, planning, fixed, attributes int
			rapid.Check(t, func(t *rapid.T) {
				module := sample.Modules().Draw(t, "module")
				drawn++
				planned, err := law.Plan(module.Files)
				if err != nil {
					t.Skip(err)
				}
				planning++
				tr, err := m.fix(t.Context(), root, module.Files)
				if err == nil {
					err = holdSample(t.Context(), module, tr, planned)
				}
				if err != nil {
					// rapid shrinks a failure only while its message stays the same.
					kind, _, _ := strings.Cut(err.Error(), ":")
					t.Logf("%v\nThe fix:\n%s", err, tr.before.Diff(tr.after))
					t.Fatal(kind)
				}
				if tr.changed() {
					fixed++
				}
				if slices.ContainsFunc(tr.result.Fixed, func(f sorter.Finding) bool { return f.Rule == "unordered_attribute" }) {
					attributes++
				}
			})
			t.Logf("%d modules drawn, %d plan, %d get a fix, %d of them in an attribute", drawn, planning, fixed, attributes)
			if drawn >= 100 && (fixed == attributes || attributes == 0) {
				t.Error("no block or no attribute was fixed, so nothing was shown for those")
			}
		})
	}
}

// withoutGit spares each run the start of a process. Git would only reject the empty .git folder, and
// leave the engine to read .gitignore itself.
func withoutGit(t *testing.T) {
	t.Helper()
	t.Setenv("PATH", "")
}

// sampleRepository returns an empty repository in which git ignores the samples' private files.
func sampleRepository(t *testing.T) string {
	t.Helper()
	root := emptyRepository(t)
	if err := (law.Files{".gitignore": []byte(sample.GitIgnore)}).Write(root); err != nil {
		t.Fatal(err)
	}
	return root
}

// holdSample checks one fix of a generated module. The text of an error up to its colon names the fault.
func holdSample(ctx context.Context, module sample.Module, tr trial, planned law.Outcome) error {
	if len(tr.vetoes) > 0 {
		return fmt.Errorf("verify had to veto a fix: %s", strings.Join(tr.vetoes, "; "))
	}
	if err := holdSecrecy(ctx, tr); err != nil {
		return err
	}
	replanned, err := tr.hold(ctx, planned)
	if err != nil || !tr.changed() {
		return err
	}
	return cmp.Or(
		law.SecretsKept(tr.before, tr.after, sample.Secret),
		law.SecretsKept(tr.before, tr.after, sample.Private),
		holdVersion(module, tr),
		holdWrittenOrder(module, tr, planned, replanned),
		holdForStranger(module, tr),
		holdAfterEdits(module, tr),
	)
}

// holdSecrecy checks that nothing that a check or a fix reports shows a sensitive value.
func holdSecrecy(ctx context.Context, tr trial) error {
	if !law.Shows(tr.before.String(), sample.Secret) {
		return nil
	}
	checked, err := sorter.Check(ctx, tr.options(tr.root, tr.before))
	if err != nil {
		return err
	}
	for _, f := range slices.Concat(checked.Findings, tr.result.Findings, tr.result.Fixed) {
		text := strings.Join([]string{f.Message, f.Advice, f.OriginNote, f.Reason}, "\n")
		if law.Shows(text, sample.Secret) {
			return errors.New("a finding shows a secret:\n" + text)
		}
	}
	return nil
}

func holdVersion(module sample.Module, tr trial) error {
	if !module.Legacy {
		return nil
	}
	if used := law.ModernSyntax(tr.after); !slices.Equal(used, law.ModernSyntax(tr.before)) {
		return fmt.Errorf("the fix needs a newer Terraform than required_version allows: %v", used)
	}
	return nil
}

// holdWrittenOrder checks that a fix which reports success has put the blocks in written order.
func holdWrittenOrder(module sample.Module, tr trial, planned, replanned law.Outcome) error {
	settled := len(tr.result.Findings) == 0 &&
		slices.ContainsFunc(tr.result.Fixed, func(f sorter.Finding) bool { return f.Block == module.Block })
	written, known := module.Written(planned)
	if !known || !settled || tr.keepOrder {
		return nil
	}
	order := module.Planned(replanned)
	// What is merged into an input moves only if the caller lists a key, so not if it passes none.
	listsNothing := module.EmptyInput || slices.Equal(order, module.Planned(planned))
	optedOut := tr.inputs == sorter.OrderInputs && module.Merges && listsNothing
	if !optedOut && !slices.Equal(order, written) {
		return fmt.Errorf("the order is not as written: %v, want %v", order, written)
	}
	return nil
}

// holdForStranger checks the law for a caller that the fixer never saw.
func holdForStranger(module sample.Module, tr trial) error {
	// Order lists are opt-in, so a caller that passes none keeps its blocks in place. A default is the
	// module's own text, and may get its order.
	exactly := module.InputsOnly && !module.StrangerTakesDefault && tr.inputs != sorter.ListInputs
	err := holdFor(module.CalledByStranger, tr, exactly)
	if err == nil || module.StrangerPassesMaps && tr.refusesMaps(err) {
		return nil
	}
	return fmt.Errorf("for a caller out of reach, %w\nThat caller:\n%s", err, module.CalledByStranger(nil))
}

// holdAfterEdits checks that later edits give the same blocks, made before the fix or after it.
func holdAfterEdits(module sample.Module, tr trial) error {
	for _, edit := range module.Edits {
		// Keeping the order sorts literals, so another of several places may have become the first.
		if !edit.Survives(tr.before, tr.after) || tr.keepOrder && edit.IsAmbiguous(tr.after) {
			continue
		}
		err := holdFor(edit.Apply, tr, false)
		if err != nil && edit.IsAmbiguous(tr.before) && holdsAtAnotherPlace(edit, tr) {
			continue
		}
		// Whoever writes a value where there was none has yet to learn what the input takes now.
		writesNewMap := strings.Count(edit.New, "{") > strings.Count(edit.Old, "{") && !strings.Contains(edit.Old, "{}")
		fillsNull := strings.HasSuffix(edit.Old, "null")
		if err != nil && (!writesNewMap && !fillsNull || !tr.refusesMaps(err)) {
			return fmt.Errorf("after a later edit, %w\nThe edit: %v", err, edit)
		}
	}
	return nil
}

// holdsAtAnotherPlace is for a text that several blocks have. A fix may move that of a later block to a
// local above the first, whose own text must then still take the edit.
func holdsAtAnotherPlace(edit law.Edit, tr trial) bool {
	edited := edit.Apply(tr.before)
	planned, rejected := law.Plan(edited)
	return rejected == nil && slices.ContainsFunc(edit.ApplyAtEach(tr.after), func(fixed law.Files) bool {
		_, err := replan(edited, planned, fixed, false)
		return err == nil
	})
}

// refusesMaps reports whether err may be the law's one exception: a map, passed to an input that
// list mode has retyped, fails loudly.
func (tr trial) refusesMaps(err error) bool {
	retyped := func(change sorter.InterfaceChange) bool { return change.Mode == sorter.ListInputs }
	return errors.Is(err, errNoPlan) && slices.ContainsFunc(tr.result.Interfaces, retyped)
}

// holdFor checks the law for other values than those that the fixer saw, if they plan today.
func holdFor(vary func(law.Files) law.Files, tr trial, exactly bool) error {
	if planned, rejected := law.Plan(vary(tr.before)); rejected == nil {
		_, err := replan(vary(tr.before), planned, vary(tr.after), exactly)
		return err
	}
	return nil
}
