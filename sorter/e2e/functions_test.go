//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/testkit"
)

// effectExamples holds, for each effect, calls that show it and their results as JSON. ZA is the
// list ["z", "a"].
var effectExamples = map[funcs.Effect]map[string]string{
	funcs.Chooses: {
		`try(ZA, [])`: `["z","a"]`, `nonsensitive(sensitive(ZA))`: `["z","a"]`, `tomap({ z = 1 })`: `{"z":1}`,
	},
	funcs.Unifies: {`coalesce(["z", "a", "z"], toset(ZA))`: `["a","z"]`, `coalescelist([], ZA)`: `["z","a"]`},
	funcs.Selects: {
		`lookup({ k = ZA }, "k", [])`: `["z","a"]`, `element([ZA], 0)`: `["z","a"]`, `one([ZA])`: `["z","a"]`,
	},
	funcs.Keeps: {
		`tolist(ZA)`: `["z","a"]`, `distinct(["z", "a", "z"])`: `["z","a"]`, `compact(ZA)`: `["z","a"]`,
		`slice(ZA, 0, 2)`: `["z","a"]`, `reverse(["a", "z"])`: `["z","a"]`,
	},
	funcs.Chains:   {`concat(["z"], ["a"])`: `["z","a"]`},
	funcs.Flattens: {`flatten([["z"], [["a"]], toset(["y", "b"])])`: `["z","a","b","y"]`},
	funcs.Lists:    {`keys({ z = 1, a = 2 })`: `["a","z"]`, `values({ z = 1, a = 2 })`: `[2,1]`},
	funcs.Collects: {
		`toset(ZA)`: `["a","z"]`, `setunion(["z"], ["a"])`: `["a","z"]`, `setintersection(ZA, ZA)`: `["a","z"]`,
		`setsubtract(ZA, ["q"])`: `["a","z"]`,
	},
	funcs.Merges: {`[for k, _ in merge({ z = 1 }, null, { a = 2 }) : k]`: `["a","z"]`},
	funcs.Zips:   {`[for k, _ in zipmap(ZA, ZA) : k]`: `["a","z"]`},
	funcs.Multiplies: {
		`setproduct(ZA, [1])`: `[["z",1],["a",1]]`, `setproduct(ZA, toset([1]))`: `[["a",1],["z",1]]`,
	},
	funcs.Chunks:     {`chunklist(["z", "a", "b"], 2)`: `[["z","a"],["b"]]`},
	funcs.Derives:    {`formatlist("-%s", ZA)`: `["-z","-a"]`, `matchkeys(ZA, [1, 2], [2, 1])`: `["z","a"]`},
	funcs.Transposes: {`transpose({ y = ZA, b = ["z"] })`: `{"a":["y"],"z":["b","y"]}`},
	funcs.Sorts:      {`sort(ZA)`: `["a","z"]`, `range(2)`: `[0,1]`},
	funcs.Splits:     {`split(",", "z,a")`: `["z","a"]`},
	funcs.Decodes: {
		`yamldecode("[z, a]")`: `["z","a"]`, `keys(jsondecode("{\"z\": 1, \"a\": 2}"))`: `["a","z"]`,
		`csvdecode("k\nz\na")[*].k`: `["z","a"]`,
	},
}

// primitiveCalls are arguments for the functions of which only the type of result is recorded.
// The others take one string.
var primitiveCalls = map[string]string{
	"join": `"", ["1"]`, "replace": `"1", "a", "b"`, "substr": `"1", 0, 1`, "trim": `"1", "a"`,
	"trimprefix": `"1", "a"`, "trimsuffix": `"1", "a"`, "cidrhost": `"10.0.0.0/8", 1`,
	"cidrsubnet": `"10.0.0.0/8", 1, 1`, "index": `["1"], "1"`, "parseint": `"1", 10`, "sum": `["1"]`,
	"tobool": `"true"`, "contains": `["1"], "1"`, "alltrue": `[]`, "anytrue": `[]`, "strcontains": `"1", "1"`,
	"log": `2, 2`, "pow": `2, 2`, "indent": `1, "a\nb"`, "cidrnetmask": `"10.0.0.0/12"`,
	"formatdate": `"YYYY", "2020-01-02T03:04:05Z"`, "timeadd": `"2020-01-02T03:04:05Z", "1h"`,
	"base64decode": `"YQ=="`, "uuidv5": `"dns", "a"`, "templatestring": `local.template, { a = 1 }`,
	"startswith": `"1", "1"`, "endswith": `"1", "1"`,
}

// computedCalls are compared with what the table's implementations give, like the examples above.
var computedCalls = []string{
	`cidrhost("10.1.0.0/16", -2)`, `cidrhost("fd00::/64", 34)`, `cidrsubnet("10.1.2.3/16", 4, 15)`,
	`cidrsubnets("10.1.0.0/16", 4, 4, 8, 4)`, `can(cidrsubnet("10.0.0.0/30", 4, 0))`,
	`can(cidrhost("10.0.0.0/30", 4))`, `matchkeys(["x", "y", "z"], [1, 2, 1], ["1"])`,
	`transpose({ b = ["1", "2"], a = ["2"] })`, `sum(toset([1, 2.5]))`, `can(sum([]))`, `compact([1, ""])`,
	`sort([10, 9])`, `coalesce("", 1)`, `lookup(tomap({ a = "x" }), "b", 2)`, `can(lookup({}, "a"))`, `can(one(ZA))`,
	`one([])`, `can(length(null))`, `setproduct(ZA, [1, 2])`, `toset(null)`, `chunklist(ZA, 1)`,
	`formatlist("%s", [1])`, `regexall("[a-z]", "a1b")`, `yamlencode({ a = ZA })`, `replace("a1", "/[0-9]/", "_")`,
	`urlencode("a b/c")`, `dirname("a/b/")`, `alltrue([true, null])`,
}

// wantedResults returns calls that show the effect of every row, with their results as JSON.
func wantedResults(t *testing.T) map[string]string {
	want, computed := map[string]string{}, slices.Clone(computedCalls)
	for name, row := range funcs.Table() {
		call := name + "(" + cmp.Or(primitiveCalls[name], `"1"`) + ")"
		first := map[funcs.Effect]string{funcs.Spells: `"`, funcs.Counts: "0-9", funcs.Decides: "tf"}[row.Effect]
		examples := strings.Join(slices.Collect(maps.Keys(effectExamples[row.Effect])), " ")
		switch {
		case first != "":
			want[fmt.Sprintf("can(regex(%q, jsonencode(%s)))", "^["+first+"]", call)] = "true"
			if row.IsComputable() {
				computed = append(computed, call)
			}
		case row.Effect == funcs.Opaque, row.Effect == funcs.Converts: // OpenTofu has no convert().
		case row.Effect == funcs.Finds: // Its result depends on the files at hand.
		case !strings.Contains(examples, name+"("):
			t.Errorf("%s() has no example under its effect", name)
		}
		maps.Copy(want, effectExamples[row.Effect])
	}
	for _, examples := range effectExamples {
		for call, result := range examples {
			if got := compute(t, call); got != result {
				t.Errorf("%s is computed as %s, want %s", call, got, result)
			}
		}
	}
	for _, call := range computed {
		want[call] = compute(t, call)
	}
	return want
}

func spelledOut(calls string) string { return strings.ReplaceAll(calls, "ZA", `["z", "a"]`) }

func compute(t *testing.T, call string) string {
	node, _ := hclsyntax.ParseExpression([]byte("jsonencode("+spelledOut(call)+")"), "", hcl.InitialPos)
	locals := cty.ObjectVal(map[string]cty.Value{"template": cty.StringVal("<${a}>")})
	v, diags := node.Value(&hcl.EvalContext{
		Functions: funcs.Implementations(), Variables: map[string]cty.Value{"local": locals},
	})
	if diags.HasErrors() || !v.IsKnown() {
		t.Fatalf("%s is not computed: %v", call, diags)
	}
	return v.AsString()
}

func TestFunctionTable(t *testing.T) {
	want, dir := wantedResults(t), t.TempDir()
	testkit.Write(t, dir, "main.tf", `locals { template = "<$${a}>" }`)
	calls := slices.Sorted(maps.Keys(want))
	for _, program := range []string{"terraform", "tofu"} {
		script := "jsonencode([" + spelledOut(strings.Join(calls, ", ")) + "])\n"
		var encoded string
		var results []json.RawMessage
		out := testkit.Shell{Dir: dir, Stdin: script}.Must(t, program, "console")
		if json.Unmarshal([]byte(out), &encoded) != nil || json.Unmarshal([]byte(encoded), &results) != nil {
			t.Fatalf("%s prints %s", program, out)
		}
		for i, call := range calls {
			if string(results[i]) != want[call] {
				t.Errorf("%s: %s is %s, want %s", program, call, results[i], want[call])
			}
		}
	}
}
