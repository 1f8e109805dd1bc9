package funcs

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

func to(want cty.Type) function.Function {
	return define(anyType, func(args []cty.Value) (cty.Value, error) {
		return convert.Convert(args[0], want)
	}, asMarked)
}

var sensitive = define(anyType, func(args []cty.Value) (cty.Value, error) {
	return args[0].Mark(Sensitive), nil
}, asMarked)

var nonsensitive = define(anyType, func(args []cty.Value) (cty.Value, error) {
	plain, _ := args[0].Unmark()
	return plain, nil
}, asMarked)

var coalesce = defineVariadic(anyType, func(args []cty.Value) (cty.Value, error) {
	args = slices.Clone(args)
	for i, arg := range args {
		if arg.RawEquals(cty.StringVal("")) {
			args[i] = cty.NullVal(cty.String)
		}
	}
	return stdlib.Coalesce(args...)
}, nil, &anything)

var lookup = defineVariadic(anyType, func(args []cty.Value) (cty.Value, error) {
	collection, marks := args[0].Unmark()
	key, keyMarks := args[1].Unmark()
	t := collection.Type()
	if !t.IsMapType() && !t.IsObjectType() || collection.IsNull() {
		return cty.NilVal, errNoResult
	}
	// Terraform rejects a default of another type even if the key is there.
	if t.IsMapType() && len(args) == 3 {
		if _, err := convert.Convert(args[2], t.ElementType()); err != nil {
			return cty.NilVal, err
		}
	}
	member, found := collection.AsValueMap()[key.AsString()]
	switch {
	case found:
		return member.WithMarks(marks, keyMarks), nil
	case len(args) != 3:
		return cty.NilVal, errNoResult
	case t.IsMapType():
		return convert.Convert(args[2].WithMarks(marks, keyMarks), t.ElementType())
	}
	return args[2].WithMarks(marks, keyMarks), nil
}, []function.Parameter{asMarked, {Type: cty.String, AllowMarked: true}}, &asMarked)

// distinct has a short way for strings, since the library's function compares every pair of elements.
var distinct = function.New(&function.Spec{
	Params:       stdlib.DistinctFunc.Params(),
	Type:         stdlib.DistinctFunc.ReturnTypeForValues,
	RefineResult: (*cty.RefinementBuilder).NotNull,
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		elements := args[0].AsValueSlice()
		if len(elements) == 0 || !AreStrings(elements) {
			return stdlib.Distinct(args[0])
		}
		seen := map[string]bool{}
		return cty.ListVal(slices.DeleteFunc(elements, func(element cty.Value) bool {
			isRepeat := seen[element.AsString()]
			seen[element.AsString()] = true
			return isRepeat
		})), nil
	},
})

// AreStrings reports whether each of some unmarked values is a known string.
func AreStrings(values []cty.Value) bool {
	isOther := func(v cty.Value) bool { return !v.IsKnown() || v.IsNull() || v.Type() != cty.String }
	return !slices.ContainsFunc(values, isOther)
}

var one = define(anyType, func(args []cty.Value) (cty.Value, error) {
	switch t := args[0].Type(); {
	case t.IsMapType() || t.IsObjectType():
		return cty.NilVal, errNoResult
	case !args[0].Length().IsKnown():
		return cty.DynamicVal, nil
	case args[0].LengthInt() == 0:
		return cty.NullVal(anyType), nil
	case args[0].LengthInt() == 1:
		return args[0].AsValueSlice()[0], nil
	}
	return cty.NilVal, errNoResult
}, anything)

var length = define(cty.Number, func(args []cty.Value) (cty.Value, error) {
	switch {
	case args[0].IsNull():
		return cty.NilVal, errNoResult
	case args[0].Type() == cty.String:
		return stdlib.Strlen(args[0])
	}
	return args[0].Length(), nil
}, asMarked)

var index = define(cty.Number, func(args []cty.Value) (cty.Value, error) {
	if !args[0].IsWhollyKnown() || !args[1].IsWhollyKnown() {
		return cty.UnknownVal(cty.Number), nil
	}
	isWanted := func(v cty.Value) bool { return v.Equals(args[1]).True() }
	if i := slices.IndexFunc(args[0].AsValueSlice(), isWanted); i >= 0 {
		return cty.NumberIntVal(int64(i)), nil
	}
	return cty.NilVal, errNoResult
}, anything, anything)

var sum = define(cty.Number, func(args []cty.Value) (cty.Value, error) {
	if args[0].LengthInt() == 0 {
		return cty.NilVal, errNoResult
	}
	total := cty.Zero
	for _, term := range args[0].Elements() {
		total = total.Add(term)
	}
	return total, nil
}, function.Parameter{Type: cty.List(cty.Number)})

// quantifier returns anytrue or alltrue, whose result one decisive element settles.
func quantifier(decisive bool) function.Function {
	decides := func(v cty.Value) bool { return v.IsKnown() && v.RawEquals(cty.True) == decisive }
	return define(cty.Bool, func(args []cty.Value) (cty.Value, error) {
		switch {
		case slices.ContainsFunc(args[0].AsValueSlice(), decides):
			return cty.BoolVal(decisive), nil
		case !args[0].IsWhollyKnown():
			return cty.UnknownVal(cty.Bool), nil
		}
		return cty.BoolVal(!decisive), nil
	}, function.Parameter{Type: cty.List(cty.Bool)})
}

// maxProduct bounds setproduct, which a few short lists can make fill the memory. Past it the result is unknown.
const maxProduct = 1 << 14

var setProduct = defineVariadic(anyType, func(args []cty.Value) (cty.Value, error) {
	product := 1
	for _, arg := range args {
		plain, _ := arg.Unmark()
		if product *= plain.LengthInt(); product > maxProduct {
			return cty.DynamicVal, nil
		}
	}
	return stdlib.SetProduct(args...)
}, nil, &asMarked)

var anyList = function.Parameter{Type: cty.List(anyType)}

var matchKeys = define(anyType, func(args []cty.Value) (cty.Value, error) {
	values := args[0].AsValueSlice()
	both, err := convert.Convert(cty.TupleVal(args[1:]), cty.List(anyType))
	if err != nil || len(values) != args[1].LengthInt() {
		return cty.NilVal, errNoResult
	}
	if !both.IsWhollyKnown() {
		return cty.DynamicVal, nil
	}
	keys, wanted := both.AsValueSlice()[0].AsValueSlice(), both.AsValueSlice()[1].AsValueSlice()
	var matched []cty.Value
	for i, key := range keys {
		if slices.ContainsFunc(wanted, key.RawEquals) {
			matched = append(matched, values[i])
		}
	}
	if len(matched) == 0 {
		return cty.ListValEmpty(args[0].Type().ElementType()), nil
	}
	return cty.ListVal(matched), nil
}, anyList, anyList, anyList)

var namedLists = cty.Map(cty.List(cty.String))

var transpose = define(namedLists, func(args []cty.Value) (cty.Value, error) {
	if !args[0].IsWhollyKnown() {
		return cty.UnknownVal(namedLists), nil
	}
	holders := map[string][]cty.Value{}
	for key, names := range args[0].Elements() {
		for _, name := range names.Elements() {
			holders[name.AsString()] = append(holders[name.AsString()], key)
		}
	}
	if len(holders) == 0 {
		return cty.MapValEmpty(namedLists.ElementType()), nil
	}
	lists := map[string]cty.Value{}
	for name, keys := range holders {
		lists[name] = cty.ListVal(keys)
	}
	return cty.MapVal(lists), nil
}, function.Parameter{Type: namedLists})
