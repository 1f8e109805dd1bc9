package verify

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/eval"
)

// verdict is how two trees differ. Of two verdicts, the greater counts.
type verdict int

const (
	same verdict = iota
	// unsure means that they differ at most in what is unknown.
	unsure
	// reordered means that a list which must stay has moved, and hidden that only what is sensitive differs.
	reordered
	hidden
	differs
	// fails means that only the new tree holds an error, and void that the old one does.
	fails
	void
)

func compare(before, after *node) verdict {
	switch {
	case before.hasFailure():
		return void
	case after.hasFailure() && before.mayFail():
		return unsure
	case after.hasFailure():
		return fails
	}
	return contrast(before, after)
}

func (n *node) hasFailure() bool {
	return n.kind == failure || slices.ContainsFunc(n.items, (*node).hasFailure)
}

func (n *node) mayFail() bool {
	return n.term != nil && n.term.MayClash() || slices.ContainsFunc(n.items, (*node).mayFail)
}

func contrast(before, after *node) verdict {
	switch {
	case before.hash() == after.hash():
		return same
	case before.kind == unknown, after.kind == unknown:
		return unsure
	case before.kind != after.kind, before.text != after.text, !slices.Equal(before.names, after.names):
		return differs
	case len(before.items) != len(after.items):
		// Unknown elements may turn out to be repeats, which only one side drops yet.
		if before.hasUnknown() || after.hasUnknown() {
			return max(unsure, contrastUnordered(before.items, after.items))
		}
		return differs
	case before.isHidden != after.isHidden:
		return hidden
	case before.mayMove && after.mayMove:
		return contrastUnordered(before.items, after.items)
	case after.isUnsettled:
		return max(unsure, contrastUnordered(before.items, after.items))
	}
	worst := same
	for i := range before.items {
		worst = max(worst, contrast(before.items[i], after.items[i]))
	}
	if worst > reordered && before.kind == list && contrastUnordered(before.items, after.items) <= unsure {
		return reordered
	}
	return worst
}

func (n *node) hasUnknown() bool {
	return n.kind == unknown || slices.ContainsFunc(n.items, (*node).hasUnknown)
}

// maxPairs bounds the search for the partners of elements that have no exact one.
const maxPairs = 1 << 14

// contrastUnordered compares two lists as multisets. Unknowns may fit several partners, so an element
// without an exact one is only asked to have some partner that it may equal.
func contrastUnordered(before, after []*node) verdict {
	lost, gained := without(before, after), without(after, before)
	isExact := !slices.ContainsFunc(slices.Concat(lost, gained), (*node).hasUnknown)
	switch {
	case len(lost)+len(gained) == 0:
		return same
	case isExact && (len(lost) != len(gained) || len(lost)*len(gained) > maxPairs):
		return differs
	case isExact:
		return max(nearest(lost, gained, contrast), nearest(gained, lost, contrastBack))
	case len(before)*len(after) > maxPairs:
		return unsure
	}
	return max(unsure, nearest(lost, after, contrast), nearest(gained, before, contrastBack))
}

func contrastBack(after, before *node) verdict { return contrast(before, after) }

// nearest returns the worst verdict that an element gets beside its best partner.
func nearest(elements, partners []*node, judge func(element, partner *node) verdict) (worst verdict) {
	for _, element := range elements {
		best := differs
		for _, partner := range partners {
			best = min(best, judge(element, partner))
		}
		worst = max(worst, best)
	}
	return worst
}

// without returns the elements that are left once each of the others has taken its equal away.
func without(elements, others []*node) (left []*node) {
	counts := map[uint64]int{}
	for _, other := range others {
		counts[other.hash()]++
	}
	for _, element := range elements {
		if counts[element.hash()]--; counts[element.hash()] < 0 {
			left = append(left, element)
		}
	}
	return left
}

// hash returns a number that equal trees share, in any order of the lists that may move.
func (n *node) hash() uint64 {
	if n.sum != 0 {
		return n.sum
	}
	sum := eval.Mix(uint64(n.kind), eval.Label(n.text))
	if n.isHidden {
		sum++
	}
	for _, name := range n.names {
		sum = eval.Mix(sum, eval.Label(name))
	}
	for _, item := range n.items {
		if n.mayMove {
			sum += eval.Mix(0, item.hash())
		} else {
			sum = eval.Mix(sum, item.hash())
		}
	}
	n.sum = sum
	return sum
}
