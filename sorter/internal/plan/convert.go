package plan

import (
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// convertTo is Type.Convert in linear time. It returns an unknown if the value does not fit.
func convertTo(t *module.Type, v cty.Value) cty.Value {
	if t.Kind == module.AnyKind {
		return v
	}
	constraint, defaults, diags := typeexpr.TypeConstraintWithDefaults(t.Expr.Node)
	if diags.HasErrors() {
		return v // the bare list and map of Terraform 0.11
	}
	if defaults != nil && !v.IsNull() {
		v = defaults.Apply(v)
	}
	v, err := conform(v, constraint)
	if err != nil {
		return cty.DynamicVal
	}
	return v
}

// conform converts element by element. To unify them, cty compares every pair of their types, which
// is needless if those are all the same.
func conform(v cty.Value, to cty.Type) (cty.Value, error) {
	if !iterable(v) || v.LengthInt() == 0 || v.Type().IsSetType() {
		return convert.Convert(v, to)
	}
	switch {
	case keyed(v) && to.IsObjectType():
		fields := map[string]cty.Value{}
		given := v.AsValueMap()
		for name, fieldType := range to.AttributeTypes() {
			field, ok := given[name]
			if !ok && to.AttributeOptional(name) {
				field = cty.NullVal(fieldType.WithoutOptionalAttributesDeep())
			} else if !ok {
				return convert.Convert(v, to)
			}
			var err error
			if fields[name], err = conform(field, fieldType); err != nil {
				return cty.NilVal, err
			}
		}
		return cty.ObjectVal(fields), nil
	case keyed(v) && to.IsMapType():
		members := v.AsValueMap()
		for name, member := range members {
			var err error
			if members[name], err = conform(member, to.ElementType()); err != nil {
				return cty.NilVal, err
			}
		}
		if cty.CanMapVal(members) {
			return cty.MapVal(members), nil
		}
	case !keyed(v) && to.IsListType():
		items := v.AsValueSlice()
		for i, item := range items {
			var err error
			if items[i], err = conform(item, to.ElementType()); err != nil {
				return cty.NilVal, err
			}
		}
		if cty.CanListVal(items) {
			return cty.ListVal(items), nil
		}
	}
	return convert.Convert(v, to)
}

// asList returns a tuple whose elements have one type as a list, and anything else as it is.
func asList(v cty.Value) cty.Value {
	if iterable(v) && v.Type().IsTupleType() && v.LengthInt() > 0 && cty.CanListVal(v.AsValueSlice()) {
		return cty.ListVal(v.AsValueSlice())
	}
	return v
}
