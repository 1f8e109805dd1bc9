package verify

import (
	"path/filepath"
	"strings"
	"testing"

	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// check compares two states of some files, in which «old→new» marks what changes. The blocks v may move.
func check(t *testing.T, files map[string]string, keepOrder bool) Report {
	dir := t.TempDir()
	change, buffers := Change{KeepOrder: keepOrder}, map[string][]byte{}
	var changed []*source.File
	for name, text := range files {
		var before, after string
		for i, piece := range strings.FieldsFunc(text, func(r rune) bool { return r == '«' || r == '»' }) {
			was, is := piece, piece
			if i%2 == 1 {
				was, is, _ = strings.Cut(piece, "→")
			}
			before, after = before+was, after+is
		}
		path := filepath.Join(dir, name)
		if buffers[path] = []byte(before); before != after {
			change.Files, changed = append(change.Files, path), append(changed, source.NewFile(path, []byte(after)))
		}
	}
	change.Before = module.NewWorkspace(source.NewStore(buffers), []string{dir})
	change.After = change.Before.With(changed)
	change.Order = func(l List) Order { return map[string]Order{"v": Moves}[l.Path] }
	return Check(change)
}

func fed(feed, value string) string {
	return `variable "l" { type = list(string) }
resource "r" "x" {
  dynamic "v" {
    for_each = ` + feed + `
    content { name = ` + value + ` }
  }
}
`
}

func TestDifferences(t *testing.T) {
	sound := fed("«toset→distinct»(var.l)", "v.value")
	for _, c := range []struct{ name, main, want string }{
		{"only order", sound, ""},
		{"repeats", fed("«toset→tolist»(var.l)", "v.value"), "with repeated elements, v of r.x would get other values"},
		{"a missed key", fed("«toset→distinct»(var.l)", "v.key"), "would get other values"},
		{"null", fed("coalesce(«toset→distinct»(var.l), [])", "v.value"), "with a null input, v of r.x would fail"},
		{"an error that goes away", fed("«{ for s in var.l : s => s }→var.l»", "v.value"), ""},
		{"a key that fails already",
			fed("[for s in flatten([var.l]) : «keys({ (s) = 1 })[0]→tostring(s)»]", "v.value"), ""},
		{"instances that fail already", fed("«r.y→distinct(var.l)»", "1") +
			`resource "r" "y" { for_each = { for s in var.l : s => s } }`, ""},
		{"sensitivity", fed("var.l", "«sensitive→tostring»(v.value)"), "would change in what is sensitive"},
		{"an unbound name", fed("[]", "«1→-i»"), "would read i, which is not declared"},
		{"an output's order", sound + `output "o" { value = «sort→tolist»(var.l) }`, "output.o would change its order"},
		{"an output's type", sound + `output "o" { value = «80→"80"» }`, "output.o would get other values"},
		{"an address", sound + `resource "r" "y" { count = «1→2» }`, "instances of r.y"},
		{"a remote argument", sound + "module \"m\" {\n source = \"a/b/c\"\n l = «sort→tolist»(var.l)\n}", "l of module.m"},
		{"a list handed on whole", fed("local.l", "v.value") +
			"locals { l = «sort→tolist»(var.l) }\noutput \"o\" { value = local.l }", ""},
		{"a function that is not known", fed("«toset→distinct»(var.l)", "provider::p::f(v.value)"), ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			report := check(t, map[string]string{"main.tf": c.main}, false)
			if c.want == "" && (len(report.Differences) > 0 || report.Sampled == 0) {
				t.Errorf("got %+v, want runs without a difference", report)
			}
			if c.want != "" && (len(report.Differences) == 0 || !strings.Contains(report.Differences[0].Reason, c.want)) {
				t.Errorf("got %+v, want %q", report, c.want)
			}
		})
	}
}

func TestSetWithAnUnknownMemberHasNoOrderYet(t *testing.T) {
	for feed, want := range map[string]int{
		`toset(["b", «"a"→timestamp()»])`:       0,
		`toset([«"b"→"c"», «"a"→timestamp()»])`: 1,
		`«toset→tolist»(["b", "a"])`:            1,
	} {
		if report := check(t, map[string]string{"main.tf": fed(feed, "v.value")}, true); len(report.Differences) != want {
			t.Errorf("%s: got %+v, want %d differences", feed, report, want)
		}
	}
}

func TestKeepOrderHoldsCallersToTheirOrder(t *testing.T) {
	for list, want := range map[string]int{`["a", "b"]`: 0, `["b", "a"]`: 1} {
		for name, caller := range map[string]string{
			"main.tf":            "module \"m\" {\n source = \"./m\"\n l = " + list + "\n}",
			"m/envs/prod.tfvars": "l = " + list,
		} {
			files := map[string]string{"m/main.tf": fed("«toset→distinct»(var.l)", "v.value"), name: caller}
			if report := check(t, files, true); len(report.Differences) != want {
				t.Errorf("%s in %s: got %+v, want %d differences", list, name, report, want)
			}
		}
	}
}

func TestFunctionInTfvars(t *testing.T) {
	files := map[string]string{"main.tf": fed("var.l", "v.value"), "terraform.tfvars": `l = «["a"]→tolist(["a"])»`}
	if got := check(t, files, false).Differences; len(got) != 1 || !strings.Contains(got[0].Reason, "call a function") {
		t.Errorf("got %+v", got)
	}
}

func TestUnknownValuesAreCountedAsOpen(t *testing.T) {
	main := fed("«toset→distinct»(r.y.ids)", "v.value") + `resource "r" "y" {}`
	if report := check(t, map[string]string{"main.tf": main}, false); len(report.Differences) > 0 || report.Open != 1 {
		t.Errorf("got %+v, want one open run", report)
	}
}
