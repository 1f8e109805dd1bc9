package plan

import (
	"strings"
	"testing"
)

func TestLinesThatRevealASecret(t *testing.T) {
	const (
		local  = "locals {\n  p = \"hunter\"\n}\n"
		nested = "locals {\n  o = {\n    p = \"hunter\"\n    q = \"public\"\n  }\n}\n"
		child  = "\n-- m/main.tf --\nvariable \"p\" { sensitive = true }\n"
	)
	call := func(argument string) string { return "module \"m\" {\n  source = \"./m\"\n  " + argument + "\n}\n" }
	for files, want := range map[string]bool{
		local:                                    false,
		local + `output "o" { value = local.p }`: false,
		"locals {\n  p = sensitive(\"hunter\")\n}":                                                                true,
		local + `resource "r" "y" { v = sensitive(base64encode(local.p)) }`:                                       true,
		local + "output \"o\" {\n  value = \"u:${local.p}\"\n  sensitive = true\n}":                               true,
		local + call("p = local.p") + child:                                                                       true,
		local + call("p = local.p == null ? 1 : 2") + child:                                                       false,
		nested + call("p = local.o.p") + child:                                                                    true,
		nested + call("p = local.o.q") + child:                                                                    false,
		nested + call("for_each = local.o\np = each.value") + child:                                               true,
		nested + call("p = [for s in local.o : upper(s)]") + child:                                                true,
		`variable "p" { default = "hunter" }` + "\n" + call("p = var.p") + child:                                  true,
		`variable "p" { type = object({ s = optional(string, "hunter") }) }` + "\n" + call("p = var.p.s") + child: true,
		`resource "r" "y" { s = "hunter" }` + "\n" + call("p = r.y.s") + child:                                    true,
		`resource "r" "y" { s = "hunter" }` + "\n" + call("p = r.y.id") + child:                                   false,
		"variable \"p\" {\n  sensitive = true\n  default = { hunter = null }\n}":                                  true,
		"variable \"p\" {\n  ephemeral = true\n  default = <<-T\n    first\n    hunter\n  T\n}":                   true,
		"locals {\n  a = sensitive(local.a.b)\n  p = \"hunter\"\n}":                                               false,
		"locals {\n  s = sensitive(module.m.o)\n}\n" + call(`p = "hunter"`) +
			"-- m/main.tf --\nvariable \"p\" {}\noutput \"o\" { value = var.p }": true,
	} {
		const list = "resource \"r\" \"x\" { v = [\"a\", \"b\"] }\n"
		report, _ := analyze(t, list+files, planJSON(t, "", swap("r.x")), false)
		r := report.Rewrites[0]
		text := string(r.Before.Bytes)
		at := strings.Index(text, "hunter")
		if r.Reveals(strings.LastIndexByte(text[:at], '\n')+1, at+strings.IndexByte(text[at:], '\n')+1) != want || r.Reveals(0, len(list)) {
			t.Errorf("want the list shown, and the other line withheld: %t, in:\n%s", want, files)
		}
	}
}
