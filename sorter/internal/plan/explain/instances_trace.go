package explain

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"tflint-ruleset-unordered/sorter/internal/eval"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/plan/config"
	"tflint-ruleset-unordered/sorter/internal/plan/match"
	"tflint-ruleset-unordered/sorter/internal/plan/read"
	"tflint-ruleset-unordered/sorter/internal/plan/value"
)

// Numbering is how the instances of a block get their addresses.
type Numbering struct {
	// Reads are the expressions that read the shifting lists by position.
	Reads []*module.Expr
	// IsPlain is set if positions serve for nothing else: they are no values, and read no other list.
	IsPlain bool
	// Obstacle says why no order of those lists gives each deployed instance its values back, if none does.
	Obstacle string
}

func (found *shift) hints(f *match.Family) match.Hints {
	lists := found.positions.Lists
	if !f.IsCounted() {
		return match.Hints{IsNumbered: len(lists) > 0}
	}
	hints := match.Hints{IsNumbered: found.positions.AsValues}
	if slices.ContainsFunc(lists, func(l *config.IndexedList) bool { return len(l.Value.Items) > 0 }) {
		hints.Travels = func(m *match.Member, telling match.Leaves, staying *value.Value) bool {
			return slices.ContainsFunc(lists, func(l *config.IndexedList) bool {
				return feeds(l, m, telling) && feeds(l, m, match.Leaves{"": staying})
			})
		}
	}
	return hints
}

// feeds reports whether the element that a counted instance reads from a list shows in some of its values.
func feeds(l *config.IndexedList, m *match.Member, values match.Leaves) bool {
	index, err := strconv.Atoi(m.Key)
	if err != nil || index < 0 || len(l.Value.Items) == 0 {
		return false
	}
	// element() wraps around.
	return l.Value.Items[index%len(l.Value.Items)].Contains(func(part *value.Value) bool {
		if part.Kind != value.Scalar || part.IsEmpty() {
			return false
		}
		for _, leaf := range values {
			if strings.Contains(words(leaf.Text), words(part.Text)) {
				return true
			}
		}
		return false
	})
}

// words spaces a text out so that only whole words of it match: "a" is in "zone-a" and not in "data".
func words(text string) string {
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return " " + strings.Join(strings.FieldsFunc(text, isGap), " ") + " "
}

// traceShift finds the lists that set the order of the instances, and what the deployed order asks of them.
func (s *shifts) traceShift(found *shift) {
	l := found.list
	l.Demand = &Demand{}
	numbering := &l.Shifted.Numbering
	order, isWhole := found.order()
	if found.repeated == nil {
		return
	}
	b := found.repeated.Block
	feed := b.Repeater()
	l.Cause, l.Demand.Block = Cause{List: value.ArgumentOf(feed), By: eval.Computed, Origin: value.SiteOf(feed)}, b
	if s.isStale(found) {
		l.Cause.Stale = true
		return
	}
	numbering.IsPlain = s.findShifting(found, len(order)) && !found.positions.AsValues
	if len(found.shifting) == 0 {
		numbering.Obstacle = "no list was found whose positions number the instances"
		return
	}
	l.Demand.IsPossible = true
	for i, list := range found.shifting {
		cause, fitting := l.Cause, order
		if len(list.Value.Items) != len(order) {
			fitting = nil
		}
		wanted, isPossible := cause.trace(list.Value, fitting)
		if cause.Origin.File == nil {
			cause.Origin = value.SiteOf(list.Reads[0])
		}
		isPossible = isPossible && fitting != nil
		// The first list is the one to name, unless another stands in the way.
		if i == 0 || l.Demand.IsPossible && !isPossible {
			l.Cause = cause
		}
		l.Demand.Wanted, l.Demand.IsPossible = append(l.Demand.Wanted, wanted...), l.Demand.IsPossible && isPossible
		l.Demand.IsBlind = l.Demand.IsBlind || isIndistinct(list.Value)
		numbering.Reads = append(numbering.Reads, list.Reads...)
	}
	if !isWhole {
		numbering.Obstacle = "an element is removed, and the ones behind it move up whatever their order"
	}
}

// isStale reports whether the source gives other instances than the plan has, as it does once it is aligned.
func (s *shifts) isStale(found *shift) bool {
	if len(found.repeated.All) != len(found.list.Planned) {
		return true
	}
	for _, m := range found.Members {
		for _, change := range m.Changes {
			if found.Heirs[m] != m && change.IsPlanned() && !s.gives(found, change) {
				return true
			}
		}
	}
	return false
}

func (s *shifts) gives(found *shift, change *read.Change) bool {
	if _, body := s.Source(change); body != nil {
		deployed, planned := change.Values()
		return match.Yields(body, planned, deployed)
	}
	// Of a module that is not at hand, only the arguments are known.
	isFollowed := func(list *config.IndexedList) bool { return found.follows(list, len(found.list.Planned)) }
	isAtHand := found.repeated.Block.Type != "module" || found.repeated.Block.Callee() != nil
	return !isAtHand && found.IsCounted() && slices.ContainsFunc(found.positions.Lists, isFollowed)
}

// findShifting picks the lists that shift from those that are read by position, and reports whether that is
// all of them. Reading the instances of a block that shifts is reading its lists.
func (s *shifts) findShifting(found *shift, elements int) (areAll bool) {
	areAll = true
	for _, list := range found.positions.Lists {
		switch leader := s.at(list.Of); {
		case leader != nil && len(leader.shifting) > 0:
			for _, inherited := range leader.shifting {
				if !slices.Contains(found.shifting, inherited) {
					found.shifting = append(found.shifting, inherited)
				}
			}
		case len(found.positions.Lists) == 1 || found.follows(list, elements):
			found.shifting = append(found.shifting, list)
		default:
			areAll = false
		}
	}
	return areAll
}

// follows reports whether the instances that move follow the elements of a list.
func (found *shift) follows(list *config.IndexedList, elements int) bool {
	if !found.IsCounted() {
		return len(list.Value.Items) == elements
	}
	for _, m := range found.Members {
		if found.HasMoved(m) {
			if _, planned := found.Heirs[m].Leaves(); !feeds(list, found.Heirs[m], found.Telling(planned)) {
				return false
			}
		}
	}
	return true
}

// order returns the planned positions in deployed order, followed by the new ones, and whether each deployed
// position is among them. Several instances may share one, as "1-web-0" and "1-web-1" do.
func (found *shift) order() (order []int, isWhole bool) {
	moved := found.Members[slices.IndexFunc(found.Members, found.HasMoved)]
	place, _ := match.Step(moved.Key, found.Heirs[moved].Key)
	numberOf := func(m *match.Member) int {
		if numbers := match.Numbers(m.Key); place < len(numbers) {
			return numbers[place]
		}
		return -1
	}
	planned, heirs := map[int]bool{}, map[int]int{}
	for _, m := range found.Members {
		if m.IsPlanned() {
			planned[numberOf(m)] = true
		}
		if heir := found.Heirs[m]; heir != nil {
			heirs[numberOf(m)] = numberOf(heir)
		}
	}
	numbers := slices.Sorted(maps.Keys(planned))
	for _, deployed := range slices.Sorted(maps.Keys(heirs)) {
		if position, _ := slices.BinarySearch(numbers, heirs[deployed]); planned[heirs[deployed]] {
			order, planned[heirs[deployed]] = append(order, position), false
		}
	}
	for position, number := range numbers {
		if planned[number] {
			order = append(order, position)
		}
	}
	isRemoved := func(m *match.Member) bool { return m.IsDeployed() && found.Heirs[m] == nil }
	return order, !slices.ContainsFunc(found.Members, isRemoved)
}
