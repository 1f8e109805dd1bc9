package sorter_test

import (
	"strings"
	"testing"

	"tflint-ruleset-unordered/sorter"
)

// A finding whose loss cannot show today is a notice that says why.

// wantLatent wants one finding of a rule: a notice that gives the reason, or something graver if that is "".
func wantLatent(t *testing.T, findings []sorter.Finding, rule, reason string) {
	t.Helper()
	var own []sorter.Finding
	for _, f := range findings {
		if f.Rule == rule {
			own = append(own, f)
		}
	}
	if len(own) != 1 || (own[0].Severity == sorter.Notice) != (reason != "") || !strings.Contains(own[0].Message, reason) {
		t.Errorf("want %s with the reason %q, got %v", rule, reason, findings)
	}
}

func TestPrivateModuleThatGetsOneMemberIsLatent(t *testing.T) {
	const hosts, latent = "variable \"hosts\" {\ntype = map(string)\n}\n", "no caller in reach gives it more"
	call := func(source, value string) string {
		return "module \"c\" {\nsource = \"" + source + "\"\nhosts = " + value + "\n}\n"
	}
	const one, two, backend = "{ a = timestamp() }", "{ a = 1, b = 2 }", "terraform {\nbackend \"local\" {}\n}\n"
	const unit = "terraform {\nsource = \"../w/m\"\n}\ninputs = { hosts = { a = 1 } }"
	for name, c := range map[string]struct {
		files []string
		want  string
	}{
		"one entry":   {[]string{"main.tf", call("./w/m", one)}, latent},
		"two entries": {[]string{"main.tf", call("./w/m", two)}, ""},
		"open input":  {[]string{"main.tf", hosts + call("./w/m", "var.hosts")}, ""},
		"either side": {[]string{"main.tf", call("./w/m", `timestamp() == "" ? { a = 1 } : { b = 2 }`)}, latent},
		"overridden":  {[]string{"main.tf", "variable \"x\" {}\n" + call("./w/m", "merge(var.x, { h = { a = 1 } }).h")}, latent},
		"overridable": {[]string{"main.tf", "variable \"x\" {}\n" + call("./w/m", "merge({ h = { a = 1 } }, var.x).h")}, ""},
		"second call": {[]string{"main.tf", call("./w/m", one), "w/main.tf", call("./m", two)}, ""},
		"wrapped":     {[]string{"main.tf", call("./w", one), "w/main.tf", hosts + call("./m", "var.hosts")}, latent},
		"wrapped two": {[]string{"main.tf", call("./w", two), "w/main.tf", hosts + call("./m", "var.hosts")}, ""},
		"environment": {[]string{"prod/main.tf", backend + call("../w/m", one)}, latent},
		"neighbour":   {[]string{"w/other/main.tf", call("../m", one)}, ""},
		"private neighbour": {
			[]string{"main.tf", call("./w/other", one), "w/other/main.tf", hosts + call("../m", "var.hosts")}, latent,
		},
		"with example":   {[]string{"main.tf", call("./w/m", one), "w/m/examples/a/main.tf", call("../..", one)}, ""},
		"a root too":     {[]string{"main.tf", call("./w/m", one), "w/m/terraform.tfvars", "hosts = {}"}, ""},
		"own backend":    {[]string{"main.tf", call("./w/m", one), "w/m/state.tf", backend}, ""},
		"unit":           {[]string{"prod/terragrunt.hcl", unit}, latent},
		"unit's backend": {[]string{"prod/terragrunt.hcl", unit, "w/m/state.tf", backend}, latent},
		"no caller":      {nil, ""},
	} {
		t.Run(name, func(t *testing.T) {
			child := hosts + podWithEnv("var.hosts", "env.key") +
				terraformData("count = length(var.hosts)\ninput = keys(var.hosts)[count.index]")
			findings := checkTexts(t, append(c.files, "w/m/main.tf", child)...)
			wantLatent(t, findings, "unordered_input", c.want)
			wantLatent(t, findings, "unordered_position", c.want)
		})
	}
}

func TestOwnValuesThatLeaveOneMemberAreLatent(t *testing.T) {
	const all, latent = "locals {\nall = [\"c\", \"b\", \"a\"]\n}\n", "leave one member at most"
	for feed, want := range map[string]string{
		`setsubtract(local.all, ["a", "b"])`:                    latent,
		`setsubtract(local.all, ["a"])`:                         "",
		`setsubtract(local.all, var.names)`:                     "",
		`toset([for n in local.all : n if startswith(n, "b")])`: latent,
		`toset(split(",", "a"))`:                                latent,
	} {
		findings := checkTexts(t, "main.tf", hostsAndNames+all+podWithEnv(feed, "env.key"))
		wantLatent(t, findings, "unordered_lost_order", want)
	}
}

func TestFieldsThatALoopAddsAreNotBlamedForOthers(t *testing.T) {
	const rule = `
variable "rule" {}
locals {
  fields = ["from", "to"]
  rule   = merge(var.rule, { for field in local.fields : "${field}_end" => { zone = "z", address = "a" } })
}
`
	wantOnly(t, checkTexts(t, "main.tf", rule+podWithEnv("local.rule.from_end", "env.key")), "unordered_literal", "as a map")
	if findings := checkTexts(t, "main.tf", rule+podWithEnv("local.rule.ports", "env.value")); len(findings) > 0 {
		t.Errorf("want no finding for another field, got %v", findings)
	}
}

func TestLookupByNameIsLatent(t *testing.T) {
	const apps = "variable \"apps\" {\ntype = map(object({ name = string, tier = string }))\n}\n"
	for filter, want := range map[string]string{
		"v.name == var.names[0]":   "a lookup by name",
		"lower(k) == var.names[0]": "a lookup by name",
		"v.name != var.names[0]":   "",
		"v.name == k":              "",
		"v.tier == var.names[0]":   "",
	} {
		feed := "{ for k, v in var.apps : k => v if " + filter + " }"
		findings := checkTexts(t, "main.tf", hostsAndNames+apps+podWithEnv(feed, "env.key"))
		wantLatent(t, findings, "unordered_input", want)
		wantOnly(t, findings, "unordered_input", "can lose the written order")
	}
	// A block of unknown storage is a notice anyway, and gives the reason all the same.
	const lookup = `resource "other_thing" "t" {
  dynamic "app" {
    for_each = { for k, v in var.apps : k => v if v.name == var.names[0] }
    content { tier = app.value.tier }
  }
}`
	wantLatent(t, checkTexts(t, "main.tf", hostsAndNames+apps+lookup), "unordered_input", "a lookup by name")
}

func TestIndexesOfOneDigitAreLatent(t *testing.T) {
	const few = "locals {\nfew = slice(var.names, 0, 6)\n}\n"
	for feed, want := range map[string]string{
		"{ for i, n in slice(var.names, 0, 10) : i => n }":      "stay below 10",
		"{ for i, n in slice(var.names, 0, 11) : i => n }":      "",
		"{ for i, n in var.names : i => n if i <= 9 }":          "stay below 10",
		"{ for i, n in var.names : i => n if i <= 10 }":         "",
		"{ for i, n in var.names : i => n if i > 3 }":           "",
		"{ for i in range(min(3, length(var.names))): i => i }": "stay below 10",
		"{ for i in range(length(var.names)) : i => i }":        "",
		"{ for i in range(9) : i + 1 => i }":                    "stay below 10",
		"{ for i in range(10) : i + 1 => i }":                   "",
		"{ for n in local.few : index(local.few, n) => n }":     "stay below 10",
		"{ for n in var.names : index(var.names, n) => n }":     "",
		"zipmap(range(length(local.few)), local.few)":           "stay below 10",
		"zipmap(range(length(var.names)), var.names)":           "",
	} {
		read := terraformData("input = values(" + feed + ")[2]")
		findings := checkTexts(t, "main.tf", hostsAndNames+few+podWithEnv(feed, "env.value")+read)
		wantLatent(t, findings, "unordered_numeric_keys", want)
		wantLatent(t, findings, "unordered_position", want)
	}
}

func TestWrittenBlocksBoundWhatIsReadBack(t *testing.T) {
	const disk, silent, open, latent = "disk {}\n", "silent", "open", "latent"
	for _, row := range []struct{ body, instance, want string }{
		{disk + "nic {}\n", "example_vm.data", silent},
		{"count = 2\n" + disk, "example_vm.data[0]", silent},
		{disk + disk, "example_vm.data", latent},
		{strings.Repeat(disk, 11), "example_vm.data", open},
		{disk + "dynamic \"disk\" {\nfor_each = var.names\ncontent {}\n}\n", "example_vm.data", open},
		{disk, "example_vm.data.backup", open},
		{"", "example_vm.data", open},
	} {
		vm := "resource \"example_vm\" \"data\" {\n" + row.body + "}\n"
		feed := "{ for i, d in " + row.instance + ".disk : i => d }"
		got := silent
		for _, f := range checkTexts(t, "main.tf", hostsAndNames+vm+podWithEnv(feed, "env.value.name")) {
			got = open
			if strings.Contains(f.Message, "stay below 10") {
				got = latent
			}
		}
		if got != row.want {
			t.Errorf("%s of %q: got %s, want %s", row.instance, row.body, got, row.want)
		}
	}
}

func TestPositionThatNothingReadsIsLatent(t *testing.T) {
	const numbered = "locals {\nall = { for i, h in keys(var.hosts) : h => { host = h, at = i } }\n}\n"
	for reader, want := range map[string]string{
		"": "nothing reads",
		terraformData("for_each = local.all\ninput = each.value.host"):          "nothing reads",
		terraformData("for_each = local.all\ninput = each.value.at"):            "",
		terraformData("for_each = local.all\ninput = each.value.at == 0"):       "",
		terraformData("for_each = local.all\ninput = var.names[each.value.at]"): "",
		terraformData("for_each = { for h in local.all : h.at => 1 }"):          "",
		terraformData("input = contains(values(local.all)[*].at, 3)"):           "",
		"output \"all\" {\nvalue = local.all\n}":                                "",
	} {
		wantLatent(t, checkTexts(t, "main.tf", hostsAndNames+numbered+reader), "unordered_position", want)
	}
}

func TestCostOfAMoveDoesNotRaiseWhatNoOneOrdered(t *testing.T) {
	const rule = "data \"d\" \"a\" {}\nresource \"aws_security_group_rule\" \"r\" {\ncidr_blocks = toset(data.d.a.all)\n}"
	wantLatent(t, checkTexts(t, "main.tf", rule), "unordered_attribute", "can replace the resource")
	const network = "data \"d\" \"a\" {}\nresource \"azurerm_virtual_network\" \"r\" {\ndns_servers = toset(data.d.a.all)\n}"
	wantLatent(t, checkTexts(t, "main.tf", network), "unordered_attribute", "")
}

func TestPositionThatGivesTheSameInAnyOrderIsSilent(t *testing.T) {
	const shared = hostsAndNames + `variable "on" {}
locals {
  all    = keys(var.hosts)
  either = var.on ? var.names : local.all
  single = var.on ? 1 : 0
}
`
	for body, want := range map[string]string{
		`input = local.all[var.on ? index(local.all, "a") : 0]`:             "",
		`input = var.names[var.on ? index(local.all, "a") : 0]`:             "numbers the members",
		`input = values({ for i, h in local.all : "h${i}" => h })`:          "",
		`input = keys({ for i, h in local.all : "h${i}" => h })`:            "numbers the members",
		`input = [for i, h in local.all : "h${i}"]`:                         "",
		`input = [for i, h in local.all : "${h}${i}"]`:                      "numbers the members",
		"input = var.on ? local.either[1] : null":                           "",
		"input = var.on ? null : local.either[1]":                           "takes a member",
		"count = var.on ? 3 : 0\ninput = local.either[count.index]":         "",
		"count = var.on ? 0 : 3\ninput = local.either[count.index]":         "by count.index",
		"count = local.single\ninput = local.all[count.index]":              "",
		"count = min(1, length(local.all))\ninput = local.all[count.index]": "",
		"count = min(2, length(local.all))\ninput = local.all[count.index]": "by count.index",
	} {
		t.Run(body, func(t *testing.T) {
			wantOnly(t, checkTexts(t, "main.tf", shared+terraformData(body)), "unordered_position", want)
		})
	}
}

func TestMembersFetchedByTheirSortKeysAreSilent(t *testing.T) {
	const rules = "variable \"rules\" {\ntype = map(object({ path = string, to = string }))\n}\n"
	const paths = "[for r in var.rules : r.path]"
	for keys, want := range map[string]string{
		"sort(" + paths + ")":           "",
		"reverse(sort(" + paths + "))":  "",
		"sort(distinct(" + paths + "))": "var.rules",
		"sort(var.names)":               "var.rules",
	} {
		t.Run(keys, func(t *testing.T) {
			feed := "flatten([for p in " + keys + " : [for r in var.rules : r if r.path == p]])"
			wantOnly(t, checkTexts(t, "main.tf", hostsAndNames+rules+podWithEnv(feed, "env.value.to")), "unordered_input", want)
		})
	}
}

func TestArgumentOfACallThatIsSwitchedOffIsLatent(t *testing.T) {
	const root = "variable \"on\" {}\nmodule \"c\" {\nsource = \"./m\"\ncount = var.on ? 1 : 0\nhosts = { b = 1, a = 2 }\n}"
	for name, c := range map[string]struct {
		tfvars []string
		want   string
	}{
		"off in all": {[]string{"dev.tfvars", "on = false", "prod.tfvars", "on = false"}, "switches this call off"},
		"on in one":  {[]string{"dev.tfvars", "on = false", "prod.tfvars", "on = true"}, ""},
		"not set":    {[]string{"dev.tfvars", ""}, ""},
		"no tfvars":  {nil, ""},
	} {
		t.Run(name, func(t *testing.T) {
			child := "variable \"hosts\" {\ntype = map(string)\n}\n" + podWithEnv("var.hosts", "env.key")
			findings := checkTexts(t, append(c.tfvars, "main.tf", root, "m/main.tf", child)...)
			wantLatent(t, findings, "unordered_argument", c.want)
		})
	}
}
