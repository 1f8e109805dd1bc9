package sorter_test

import "testing"

// A module may take the members of one map variable by name, each for another purpose.

const mapOfMaps = "variable \"tree\" {\ntype = map(map(string))\n}\n"

func TestArgumentIsBlamedOnlyForTheMemberThatABlockTakes(t *testing.T) {
	call := callOf("tree = {\nlabels = { z = 1, y = 2 }\nenv = { a = 1, b = 2 }\nports = { q = 1, p = 2 }\n}")
	for feed, want := range map[string]string{
		"var.tree.env":                         "",
		`lookup(var.tree, "env", {})`:          "",
		"local.env":                            "",
		`var.tree["ports"]`:                    "Sorted: p, q. Moving",
		"merge(var.tree.env, var.tree.ports)":  "Sorted: p, q. Moving",
		"var.tree[terraform.workspace]":        "Sorted: y, z.",
		"[for k in keys(var.tree.env) : k]":    "",
		"[for k in keys(var.tree.labels) : k]": "Sorted: y, z. Moving",
	} {
		t.Run(feed, func(t *testing.T) {
			child := mapOfMaps + "locals {\nenv = var.tree.env\n}\n" + podWithEnv(feed, "env.value")
			findings := checkTexts(t, "main.tf", call, "m/main.tf", child)
			wantOnly(t, ofArguments(findings), "unordered_argument", want)
		})
	}
}

func TestArgumentNamesTheBlockThatTakesItsMember(t *testing.T) {
	const other = `
resource "other_thing" "t" {
  dynamic "port" {
    for_each = var.tree.ports
    content { name = port.key }
  }
}`
	for env, want := range map[string]string{
		"{ a = 1, b = 2 }": `dynamic "port" in other_thing.t`,
		"{ b = 1, a = 2 }": "iterates it sorted. Written: b, a.", // and no other resource does
	} {
		call := callOf("tree = {\nenv = " + env + "\nports = { q = 1, p = 2 }\n}")
		findings := checkTexts(t, "main.tf", call, "m/main.tf", mapOfMaps+podWithEnv("var.tree.env", "env.key")+other)
		wantOnly(t, ofArguments(findings), "unordered_argument", want)
	}
}

func TestArgumentThatALoopCopiesIsStillReported(t *testing.T) {
	call := callOf("tree = { for k, v in { env = { z = 1, y = 2 }, labels = { a = 1 } } : k => v }")
	findings := checkTexts(t, "main.tf", call, "m/main.tf", mapOfMaps+podWithEnv("var.tree.env", "env.key"))
	wantOnly(t, ofArguments(findings), "unordered_argument", "Sorted: y, z.")
}

func TestOutputIsBlamedOnTheMemberThatItHandsBack(t *testing.T) {
	const maps = `locals {
  groups   = { for n in var.names : n => "group" }
  accounts = { for n in var.names : n => "account" }
}
`
	call := callOf("tree = { groups = local.groups, accounts = local.accounts, root = { only = 1 } }")
	for member, want := range map[string]string{"groups": "(main.tf:2)", "accounts": "(main.tf:3)", "root": ""} {
		t.Run(member, func(t *testing.T) {
			child := mapOfMaps + "output \"all\" {\nvalue = values(var.tree." + member + ")\n}\n"
			read := terraformData("count = length(module.m.all)\ninput = module.m.all[count.index]")
			findings := checkTexts(t, "main.tf", maps+hostsAndNames+call+read, "m/main.tf", child)
			wantOnly(t, findings, "unordered_position", want)
		})
	}
}
