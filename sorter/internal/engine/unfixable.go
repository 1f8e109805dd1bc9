package engine

import (
	"cmp"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// whyNoModeFixes says why the rewriter need not even be asked, or returns "".
func (c *checker) whyNoModeFixes(t *target) string {
	if t.sorter != nil {
		return "the source has no written order here; if it is a list in an order that you mean, " +
			"iterate that list, and if not, write sort() to say so"
	}
	return cmp.Or(c.whyOutOfReach(t), whyConverted(t))
}

// whyOutOfReach says why there is no fix if the order is lost on a detour, or returns "".
func (c *checker) whyOutOfReach(t *target) string {
	for _, loss := range c.flow.FeedOrder(t.sink).Lost() {
		switch e := loss.Detour; {
		case e == nil:
		case e.Ref == module.CallRef:
			return "the value passes through module." + e.Name + ", which hands it back sorted; " +
				"give that module a list and have it return one, or iterate a list of the keys here"
		case e.IsCall("range"):
			return "range() walks the sorted list by position; iterate the map itself, and run the check again"
		case e.Name == "uuid":
			return "the keys are random; iterate the list itself"
		default:
			return "the order passes through " + e.Name + "(), which no fix follows; " +
				"write a for expression in its place, and run the check again"
		}
	}
	return ""
}

// whyConverted says why there is no fix if a type constraint makes the set, or returns "". A list in
// its place would keep repeats, and change the value for everyone who reads it.
func whyConverted(t *target) string {
	for _, loss := range t.losses {
		switch e := loss.Expr; {
		case e == nil:
		case typedBy(e) != "" && e.Attribute.Block.Type == "output":
			return "the type of " + typedBy(e) + " is part of its module's interface; " +
				"make it a list there by hand, and iterate distinct() of it"
		case flow.Called(e).Effect == funcs.Converts:
			return "convert() makes the set; convert to a list by hand, and iterate distinct() of it"
		}
	}
	return ""
}
