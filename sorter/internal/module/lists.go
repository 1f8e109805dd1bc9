package module

import "slices"

// Unique removes the repeats from items, in place.
func Unique[T comparable](items []T) []T {
	if len(items) < 2 {
		return items
	}
	seen := make(map[T]bool, len(items))
	return slices.DeleteFunc(items, func(item T) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}

// listOf returns a list of one item, or none for nil.
func listOf[T any](item *T) []*T {
	if item == nil {
		return nil
	}
	return []*T{item}
}

// addTo keeps each list free of repeats. Those come in runs, one for each unit, so it looks from the end.
func addTo[K, V comparable](lists map[K][]V, key K, item V) {
	for _, other := range slices.Backward(lists[key]) {
		if other == item {
			return
		}
	}
	lists[key] = append(lists[key], item)
}
