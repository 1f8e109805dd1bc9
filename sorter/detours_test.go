package sorter_test

import (
	"strings"
	"testing"

	"tflint-ruleset-unordered/sorter/internal/law"
)

func podWithEnv(feed, name string) string {
	return `resource "kubernetes_pod_v1" "p" {
  spec {
    container {
      dynamic "env" {
        for_each = ` + feed + `
        content {
          name = ` + name + `
        }
      }
    }
  }
}
`
}

func TestOrderThatIsLostOnADetour(t *testing.T) {
	const echo = `variable "in" {
  type = map(string)
}
variable "members" {
  type = set(string)
}
output "out" {
  value = merge(var.in, {})
}
output "members" {
  value = var.members
}`
	const relay = "variable \"in\" {}\nmodule \"e\" {\nsource = \"../echo\"\nin = var.in\n}\n" +
		"output \"out\" {\nvalue = module.e.out\n}"
	call := func(name, source, body string) string {
		return "module \"" + name + "\" {\nsource = \"./" + source + "\"\n" + body + "\n}\n"
	}
	const through, written = "passes through module.e", "in = { b = 1, a = 2 }"
	echoed, text := podWithEnv("module.e.out", "env.key"), "variable \"text\" {\ntype = string\n}\n"
	for _, c := range []struct{ text, rule, want string }{
		{call("e", "echo", written) + echoed, "unordered_literal", through},
		{call("e", "echo", "in = var.hosts") + echoed, "unordered_input", through},
		{call("e", "relay", written) + echoed, "unordered_literal", through},
		{call("f", "echo", written) + call("e", "echo", "in = module.f.out") + echoed, "unordered_literal", through},
		{
			call("e", "echo", "members = var.names") + podWithEnv("module.e.members", "env.key"),
			"unordered_lost_order", "the type of var.members makes a set",
		},
		{call("f", "echo", written) + call("e", "echo", "in = { a = 1 }") + echoed, "", ""},
		{call("e", "echo", "") + echoed, "", ""},

		{podWithEnv("range(length(var.hosts))", "keys(var.hosts)[env.value]"), "unordered_input", "range() walks"},
		{podWithEnv("[for i in range(2) : element(values(var.hosts), i)]", "env.value"), "unordered_input", "range() walks"},
		{podWithEnv("range(length(var.names))", "var.names[env.value]"), "", ""},

		{text + podWithEnv("{ for s in jsondecode(base64decode(var.text)) : s.name => s }", "env.key"), "unordered_lost_order", "makes a map"},
		{text + podWithEnv("yamldecode(var.text)", "env.value"), "", ""},
	} {
		t.Run(c.text, func(t *testing.T) {
			findings := checkTexts(t, "main.tf", hostsAndNames+c.text, "echo/main.tf", echo, "relay/main.tf", relay)
			wantOnly(t, findings, c.rule, c.want)
		})
	}
}

func TestCallerThatHandsOnAnOutputWritesNoOrder(t *testing.T) {
	for argument, isReported := range map[string]bool{
		"module.presets.all":                         false,
		"merge(module.presets.all, {})":              false,
		"merge(module.presets.all, { z = 1, y = 2})": true,
	} {
		findings := checkTexts(t,
			"main.tf", "module \"presets\" {\nsource = \"./presets\"\n}\nmodule \"m\" {\nsource = \"./m\"\nhosts = "+argument+"\n}",
			"presets/main.tf", "output \"all\" {\nvalue = { b = 1, a = 2 }\n}",
			"m/main.tf", hostsAndNames+podWithEnv("var.hosts", "env.key"))
		var rules []string
		for _, f := range findings {
			rules = append(rules, f.Rule)
		}
		if got := strings.Join(rules, " "); strings.Contains(got, "unordered_argument") != isReported {
			t.Errorf("%s: got %s", argument, got)
		}
	}
}

func TestCopyOfAnObjectKeepsItsAttributesApart(t *testing.T) {
	const pod = "locals {\npod = { env = [\"b\", \"a\"], labels = { b = 1, a = 2 }, id = 1 }\n}\n"
	for _, copied := range []string{
		`{ for k, v in local.pod : k => v if k != "id" }`,
		`{ for k in ["env", "labels"] : k => local.pod[k] }`,
	} {
		for attribute, want := range map[string]string{"env": "", "labels": "written as a map"} {
			t.Run(copied+attribute, func(t *testing.T) {
				text := pod + "locals {\ncopy = " + copied + "\n}\n" + podWithEnv("local.copy."+attribute, "env.value")
				wantOnly(t, checkTexts(t, "main.tf", text), "unordered_literal", want)
			})
		}
	}
}

func TestKeysThatCountSortOnPurpose(t *testing.T) {
	for feed, want := range map[string]string{
		"{ 0 = 1, 1 = 2 }":            "",
		"{ rule_8 = 1, rule_9 = 2 }":  "",
		"{ rule_9 = 1, rule_10 = 2 }": "Sorted: rule_10, rule_9",
		"{ rule_2 = 1, rule_1 = 2 }":  "Sorted: rule_1, rule_2",
		"{ api1 = 1, web2 = 2 }":      "agree for now",
	} {
		wantOnly(t, checkTexts(t, "main.tf", podWithEnv(feed, "env.value")), "unordered_literal", want)
	}
}

func TestOrderThatPassesThroughAFunctionIsReportedAndLeftAlone(t *testing.T) {
	for _, c := range []struct{ feed, rule, through string }{
		{"setproduct(keys(var.hosts), var.names)", "unordered_input", "setproduct"},
		{"setproduct(toset(var.names), var.names)", "unordered_lost_order", "setproduct"},
		{"setproduct(var.names, toset([1]))", "unordered_lost_order", "setproduct"},
		{"setproduct(var.names, var.names)", "", ""},
		{"chunklist(keys(var.hosts), 2)", "unordered_input", "chunklist"},
		{"chunklist(keys(var.hosts), 2)[0]", "unordered_input", "chunklist"},
		{"chunklist(var.names, 2)", "", ""},
		{`formatlist("%s/32", keys({ b = 1, a = 2 }))`, "unordered_literal", "formatlist"},
		{`formatlist("%s-%s", length(var.hosts), var.names)`, "", ""},
		{"matchkeys(keys(var.hosts), values(var.hosts), var.names)", "unordered_input", "matchkeys"},
		{"matchkeys(var.names, var.names, keys(var.hosts))", "", ""},
		{`split(",", join(",", keys(var.hosts)))`, "unordered_input", "split"},
		{`split(",", join(",", var.names))`, "", ""},
		{"transpose({ a = var.names })", "unordered_lost_order", "transpose"},
		{"jsondecode(jsonencode(var.hosts))", "unordered_input", "jsondecode"},
		{"jsondecode(jsonencode(var.names))", "", ""},
	} {
		t.Run(c.feed, func(t *testing.T) {
			files, want := law.Files{"main.tf": []byte(hostsAndNames + podWithEnv(c.feed, "env.value"))}, ""
			if c.rule != "" {
				want = "passes through " + c.through + "()"
			}
			wantOnly(t, checkTexts(t, "main.tf", string(files["main.tf"])), c.rule, want)
			for _, m := range modes {
				tr, err := m.fix(t.Context(), emptyRepository(t), files)
				if err != nil {
					t.Fatal(err)
				}
				if diff := tr.before.Diff(tr.after); diff != "" {
					t.Errorf("in mode %s:\n%s", m, diff)
				}
			}
		})
	}
}

func TestRandomKeysLoseTheOrderOfTheirList(t *testing.T) {
	text := hostsAndNames + podWithEnv("{ for n in var.names : uuid() => n }", "env.value")
	wantOnly(t, checkTexts(t, "main.tf", text), "unordered_lost_order", "the keys are random")
}

func TestMembersOfOneEntryOweNothingToTheOrderOfItsMap(t *testing.T) {
	const groups = `variable "groups" {
  type = map(object({ ports = list(number), zone = string }))
}
locals {
  rules = flatten([for name, g in var.groups : [for p in g.ports : { group = name, zone = g.zone, port = p }]])
  mixed = flatten([for n, g in var.groups : [for p in g.ports : p > 0 ? { group = n, port = p } : { group = n, port = 1 }]])
  stray = flatten([for n, g in var.groups : [for p in g.ports : p > 0 ? { group = n, port = p } : { group = "a", port = 1 }]])
}
`
	for feed, want := range map[string]string{
		`[for r in local.rules : r if r.group == "a"]`:                 "",
		`[for r in local.rules : r if r.port > 0 && "a" == r.group]`:   "",
		`{ for r in local.rules : r.group => r... }["a"]`:              "",
		`[for r in local.mixed : r if r.group == "a"]`:                 "",
		`[for r in local.stray : r if r.group == "a"]`:                 "var.groups",
		`[for r in local.rules : r if r.zone == "a"]`:                  "var.groups",
		`[for r in local.rules : r if r.group != "a"]`:                 "var.groups",
		`[for r in local.rules : r if r.group == r.zone]`:              "var.groups",
		`[for r in local.rules : r if r.group == "a" || r.port == 80]`: "var.groups",

		`[for p in setproduct(keys(var.groups), [2, 1]) : { port = p[1] } if p[0] == "a"]`: "",
		`[for p in setproduct(keys(var.groups), [2, 1]) : { port = p[1] } if p[1] == 2]`:   "var.groups",
	} {
		t.Run(feed, func(t *testing.T) {
			wantOnly(t, checkTexts(t, "main.tf", groups+podWithEnv(feed, "env.value.port")), "unordered_input", want)
		})
	}
}
