package plan

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"tflint-ruleset-unordered/sorter/internal/flow"
)

// functions adds to flow's those that arguments of resources are commonly made with. The result of
// any other is unknown, which can cost an alignment but not make a wrong one.
var functions = func() map[string]function.Function {
	all := map[string]function.Function{
		"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "floor": stdlib.FloorFunc, "max": stdlib.MaxFunc, "min": stdlib.MinFunc,
		"chomp": stdlib.ChompFunc, "format": stdlib.FormatFunc, "formatlist": stdlib.FormatListFunc, "substr": stdlib.SubstrFunc,
		"trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc, "trimsuffix": stdlib.TrimSuffixFunc,
		"regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc, "jsonencode": stdlib.JSONEncodeFunc, "jsondecode": stdlib.JSONDecodeFunc,
		"chunklist": stdlib.ChunklistFunc, "coalescelist": stdlib.CoalesceListFunc, "distinct": stdlib.DistinctFunc,
		"element": stdlib.ElementFunc, "range": stdlib.RangeFunc, "reverse": stdlib.ReverseListFunc, "slice": stdlib.SliceFunc,
		"setproduct": stdlib.SetProductFunc, "sort": stdlib.SortFunc, "tobool": stdlib.MakeToFunc(cty.Bool),
		"startswith": predicate(strings.HasPrefix), "endswith": predicate(strings.HasSuffix), "strcontains": predicate(strings.Contains),
		"length": loose(1, length), "coalesce": loose(1, coalesce), "lookup": loose(2, lookup), "index": loose(2, index),
		"replace": loose(3, replace), "one": loose(1, one), "alltrue": quantifier(cty.False), "anytrue": quantifier(cty.True),
	}
	maps.Copy(all, flow.Functions())
	return all
}()

// loose returns a function of at least arity known arguments. A panic in impl is an error of the call.
func loose(arity int, impl func([]cty.Value) (cty.Value, error)) function.Function {
	param := function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true}
	return function.New(&function.Spec{
		Params: slices.Repeat([]function.Parameter{param}, arity), VarParam: &param,
		Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args) },
	})
}

func predicate(test func(a, b string) bool) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Type: cty.String}, {Type: cty.String}},
		Type:   function.StaticReturnType(cty.Bool),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			return cty.BoolVal(test(args[0].AsString(), args[1].AsString())), nil
		},
	})
}

// quantifier returns anytrue or alltrue, whose result one decisive element settles.
func quantifier(decisive cty.Value) function.Function {
	return loose(1, func(args []cty.Value) (cty.Value, error) {
		truths, err := convert.Convert(args[0], cty.List(cty.Bool))
		switch {
		case err != nil:
			return cty.NilVal, err
		case slices.ContainsFunc(truths.AsValueSlice(), func(v cty.Value) bool { return v.IsKnown() && v.RawEquals(cty.True) == decisive.True() }):
			return decisive, nil
		case !truths.IsWhollyKnown():
			return cty.UnknownVal(cty.Bool), nil
		}
		return decisive.Not(), nil
	})
}

var errNoResult = errors.New("no result")

func length(args []cty.Value) (cty.Value, error) {
	if args[0].Type() == cty.String {
		return stdlib.Strlen(args[0])
	}
	return args[0].Length(), nil
}

func coalesce(args []cty.Value) (cty.Value, error) {
	return stdlib.Coalesce(slices.DeleteFunc(slices.Clone(args), cty.StringVal("").RawEquals)...)
}

// lookup is called only if the key is missing: see selection.
func lookup(args []cty.Value) (cty.Value, error) {
	switch t := args[0].Type(); {
	case len(args) < 3 || args[0].IsNull() || args[1].IsNull() || !keyed(args[0]):
		return cty.NilVal, errNoResult
	case t.IsMapType():
		return convert.Convert(args[2], t.ElementType())
	}
	return args[2], nil
}

func index(args []cty.Value) (cty.Value, error) {
	if !args[0].IsWhollyKnown() || !args[1].IsWhollyKnown() {
		return cty.UnknownVal(cty.Number), nil
	}
	if i := slices.IndexFunc(args[0].AsValueSlice(), func(v cty.Value) bool { return v.Equals(args[1]).True() }); i >= 0 {
		return cty.NumberIntVal(int64(i)), nil
	}
	return cty.NilVal, errNoResult
}

func replace(args []cty.Value) (cty.Value, error) {
	texts, err := convert.Convert(cty.TupleVal(args), cty.List(cty.String))
	if err != nil {
		return cty.NilVal, err
	}
	args = texts.AsValueSlice()
	if old := args[1].AsString(); len(old) > 1 && old[0] == '/' && old[len(old)-1] == '/' {
		return stdlib.RegexReplace(args[0], cty.StringVal(old[1:len(old)-1]), args[2])
	}
	return stdlib.Replace(args[0], args[1], args[2])
}

// one is called only if there is not exactly one element: see selection.
func one(args []cty.Value) (cty.Value, error) {
	if args[0].LengthInt() > 0 {
		return cty.NilVal, errNoResult
	}
	return cty.NullVal(cty.DynamicPseudoType), nil
}
