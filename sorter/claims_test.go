package sorter_test

import (
	"slices"
	"strings"
	"testing"

	"tflint-ruleset-unordered/sorter"
)

// Each sentence of a message must hold for the configuration at hand, and not only for most.

func callOf(body string) string { return "module \"m\" {\nsource = \"./m\"\n" + body + "\n}\n" }

func ofArguments(findings []sorter.Finding) []sorter.Finding {
	return slices.DeleteFunc(findings, func(f sorter.Finding) bool { return f.Rule != "unordered_argument" })
}

func TestValueThatItsTypeRejectsIsNoEvidence(t *testing.T) {
	child := "variable \"boards\" {\ntype = list(object({ rows = any }))\n}\n" +
		terraformData("input = { for i, r in [for r in var.boards[0].rows : r] : i => r }")
	for boards, want := range map[string]string{
		"[{ rows = { b = 1, a = 2 } }]":          "untyped and holds a map",
		"{ main = { rows = { b = 1, a = 2 } } }": "",
		"{ rows = [{ b = 1, a = 2 }] }":          "",
		"[[{ b = 1, a = 2 }]]":                   "",
	} {
		findings := checkTexts(t, "main.tf", callOf("boards = "+boards), "m/main.tf", child)
		wantOnly(t, findings, "unordered_position", want)
	}
}

func TestPositionInWhatOneCallLeavesShortIsSilent(t *testing.T) {
	child := hostsAndNames + "output \"ids\" {\nvalue = [for n in terraform_data.named : n.id]\n}"
	for names, want := range map[string]string{
		`["a"]`:                       "",
		"[var.names[0]]":              "",
		"[for n in [timestamp()]: n]": "",
		`["b", "a"]`:                  "takes a member",
		"var.names":                   "takes a member",
	} {
		text := hostsAndNames + callOf("names = "+names) + terraformData("input = module.m.ids[0]")
		wantOnly(t, checkTexts(t, "main.tf", text, "m/main.tf", child), "unordered_position", want)
	}
}

func TestPositionThatOneCallNeverReadsIsSilent(t *testing.T) {
	child := hostsAndNames + "variable \"n\" {}\nvariable \"on\" {\ndefault = true\n}\n" +
		terraformData("count = var.n\ninput = var.on ? var.names[count.index] : null")
	for arguments, want := range map[string]string{
		"n = 0": "", "n = 1": "", "n = 2\non = false": "", "n = 2": "by count.index", "n = length(var.hosts)": "by count.index",
	} {
		text := hostsAndNames + callOf("names = keys(var.hosts)\n"+arguments)
		wantOnly(t, checkTexts(t, "main.tf", text, "m/main.tf", child), "unordered_position", want)
	}
}

func TestPositionThatSortingDoesNotDecideIsSilent(t *testing.T) {
	for input, want := range map[string]string{
		`concat(["a", "b"], keys(var.hosts))[1]`:               "",
		`[for h in concat(var.names, keys(var.hosts)) : h][1]`: "",
		`tolist(flatten(values(var.hosts)))[1]`:                "",
		`can(index(keys(var.hosts), "a"))`:                     "",
		`try(index(keys(var.hosts), "a"), -1) >= 0`:            "",
		`try(index(keys(var.hosts), "a"), -1)`:                 "numbers the members",
		`concat(keys(var.hosts), ["a", "b"])[1]`:               "takes a member",
	} {
		wantOnly(t, checkTexts(t, "main.tf", hostsAndNames+terraformData("input = "+input)), "unordered_position", want)
	}
}

func TestPositionOfWhatEachEntryRepeatsIsSilent(t *testing.T) {
	const (
		records = "flatten([for h in keys(var.hosts) : [for n in var.names : { host = h, name = n }]])"
		texts   = `flatten([for h in keys(var.hosts) : [for n in var.names : "${h},${n}"]])`
	)
	for _, c := range []struct{ list, input, want string }{
		{"flatten([for h in var.hosts : var.names])", "local.all[count.index]", ""},
		{"flatten([for h in var.hosts : [h, var.names]])", "local.all[count.index]", "by count.index"},
		{records, "local.all[count.index].name", ""},
		{records, "local.all[count.index].host", "by count.index"},
		{records, "local.all[count.index]", "by count.index"},
		{texts, `split(",", local.all[count.index])[1]`, ""},
		{texts, "local.all[count.index]", "by count.index"},
	} {
		text := hostsAndNames + "locals {\nall = " + c.list + "\n}\n" +
			terraformData("count = length(local.all)\ninput = "+c.input)
		wantOnly(t, checkTexts(t, "main.tf", text), "unordered_position", c.want)
	}
}

func TestFilteredMergeIsBlamedAsAWhole(t *testing.T) {
	const all = "locals {\nall = merge({ for n in toset(var.names) : n => 1 }, var.hosts)\n}\n"
	for list, want := range map[string]string{
		"[for k, v in local.all : k]":           "toset() makes a set",
		"[for k, v in local.all : k if v != 1]": "merge() makes a map",
	} {
		wantOnly(t, checkTexts(t, "main.tf", hostsAndNames+all+terraformData("input = "+list+"[1]")), "unordered_position", want)
	}
}

func TestKeysThatAreOnlyHandedOnShowNoMap(t *testing.T) {
	for instances, want := range map[string]string{"{ for k, v in var.x : k => v }": "", "var.x": "used as a map"} {
		text := "variable \"x\" {}\n" + terraformData("for_each = "+instances+"\ninput = [for v in var.x : v][1]")
		wantOnly(t, checkTexts(t, "main.tf", text), "unordered_position", want)
	}
}

func TestDataFilesThatHoldListsAreSilentHoweverKeysAreUsed(t *testing.T) {
	main := `locals { files = [for f in fileset(path.module, "*.yaml") : yamldecode(file("${path.module}/${f}"))] }` + "\n" +
		podWithEnv("local.files[0].env", "env.key")
	for data, want := range map[string]string{"env: [b, a]": "", "env: { b: 1, a: 2 }": "Written: b, a."} {
		findings := checkTexts(t, "main.tf", main, "a.yaml", data)
		wantOnly(t, findings, "unordered_literal", want)
	}
}

func TestSetOfResourcesIsNotCalledSorted(t *testing.T) {
	for declarations, feed := range map[string]string{
		"resource \"r\" \"b\" {}\nresource \"r\" \"a\" {}\n": "toset([r.b, r.a])",
		"module \"b\" {}\nmodule \"a\" {}\n":                 "toset([module.b, module.a])",
	} {
		text := declarations + podWithEnv(feed, "env.value.id")
		wantOnly(t, checkTexts(t, "main.tf", text), "unordered_literal", "an order of Terraform's own")
	}
}

func TestWhatCannotShowAnOrderIsSilent(t *testing.T) {
	for _, c := range []struct{ feed, name, want string }{
		{"toset(var.names)", `"same"`, ""},
		{"toset(var.names)", "env.key", "toset() makes a set"},
		{`fileset(path.module, "*.txt")`, "env.key", ""},
	} {
		wantOnly(t, checkTexts(t, "main.tf", hostsAndNames+podWithEnv(c.feed, c.name)), "unordered_lost_order", c.want)
	}
}

func TestMapThatAListFunctionRejectsDecidesNoPosition(t *testing.T) {
	for list, want := range map[string]string{"try(tolist(var.x), [])": "", "[for v in var.x : v]": "holds a map"} {
		child := "variable \"x\" {}\n" + terraformData("input = { for i, v in "+list+" : i => v }")
		findings := checkTexts(t, "main.tf", callOf("x = { b = 1, a = 2 }"), "m/main.tf", child)
		wantOnly(t, findings, "unordered_position", want)
	}
}

func TestMembersThatAreLookedUpDecideNoPosition(t *testing.T) {
	for wanted, want := range map[string]string{"var.names[0]": "", `"on"`: "takes a member"} {
		text := hostsAndNames + terraformData("input = [for k, v in var.hosts : k if v == "+wanted+"][1]")
		wantOnly(t, checkTexts(t, "main.tf", text), "unordered_position", want)
	}
}

func TestArgumentCountsOnlyInTheCallsThatItReaches(t *testing.T) {
	child := "variable \"hosts\" {\ntype = map(string)\n}\nvariable \"on\" {}\n" + podWithEnv("var.on ? var.hosts : {}", "env.key")
	const other = "module \"other\" {\nsource = \"./m\"\non = true\nhosts = { a = 1, b = 2 }\n}\n"
	for on, want := range map[string]bool{"false": false, "true": true} {
		main := "variable \"hosts\" {}\n" + other + callOf("hosts = var.hosts\non = "+on)
		findings := checkTexts(t, "main.tf", main, "m/main.tf", child, "terraform.tfvars", "hosts = { b = 1, a = 2 }")
		isArgument := func(f sorter.Finding) bool { return f.Rule == "unordered_argument" }
		if slices.ContainsFunc(findings, isArgument) != want {
			t.Errorf("with on = %s, got %v", on, findings)
		}
	}
}

func TestTfvarsCountOnlyWhereTheyReachABlock(t *testing.T) {
	main := "variable \"hosts\" {\ntype = map(string)\n}\nvariable \"on\" {\ndefault = false\n}\n" +
		podWithEnv("var.on ? var.hosts : {}", "env.key")
	const hosts, on = "hosts = { b = 1, a = 2 }\n", "on = true\n"
	for _, c := range []struct{ own, other, want string }{
		{hosts, "", ""},
		{hosts + on, "", "is discarded"},
		{hosts, on, "is discarded"},
		{hosts, on + "hosts = {}", ""},
	} {
		findings := checkTexts(t, "main.tf", main, "own.tfvars", c.own, "other.tfvars", c.other)
		wantOnly(t, findings[1:], "unordered_argument", c.want) // The first is the module's own.
	}
}

func TestArgumentInsideABlockThatIsSwitchedOffIsSilent(t *testing.T) {
	child := hostsAndNames + `resource "kubernetes_pod_v1" "p" {
  spec {
    dynamic "container" {
      for_each = var.names
      content {
        dynamic "env" {
          for_each = var.hosts
          content {}
        }
      }
    }
  }
}`
	for names, want := range map[string]string{"[]": "", `["a"]`: "is discarded"} {
		findings := checkTexts(t, "main.tf", callOf("hosts = { b = 1, a = 2 }\nnames = "+names), "m/main.tf", child)
		wantOnly(t, findings[1:], "unordered_argument", want)
	}
}

func TestArgumentNamesTheLineOfEntriesDeepInsideIt(t *testing.T) {
	child := "variable \"app\" {\ntype = object({ env = map(string) })\n}\n" + podWithEnv("var.app.env", "env.key")
	findings := checkTexts(t, "main.tf", callOf("app = {\n\nenv = { b = 1, a = 2 }\n}"), "m/main.tf", child)
	wantOnly(t, findings[1:], "unordered_argument", "The order of app.env (main.tf:5) is discarded")
}

// disksWith returns a machine whose disks replace it if they differ in size.
func disksWith(content, beside string) string {
	return hostsAndNames + "resource \"google_compute_instance\" \"r\" {\ndynamic \"scratch_disk\" {\n" +
		"for_each = var.hosts\ncontent {\n" + content + "\n}\n}\n" + beside + "\n}"
}

func TestIgnoredBlocksAreNotSaidToReplace(t *testing.T) {
	const ignored, replaces = "ignore_changes covers these blocks", "can replace the resource"
	for list, want := range map[string]string{
		"[scratch_disk]": ignored, "all": ignored, "[labels]": replaces, "[scratch_disk[0]]": replaces,
	} {
		findings := checkTexts(t, "main.tf", disksWith("size = scratch_disk.value", lifecycle("ignore_changes = "+list)))
		wantOnly(t, findings, "unordered_input", want)
		if f := findings[0]; !f.Disruptive || (f.Severity == sorter.Notice) != (want == ignored) {
			t.Errorf("%s: got %+v", list, f)
		}
	}
}

func TestOnlyFieldsThatCanDifferAreNamedAsCauses(t *testing.T) {
	constant := podWithEnv("var.hosts", "\"A\"\nother = env.value")
	for pod, want := range map[string]string{
		podWithEnv("var.hosts", "env.key"): "(forced by a change of name)",
		constant:                           "is not measured",
		strings.Replace(constant, "dynamic", "env {\nname = \"B\"\n}\ndynamic", 1):                     "is not measured",
		strings.Replace(constant, "other = env.value", "value_from {\nx = 1\n}\nother = env.value", 1): "is not measured",
		strings.Replace(constant, "other = env.value", "value_from {\nx = env.value\n}", 1):            "a change of value_from)",
	} {
		wantOnly(t, checkTexts(t, "main.tf", hostsAndNames+pod), "unordered_input", want)
	}
}

func TestPositionAmongMembersThatAreLookedUpIsSilent(t *testing.T) {
	for wanted, want := range map[string]string{"n": "", `"a"`: "numbers the members"} {
		list := "flatten([for n in var.names : [for h in values(var.hosts) : h if h == " + wanted + "]])"
		text := hostsAndNames + terraformData("input = { for i, h in "+list+" : i => h }")
		wantOnly(t, checkTexts(t, "main.tf", text), "unordered_position", want)
	}
}

func TestSecondSortIsNamed(t *testing.T) {
	for feed, isNamed := range map[string]bool{
		"{ for k, v in var.hosts : sha1(k) => v }":      true,
		"toset(values(var.hosts))":                      true,
		"{ for k, v in var.hosts : k => upper(v) }":     false,
		"{ for k in keys(var.hosts) : \"x${k}\" => k }": false,
		"toset(keys(var.hosts))":                        false,
		"merge([for h in var.hosts : { (h) = 1 }]...)":  true,
		"setsubtract(values(var.hosts), [\"a\"])":       true,
	} {
		findings := checkTexts(t, "main.tf", hostsAndNames+podWithEnv(feed, "env.value"))
		if len(findings) != 1 || strings.Contains(findings[0].Message, ", and then ") != isNamed {
			t.Errorf("%s: got %v", feed, findings)
		}
	}
}

func TestPositionIsBlamedOnTheLastSort(t *testing.T) {
	for list, want := range map[string]string{
		"keys(var.hosts)": "in that list: var.hosts is a map",
		"keys({ for k, v in var.hosts : sha1(k) => v })": "in that list: the for expression makes a map",
		"tolist(toset(values(var.hosts)))":               "in that list: toset() makes a set",
	} {
		findings := checkTexts(t, "main.tf", hostsAndNames+terraformData("input = "+list+"[1]"))
		wantOnly(t, findings, "unordered_position", want)
	}
}

func TestPositionInAProvisionerIsSilent(t *testing.T) {
	const count, command = "count = length(var.hosts)\n", "command = keys(var.hosts)[count.index]"
	provisioned := terraformData(count + "provisioner \"local-exec\" {\n" + command + "\n}")
	wantOnly(t, checkTexts(t, "main.tf", hostsAndNames+provisioned), "unordered_position", "")
}

func TestFieldOfARecordIsNotBlamedForAnother(t *testing.T) {
	const settings = `
variable "own" {
  type = object({ labels = map(string), names = list(string) })
}
locals {
  settings = { for field in keys(var.own) : field => coalesce(var.own[field], []) }
}
`
	wantOnly(t, checkTexts(t, "main.tf", settings+podWithEnv("local.settings.names", "env.value")), "unordered_input", "")
}

func TestMapThatAFilterPinsIsNotBlamed(t *testing.T) {
	const doors = `
variable "doors" {
  type = map(object({ paths = map(string) }))
}
locals {
  paths = { for p in flatten([for d, door in var.doors : [for p, _ in door.paths : { door = d, key = "${d}-${p}" }]]) : p.key => p }
}
`
	feed := "{ for k, p in local.paths : k => p if p.door == terraform.workspace }"
	wantOnly(t, checkTexts(t, "main.tf", doors+podWithEnv(feed, "env.key")), "unordered_input", "of var.doors[*].paths:")
}

func TestInputIsNamedForWhatItIsKnownToBe(t *testing.T) {
	for declared, want := range map[string]string{
		`type = "map"`: "loses the written order of var.env: it is a map",
		`type = any`:   "can lose the written order of var.env: it is untyped",
	} {
		text := "variable \"env\" {\n" + declared + "\n}\n" + podWithEnv("keys(var.env)", "env.value")
		wantOnly(t, checkTexts(t, "main.tf", text), "unordered_input", want)
	}
}

func TestSingleEntriesAreBlamedWhereTheyAreMerged(t *testing.T) {
	const locals = "locals {\nb = { b = 1 }\na = { a = 2 }\nall = merge(local.b, local.a)\n}\n"
	text := locals + terraformData(`input = index(keys(local.all), "a")`)
	wantOnly(t, checkTexts(t, "main.tf", text), "unordered_position", "merge() makes a map, which is sorted by key (main.tf:4)")
}

func TestSetOfObjectsIsNotCalledSorted(t *testing.T) {
	text := "variable \"env\" {\ntype = list(object({ name = string }))\n}\n" + podWithEnv("toset(var.env)", "env.value.name")
	wantOnly(t, checkTexts(t, "main.tf", text), "unordered_lost_order", "a set, which has an order of Terraform's own")
}

func TestArgumentSaysWhatTheBlockIterates(t *testing.T) {
	const call = "module \"m\" {\nsource = \"./m\"\nsites = [{ name = timestamp() }, { name = \"a\" }]\n}"
	for feed, want := range map[string]string{
		"var.sites":                            "iterates it as a set",
		"{ for s in var.sites : s.name => s }": "iterates it sorted",
	} {
		child := "variable \"sites\" {\ntype = set(object({ name = string }))\n}\n" + podWithEnv(feed, "env.value.name")
		findings := checkTexts(t, "main.tf", call, "m/main.tf", child)
		wantOnly(t, ofArguments(findings), "unordered_argument", want)
	}
}

func TestSetOfUntypedMembersIsNotCalledSorted(t *testing.T) {
	for members, want := range map[string]string{"any": "keeps no written order", "string": "is sorted"} {
		text := "variable \"items\" {\ntype = list(" + members + ")\n}\n" + podWithEnv("toset(var.items)", "env.value")
		wantOnly(t, checkTexts(t, "main.tf", text), "unordered_lost_order", "a set, which "+want)
	}
}

func TestMergeIsBlamedWhereItsPartShowsNothing(t *testing.T) {
	const child = "variable \"maps\" {\ntype = list(map(string))\n}\noutput \"all\" {\nvalue = merge(var.maps...)\n}"
	for feed, rule := range map[string]string{
		"merge({ a = 1, b = 2 }, { (timestamp()) = 3 })":              "unordered_literal",
		"merge({ for n in var.names : timestamp() => n }, { b = 1 })": "unordered_lost_order",
		"module.m.all": "unordered_literal",
	} {
		text := hostsAndNames + callOf("maps = [{ b = 1, a = 2 }]") + podWithEnv(feed, "env.key")
		wantOnly(t, checkTexts(t, "main.tf", text, "m/main.tf", child), rule, "merge() makes a map")
	}
}

func TestBranchForANullThatNeverComesIsSilent(t *testing.T) {
	for fallback, want := range map[string]string{", []": "", ", null": "toset()", "": "toset()"} {
		text := hostsAndNames + "variable \"rule\" {\ntype = object({ tags = optional(list(string)" + fallback + ") })\n}\n" +
			podWithEnv("var.rule.tags != null ? [] : toset(var.names)", "env.key")
		wantOnly(t, checkTexts(t, "main.tf", text), "unordered_lost_order", want)
	}
}

func TestOneOfAnEmptyListIsNull(t *testing.T) {
	text := hostsAndNames + "variable \"rules\" {\ntype = list(object({ tag = optional(string, \"x\") }))\n}\n" +
		podWithEnv("one(var.rules[*].tag) == null ? toset(var.names) : []", "env.key")
	wantOnly(t, checkTexts(t, "main.tf", text), "unordered_lost_order", "toset()")
}

func TestOneFieldOfARecordIsNotBlamedForAnother(t *testing.T) {
	const text = `locals {
  defaults = { name = "x", site = { b = 1, a = 2 }, env = [] }
  app      = merge({ for field in ["env"] : field => [for e in local.defaults[field] : e] })
}
`
	wantOnly(t, checkTexts(t, "main.tf", text+podWithEnv("local.app.env", "env.value")), "unordered_literal", "")
}

func TestValueThatACallNeverGetsIsNotBlamed(t *testing.T) {
	const apps = "locals {\napps = { web = { env = { b = 1, a = 2 } }, db = { env = { c = 1, d = 2 } } }\n}\n"
	for filter, want := range map[string]string{
		`name == "db"`:              "",
		`name == "web"`:             "Sorted: a, b. Moving",
		"contains(var.names, name)": "only for values that pass the filter",
	} {
		call := callOf("for_each = { for name, app in local.apps : name => app if " + filter + " }\nhosts = each.value.env")
		findings := checkTexts(t, "main.tf", hostsAndNames+apps+call, "m/main.tf", hostsAndNames+podWithEnv("var.hosts", "env.key"))
		wantOnly(t, ofArguments(findings), "unordered_argument", want)
	}
}

func TestFeedThatAlwaysFallsBackIsSilent(t *testing.T) {
	for feed, want := range map[string]string{"outer.env": "", "outer.value.env": "keys() lists a map"} {
		text := "data \"d\" \"all\" {}\nresource \"r\" \"a\" {\ndynamic \"outer\" {\nfor_each = data.d.all.list\ncontent {\n" +
			"dynamic \"env\" {\nfor_each = keys(try(" + feed + ", {}))\ncontent {\nname = env.value\n}\n}\n}\n}\n}"
		wantOnly(t, checkTexts(t, "main.tf", text), "unordered_lost_order", want)
	}
}
