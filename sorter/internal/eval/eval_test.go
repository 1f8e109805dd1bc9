package eval

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/source"
)

var absentDir, _ = filepath.Abs("absent")

func evaluate(locals string) cty.Value { return resultOf(locals).Value }

// resultOf returns local.result, given the contents of a locals block.
func resultOf(locals string) *Term {
	store := source.NewStore(map[string][]byte{filepath.Join(absentDir, "main.tf"): []byte("locals {\n" + locals + "\n}\n")})
	root := module.NewWorkspace(store, nil).Module(absentDir)
	return New(root, Setup{Budget: BudgetFor(0)}).Root.Top.Eval(root.Local("result").Expr)
}

// The results are those of `terraform console`.
func TestEvaluate(t *testing.T) {
	for _, c := range [][2]string{
		{`[-1 + 2, !true, "a${1}", "%{for s in ["x", "y"]}${s}%{endfor}"]`, `[1,false,"a1","xy"]`},
		{`[true ? 1 : "a", false ? [][0] : 2, try([][0], {}.a, 3), can([][0]), can(1)]`, `["1",2,3,false,true]`},
		{`[false && [][0], try(null.a ? 1 : 2, 3), try([for x in null : x], 4), try([for x in [1] : x if null], 5)]`, `[false,3,4,5]`},
		{`[{ a = 1 }[*].a, null[*], "s"[*], [{ a = [1, 2] }][*].a[1], [{ a = [{ b = 1 }] }][*].a[*].b]`, `[[1],[],["s"],[2],[[1]]]`},
		{`[for k, v in toset(["b", "a"]) : "${k}${v}"]`, `["aa","bb"]`},
		{`[{ for s in ["a", "b", "a"] : s => 1... }, try({ for s in ["a", "a"] : s => 1 }, "twice")]`, `[{"a":[1,1],"b":[1]},"twice"]`},
		{`[length("héé"), length({ a = 1 }), length(toset([1, 1])), index(["a", "b"], "b"), try(index([1], 2), "none")]`, `[3,1,1,1,"none"]`},
		{`[coalesce("", null, "a"), coalescelist([], [1]), one([]), one([1]), try(one([1, 2]), "many"), element(["a", "b"], 3)]`, `["a",[1],null,1,"many","b"]`},
		{`[lookup({ a = 1 }, "a", 2), lookup({}, "a", null), lookup(tomap({ a = "x" }), "b", 2), try(lookup({}, "a"), "none")]`, `[1,null,"2","none"]`},
		{`[alltrue([]), alltrue([true, false]), anytrue([]), anytrue([false, "true"])]`, `[true,false,false,true]`},
		{`[replace("a.b", ".", "-"), replace("a1", "/[0-9]/", "_"), startswith("ab", "a"), endswith("ab", "a")]`, `["a-b","a_",true,false]`},
		{`[distinct(["b", "a", "b"]), distinct(["a", null, 1, "1"]), distinct([[1], [1]]), distinct([])]`, `[["b","a"],["a",null,"1"],[[1]],[]]`},
		{`[contains(["a"], "a"), contains(toset(["a"]), "b"), contains([1], "1"), contains([], "a"), can(contains({ a = "a" }, "a"))]`, `[true,false,false,false,false]`},
		{`nonsensitive(setproduct(sensitive(["a"]), ["b"]))`, `[["a","b"]]`},
		{`[concat([[1], [2]]...), zipmap(["b", "a"], [1, 2]).b, values({ b = 1, a = 2 }), path.module]`, `[[1,2],1,[2,1],"."]`},
	} {
		got, err := ctyjson.SimpleJSONValue{Value: evaluate("result = " + c[0])}.MarshalJSON()
		if err != nil || string(got) != c[1] {
			t.Errorf("%s\ngot  %s (%v)\nwant %s", c[0], got, err, c[1])
		}
	}
}

// The results are those of issensitive() in `terraform console`.
func TestSetForgetsTheMarkOfANull(t *testing.T) {
	for expr, want := range map[string]bool{
		`toset(["z", sensitive(null)])`:    false,
		`toset(["z", sensitive("a")])`:     true,
		`distinct(["z", sensitive(null)])`: true,
	} {
		if got := resultOf("result = " + expr).IsSensitive(); got != want {
			t.Errorf("%s: got %t", expr, got)
		}
	}
}

func TestWhatCannotBeComputedIsUnknown(t *testing.T) {
	for _, expr := range []string{`try(bcrypt("a"), 1)`, `can(r.x.id)`, `r.x.on ? 1 : 2`, `[for s in ["a"] : s if bcrypt(s) != ""]`, `r.x[*].id`, `contains(["a", r.x.id], "b")`, `distinct(["a", r.x.id])`, `{ (r.x.id) = 1 }`} {
		if got := evaluate("result = " + expr); got.IsKnown() {
			t.Errorf("%s = %#v", expr, got)
		}
	}
}

func TestLocalsThatDoubleAreCutOff(t *testing.T) {
	for _, double := range []string{"[@, @]", `"${@}${@}"`} {
		locals := []string{"result = length(local.l64)", `l0 = "x"`}
		for i := range 64 {
			locals = append(locals, fmt.Sprintf("l%d = %s", i+1, strings.ReplaceAll(double, "@", fmt.Sprint("local.l", i))))
		}
		if got := evaluate(strings.Join(locals, "\n")); got.IsKnown() && !got.RawEquals(cty.NumberIntVal(2)) {
			t.Errorf("%s: length %#v", double, got)
		}
	}
}

func TestLinearConversionAgreesWithCty(t *testing.T) {
	for constraint, values := range map[string][]string{
		"list(string)": {`[1, "a", null]`, "[]", "null", "[[]]", "{ a = 1 }", "toset([2, 1])", "[r.x.id]"},
		"map(any)":     {`{ a = 1, b = "x" }`, "{ a = [1], b = [1, 2] }", "{ a = 1, b = null }", "[1]"},
		"list(object({ a = number, l = optional(list(string), []), o = optional(object({ b = optional(any) })) }))": {
			`[{ a = "1", extra = 1 }, { a = 2, l = [1] }]`, "[{ a = 1, o = {} }, { a = 1, o = { b = 1 } }]", "[{}]",
		},
	} {
		store := source.NewStore(map[string][]byte{filepath.Join(absentDir, "main.tf"): []byte("variable \"v\" { type = " + constraint + " }")})
		typ := module.NewWorkspace(store, nil).Module(absentDir).Variable("v").Type
		for _, text := range values {
			given := evaluate("result = " + text)
			to, defaults, _ := typeexpr.TypeConstraintWithDefaults(typ.Expr.Node)
			filled := given
			if defaults != nil {
				filled = defaults.Apply(given)
			}
			want, err := convert.Convert(filled, to)
			if got, fits := typ.Convert(given); fits != (err == nil) || fits && !got.RawEquals(want) {
				t.Errorf("%s as %s:\ngot  %#v\nwant %#v", text, constraint, got, want)
			}
		}
	}
}
