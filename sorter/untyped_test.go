package sorter_test

import (
	"testing"

	"tflint-ruleset-unordered/sorter"
)

func TestEmptyDefaultMakesNoMapUnlessTheModuleUsesOne(t *testing.T) {
	const variable, used = "variable \"env\" {\ndefault = {}\n}\n", "untyped and used as a map"
	output := func(value string) string { return "output \"o\" {\nvalue = " + value + "\n}\n" }
	for _, c := range []struct{ beside, name, want string }{
		{"", "env.value.name", ""},
		{"", "env.key", used},
		{"", `"APP_${env.key}"`, used},
		{output("keys(var.env)"), "env.value.name", used},
		{output("merge(var.env, {})"), "env.value.name", used},
		{output("length(var.env) > 0 ? var.env : {}"), "env.value.name", used},
		{output("try(keys(var.env), [])"), "env.value.name", ""},
		{output("length(var.env)"), "env.value.name", ""},
		{output("var.env == {}"), "env.value.name", ""},
		{terraformData("for_each = var.env") + "\n", "env.value.name", used},
	} {
		t.Run(c.beside+c.name, func(t *testing.T) {
			wantOnly(t, checkTexts(t, "main.tf", variable+c.beside+podWithEnv("var.env", c.name)), "unordered_input", c.want)
		})
	}
}

func TestUntypedInputIsSaidToHoldOnlyWhatItIsGiven(t *testing.T) {
	child := "variable \"env\" {}\n" + podWithEnv("var.env", "env.value")
	call := func(name, value string) string {
		return "module \"" + name + "\" {\nsource = \"./m\"\nenv = " + value + "\n}\n"
	}
	for calls, want := range map[string]string{
		call("a", "{ a = 1 }"):                    "untyped and holds a map",
		call("a", "{ a = 1 }") + call("b", "[1]"): "untyped and in some calls holds a map",
		call("a", "{}") + call("b", "[1]"):        "",
	} {
		wantOnly(t, checkTexts(t, "main.tf", calls, "m/main.tf", child), "unordered_input", want)
	}
}

func TestSortingAValueOfUnknownShapeIsOneLevelDownAndHasNoFix(t *testing.T) {
	const rules = "locals {\nrules = jsondecode(data.http.rules.response_body)\n}\ndata \"http\" \"rules\" {}\n"
	for _, c := range []struct{ feed, name, want string }{
		{"{ for r in local.rules : r.name => r }", "env.value.name", "the for expression makes a map"},
		{"{ for i, r in local.rules : i => r }", "env.value.name", "the for expression makes a map"},
		{"toset(local.rules)", "env.value", "toset() makes a set"},
		{"values(local.rules)", "env.value", "values() lists a map"},
		{"merge(local.rules, { a = 1 })", "env.value", "merge() makes a map"},
		{"local.rules", "env.key", "used as a map or set"},
		{"tomap(local.rules)", "env.value", "used as a map or set"},
		{"local.rules", "env.value", ""},
		{"sort(toset(local.rules))", "env.value", ""},
		{"toset([local.rules])", "env.value", ""},
		{`{ for i, r in local.rules : format("%03d", i) => r }`, "env.value", ""},
		{`toset(range(3))`, "env.value", ""},
		{`toset(fileset(path.module, "*"))`, "env.value", ""},
	} {
		t.Run(c.feed+c.name, func(t *testing.T) {
			findings := checkTexts(t, "main.tf", rules+podWithEnv(c.feed, c.name))
			wantOnly(t, findings, "unordered_lost_order", c.want)
			for _, f := range findings {
				if f.Severity != sorter.Notice || f.Grade != sorter.Declined { // Not one up, although the pod is replaced.
					t.Errorf("got %v", f)
				}
			}
		})
	}
}
