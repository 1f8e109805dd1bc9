package module

import (
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Convert applies the type's defaults and conversions to a value. One that does not fit is unknown.
func (t *Type) Convert(v cty.Value) (converted cty.Value, fits bool) {
	if t.Kind == AnyKind || t.Expr == nil {
		return v, true
	}
	if t.constraint == cty.NilType {
		t.constraint, t.defaults, _ = typeexpr.TypeConstraintWithDefaults(t.Expr.Node)
	}
	if t.defaults != nil && !v.IsNull() {
		v = t.defaults.Apply(v)
	}
	v, err := conform(v, t.constraint)
	if err != nil {
		return cty.DynamicVal, false
	}
	return v, true
}

// conform converts element by element. To unify them, cty compares every pair of their types, which
// is needless if those are all the same.
func conform(v cty.Value, to cty.Type) (cty.Value, error) {
	if !v.IsKnown() || v.IsNull() || !v.CanIterateElements() || v.LengthInt() == 0 || v.Type().IsSetType() {
		return convert.Convert(v, to)
	}
	keyed := v.Type().IsMapType() || v.Type().IsObjectType()
	switch {
	case keyed && to.IsObjectType():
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
	case keyed && to.IsMapType():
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
	case !keyed && to.IsListType():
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
