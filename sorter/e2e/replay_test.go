//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tflint-ruleset-unordered/sorter"
	"tflint-ruleset-unordered/sorter/internal/law"
	"tflint-ruleset-unordered/sorter/internal/law/sample"
	"tflint-ruleset-unordered/sorter/internal/testkit"
)

var (
	replayCount = flag.Int("replay.count", 30, "how many generated modules to fix and replay")
	replaySeed  = flag.Int("replay.seed", 0, "the seed of the first module to replay")
)

// replayBatch is how many modules share one run, which takes seconds to start.
const replayBatch = 50

// replayed is a generated module that got a fix. Its name holds its seed.
type replayed struct {
	name           string
	keepOrder      bool
	needsTerraform bool
	before, after  law.Files
}

// TestReplay checks with the real programs both the law and the referee that usually stands in for them.
func TestReplay(t *testing.T) {
	for batch := range slices.Chunk(fixedSamples(t), replayBatch) {
		for _, program := range []string{"terraform", "tofu"} {
			t.Run(program+"/"+batch[0].name, func(t *testing.T) {
				t.Parallel()
				replay(t, program, batch)
			})
		}
	}
}

func fixedSamples(t *testing.T) []replayed {
	t.Helper()
	var samples []replayed
	for seed := *replaySeed; len(samples) < *replayCount; seed++ {
		if seed > *replaySeed+20**replayCount {
			t.Fatalf("only %d modules got a fix", len(samples))
		}
		m := sample.Modules().Example(seed)
		r := replayed{name: fmt.Sprintf("seed%dx", seed), keepOrder: seed%4 == 3, before: m.Files}
		r.needsTerraform = m.NeedsTerraform
		if _, err := law.Plan(r.before); err != nil || m.NeedsCloudflare() {
			continue
		}
		dir := t.TempDir()
		succeed(t, r.before.Write(dir))
		succeed(t, os.Mkdir(filepath.Join(dir, ".git"), 0o755))
		inputs := []sorter.InputMode{sorter.KeepInputs, sorter.OrderInputs, sorter.ListInputs}[seed%3]
		options := sorter.Options{Paths: []string{dir}, Inputs: inputs, KeepOrder: r.keepOrder, Unsafe: true}
		result, err := sorter.Fix(t.Context(), options)
		succeed(t, err)
		if len(result.Changes) > 0 {
			succeed(t, sorter.Write(result.Changes))
			r.after, err = law.ReadFolder(dir)
			succeed(t, err)
			samples = append(samples, r)
		}
	}
	return samples
}

func replay(t *testing.T, program string, batch []replayed) {
	t.Helper()
	before, after := law.Files{"main.tf": []byte(replayRoot)}, law.Files{"main.tf": []byte(replayRoot)}
	batch = slices.DeleteFunc(slices.Clone(batch), func(r replayed) bool { return program == "tofu" && !suitsTofu(r) })
	for _, r := range batch {
		adopt(t, before, r.name, r.before)
		adopt(t, after, r.name, r.after)
	}
	realBefore, realAfter := planWith(t, program, before), planWith(t, program, after)
	refereeBefore, err := law.Plan(before)
	succeed(t, err)
	refereeAfter, err := law.Plan(after)
	succeed(t, err)

	for _, r := range batch {
		of := func(plan law.Outcome) law.Outcome { return plan.Arguments(r.name, "build", "input") }
		if len(of(realBefore)) < 2 {
			t.Errorf("%s is missing from the plan", r.name)
		}
		compare := law.Outcome.DiffButForOrder
		if r.keepOrder {
			compare = law.Outcome.Diff
		}
		breach := compare(of(realBefore), of(realAfter))
		if breach != "" && of(realBefore).IsFilledInBy(of(realAfter)) {
			// Only the referee can tell what the unknown values turn out to be.
			applied, errBefore := law.Apply(r.before)
			reapplied, errAfter := law.Apply(r.after)
			succeed(t, errors.Join(errBefore, errAfter))
			breach = compare(applied, reapplied)
		}
		for fault, diff := range map[string]string{
			"the fix breaks the law":                    breach,
			"the referee (+) is wrong about the module": of(realBefore).Diff(of(refereeBefore)),
			"the referee (+) is wrong about the fix":    of(realAfter).Diff(of(refereeAfter)),
		} {
			if diff != "" {
				t.Errorf("%s: %s:\n%s\nThe module:\n%s\nThe fix:\n%s",
					r.name, fault, diff, r.before, r.before.Diff(r.after))
			}
		}
	}
}

// TestRefereeFunctions crosses the functions that fixes use, and those that the referee writes
// itself, with awkward arguments.
func TestRefereeFunctions(t *testing.T) {
	const seed = "resource \"terraform_data\" \"seed\" {}\nlocals { late = terraform_data.seed.id }\n"
	values := []string{
		`null`, `""`, `"a"`, `80`, `local.late`, `sensitive("a")`, `[]`, `["b", 80, "b"]`, `[true, null]`, `[true]`,
		`["a", local.late]`, `[sensitive("a")]`, `sensitive(["a"])`, `toset(["b", "a"])`, `split(",", local.late)`,
		`{}`, `{ a = 1, b = "x" }`, `{ a = null }`, `{ a = local.late, b = "x" }`, `{ a = sensitive("x"), b = "y" }`,
		`sensitive({ a = 1 })`, `tomap({ b = "x" })`,
	}
	calls := []string{
		`alltrue(X)`, `anytrue(X)`, `coalesce(X, [])`, `coalesce(X, {})`, `coalesce(X, 1)`, `concat(X, ["a"])`,
		`contains(X, "a")`, `distinct(X)`, `flatten([X])`, `index(X, "a")`, `index(["a"], X)`, `keys(X)`, `length(X)`,
		`lookup(X, "a", 0)`, `lookup({ a = 1 }, X, 0)`, `lookup({}, "a", X)`, `merge(X, { b = 2 })`, `one(X)`,
		`setsubtract(X, ["80"])`, `sha1(X)`, `tolist(X)`, `tomap(X)`, `toset(X)`, `tostring(X)`, `try(X.a, 0)`,
		`values(X)`, `zipmap(["a"], X)`,
	}
	var module strings.Builder
	for i, call := range calls {
		fmt.Fprintf(&module, "resource \"terraform_data\" \"call%d\" {\ninput = {\n", i)
		for _, value := range values {
			expr := strings.ReplaceAll(call, "X", "("+value+")")
			if _, err := law.Plan(law.Files{"main.tf": []byte(seed + "locals { x = " + expr + " }")}); err != nil {
				expr = "can(" + expr + ")"
			}
			fmt.Fprintf(&module, "%q = %s\n", expr, expr)
		}
		module.WriteString("}\n}\n")
	}
	files := law.Files{"main.tf": []byte(replayRoot + seed + module.String())}
	want, err := law.Plan(files)
	succeed(t, err)
	got := planWith(t, "terraform", files)
	if diff := got.Arguments("call", "input").Diff(want.Arguments("call", "input")); diff != "" {
		t.Errorf("the referee (+) differs from Terraform:\n%s", diff)
	}
}

// suitsTofu reports whether OpenTofu 1.11 can stand in for Terraform. It has no typed outputs, and its
// mock provider makes up the computed values that Terraform's leaves unknown.
func suitsTofu(m replayed) bool {
	return !m.needsTerraform && !hasUnknownBlocks(m.before)
}

// hasUnknownBlocks reports the modules on which the mock provider of OpenTofu 1.11 panics.
func hasUnknownBlocks(files law.Files) bool {
	plan, _ := law.Plan(files)
	for address := range plan {
		blocks := slices.Concat(plan.Pick(address, "build.0.step"), plan.Pick(address, "build.0.step.*.volumes"))
		if slices.Contains(blocks, "(unknown)") {
			return true
		}
	}
	return false
}

const replayRoot = `terraform {
  required_providers {
    google = { source = "registry.terraform.io/hashicorp/google" }
  }
}
`

// adopt makes a root module a child of root. Its tfvars become arguments, and a resource shows its outputs.
func adopt(t *testing.T, root law.Files, name string, child law.Files) {
	t.Helper()
	arguments, err := law.RootArguments(child)
	succeed(t, err)
	var call strings.Builder
	fmt.Fprintf(&call, "resource \"terraform_data\" %q {\ninput = module.%[1]s\n}\n"+
		"module %[1]q {\nsource = \"./%[1]s\"\n", name)
	for _, argument := range slices.Sorted(maps.Keys(arguments)) {
		at := arguments[argument].Expr.Range()
		value := string(at.SliceBytes(child[at.Filename]))
		if path.Ext(at.Filename) == ".json" {
			value = fmt.Sprintf("jsondecode(%q)", value)
		}
		fmt.Fprintf(&call, "%s = %s\n", argument, value)
	}
	root[name+".tf"] = []byte(call.String() + "}\n")
	for file, text := range child {
		root[path.Join(name, file)] = bytes.ReplaceAll(text, []byte("${path.root}"), []byte("${path.root}/"+name))
	}
}

// planWith plans with a mocked provider. The outcome tells unknown from null.
func planWith(t *testing.T, program string, files law.Files) law.Outcome {
	t.Helper()
	shell := testkit.Shell{Dir: t.TempDir()}
	succeed(t, files.Write(shell.Dir))
	testkit.Write(t, shell.Dir, "replay.tftest.hcl", "mock_provider \"google\" {}\nrun \"plan\" { command = plan }\n")
	shell.Must(t, program, "init", "-no-color", "-backend=false")
	for line := range strings.Lines(shell.Must(t, program, "test", "-json", "-verbose")) {
		var event struct {
			Plan json.RawMessage `json:"test_plan"`
		}
		succeed(t, json.Unmarshal([]byte(line), &event))
		if event.Plan != nil {
			plan, err := law.ReadPlan(event.Plan)
			succeed(t, err)
			return plan
		}
	}
	t.Fatalf("%s printed no plan", program)
	return nil
}
