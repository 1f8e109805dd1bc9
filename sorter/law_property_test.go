package sorter_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"regexp"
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
	for _, m := range modes {
		t.Run(m.String(), func(t *testing.T) {
			t.Parallel()
			root := emptyRepository(t)
			var drawn, planning, fixed int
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
			})
			t.Logf("%d modules drawn, %d plan, %d get a fix", drawn, planning, fixed)
			if drawn >= 100 && fixed == 0 {
				t.Error("nothing was fixed, so nothing was shown")
			}
		})
	}
}

var (
	supportsLegacy = regexp.MustCompile(`required_version\s*= ">= 0.13"`)
	emptyInput     = regexp.MustCompile(`steps\d*"?\s*[=:] (\{\}|null|optional\(map)`)
	onlyIfListed   = regexp.MustCompile(`\) > 0\s+\? concat\(`)
	modernSyntax   = regexp.MustCompile(`\b(optional\(|nullable\s*=|precondition\s*{|one\(|alltrue\(|anytrue\()`)
)

func holdSample(ctx context.Context, module sample.Module, tr trial, planned law.Outcome) error {
	replanned, err := tr.hold(ctx, planned)
	if err != nil || !tr.changed() {
		return err
	}
	if supportsLegacy.Match(tr.before["main.tf"]) && modernSyntax.MatchString(tr.after.String()) {
		return errors.New("the fix needs a newer Terraform than required_version allows")
	}

	settled := len(tr.result.Findings) == 0 &&
		slices.ContainsFunc(tr.result.Fixed, func(f sorter.Finding) bool { return f.Block == module.Block })
	if written, known := module.Written(planned); known && settled && !tr.keepOrder {
		// What is merged into an input moves only if the caller lists a key, so not if it passes none.
		order := module.Planned(replanned)
		optedOut := onlyIfListed.MatchString(tr.after.String()) &&
			(slices.Equal(order, module.Planned(planned)) || emptyInput.MatchString(tr.before.String()))
		if !optedOut && !slices.Equal(order, written) {
			return fmt.Errorf("the order is not as written: %v, want %v", order, written)
		}
	}

	// List mode changes the interface, so only the callers at hand keep working.
	if tr.inputs == sorter.ListInputs {
		return nil
	}
	if err := holdFor(module.CalledByStranger, tr, module.InputsOnly); err != nil {
		return fmt.Errorf("for a caller out of reach, %w\nThat caller:\n%s", err, module.CalledByStranger(nil))
	}
	if tr.inputs == sorter.OrderInputs {
		if err := holdFor(sample.EditedLater, tr, false); err != nil {
			return fmt.Errorf("once callers rename the key test to added, %w", err)
		}
	}
	return nil
}

// holdFor checks the law for other values than those that the fixer saw, if they plan today.
func holdFor(vary func(law.Files) law.Files, tr trial, exactly bool) error {
	if planned, rejected := law.Plan(vary(tr.before)); rejected == nil {
		_, err := replan(planned, vary(tr.after), exactly)
		return err
	}
	return nil
}
