package funcs

import (
	"iter"

	"github.com/zclconf/go-cty/cty"
)

// bytesPerPart is how much of a string counts as one part.
const bytesPerPart = 16

// Measure counts the parts of an unmarked value until they pass the limit. Whatever evaluates users' code
// bounds its values by this, since they can double in size at each local.
func Measure(v cty.Value, limit int) int {
	size := 1
	switch {
	case !v.IsKnown() || v.IsNull():
	case v.Type() == cty.String:
		size += len(v.AsString()) / bytesPerPart
	case v.CanIterateElements():
		for element := range inAnyOrder(v) {
			if size += Measure(element, limit-size); size > limit {
				break
			}
		}
	}
	return size
}

// IsWhollyKnown is the method of that name for an unmarked value, without its sorting.
func IsWhollyKnown(v cty.Value) bool {
	if !v.IsKnown() || v.IsNull() || !v.CanIterateElements() {
		return v.IsKnown()
	}
	for element := range inAnyOrder(v) {
		if !IsWhollyKnown(element) {
			return false
		}
	}
	return true
}

// inAnyOrder yields the elements of a collection. It spares sorting the names of an object.
func inAnyOrder(v cty.Value) iter.Seq[cty.Value] {
	return func(yield func(cty.Value) bool) {
		if !v.Type().IsObjectType() {
			v.ForEachElement(func(_, element cty.Value) (stop bool) { return !yield(element) })
			return
		}
		for name := range v.Type().AttributeTypes() {
			if !yield(v.GetAttr(name)) {
				return
			}
		}
	}
}
