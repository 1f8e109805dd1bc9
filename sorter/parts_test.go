package sorter_test

import (
	"context"
	"encoding/json"
	"path"
	"slices"
	"strings"
	"testing"

	"tflint-ruleset-unordered/sorter"
	"tflint-ruleset-unordered/sorter/internal/engine"
	"tflint-ruleset-unordered/sorter/internal/law"
)

type engineRun func(context.Context, sorter.Options) (*sorter.Result, error)

// allThatShows spells what a host can learn from a run that is done in parts of some size.
func allThatShows(t *testing.T, run engineRun, opts sorter.Options, partSize int) law.Files {
	t.Helper()
	result, err := run(engine.WithTrial(t.Context(), &engine.Trial{PartSize: partSize}), opts)
	if err != nil {
		t.Fatal(err)
	}
	// These come in the order of the fixes.
	slices.SortStableFunc(result.Interfaces, func(a, b sorter.InterfaceChange) int { return strings.Compare(a.Module, b.Module) })
	slices.SortStableFunc(result.Unordered, func(a, b sorter.Unordered) int { return strings.Compare(a.Location.File, b.Location.File) })
	shown := []any{result, result.Patches()}
	for _, f := range result.Findings {
		shown = append(shown, f.Preview(), result.Text(f.Location.File), result.ShowsSecret(f.Location), result.ShowsSecret(f.Origin))
	}
	text, err := json.MarshalIndent(shown, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return law.Files{"result": text}
}

func requireSameInParts(t *testing.T, files law.Files) {
	t.Helper()
	root := emptyRepository(t)
	for _, m := range modes[:3] {
		for name, run := range map[string]engineRun{"check": sorter.Check, "fix": sorter.Fix} {
			opts := m.options(root, files)
			if diff := allThatShows(t, run, opts, len(files)).Diff(allThatShows(t, run, opts, 1)); diff != "" {
				t.Errorf("a %s in mode %s differs in parts:\n%s", name, m, diff)
			}
		}
	}
}

func TestPartsGiveWhatOneRunGives(t *testing.T) {
	t.Parallel()
	for cases := range slices.Chunk(readCases(t), 20) {
		files := law.Files{}
		for _, c := range cases {
			for name, text := range c.Files {
				files[path.Join(c.Name, name)] = text
			}
		}
		requireSameInParts(t, files)
	}
}

func TestProgressCountsEachModuleOfEachPartOnce(t *testing.T) {
	files := law.Files{"a/main.tf": nil, "b/main.tf": nil, "c/main.tf": nil, "d/main.tf": nil}
	opts := modes[0].options(emptyRepository(t), files)
	var counts [][2]int
	opts.Progress = func(done, total int) { counts = append(counts, [2]int{done, total}) }
	if _, err := sorter.Fix(engine.WithTrial(t.Context(), &engine.Trial{PartSize: 1}), opts); err != nil {
		t.Fatal(err)
	}
	if want := [][2]int{{1, 4}, {2, 4}, {3, 4}, {4, 4}}; !slices.Equal(counts, want) {
		t.Errorf("progress is %v, want %v", counts, want)
	}
}

// Two modules that never call each other read one file, which only the second takes for a secret.
func TestPartsThatShareADataFile(t *testing.T) {
	const reader = `locals { steps = yamldecode(file("${path.module}/../steps.yaml")) }

resource "google_cloudbuild_trigger" "t" {
  build {
    dynamic "step" {
      for_each = local.steps
      content { name = step.key }
    }
  }
}
`
	requireSameInParts(t, law.Files{
		"steps.yaml":     []byte("test: a\nbuild: b\n"),
		"first/main.tf":  []byte(reader),
		"second/main.tf": []byte(strings.Replace(reader, "= local.steps", "= sensitive(local.steps)", 1)),
	})
}
