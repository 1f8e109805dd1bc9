package sorter_test

import (
	"fmt"
	"testing"
)

func TestFeedThatNeverHoldsTwoIsSilent(t *testing.T) {
	const switches = "variable \"on\" {\ntype = bool\n}\nvariable \"tier\" {\ntype = string\n}\n"
	for feed, isSingle := range map[string]bool{
		`merge(var.on ? { b = 1 } : {}, !var.on ? { a = 1 } : {})`:                    true,
		`merge(var.on ? { b = 1 } : {}, var.on ? null : { a = 1 })`:                   true,
		`merge(var.on ? { b = 1 } : {}, var.on ? { a = 1 } : {})`:                     false,
		`merge(var.on ? { b = 1, c = 1 } : {}, var.on ? {} : { a = 1 })`:              false,
		`merge(var.on ? { b = 1 } : {}, var.on ? {} : { a = 1 }, { c = 1 })`:          false,
		`merge(var.tier == "x" ? { b = 1 } : {}, var.tier == "y" ? { a = 1 } : {})`:   true,
		`merge(var.tier == "x" ? { b = 1 } : {}, var.tier != "x" ? { a = 1 } : {})`:   true,
		`merge(var.tier == "x" ? { b = 1 } : {}, var.tier != "y" ? { a = 1 } : {})`:   false,
		`merge(var.tier != "x" ? { b = 1 } : {}, var.tier != "y" ? { a = 1 } : {})`:   false,
		`toset(concat(var.on && var.tier == "x" ? ["b"] : [], !var.on ? ["a"] : []))`: true,
		`toset(concat(var.on || var.tier == "x" ? ["b"] : [], !var.on ? ["a"] : []))`: false,
		`toset(concat(var.on || var.tier == "x" ? [] : ["b"], var.on ? ["a"] : []))`:  true,
		`{ for i in range(var.on ? 1 : 0) : i => i }`:                                 true,
		`{ for i in range(var.on ? 20 : 0) : i => i }`:                                false,
		`[for k in keys(var.hosts) : k if k == var.tier]`:                             true,
		`[for k in keys(var.hosts) : k if k != var.tier]`:                             false,
		`length(var.hosts) > 1 ? {} : var.hosts`:                                      true,
		`length(var.hosts) > 1 ? var.hosts : {}`:                                      false,
		`length(var.names) == 1 ? toset(var.names) : []`:                              true,
		`var.names == null ? toset(var.names) : []`:                                   true,
		`var.names != null ? toset(var.names) : []`:                                   false,
		`slice(keys(var.hosts), 0, min(1, length(var.hosts)))`:                        true,
		`{ for i, n in var.names : i => n if i < 1 }`:                                 true,
		`[for k, v in var.hosts : k if contains([var.tier], k)]`:                      true,
		`[for k, v in var.hosts : k if !contains([var.tier], k)]`:                     false,
		`toset([for n in var.names : n if n == var.tier])`:                            true,
		`toset([for n in var.names : n if n != var.tier])`:                            false,
		`[for k, on in { b = var.on, a = !var.on } : k if on]`:                        true,
		`[for k, on in { b = var.on, a = var.tier == "x" } : k if on]`:                false,
		`toset([for n in [var.tier, var.names[0]] : n if n != var.tier])`:             true,
		`toset([for n in [var.tier, var.names[0], "a"] : n if n != var.tier])`:        false,
		`toset([for n in ["a", var.names[0]] : n if n != var.tier])`:                  false,
		`toset([for i, n in [var.tier, var.names[0]] : n if i != var.tier])`:          false,
		`setsubtract(var.on ? [var.tier, var.names[0]] : [], [var.tier])`:             true,
		`setsubtract(var.on ? [var.tier, "a"] : ["b", "a"], [var.tier])`:              false,
		`setintersection(var.names, [var.tier])`:                                      true,
		`setintersection(var.names, [var.tier, "a"])`:                                 false,
	} {
		findings := checkTexts(t, "main.tf", hostsAndNames+switches+podWithEnv(feed, "env.value"))
		if isSingle != (len(findings) == 0) {
			t.Errorf("%s: got %v", feed, findings)
		}
	}
}

func TestInstancesThatExcludeEachOtherAreOneMember(t *testing.T) {
	for other, want := range map[string]string{`"y"`: "", `"x"`: "merge() makes a map"} {
		text := "variable \"tier\" {}\nlocals {\nb = var.tier == \"x\" ? { b = 1 } : {}\n}\n" +
			"data \"d\" \"b\" {\nfor_each = local.b\n}\n" +
			"data \"d\" \"a\" {\nfor_each = var.tier == " + other + " ? { a = 1 } : {}\n}\n"
		wantOnly(t, checkTexts(t, "main.tf", text+podWithEnv("merge(data.d.b, data.d.a)", "env.key")), "unordered_literal", want)
	}
}

func TestTheOtherOfTwoInstancesIsOneMember(t *testing.T) {
	const pair = `variable "primary" {}
variable "secondary" {}
locals {
  regions = [var.primary, var.secondary]
}
resource "terraform_data" "server" {
  for_each         = toset(local.regions)
  input            = each.key
  triggers_replace = "in ${each.key}"
}
`
	for filter, want := range map[string]string{
		"k != var.primary":                  "",
		"s.input != var.primary":            "",
		"s.triggers_replace != var.primary": "toset()",
		`k != "west"`:                       "toset()",
	} {
		feed := "[for k, s in terraform_data.server : s.id if " + filter + "]"
		wantOnly(t, checkTexts(t, "main.tf", pair+podWithEnv(feed, "env.value")), "unordered_lost_order", want)
	}
}

func TestCountInALocalBoundsAFeed(t *testing.T) {
	for count, want := range map[string]string{"length(var.names) > 0 ? 1 : 0": "", "length(var.names)": "toset()"} {
		counted := "locals {\nn = " + count + "\n}\nresource \"terraform_data\" \"c\" {\ncount = local.n\n}\n"
		findings := checkTexts(t, "main.tf", hostsAndNames+counted+podWithEnv("toset(terraform_data.c[*].id)", "env.key"))
		wantOnly(t, findings, "unordered_lost_order", want)
	}
}

func TestFeedOfABlockThatIsAllowedOnceIsSilent(t *testing.T) {
	for outer, want := range map[string]string{"var.hosts": "", "[1]": "of var.hosts"} {
		secret := `
resource "google_secret_manager_secret" "s" {
  replication {
    dynamic "user_managed" {
      for_each = ` + outer + `
      content {
        dynamic "replicas" {
          for_each = var.hosts
          content { location = replicas.value }
        }
      }
    }
  }
}
`
		wantOnly(t, checkTexts(t, "main.tf", hostsAndNames+secret), "unordered_input", want)
	}
}

func TestValidationOfEachMemberLimitsAPartToOne(t *testing.T) {
	const ofEachApp = "alltrue([for app in var.apps : %s])"
	for _, row := range []struct {
		field, condition string
		isSingle         bool
	}{
		{"env", fmt.Sprintf(ofEachApp, "length(app.env) <= 1"), true},
		{"env", fmt.Sprintf(ofEachApp, "app == null || length(app.env) <= 1"), true},
		{"env", fmt.Sprintf(ofEachApp, "length(app.env) <= 1 if app.env != null"), true},
		{"env", fmt.Sprintf(ofEachApp, "length(app.env) <= 1 if app.on"), false},
		{"env", fmt.Sprintf(ofEachApp, "length(app.zones) <= 1"), false},
		{"env", "anytrue([for app in var.apps : length(app.env) <= 1])", false},
		{"env", "length(var.apps[0].env) <= 1", false},
		{"env", fmt.Sprintf(ofEachApp, `alltrue([for k, v in app.env : k == "TZ"])`), true},
		{"env", fmt.Sprintf(ofEachApp, `alltrue([for k, v in app.env : v == "UTC"])`), false},
		{"zones", fmt.Sprintf(ofEachApp, `alltrue([for z in app.zones : contains(["a"], z)])`), true},
		{"zones", fmt.Sprintf(ofEachApp, `alltrue([for z in app.zones : contains(["a", "b"], z)])`), false},
		{"zones", fmt.Sprintf(ofEachApp, `alltrue([for z in app.zones : !contains(["a"], z)])`), false},
		{"zones", fmt.Sprintf(ofEachApp, `alltrue([for z in app.zones : z != "a"])`), false},
		{"zones", `alltrue(flatten([for app in var.apps : [for z in app.zones : z == "a"]]))`, true},
		{"zones", fmt.Sprintf(ofEachApp, `length(setsubtract(app.zones, ["a"])) == 0`), true},
		{"zones", fmt.Sprintf(ofEachApp, `length(setsubtract(app.zones, ["a"])) <= 1`), false},
		{"zones", fmt.Sprintf(ofEachApp, `length(setsubtract(app.zones, ["a", "b"])) == 0`), false},
	} {
		variable := "variable \"apps\" {\ntype = list(object({ env = map(string), zones = set(string), on = bool }))\n" +
			"validation {\ncondition = " + row.condition + "\nerror_message = \"No.\"\n}\n}\n"
		findings := checkTexts(t, "main.tf", variable+podWithEnv("var.apps[1]."+row.field, "env.key"))
		if row.isSingle != (len(findings) == 0) {
			t.Errorf("%s: got %v", row.condition, findings)
		}
	}
}

func TestInputThatAValidationLimitsToOneIsSilent(t *testing.T) {
	for condition, isSingle := range map[string]bool{
		"length(var.app.env) <= 1":                              true,
		"length(var.app.env) < 2 && var.app.on":                 true,
		"var.app.env == null || length(var.app.env) == 1":       true,
		"var.app.env == null ? true : length(var.app.env) <= 1": true,
		"var.app.env != null ? length(var.app.env) <= 1 : true": true,
		"1 >= try(length(keys(var.app.env)), 0)":                true,
		"contains([0, 1], length(var.app.env))":                 true,
		"contains([1, 3], length(var.app.env))":                 false,
		"1 <= length(var.app.env)":                              false,
		"length(var.app.env) <= 2":                              false,
		"length(var.app.env) >= 1":                              false,
		"length(var.app.tags) <= 1":                             false,
		"var.app.on || length(var.app.env) <= 1":                false,
		"var.app.on ? true : length(var.app.env) <= 1":          false,
	} {
		variable := "variable \"app\" {\ntype = object({ env = map(string), tags = map(string), on = bool })\n" +
			"validation {\ncondition = " + condition + "\nerror_message = \"No.\"\n}\n}\n"
		if findings := checkTexts(t, "main.tf", variable+podWithEnv("var.app.env", "env.key")); isSingle != (len(findings) == 0) {
			t.Errorf("%s: got %v", condition, findings)
		}
		if findings := checkTexts(t, "main.tf", variable+podWithEnv("merge(var.app.env, var.app.tags)", "env.key")); len(findings) != 1 {
			t.Errorf("%s, merged: got %v", condition, findings)
		}
	}
}
