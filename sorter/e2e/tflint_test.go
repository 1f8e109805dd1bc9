//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tflint-ruleset-unordered/sorter/internal/law"
	"tflint-ruleset-unordered/sorter/internal/testkit"
)

var onlyUnordered = []string{
	"--enable-plugin=unordered", "--only=unordered_lost_order", "--only=unordered_numeric_keys",
	"--only=unordered_literal", "--only=unordered_input", "--only=unordered_argument",
	"--only=unordered_attribute", "--only=unordered_position",
}

// issues runs TFLint, and returns its issues as sorted lines like those of findings.
func issues(t *testing.T, dir string, args ...string) (lines []string) {
	t.Helper()
	var report struct {
		Issues []struct {
			Rule    struct{ Name, Severity string }
			Message string
			Range   struct {
				Filename string
				Start    struct{ Line, Column int }
			}
		}
		Errors []struct{ Message string }
	}
	result := testkit.Shell{Dir: dir}.Run(t, "tflint", append(args, "--format=json")...)
	if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil || len(report.Errors) > 0 {
		t.Fatalf("%v\n%s%s", err, result.Stdout, result.Stderr)
	}
	for _, i := range report.Issues {
		if strings.HasPrefix(i.Rule.Name, "unordered_") {
			severity := strings.Replace(i.Rule.Severity, "info", "notice", 1)
			lines = append(lines, fmt.Sprintf("%s:%d:%d %s %s %s",
				i.Range.Filename, i.Range.Start.Line, i.Range.Start.Column, severity, i.Rule.Name, i.Message))
		}
	}
	return slices.Sorted(slices.Values(lines))
}

func findings(t *testing.T, dir string) (lines []string) {
	t.Helper()
	var report struct {
		Findings []struct {
			Rule, Severity, Message, Advice, File string
			Line, Column                          int
		}
	}
	result := testkit.Shell{Dir: dir}.Run(t, "unordered-fix", "--format=json")
	if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil || result.Code > 1 {
		t.Fatalf("%v\n%s", err, result.Stderr)
	}
	for _, f := range report.Findings {
		line := fmt.Sprintf("%s:%d:%d %s %s %s %s", f.File, f.Line, f.Column, f.Severity, f.Rule, f.Message, f.Advice)
		lines = append(lines, strings.TrimSpace(line))
	}
	return slices.Sorted(slices.Values(lines))
}

func wantSame(t *testing.T, plugin, command []string, count int) {
	t.Helper()
	if !slices.Equal(plugin, command) || len(plugin) < count || count == 0 && len(plugin) > 0 {
		t.Errorf("want %d or more; TFLint reports\n%s\nand unordered-fix\n%s",
			count, strings.Join(plugin, "\n"), strings.Join(command, "\n"))
	}
}

func TestTFLintAgreesOnEveryCase(t *testing.T) {
	t.Parallel()
	plugin, command := testkit.Copy(t, "testdata/cases"), testkit.Copy(t, "testdata/cases")
	wantSame(t, issues(t, plugin, "--recursive", "--enable-plugin=unordered"), findings(t, command), 60)

	issues(t, plugin, append(onlyUnordered, "--recursive", "--fix")...)
	testkit.Shell{Dir: command}.Expect(t, 1, "unordered-fix", "-w")
	// TFLint formats the whole of a file that it fixes.
	var fixed [2]law.Files
	for i, dir := range []string{plugin, command} {
		testkit.Shell{Dir: dir}.Must(t, "terraform", "fmt", "-recursive")
		var err error
		if fixed[i], err = law.ReadFolder(dir); err != nil {
			t.Fatal(err)
		}
	}
	if diff := fixed[0].Diff(fixed[1]); diff != "" || !strings.Contains(fixed[0].String(), "distinct(var.steps)") {
		t.Errorf("the two programs fix differently, or not at all:\n%s", diff)
	}
}

func lostIn(name, annotation string) string {
	return strings.ReplaceAll(strings.ReplaceAll(`
resource "google_cloudbuild_trigger" "NAME" {
  build {
    dynamic "step" {
      NOTE
      for_each = { test = "a", build = "b", lint = "c", package = "d", publish = "e" }
      content {
        name   = step.key
        script = step.value
      }
    }
  }
}
`, "NAME", name), "NOTE", annotation)
}

func TestTFLintHonoursAnnotationsWhileLinesShift(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	ignored := lostIn("b", "# tflint-ignore: unordered_literal")
	testkit.Write(t, dir, "app/main.tf", lostIn("a", "# Grows by several lines.")+ignored+lostIn("c", "# Too."))
	wantSame(t, issues(t, dir, "--enable-plugin=unordered", "--chdir=app"), findings(t, dir), 2)

	issues(t, dir, append(onlyUnordered, "--chdir=app", "--fix")...)
	text := testkit.Read(t, dir, "app/main.tf")
	if !strings.Contains(text, ignored) || strings.Count(text, "step.value.name") != 2 {
		t.Errorf("want all but the ignored block fixed:\n%s", text)
	}
}

func TestTFLintReadsTheFilesOfAChosenFolder(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testkit.Write(t, dir, "app/main.tf", lostIn("a", ""))
	testkit.Write(t, dir, "app/variables.tf.json", `{"variable": {"name": {}}}`)
	testkit.Write(t, dir, "app/folder.tf/notes.txt", "")
	// Emacs locks a file with a link to nowhere.
	if err := os.Symlink("nowhere", filepath.Join(dir, "app", ".#main.tf")); err != nil {
		t.Fatal(err)
	}
	wantSame(t, issues(t, dir, "--enable-plugin=unordered", "--chdir=app"), findings(t, dir), 1)
}

func TestTFLintsLanguageServerChecksUnsavedText(t *testing.T) {
	t.Parallel()
	const saved = "variable \"name\" {}\n"
	dir := t.TempDir()
	testkit.Write(t, dir, "app/main.tf", saved)
	uri := "file://" + filepath.Join(dir, "app", "main.tf")
	var requests strings.Builder
	for _, body := range []string{
		`"id": 1, "method": "initialize", "params": {}`,
		fmt.Sprintf(`"method": "textDocument/didOpen", "params": {"textDocument": {"uri": %q, "text": %q}}`,
			uri, saved+lostIn("a", "")),
	} {
		body = `{"jsonrpc": "2.0", ` + body + `}`
		fmt.Fprintf(&requests, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	server := testkit.Shell{Dir: dir, Stdin: requests.String()}
	result := server.Run(t, "tflint", "--langserver", "--enable-plugin=unordered")
	if !strings.Contains(result.Stdout, "google_cloudbuild_trigger.a") {
		t.Errorf("want a diagnostic for the unsaved block, got %+v", result)
	}
}

func TestTFLintLeavesUnsafeAndMultiFileFixes(t *testing.T) {
	t.Parallel()
	dir := testkit.Copy(t, "testdata/cases/reports/vm-nics-conditional-toset")
	testkit.Write(t, dir, "locals.tf", "locals {\n  steps = { test = \"a\", build = \"b\" }\n}\n")
	const literal = `{ test = "a", build = "b", lint = "c", package = "d", publish = "e" }`
	testkit.Write(t, dir, "ci.tf", strings.Replace(lostIn("a", "# Elsewhere."), literal, "local.steps", 1))
	before := findings(t, dir)
	wantSame(t, issues(t, dir, append(onlyUnordered, "--fix")...), before, 2)
	wantSame(t, findings(t, dir), before, 2)
}

func TestExampleConfiguration(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	example := testkit.Read(t, testkit.Root(), ".tflint.hcl.example")
	testkit.Write(t, dir, ".tflint.hcl", example)
	bucket := strings.NewReplacer(
		"google_cloudbuild_trigger", "google_storage_bucket",
		"  build {\n", "",
		"    }\n  }\n}", "    }\n}",
		"step", "lifecycle_rule",
	).Replace(lostIn("a", ""))
	for _, name := range []string{"main.tf", "examples/basic/main.tf", "more.generated.tf"} {
		testkit.Write(t, dir, name, strings.Replace(bucket, `"a" {`, `"`+strings.Split(name, ".")[0][:4]+`" {`, 1))
	}
	found := issues(t, dir, "--recursive", "--config="+filepath.Join(dir, ".tflint.hcl"))
	if wantSame(t, found, findings(t, dir), 1); len(found) != 1 || !strings.HasPrefix(found[0], "main.tf:5:7 notice") {
		t.Errorf("want one harmless finding in main.tf: %q", found)
	}

	for _, c := range []struct{ old, replacement, suggestion string }{
		{"harmless =", "harmles =", `"harmless"`},
		{`rule "unordered_literal"`, `rule "unordered_literl"`, `"unordered_literal"`},
	} {
		testkit.Write(t, dir, ".tflint.hcl", strings.Replace(example, c.old, c.replacement, 1))
		for program, code := range map[string]int{"tflint": 1, "unordered-fix": 2} {
			result := testkit.Shell{Dir: dir}.Run(t, program)
			if result.Code != code || !strings.Contains(result.Stderr, c.suggestion) {
				t.Errorf("%s with %s: want %s suggested, got %+v", program, c.replacement, c.suggestion, result)
			}
		}
	}

	testkit.Write(t, dir, ".tflint.hcl",
		strings.Replace(example, "literal\" {\n  enabled = true", "literal\" {\n  enabled = false", 1))
	wantSame(t, issues(t, dir), findings(t, dir), 0)
}
