package sample_test

import (
	"slices"
	"testing"

	"tflint-ruleset-unordered/sorter/internal/law"
	"tflint-ruleset-unordered/sorter/internal/law/sample"
)

// The property holds trivially for a module that does not plan, or whose order is right already.
func TestMostModulesPlanAndManyLoseOrder(t *testing.T) {
	const total = 300
	counts := map[string]int{}
	for seed := range total {
		m := sample.Modules().Example(seed)
		plan, err := law.Plan(m.Files)
		if err != nil {
			continue
		}
		written, known := m.Written(plan)
		_, err = law.Plan(m.CalledByStranger(m.Files))
		for what, holds := range map[string]bool{
			"plan":                  true,
			"plan for a stranger":   err == nil,
			"have a known order":    known,
			"plan in another order": known && !slices.Equal(written, m.Planned(plan)),
		} {
			if holds {
				counts[what]++
			}
		}
	}
	for what, percent := range map[string]int{"plan": 95, "plan for a stranger": 95, "have a known order": 75, "plan in another order": 35} {
		if t.Logf("%d of %d %s", counts[what], total, what); counts[what]*100 < percent*total {
			t.Errorf("want at least %d%%", percent)
		}
	}
}

func TestSeedDecidesModule(t *testing.T) {
	for seed := range 20 {
		if diff := sample.Modules().Example(seed).Files.Diff(sample.Modules().Example(seed).Files); diff != "" {
			t.Errorf("seed %d:\n%s", seed, diff)
		}
	}
}
