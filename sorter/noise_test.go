package sorter_test

import (
	"strings"
	"testing"

	"tflint-ruleset-unordered/sorter"
)

func TestPositionThatOnlyLeadsBackToItsMember(t *testing.T) {
	const indexed = "for_each = { for i, h in local.hosts : h => i }\ninput = "
	for input, want := range map[string]string{
		"local.hosts[each.value]":               "",
		"[local.hosts[each.value], each.value]": "numbers the members",
		"local.hosts[each.value + 1]":           "numbers the members",
		"var.names[each.value]":                 "numbers the members",
	} {
		text := hostsAndNames + "locals {\nhosts = values(var.hosts)\n}\n" + terraformData(indexed+input)
		wantOnly(t, checkTexts(t, "main.tf", text), "unordered_position", want)
	}
}

func TestMergedLiteralsAgreeOnlyAsAWhole(t *testing.T) {
	for feed, agree := range map[string]bool{
		"[for k, v in merge({ a = 1, b = 2 }, { c = 3 }) : k]":                         true,
		"[for k, v in merge({ c = 3 }, { a = 1, b = 2 }) : k]":                         false,
		"keys(merge({ b = 1, c = 2 }, length(var.names) > 0 ? { a = 3 } : {}))":        false,
		"{ for k, v in merge({ b = 1, c = 2 }, { a = 3 }) : k => v if k != \"none\" }": false,
	} {
		findings := checkTexts(t, "main.tf", hostsAndNames+podWithEnv(feed, "env.value"))
		if len(findings) != 1 || strings.Contains(findings[0].Message, "agree for now") != agree {
			t.Errorf("%s: got %v", feed, findings)
		}
	}
}

// mapInto returns a resource in which a map feeds the dynamic block at the end of some names.
func mapInto(resource string, names ...string) string {
	last := len(names) - 1
	text := "dynamic \"" + names[last] + "\" {\nfor_each = var.hosts\ncontent {}\n}\n"
	for i := last - 1; i >= 0; i-- {
		text = names[i] + " {\n" + text + "}\n"
	}
	return hostsAndNames + "resource \"" + resource + "\" \"r\" {\n" + text + "}"
}

func TestOnlyFirewallRulesWithActionsOfTheirOwnAreRaised(t *testing.T) {
	for collection, want := range map[string]sorter.Severity{"nat": sorter.Warning, "network": sorter.Notice} {
		findings := checkTexts(t, "main.tf", mapInto("azurerm_firewall_"+collection+"_rule_collection", "rule"))
		if len(findings) != 1 || findings[0].Severity != want {
			t.Errorf("%s: got %v", collection, findings)
		}
	}
}

func TestNestedBlockOfALongTypeIsDescribedAsItself(t *testing.T) {
	text := mapInto("azurerm_linux_virtual_machine_scale_set", "network_interface", "ip_configuration")
	text = strings.Replace(text, "content {}", "content {\npublic_ip_address { name = ip_configuration.key }\n}", 1)
	wantOnly(t, checkTexts(t, "main.tf", text), "unordered_input", "does not set itself. Moving these blocks can replace the")
}

func TestArgumentThatSeveralResourcesSortSaysSo(t *testing.T) {
	const call = "module \"m\" {\nsource = \"./m\"\nhosts = { b = 1, a = 2 }\n}"
	pod := podWithEnv("var.hosts", "env.key")
	for resources, want := range map[string]bool{pod: false, pod + strings.Replace(pod, `"p"`, `"q"`, 1): true} {
		findings := checkTexts(t, "main.tf", call, "m/main.tf", hostsAndNames+resources)
		if got := findings[len(findings)-1].Message; strings.Contains(got, "one other resource") != want {
			t.Errorf("got %s", got)
		}
	}
}

func TestOrderListIsNotSaidToExistBecauseItsObjectIsMerged(t *testing.T) {
	holdShapes(t, map[string]shape{"merged beside": {
		beside: "variable \"apps\" {\ntype = any\n}\n" +
			"locals {\nplaced = flatten([for app in var.apps : [for zone in app.zones : merge(app, { zone = zone })]])\n}\n" +
			"output \"ports\" {\nvalue = [for app in local.placed : element(app.ports, 0)]\n}\n",
		feed:    "var.apps.web.steps",
		callers: calling(`apps = { web = { zones = ["a"], ports = [80], steps = { z = 1, a = 2 } } }`),
		mode:    mode{inputs: sorter.OrderInputs}, fixed: `steps_order = ["z", "a"]`,
	}})
}

func TestListThatTheProviderWantsSortedIsSilent(t *testing.T) {
	wantOnly(t, checkTexts(t, "main.tf", mapInto("azurerm_container_registry", "georeplications")), "", "")
}

func TestFixLeavesTheOrderOfAListThatIsCuratedSilent(t *testing.T) {
	for resource, block := range map[string]string{
		"azurerm_container_registry": "georeplications", "google_filestore_instance": "networks",
	} {
		pinned := func(feed string) string {
			return "resource \"" + resource + "\" \"r\" {\ndynamic \"" + block + "\" {\nfor_each = " + feed +
				"\ncontent {\nname = " + block + ".value\n}\n}\n}\n"
		}
		holdShapes(t, map[string]shape{
			block + " of a set": {
				beside: "locals {\nall = toset(var.names)\n}\n" + pinned("local.all"), feed: "local.all", content: valueOnly,
				fixed: "all = toset(var.names)",
			},
			block + " of a literal": {
				beside: "locals {\nall = { z = 1, a = 2 }\n}\n" + pinned("local.all"), feed: "local.all", content: valueOnly,
				fixed: "all = { z = 1, a = 2 }",
			},
			block + " of an input": {
				beside: "variable \"all\" {\ntype = map(number)\n}\n" + pinned("var.all"), feed: "var.all",
				callers: calling("all = { z = 1, a = 2 }"), mode: mode{inputs: sorter.ListInputs}, declined: "allows no other order",
			},
		})
	}
}

func TestReplacementIsClaimedOnlyForBlocksThatSetItsFields(t *testing.T) {
	job := mapInto("kubernetes_job_v1", "spec", "template", "spec", "volume")
	const replaces, unmeasured = "can replace the resource", "is not measured"
	for _, c := range []struct{ old, new, want string }{
		{"content {}", "content {\nname = volume.key\nsecret {}\n}", unmeasured},
		{"content {}", "content {\nempty_dir { medium = volume.value }\n}", replaces},
		{"content {}", "content {\nname = volume.key\nempty_dir {}\n}", unmeasured},
		{"content {}", "content {\ndynamic \"empty_dir\" {\nfor_each = [1]\ncontent {}\n}\n}", replaces},
		{"content {}\n}", "content {}\n}\nvolume {\nempty_dir {}\n}", unmeasured},
	} {
		wantOnly(t, checkTexts(t, "main.tf", strings.Replace(job, c.old, c.new, 1)), "unordered_input", c.want)
	}
}

func TestOutputThatOneCallLeavesShortIsSilent(t *testing.T) {
	const child = `variable "env" {
  type = map(string)
}
variable "stored" {
  type = bool
}
variable "lists" {
  type    = list(list(string))
  default = []
}
output "env" {
  value = var.stored ? {} : var.env
}
output "names" {
  value = setunion([], var.lists...)
}`
	for _, c := range []struct{ arguments, output, rule, want string }{
		{"stored = true", "env", "", ""},
		{"stored = false", "env", "unordered_literal", "written as a map"},
		{"stored = length(var.names) > 0", "env", "unordered_literal", "written as a map"},
		{"stored = true\nlists = [[\"a\"]]", "names", "", ""},
		{"stored = true\nlists = [var.names]", "names", "unordered_lost_order", "setunion() makes a set"},
	} {
		call := "module \"m\" {\nsource = \"./m\"\nenv = { b = 1, a = 2 }\n" + c.arguments + "\n}\n"
		text := hostsAndNames + call + podWithEnv("module.m."+c.output, "env.key")
		wantOnly(t, checkTexts(t, "main.tf", text, "m/main.tf", child), c.rule, c.want)
	}
}

func TestEachValueOfAnArgumentCountsOnlyWhatItsLoopLetsPass(t *testing.T) {
	child := mapOfMaps + strings.Replace(podWithEnv(`[for k, v in each.value : k if v == "in"]`, "env.value"),
		"{\n", "{\nfor_each = var.tree\n", 1)
	for second, want := range map[string]string{
		`{ y = "out", c = "in", d = "in" }`: "",
		`{ y = "out", d = "in", c = "in" }`: "Written: d, c. Sorted: c, d.",
	} {
		call := callOf("tree = {\nfirst = { z = \"out\", a = \"in\" }\nsecond = " + second + "\n}")
		wantOnly(t, ofArguments(checkTexts(t, "main.tf", call, "m/main.tf", child)), "unordered_argument", want)
	}
}

func TestArgumentCountsOnlyTheEntriesThatPassAFilter(t *testing.T) {
	child := hostsAndNames + podWithEnv(`{ for k, v in var.hosts : k => v if v != "off" }`, "env.key")
	call := func(source, hosts string) string {
		return hostsAndNames + "module \"m\" {\nsource = \"" + source + "\"\nhosts = " + hosts + "\n}"
	}
	for hosts, want := range map[string]string{
		`{ b = "off", a = "on" }`:           "",
		`{ c = "off", a = "on", b = "on" }`: "",
		`{ c = "off", b = "on", a = "on" }`: "Written: b, a. Sorted: a, b.",
		`{ b = var.names[0], a = "on" }`:    "Written: b, a. Sorted: a, b. A filter may leave some of these out.",
	} {
		for _, source := range []string{"./m", "./wrapper"} {
			findings := checkTexts(t, "main.tf", call(source, hosts), "m/main.tf", child,
				"wrapper/main.tf", call("../m", "var.hosts"))
			wantOnly(t, findings[1:], "unordered_argument", want) // The first is the module's own.
		}
	}
}

func TestPositionInAListKeyedByIndexGoesWrongOnlyPastTen(t *testing.T) {
	text := hostsAndNames + terraformData("input = zipmap(var.names, values({ for i, n in var.names : i => n }))")
	wantOnly(t, checkTexts(t, "main.tf", text), "unordered_position", `once "10" comes before "2"`)
}

func TestPositionBlamesTheSetThatSortsLast(t *testing.T) {
	text := hostsAndNames + terraformData("count = 2\ninput = tolist(toset(values(var.hosts)))[count.index]")
	wantOnly(t, checkTexts(t, "main.tf", text), "unordered_position", "toset() makes a set")
}

func TestKeysRankedByAWrittenListSortOnPurpose(t *testing.T) {
	for _, feed := range []string{
		`{ for k, v in var.hosts : "${index(var.names, k)}_${k}" => v }`,
		`{ "${index(var.names, "b")}_b" = 1, "${index(var.names, "a")}_a" = 2 }`,
	} {
		wantOnly(t, checkTexts(t, "main.tf", hostsAndNames+podWithEnv(feed, "env.value")), "", "")
	}
}

func TestEmptyMapAsDefaultYieldsToACallersEmptyList(t *testing.T) {
	child := "variable \"env\" {\ndefault = {}\n}\n" + podWithEnv("var.env", `"APP_${env.key}"`)
	for fallback, want := range map[string]string{"[]": "", "{}": "used as a map"} {
		root := "variable \"env\" {\ndefault = " + fallback + "\n}\nmodule \"m\" {\nsource = \"./m\"\nenv = var.env\n}"
		wantOnly(t, checkTexts(t, "main.tf", root, "m/main.tf", child), "unordered_input", want)
	}
}

func TestInputThatIsIndexedByNameIsAMap(t *testing.T) {
	for read, want := range map[string]string{
		`var.env["root"]`: "used as a map", `var.env["0"]`: "", `var.env[0]`: "", `try(var.env["root"], 1)`: "", "var.env.root": "",
	} {
		text := "variable \"env\" {\ndefault = {}\n}\n" + podWithEnv("var.env", "env.value") + terraformData("input = "+read)
		wantOnly(t, checkTexts(t, "main.tf", text), "unordered_input", want)
	}
}

func TestFieldThatALaterLoopAlwaysSetsIsNotBlamed(t *testing.T) {
	for filter, want := range map[string]string{"": "", "if var.names != null": "written as a map"} {
		feed := `merge({ env = { b = 1, a = 2 } }, { for field in ["env"] : field => var.names ` + filter + ` }).env`
		wantOnly(t, checkTexts(t, "main.tf", hostsAndNames+podWithEnv(feed, "env.value")), "unordered_literal", want)
	}
}

func TestArgumentNamesOnlyResourcesThatItsCallSwitchesOn(t *testing.T) {
	switched := func(name, count string) string {
		return strings.Replace(podWithEnv("var.hosts", "env.key"), `"p" {`, `"`+name+"\" {\ncount = "+count, 1)
	}
	child := hostsAndNames + "variable \"n\" {}\n" + switched("one", "var.n == 1 ? 1 : 0") + switched("two", "var.n == 2 ? 1 : 0")
	for n, want := range map[string]string{"0": "", "1": "kubernetes_pod_v1.one", "2": "kubernetes_pod_v1.two"} {
		call := "module \"m\" {\nsource = \"./m\"\nhosts = { b = 1, a = 2 }\nn = " + n + "\n}"
		wantOnly(t, checkTexts(t, "main.tf", call, "m/main.tf", child)[2:], "unordered_argument", want) // Two are the module's.
	}
}

func TestMessageClaimsNoMoreThanTheSourceShows(t *testing.T) {
	const steps = "variable \"steps\" {\ntype = list(string)\ndefault = [\"b\", \"a\"]\n}\n"
	for feed, want := range map[string]string{
		"toset(var.names)":                                     "can lose its written order",
		"toset(var.steps)":                                     "The module's own values show it. Written: b, a. Sorted: a, b.",
		`{ for n in ["a", "b"] : n => n }`:                     "agree for now",
		`{ for n in ["a", "b"] : n => "${n}${var.names[0]}" }`: "agree for now",
		`toset(concat(["b"], ["a"]))`:                          "loses its written order: toset() makes a set, which is sorted. Written: b, a.",
		`zipmap(var.names, var.names)`:                         "zipmap() makes a map",
		`true ? toset([]) : ["b", "a", "c"]`:                   "a set among the alternatives",
	} {
		t.Run(feed, func(t *testing.T) {
			text := hostsAndNames + steps + podWithEnv(feed, "env.value")
			wantOnly(t, checkTexts(t, "main.tf", text), "unordered_lost_order", want)
		})
	}
}

func TestSingleEntriesAreNotSaidToBeWrittenAsOneMap(t *testing.T) {
	text := hostsAndNames + podWithEnv("merge([for n in var.names : { (n) = 1 }]...)", "env.value")
	wantOnly(t, checkTexts(t, "main.tf", text), "unordered_literal", "merge() makes a map")
}
