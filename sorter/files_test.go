package sorter_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tflint-ruleset-unordered/sorter"
	"tflint-ruleset-unordered/sorter/internal/law"
)

// tree is a repository on disk.
type tree struct {
	*testing.T
	root string
}

func newTree(t *testing.T, files law.Files) tree {
	t.Helper()
	root := emptyRepository(t)
	if err := files.Write(root); err != nil {
		t.Fatal(err)
	}
	return tree{t, root}
}

func (t tree) must(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (t tree) path(name string) string { return filepath.Join(t.root, name) }

func (t tree) read(name string) string {
	t.Helper()
	text, err := os.ReadFile(t.path(name))
	t.must(err)
	return string(text)
}

func (t tree) fix(path string, inputs sorter.InputMode) *sorter.Result {
	t.Helper()
	result, err := sorter.Fix(t.Context(), sorter.Options{Paths: []string{t.path(path)}, Inputs: inputs})
	t.must(err)
	return result
}

func (t tree) wantDeclined(result *sorter.Result, reason string) {
	t.Helper()
	if len(result.Changes) > 0 || len(result.Findings) == 0 || !strings.Contains(result.Findings[0].Reason, reason) {
		t.Errorf("want no change and %q; got %d changes and %+v", reason, len(result.Changes), result.Findings)
	}
}

var calledMap = shape{beside: "variable \"steps\" {\ntype = map(string)\n}", feed: "var.steps", callers: calling(`steps = { z = "1", a = "2" }`)}

func TestCallersOutsideThePaths(t *testing.T) {
	repo := newTree(t, calledMap.write())
	repo.wantDeclined(repo.fix("m", sorter.ListInputs), "../main.tf:3 would have to change, but is outside the paths given")
	if changes := repo.fix("m", sorter.OrderInputs).Changes; len(changes) != 1 || changes[0].File != repo.path("m/main.tf") {
		t.Errorf("order mode changes %d files, want only the module", len(changes))
	}
}

func TestCallersThatCannotBeFollowed(t *testing.T) {
	for name, text := range map[string]string{
		"envs/prod.tfvars":    "steps = { z = 1 }\n",
		"live/terragrunt.hcl": "terraform {\n  source = get_env(\"APP\")\n}\ninputs = {\n  steps = { z = 1 }\n}\n",
	} {
		repo := newTree(t, law.Files{"app/main.tf": calledMap.write()["m/main.tf"], name: []byte(text)})
		repo.wantDeclined(repo.fix(".", sorter.ListInputs), "at ../"+name+":")
	}
}

func TestInstalledModulesAreReadAndNeverWritten(t *testing.T) {
	files := calledMap.write()
	repo := newTree(t, law.Files{
		"main.tf":                         []byte(strings.Replace(string(files["main.tf"]), "./m", "org/steps/google", 1)),
		".terraform/modules/c0/main.tf":   files["m/main.tf"],
		".terraform/modules/modules.json": []byte(`{"Modules": [{"Key": "", "Dir": "."}, {"Key": "c0", "Dir": ".terraform/modules/c0"}]}`),
	})
	result := repo.fix(".", sorter.OrderInputs)
	repo.wantDeclined(result, "installed from elsewhere")
	if f := result.Findings; len(f) != 1 || f[0].Rule != "unordered_argument" || !strings.Contains(f[0].Message, "Written: z, a. Sorted: a, z.") {
		t.Errorf("got %+v", f)
	}
	repo.wantDeclined(repo.fix(".terraform/modules/c0/main.tf", sorter.OrderInputs), "installed from elsewhere")
}

func TestFileSharedThroughALink(t *testing.T) {
	common := shape{beside: "locals {\ns = toset(var.names)\n}", feed: "local.s", content: valueOnly}.write()["main.tf"]
	repo := newTree(t, law.Files{"prod/common.tf": common, "stage/own.tf": nil})
	repo.must(os.Symlink("../prod/common.tf", repo.path("stage/common.tf")))
	if result := repo.fix("prod", sorter.KeepInputs); len(result.Changes) != 1 || len(result.Fixed) != 1 {
		t.Errorf("a fix that suits both modules gives %d changes", len(result.Changes))
	}
	repo.must(os.WriteFile(repo.path("stage/own.tf"), []byte("resource \"terraform_data\" \"d\" {\n  for_each = local.s\n}\n"), 0o600))
	repo.wantDeclined(repo.fix("prod", sorter.KeepInputs), "symbolic link")
}

func TestOtherSyntaxes(t *testing.T) {
	lost := shape{feed: "toset(var.names)"}.write()["main.tf"]
	repo := newTree(t, law.Files{
		"json/main.tf.json": []byte(`{"variable": {"names": {"type": "list(string)"}}, "resource": {"google_cloudbuild_trigger": {"ci":
			{"build": [{"dynamic": {"step": {"for_each": "${toset(var.names)}", "content": {"name": "${step.key}"}}}}]}}}}`),
		"action/main.tf.json": []byte(`{"action": {"example_deploy": {"ci":
			{"config": {"dynamic": {"step": {"for_each": {"test": 1, "build": 2}, "content": {"name": "${step.key}"}}}}}}}}`),
		"tofu/main.tofu":  lost,
		"twins/main.tofu": lost, "twins/main.tf": lost,
		"shadowed/main.tofu": nil, "shadowed/main.tf": lost,
	})
	repo.wantDeclined(repo.fix("json", sorter.KeepInputs), "the configuration is JSON")
	repo.wantDeclined(repo.fix("action", sorter.KeepInputs), "the configuration is JSON")
	repo.wantDeclined(repo.fix("twins", sorter.KeepInputs), "read different files")
	if fixed, shadowed := repo.fix("tofu", sorter.KeepInputs), repo.fix("shadowed", sorter.KeepInputs); len(fixed.Changes) != 1 || len(shadowed.Findings) != 0 {
		t.Errorf("a .tofu file gets %d changes, and the file that it shadows %d findings", len(fixed.Changes), len(shadowed.Findings))
	}
}

func TestBrokenValuesLeaveFindingsButNoFix(t *testing.T) {
	repo := newTree(t, shape{feed: "toset(var.names)", files: map[string]string{"example.tfvars": "names = <YOURS>"}}.write())
	result := repo.fix(".", sorter.KeepInputs)
	repo.wantDeclined(result, "does not parse")
	if len(result.Problems) != 1 || result.Problems[0].Location.Start.Line != 1 {
		t.Errorf("got %+v", result.Problems)
	}
}

// These would take 2^60 steps, or never end, if anything were worked out twice.
func TestDoublingAndCycles(t *testing.T) {
	for name, double := range map[string]string{
		"concat": "toset(concat(tolist(@), tolist(@)))", "merge": "merge(@, @)", "choice": "var.on ? @ : @", "nesting": "{ b = @, a = @ }",
	} {
		locals := []string{"l0 = { z = 1, a = 2 }"}
		for i := range 60 {
			locals = append(locals, fmt.Sprintf("l%d = %s", i+1, strings.ReplaceAll(double, "@", fmt.Sprint("local.l", i))))
		}
		repo := newTree(t, shape{beside: "locals {\n" + strings.Join(locals, "\n") + "\n}\noutput \"o\" { value = local.l30 }", feed: "local.l60"}.write())
		if result := repo.fix(".", sorter.OrderInputs); len(result.Problems) > 0 || len(result.Findings)+len(result.Fixed) != 1 {
			t.Errorf("%s: %+v", name, result)
		}
	}
	files := law.Files{"m60/main.tf": calledMap.write()["m/main.tf"]}
	for i := range 60 {
		call := fmt.Sprintf("  source = \"../m%d\"\n  steps  = var.steps\n}\n", i+1)
		files[fmt.Sprintf("m%d/main.tf", i)] = []byte("variable \"steps\" {}\nmodule \"a\" {\n" + call + "module \"b\" {\n" + call)
	}
	// Each wrapper gets an order list, whereas an untyped one hands a list on as it stands.
	for inputs, changes := range map[sorter.InputMode]int{sorter.OrderInputs: 61, sorter.ListInputs: 1} {
		if result := newTree(t, files).fix(".", inputs); len(result.Problems) > 0 || len(result.Changes) < changes {
			t.Errorf("%s: %d changes, %+v", inputs, len(result.Changes), result.Problems)
		}
	}
	files["m60/cycle.tf"] = []byte("module \"back\" {\n  source = \"../m0\"\n  steps  = var.steps\n}\nlocals {\n  a = local.a\n}\n")
	if result := newTree(t, files).fix(".", sorter.OrderInputs); len(result.Findings)+len(result.Fixed) != 1 {
		t.Errorf("with a cycle of calls: %+v", result)
	}
}

func TestWriteIsAllOrNothing(t *testing.T) {
	long := strings.Repeat("x", 250) + ".tf"
	repo := newTree(t, law.Files{"a.tf": []byte("a"), "b.tf": []byte("edited"), long: []byte("c")})
	change := func(name, before string) sorter.Change {
		return sorter.Change{File: repo.path(name), Before: []byte(before), After: []byte("new")}
	}
	err := sorter.Write([]sorter.Change{change("a.tf", "a"), change("b.tf", "b")})
	if err == nil || !strings.Contains(err.Error(), "changed on disk") || repo.read("a.tf") != "a" {
		t.Errorf("got %v and %q, want a refusal and the old text", err, repo.read("a.tf"))
	}
	repo.must(sorter.Write([]sorter.Change{change("a.tf", "a"), change(long, "c")}))
	if got := repo.read("a.tf") + repo.read(long); got != "newnew" {
		t.Errorf("got %q", got)
	}
}
