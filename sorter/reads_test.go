package sorter_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tflint-ruleset-unordered/sorter"
	"tflint-ruleset-unordered/sorter/internal/law"
)

const hostsAndNames = `variable "hosts" {
  type = map(string)
}
variable "names" {
  type = list(string)
}
resource "terraform_data" "named" {
  for_each = toset(var.names)
}
`

// checkTexts returns the findings in some files, which are given as names and texts in turn.
func checkTexts(t *testing.T, namesAndTexts ...string) []sorter.Finding {
	t.Helper()
	files := law.Files{}
	for i := 0; i < len(namesAndTexts); i += 2 {
		files[namesAndTexts[i]] = []byte(namesAndTexts[i+1] + "\n")
	}
	result, err := sorter.Check(t.Context(), sorter.Options{Paths: []string{newTree(t, files).root}})
	if err != nil || len(result.Problems) > 0 {
		t.Fatal(err, result)
	}
	return result.Findings
}

// wantOnly expects one finding of a rule whose message and advice hold a text, or none if that is empty.
func wantOnly(t *testing.T, findings []sorter.Finding, rule, text string) {
	t.Helper()
	var got []string
	for _, f := range findings {
		got = append(got, f.Rule+": "+f.Message+" "+f.Advice)
	}
	if text == "" && len(got) == 0 {
		return
	}
	if text == "" || len(got) != 1 || findings[0].Rule != rule || !strings.Contains(got[0], text) {
		t.Fatalf("want %s with %q, got:\n%s", rule, text, strings.Join(got, "\n"))
	}
}

func TestReadsByPosition(t *testing.T) {
	counted := func(input string) string { return terraformData("count = length(var.hosts)\ninput = " + input) }
	local := func(value string) string { return "locals {\nx = " + value + "\n}" }
	const inOrder = "`[for key in var.names : terraform_data.named[key].id]`"
	for _, c := range []struct{ text, want string }{
		{counted("[keys(var.hosts)[count.index], values(var.hosts)[count.index]]"), "`for_each = var.hosts`"},
		{counted("element(values(var.hosts), count.index % 3)"), "`for_each = var.hosts`"},
		{counted("local.x[count.index]") + local(`concat(["a"], keys(var.hosts))`), "`for_each = toset(local.x)`"},
		{local("values(var.hosts)[1]"), "`var.hosts[KEY]`"},
		{local("values(terraform_data.named)[*].id") + "\noutput \"o\" {\nvalue = local.x.1\n}", inOrder},
		{local("tolist(var.zones)[1]") + "\nvariable \"zones\" {\ntype = set(string)\n}", "declare var.zones as a list"},
		{local("tolist(toset(var.names))[2]"), "`distinct(var.names)`"},
		{local(`100 + index(keys(var.hosts), "a")`), "numbers the members of keys(var.hosts)"},
		{local("{ for i, h in values(var.hosts) : i => h }"), "use the keys of var.hosts"},
		{local(`[for i, h in keys(var.hosts) : cidrsubnet("10.0.0.0/8", 8, i + 1)]`), "v.number"},
		{local(`cidrsubnets("10.0.0.0/8", values(var.hosts)...)`), "for k, v in var.hosts"},
		{local("zipmap(var.names, [for n in terraform_data.named : n.id])"), inOrder},
		{local("[for i, n in var.names : [n, values(var.hosts)[i]]]"), "by position with values(var.hosts)"},
		{local("[for i in range(2) : [var.names[i], values(var.hosts)[i]]]"), "by position with values(var.hosts)"},
		{local("chunklist(keys(var.hosts), 2)[0][1]"), "by its index"},
		{local("slice(values({ for i, n in var.names : i => n }), 1, 12)[1]"), "by its index"},
		{local(`[for n in values({ for i, n in var.names : i => n }) : n if n != ""][1]`), "by its index"},
		{local("keys({ for n in (false ? keys(var.hosts) : var.names) : n => n })[1]"), "by its index"},
		{local("values({ for i, n in var.names : i => n })[2]"), "by its index"},
		{local("values({ for i, n in var.names : i + 1 => n })[1]"), "by its index"},

		{local("[for pair in chunklist(flatten(setproduct(keys(var.hosts), var.names)), 2) : pair[1]]"), ""},
		{local("values({ for i, n in var.names : i => n })[1]"), ""},
		{local("flatten(values(var.hosts))[1]"), ""},
		{counted("var.names[count.index]"), ""},
		{counted("sort(keys(var.hosts))[count.index]"), ""},
		{counted("var.hosts[count.index]"), ""},
		{counted("1\n# tflint-ignore: unordered_position\ntriggers_replace = keys(var.hosts)[count.index]"), ""},
		{terraformData("count = true ? 1 : 0\ninput = keys(var.hosts)[count.index]"), ""},
		{local("[values(var.hosts)[0], element(keys(var.hosts), 0)]"), ""},
		{local("zipmap(keys(var.hosts), values(var.hosts))"), ""},
		{local("{ for i, k in keys(var.hosts) : k => values(var.hosts)[i] }"), ""},
		{local("[for i, k in keys(var.hosts) : k if i == 0]"), ""},
		{local("[for k, v in var.hosts : k]"), ""},
		{local(`values({ "01" = 1, "02" = 2 })[1]`), ""},
	} {
		t.Run(c.text, func(t *testing.T) {
			findings := checkTexts(t, "main.tf", hostsAndNames+c.text)
			wantOnly(t, findings, "unordered_position", c.want)
			if c.want != "" && findings[0].Grade != sorter.Declined {
				t.Errorf("the grade is %s", findings[0].Grade)
			}
		})
	}
}

func TestPositionThatOnlyLabelsBlocks(t *testing.T) {
	const position = "index(keys(var.hosts), env.value)"
	for name, want := range map[string]string{
		`"host-${` + position + `}"`: "",
		`"10${` + position + `}"`:    "numbers the members",
		position:                     "numbers the members",
	} {
		wantOnly(t, checkTexts(t, "main.tf", hostsAndNames+podWithEnv("var.names", name)), "unordered_position", want)
	}
}

func TestReadsByPositionAcrossModules(t *testing.T) {
	const child = `variable "pools" {}
resource "terraform_data" "counted" {
  count = length(var.pools)
  input = var.pools[count.index]
}
variable "apps" {
  type = list(object({ name = string }))
}
resource "terraform_data" "app" {
  for_each = { for a in var.apps : a.name => a }
}
output "fixed" {
  value = values({ b = 1, a = 2 })
}
output "ids" {
  value = [for a in terraform_data.app : a.id]
}`
	const wrapper = "variable \"pools\" {}\nmodule \"m\" {\nsource = \"../m\"\npools = var.pools\n}"
	call := func(source, body string) string {
		return "module \"m\" {\nsource = \"" + source + "\"\n" + body + "\n}\n"
	}
	for _, c := range []struct{ text, want string }{
		{call("./m", "pools = values(var.hosts)"), "`for_each = var.pools` in place of count in terraform_data.counted"},
		{call("./wrapper", "pools = keys(var.hosts)"), "reads var.pools by count.index (m/main.tf:4)"},
		{call("./m", "") + terraformData("input = module.m.ids[0]"), "`[for a in var.apps : terraform_data.app[a.name].id]`"},
		{
			call("./m", "") + terraformData("count = 2\ninput = [module.m.ids[count.index], module.m.ids[count.index]]"),
			"reads module.m.ids by count.index",
		},
		{call("./m", "") + terraformData("input = module.m.fixed[1]"), "have output.fixed return a map"},
		{call("./m", "pools = var.names"), ""},
		{call("./m", "pools = values({ only = 1 })"), ""},
	} {
		t.Run(c.text, func(t *testing.T) {
			findings := checkTexts(t, "main.tf", hostsAndNames+c.text, "m/main.tf", child, "wrapper/main.tf", wrapper)
			wantOnly(t, findings, "unordered_position", c.want)
		})
	}
}

func TestFirstMemberOfAnOutputWithCountedKeysIsSilent(t *testing.T) {
	for key, want := range map[string]string{`z.slot`: "", `"${z.slot}-a"`: "", `z.name`: "by its index"} {
		child := "variable \"zones\" {\ntype = list(string)\n}\n" +
			"locals {\nzones = [for i, name in var.zones : { name = name, slot = \"az${i + 1}\" }]\n}\n" +
			"output \"names\" {\nvalue = values({ for z in local.zones : " + key + " => z.name })\n}"
		call := "module \"m\" {\nsource = \"./m\"\nzones = var.names\n}\n" + terraformData("input = module.m.names[0]")
		wantOnly(t, checkTexts(t, "main.tf", hostsAndNames+call, "m/main.tf", child), "unordered_position", want)
	}
}

func TestPassedCombinationsShiftOnlyByTheirSortedPart(t *testing.T) {
	const call = "module \"m\" {\nsource = \"./m\"\n" +
		"pairs = flatten([for host in keys(var.hosts) : [for name in var.names : { host = host, name = name }]])\n}"
	for input, want := range map[string]string{
		"var.pairs[count.index].name":                                "",
		"[var.pairs[count.index].name, var.pairs[count.index].host]": "by count.index",
	} {
		child := "variable \"pairs\" {}\n" + terraformData("count = length(var.pairs)\ninput = "+input)
		wantOnly(t, checkTexts(t, "main.tf", hostsAndNames+call, "m/main.tf", child), "unordered_position", want)
	}
}

func TestCallThatPicksTheUnsortedAlternativeIsSilent(t *testing.T) {
	const child = hostsAndNames + "variable \"by_name\" {}\n" +
		"locals {\nlist = var.by_name ? values(var.hosts) : var.names\n}\noutput \"list\" {\nvalue = local.list\n}\n"
	for _, c := range []struct{ rule, hosts, inCaller, inChild, text string }{
		{"unordered_position", "var.hosts", terraformData("input = module.m.list[1]"), "", "by its index"},
		{"unordered_input", "var.hosts", podWithEnv("module.m.list", "env.value"), "", "it is a map"},
		{"unordered_argument", "{ b = 1, a = 2 }", "", podWithEnv("local.list", "env.value"), "is discarded"},
	} {
		for isByName, want := range map[string]string{"true": c.text, "false": ""} {
			call := "module \"m\" {\nsource = \"./m\"\nnames = var.names\nhosts = " + c.hosts + "\nby_name = " + isByName + "\n}\n"
			findings := checkTexts(t, "main.tf", hostsAndNames+call+c.inCaller, "m/main.tf", child+c.inChild)
			isInChild := func(f sorter.Finding) bool { return filepath.Base(filepath.Dir(f.Location.File)) == "m" }
			wantOnly(t, slices.DeleteFunc(findings, isInChild), c.rule, want)
		}
	}
}
