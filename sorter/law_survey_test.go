package sorter_test

import (
	"flag"
	"math/rand/v2"
	"testing"

	"tflint-ruleset-unordered/sorter/internal/law"
	"tflint-ruleset-unordered/sorter/internal/law/sample"
)

var surveyCount = flag.Int("survey", 0, "how many new modules TestSurvey fixes")

// TestSurvey holds new modules to the same law as TestLawOnSamples, in each mode in turn. It goes on
// after a fault and shrinks nothing, so one run shows how often each kind occurs.
func TestSurvey(t *testing.T) {
	if *surveyCount == 0 {
		t.Skip("-survey is not set")
	}
	const reportEvery = 1000
	withoutGit(t)
	root, faults := sampleRepository(t), 0
	for done := 0; done < *surveyCount; {
		m, seed := modes[done%len(modes)], rand.Int()
		module := sample.Modules().Example(seed)
		planned, err := law.Plan(module.Files)
		if err != nil {
			continue
		}
		tr, err := m.fix(t.Context(), root, module.Files)
		if err == nil {
			err = holdSample(t.Context(), module, tr, planned)
		}
		if err != nil {
			faults++
			t.Errorf("-run 'TestLawOnSamples/^%s$' -rapid.seed=%d\n%v\nThe module:\n%s\nThe fix:\n%s",
				m, seed, err, tr.before, tr.before.Diff(tr.after))
		}
		if done++; done%reportEvery == 0 {
			t.Logf("%d modules, %d faults", done, faults)
		}
	}
}
