//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/testkit"
)

// effectExamples holds, for each effect, calls that show it and their results as JSON. ZA is the
// list ["z", "a"].
var effectExamples = map[flow.Effect]map[string]string{
	flow.Chooses:  {`try(ZA, [])`: `["z","a"]`, `nonsensitive(sensitive(ZA))`: `["z","a"]`, `tomap({ z = 1 })`: `{"z":1}`},
	flow.Unifies:  {`coalesce(["z", "a", "z"], toset(ZA))`: `["a","z"]`, `coalescelist([], ZA)`: `["z","a"]`},
	flow.Selects:  {`lookup({ k = ZA }, "k", [])`: `["z","a"]`, `element([ZA], 0)`: `["z","a"]`, `one([ZA])`: `["z","a"]`},
	flow.Keeps:    {`tolist(ZA)`: `["z","a"]`, `distinct(["z", "a", "z"])`: `["z","a"]`, `compact(ZA)`: `["z","a"]`, `slice(ZA, 0, 2)`: `["z","a"]`, `reverse(["a", "z"])`: `["z","a"]`},
	flow.Chains:   {`concat(["z"], ["a"])`: `["z","a"]`},
	flow.Flattens: {`flatten([["z"], [["a"]], toset(["y", "b"])])`: `["z","a","b","y"]`},
	flow.Lists:    {`keys({ z = 1, a = 2 })`: `["a","z"]`, `values({ z = 1, a = 2 })`: `[2,1]`},
	flow.Collects: {`toset(ZA)`: `["a","z"]`, `setunion(["z"], ["a"])`: `["a","z"]`, `setintersection(ZA, ZA)`: `["a","z"]`, `setsubtract(ZA, ["q"])`: `["a","z"]`},
	flow.Merges:   {`[for k, _ in merge({ z = 1 }, null, { a = 2 }) : k]`: `["a","z"]`},
	flow.Zips:     {`[for k, _ in zipmap(ZA, ZA) : k]`: `["a","z"]`},
	flow.Sorts:    {`sort(ZA)`: `["a","z"]`, `range(2)`: `[0,1]`},
	flow.Splits:   {`split(",", "z,a")`: `["z","a"]`},
	flow.Decodes:  {`yamldecode("[z, a]")`: `["z","a"]`, `keys(jsondecode("{\"z\": 1, \"a\": 2}"))`: `["a","z"]`, `csvdecode("k\nz\na")[*].k`: `["z","a"]`},
}

// primitiveCalls are arguments for the functions of which only the type of result is recorded.
// The others take one string.
var primitiveCalls = map[string]string{
	"join": `"", ["1"]`, "replace": `"1", "a", "b"`, "substr": `"1", 0, 1`, "trim": `"1", "a"`, "trimprefix": `"1", "a"`,
	"trimsuffix": `"1", "a"`, "cidrhost": `"10.0.0.0/8", 1`, "cidrsubnet": `"10.0.0.0/8", 1, 1`, "index": `["1"], "1"`,
	"parseint": `"1", 10`, "sum": `["1"]`, "tobool": `"true"`, "contains": `["1"], "1"`, "alltrue": `[]`, "anytrue": `[]`,
	"startswith": `"1", "1"`, "endswith": `"1", "1"`,
}

func TestFunctionTable(t *testing.T) {
	want := map[string]string{}
	for name, effect := range flow.Effects {
		arguments, ok := primitiveCalls[name]
		if !ok {
			arguments = `"1"`
		}
		first := map[flow.Effect]string{flow.Spells: `"`, flow.Counts: "0-9", flow.Decides: "tf"}[effect]
		if first != "" {
			want[fmt.Sprintf("can(regex(%q, jsonencode(%s(%s))))", "^["+first+"]", name, arguments)] = "true"
		} else if !strings.Contains(strings.Join(slices.Collect(maps.Keys(effectExamples[effect])), " "), name+"(") {
			t.Errorf("%s() has no example under its effect", name)
		}
		maps.Copy(want, effectExamples[effect])
	}
	calls := slices.Sorted(maps.Keys(want))
	for _, program := range []string{"terraform", "tofu"} {
		script := "jsonencode([" + strings.ReplaceAll(strings.Join(calls, ", "), "ZA", `["z", "a"]`) + "])\n"
		var encoded string
		var results []json.RawMessage
		out := testkit.Shell{Dir: t.TempDir(), Stdin: script}.Must(t, program, "console")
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
