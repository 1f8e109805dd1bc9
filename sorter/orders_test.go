package sorter_test

import (
	"strings"
	"testing"
)

// A message quotes the written and the sorted order, or says that they agree, only where that holds at the block.

func TestOrdersShownAreThoseThatPassTheFilter(t *testing.T) {
	const ports = "locals {\nports = { b = 1, a = 0, c = 2, d = timestamp() }\n}\n"
	for filter, want := range map[string]string{
		`k != "c"`:               "Written: b, a, d. Sorted: a, b, d.",
		`k != "a"`:               "The two orders agree for now",
		"contains(var.names, k)": "can lose its written order",
	} {
		text := hostsAndNames + ports + podWithEnv("{ for k, v in local.ports : k => v if "+filter+" }", "env.key")
		wantOnly(t, checkTexts(t, "main.tf", text), "unordered_literal", want)
	}
}

func TestKeysThatTheBlocksDoNotHaveAreNotListed(t *testing.T) {
	const feed = `{ for p in setproduct(keys({ b = 1, a = 2 }), var.names) : "${p[1]}-${p[0]}" => p[0] }`
	findings := checkTexts(t, "main.tf", hostsAndNames+podWithEnv(feed, "env.value"))
	if len(findings) != 1 || strings.Contains(findings[0].Message, "Sorted:") {
		t.Errorf("got %v", findings)
	}
}

func TestSetsOfSortedConstantsAgree(t *testing.T) {
	for feed, agree := range map[string]bool{
		`setsubtract(["a", "b"], var.names)`:                             true,
		`setsubtract(["b", "a"], var.names)`:                             false,
		`toset(var.names[0] == "" ? ["a", "b"] : ["c", "d"])`:            true,
		`toset(var.names[0] == "" ? ["a", "b"] : ["d", "c"])`:            false,
		`toset(var.names[0] == "" ? ["a", "b"] : var.names)`:             false,
		`concat(tolist(toset(["c", "d"])), tolist(toset(["a", "b"])))`:   true,
		`toset(concat(tolist(toset(["c", "d"])), ["a"]))`:                false,
		`setproduct(["z", "y"], toset(["a", "b"]))`:                      false,
		`{ for p in toset([80, 443]) : p => p }`:                         false,
		`{ for n in toset(["a", "b"]) : sha1(n) => n }`:                  false,
		`setsubtract([80, 443], var.names)`:                              false,
		`setunion(toset(["c", "d"]), toset(["a", "b"]))`:                 false,
		`{ for n in setsubtract(["a", "b"], var.names) : sha1(n) => n }`: false,
	} {
		findings := checkTexts(t, "main.tf", hostsAndNames+podWithEnv(feed, "env.value"))
		if len(findings) != 1 || strings.Contains(findings[0].Message, "agree for now") != agree {
			t.Errorf("%s: got %v", feed, findings)
		}
	}
}

func TestDefaultThatAFilterMayEmptyShowsNothing(t *testing.T) {
	const logs = "variable \"logs\" {\ntype = map(bool)\ndefault = { slow = false, audit = false }\n}\n"
	for feed, shows := range map[string]bool{"var.logs": true, "{ for k, on in var.logs : k => on if on }": false} {
		findings := checkTexts(t, "main.tf", logs+podWithEnv(feed, "env.key"))
		if len(findings) != 1 || strings.Contains(findings[0].Message, "Its default shows it") != shows {
			t.Errorf("%s: got %v", feed, findings)
		}
	}
}

func TestAgreementThatRestsOnDefaultsSaysSo(t *testing.T) {
	for condition, want := range map[string]string{"var.on": "with the variables' defaults", "false": "agree for now; a later"} {
		feed := "merge({ b = 1, c = 2 }, " + condition + " ? { a = 3 } : {})"
		findings := checkTexts(t, "main.tf", "variable \"on\" {\ndefault = false\n}\n"+podWithEnv(feed, "env.key"))
		wantOnly(t, findings, "unordered_literal", want)
	}
}
