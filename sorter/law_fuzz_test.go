package sorter_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tflint-ruleset-unordered/sorter"
	"tflint-ruleset-unordered/sorter/internal/law"
)

// fuzzedNames are the files that the fuzzers write, in the order of their arguments.
var fuzzedNames = []string{"main.tf", "module/main.tf", "terraform.tfvars", "site.auto.tfvars.json", "outbound.yaml"}

// fuzz runs target on mutations of the cases, in every mode.
func fuzz(f *testing.F, target func(*testing.T, sorter.Options) (*sorter.Result, error)) {
	for i, c := range readCases(f) {
		seed := []any{uint8(i)}
		for _, name := range fuzzedNames {
			seed = append(seed, c.Files[name])
		}
		f.Add(seed...)
	}
	root := emptyRepository(f)
	f.Fuzz(func(t *testing.T, choice uint8, main, child, tfvars, jsonVars, data []byte) {
		files := law.Files{"main.tf": main}
		for i, text := range [][]byte{main, child, tfvars, jsonVars, data} {
			if len(text) > 0 {
				files[fuzzedNames[i]] = text
			}
		}
		result, err := target(t, modes[int(choice)%len(modes)].options(root, files))
		if err != nil {
			t.Fatal(err)
		}
		for _, problem := range result.Problems {
			if strings.HasPrefix(problem.Message, "internal error") {
				t.Error(problem.Message)
			}
		}
		mustParse(t, result.Changes)
	})
}

func mustParse(t *testing.T, changes []sorter.Change) {
	t.Helper()
	for _, change := range changes {
		switch filepath.Ext(change.File) {
		case ".json":
			if !json.Valid([]byte(strings.TrimPrefix(string(change.After), "\uFEFF"))) {
				t.Errorf("%s is no longer JSON:\n%s", change.File, change.After)
			}
		case ".tf", ".tfvars":
			if _, diags := hclsyntax.ParseConfig(change.After, change.File, hcl.InitialPos); diags.HasErrors() {
				t.Errorf("%v\n%s", diags, change.After)
			}
		}
	}
}

func FuzzCheck(f *testing.F) {
	fuzz(f, func(t *testing.T, opts sorter.Options) (*sorter.Result, error) {
		result, err := sorter.Check(t.Context(), opts)
		if err == nil {
			for _, finding := range result.Findings {
				mustParse(t, finding.Preview())
			}
		}
		return result, err
	})
}

func FuzzFix(f *testing.F) {
	fuzz(f, func(t *testing.T, opts sorter.Options) (*sorter.Result, error) { return sorter.Fix(t.Context(), opts) })
}
