package retype

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
	"tflint-ruleset-unordered/sorter/internal/rewrite/local"
)

// A read seldom stands alone: var.x == null ? {} : var.x, try(each.value.x, {}).

// alternativesTo returns all the results that the parent of e chooses from, if e is one of them, and
// whether it converts them to one type.
func alternativesTo(e *module.Expr) (alternatives []*module.Expr, areUnified bool) {
	switch parent := e.Parent; {
	case parent.IsCall("try", "coalesce"):
		return parent.Args, parent.Name == "coalesce"
	case parent != nil && parent.Op == module.Conditional && parent.Args[0] != e:
		return parent.Args[1:], true
	}
	return nil, false
}

// resultsOf returns what e chooses from, at any depth, or else e itself.
func resultsOf(e *module.Expr) (results []*module.Expr) {
	if len(e.Args) > 0 {
		alternatives, _ := alternativesTo(e.Args[len(e.Args)-1])
		for _, alternative := range alternatives {
			results = append(results, resultsOf(alternative)...)
		}
	}
	if results == nil {
		return []*module.Expr{e}
	}
	return results
}

// isRead reports whether e yields one of the changing inputs, or else nothing.
func (t *retyping) isRead(e *module.Expr) bool {
	return !slices.ContainsFunc(resultsOf(e), func(result *module.Expr) bool {
		return !flow.IsBlank(result) && !slices.Contains(t.reads, result)
	})
}

// isUnified reports whether the members of e are converted to one type. Records of different shapes
// then become maps, in which a key would turn the numbers beside it into strings.
func isUnified(e *module.Expr) bool {
	for {
		alternatives, areUnified := alternativesTo(e)
		if alternatives == nil || areUnified {
			return areUnified
		}
		e = e.Parent
	}
}

func hasBlankFallback(e *module.Expr) bool {
	return e.IsCall("try", "coalesce") && len(e.Args) == 2 && flow.IsBlank(e.Args[1])
}

func fallsBackOnList(read *module.Expr) bool {
	others, _ := alternativesTo(read)
	if read.IsCall("lookup") && len(read.Args) == 3 {
		others = read.Args[2:]
	}
	return slices.ContainsFunc(others, func(other *module.Expr) bool { return other.Op == module.Tuple })
}

// takesListsToo reports whether the inputs are untyped, and no read would fail on a list.
func (t *retyping) takesListsToo() bool { return t.passesUnless(rejectsList) }

// takesEmptyList is takesListsToo for a list with no elements, which no body of a loop or block gets to reject.
func (t *retyping) takesEmptyList() bool {
	return t.passesUnless(func(read *module.Expr) bool {
		return rejectsList(read) && len(code.BoundAt(read, code.Scope{})) == 0
	})
}

// passesUnless reports whether neither a type nor one of the reads rejects a value.
func (t *retyping) passesUnless(rejects func(read *module.Expr) bool) bool {
	isTyped := func(slot *flow.Slot) bool { return !isUntyped(slot) }
	return !slices.ContainsFunc(t.Slots, isTyped) && !slices.ContainsFunc(slices.Concat(t.reads, t.outermostReads()), rejects)
}

func rejectsList(read *module.Expr) bool {
	others, areUnified := alternativesTo(read)
	isBesideMap := areUnified && slices.ContainsFunc(others, func(e *module.Expr) bool { return e.Op == module.Object })
	needsKeys := read.Parent.IsCall("keys", "values", "merge", "tomap", "lookup")
	makesInstances := read.Parent == nil && isIterated(read) && !feedsBlock(read)
	return (isBesideMap || needsKeys || makesInstances) && !local.IsCaught(read)
}

// isIndexed reports whether a loop over a read calls its key an index.
func isIndexed(read *module.Expr) bool {
	loop := read.Parent
	return loop != nil && loop.Op == module.For && loop.Loop.Source == read &&
		slices.Contains([]string{"i", "j", "idx", "index"}, loop.Loop.KeyName)
}

func hasOwnDefault(e *module.Expr) bool {
	return e.IsCall("lookup") && len(e.Args) == 3 && !flow.IsBlank(e.Args[2])
}

// outermostReads returns the reads with the fallbacks around them, inner ones first.
func (t *retyping) outermostReads() []*module.Expr {
	outer := make([]*module.Expr, len(t.reads))
	for i, read := range t.reads {
		outer[i] = t.outermost(read)
	}
	return local.InnerFirst(module.Unique(outer))
}

// outermost returns the largest expression around a read that yields only changing inputs, or nothing.
// It takes in a conditional only on the way to a block, which sees no type.
func (t *retyping) outermost(read *module.Expr) *module.Expr {
	e := read
	for hasBlankFallback(e.Parent) && e.Parent.Args[0] == e {
		e = e.Parent
	}
	feed := e.Attribute.Expr
	isResult := feedsBlock(feed) && slices.Contains(resultsOf(feed), read)
	if !t.isSet && isResult && t.isRead(feed) {
		return feed
	}
	return e
}

// swapEmptyMapsIn turns the {} among the alternatives of e into [].
func (t *retyping) swapEmptyMapsIn(e *module.Expr) error {
	for _, result := range resultsOf(e) {
		if result.IsCall("lookup") && len(result.Args) == 3 {
			result = result.Args[2]
		}
		if flow.IsBlank(result) && !result.IsNull() {
			if err := t.swapEmptyMap(result); err != nil {
				return err
			}
		}
	}
	return nil
}

// swapEmptyMap declines if the old map of a caller would clash with the [], unnoticed.
func (t *retyping) swapEmptyMap(empty *module.Expr) error {
	if t.takesOldMaps() && empty.Op != module.Tuple && isUnified(empty) && local.IsCaught(empty) {
		return t.DeclineAt(empty, hiddenFailure)
	}
	t.Put(empty, code.Tuple())
	return nil
}

// requireOtherResultsUnchanged declines if the old map of a caller would change a value, unnoticed.
func (t *retyping) requireOtherResultsUnchanged(adapted []*module.Expr) error {
	if !t.takesOldMaps() {
		return nil
	}
	for _, e := range adapted {
		if t.mayConvertOtherResult(e) {
			return t.DeclineAt(e, "the input is untyped, and a caller that still passes a map would get no error from "+
				"this conditional, but other types in its other result; declare its type first")
		}
	}
	return nil
}

// mayConvertOtherResult reports whether the type of e has a say in that of another result of a conditional. A
// conditional drops the error of the result that it does not pick, and then leaves the other one unconverted:
//
//	var.on ? { web = { port = 80 } } : var.ports      port is "80" only while var.ports holds strings
func (t *retyping) mayConvertOtherResult(e *module.Expr) bool {
	for ; e.Parent != nil; e = e.Parent {
		isResult := e.Parent.Op == module.Conditional && e.Parent.Args[0] != e
		if isResult && !t.isRead(e.Opposite()) && !t.holdsOnlyStrings(t.Of(e.Opposite()), maxStringDepth) {
			return true
		}
	}
	return false
}

// maxStringDepth ends the look into untyped values, which have no bottom.
const maxStringDepth = 4

func (t *retyping) holdsOnlyStrings(v flow.Value, depth int) bool {
	return !slices.ContainsFunc(v.Filled(), func(s *flow.Shape) bool {
		if s.Kind.IsPrimitive() || s.Kind == module.AnyKind || depth == 0 {
			return s.Kind != module.StringKind
		}
		return !t.holdsOnlyStrings(t.Elements(flow.Value{s}), depth-1)
	})
}
