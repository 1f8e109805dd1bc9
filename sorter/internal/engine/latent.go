package engine

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/eval"
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/schema"
)

// A finding is latent if the module sorts, but no written order is shown to be lost today. One edit can
// change that, so the finding and its fix stay. It is a notice whatever a move would do, and says why.

// maxWrappers is through how many modules a value is followed up to its callers.
const maxWrappers = 4

const (
	oneOfItsOwn       = "That cannot show yet: the values written here leave one member at most."
	oneFromEachCaller = "That cannot show yet: no caller in reach gives it more than one member."
	switchedOff       = "That cannot show yet: each caller and tfvars file in reach switches this call off."
	oneByName         = "That cannot show while the filter finds one member, as a lookup by name usually does."
	oneDigitKeys      = "That cannot show yet: the indexes stay below 10."
	unreadPosition    = "For now that changes no plan, since nothing reads the result."
)

// makeLatent leaves a finding as it is if there is no reason.
func makeLatent(f *Finding, why string) {
	if why != "" {
		f.Severity, f.Message = Notice, f.Message+" "+why
	}
}

// mayBeLatent leaves a list alone that the user has ranked.
func (c *checker) mayBeLatent(t *target) bool { return !c.factsOf(t).IsConfigured && !c.seeksOnlyFixes }

// temper lowers the finding of a sink after it is weighed.
func (c *checker) temper(f *Finding, t *target) {
	facts, feed := c.factsOf(t), t.sink.Feed
	hasSeveral := func(scopes []*eval.Scope) bool { return mayHoldSeveral(scopes, feed) }
	switch {
	case !c.mayBeLatent(t):
	case t.sorter == feed && flow.IndexesFewBlocks(feed):
		makeLatent(f, oneDigitKeys)
	case t.sorter != nil:
		// No one is known to have written an order, and sorting steadies one that a provider returns.
		// So the cost of a move raises nothing here, unless the order has a meaning of its own.
		if facts.Weight == schema.Ordinary {
			f.Severity = Notice
		}
	case c.hasOneDigitKeys(c.flow.FeedOrder(t.sink)):
		makeLatent(f, oneDigitKeys)
	case c.flow.IsPickedByName(feed):
		makeLatent(f, oneByName)
	case f.Severity == Notice:
		// The other reasons take evaluation and a search for callers, and could lower nothing.
	case noInputShows(feed, hasSeveral):
		makeLatent(f, oneOfItsOwn)
	case c.showsByItself(t):
	case c.flow.IsGivenOneAtMost(feed), noPrivateCallerShows(feed, hasSeveral, nil):
		makeLatent(f, oneFromEachCaller)
	}
}

// showsByItself reports whether a module's own values lose their order, whatever its callers pass.
func (c *checker) showsByItself(t *target) bool {
	if t.rule == ruleInput {
		return false
	}
	_, orders, _ := c.ordersOf(t)
	return t.rule == ruleLiteral || orders.Written != nil
}

// whySwitchedOff returns why the finding at an argument is latent, or "".
func whySwitchedOff(argument *module.Attribute) string {
	if !argument.IsFrom(module.ModuleCall) || argument.Block.Repeater() == nil {
		return ""
	}
	callers := argument.Module.PrivateCallers()
	if argument.Module.HasTfvars() {
		callers = argument.Module.AllCallers()
	}
	isMade := func(scopes []*eval.Scope) bool { return len(scopes) > 0 }
	if noCallerShows(callers, argument.Expr, isMade, nil) {
		return switchedOff
	}
	return ""
}

// whyNoShift returns why a read by position is latent, or "".
func (c *checker) whyNoShift(read flow.Misread) string {
	shifts := func(scopes []*eval.Scope) bool { return shiftsIn(scopes, read) }
	var calls []*module.Block
	if read.At != read.Expr {
		calls = append(calls, read.At.Attribute.Block)
	}
	isInCallee := len(calls) == 0 || calls[0].Callee() == read.List.Module()
	switch {
	case read.IsUnread:
		return unreadPosition
	case c.hasOneDigitKeys(read.Sorted.Order()):
		return oneDigitKeys
	case c.flow.IsGivenOneAtMost(read.List), isInCallee && noPrivateCallerShows(read.List, shifts, calls):
		return oneFromEachCaller
	}
	return ""
}

func (c *checker) hasOneDigitKeys(order flow.Order) bool {
	losesMore := func(l flow.Loss) bool { return !c.flow.HasOneDigitKeys(l) }
	return len(order.Lost()) > 0 && !order.IsResorted() && order.LastMerge() == nil &&
		!slices.ContainsFunc(order.Lost(), losesMore)
}

// noPrivateCallerShows reports whether a module is private, and none of its callers makes a loss at e show.
// That module is the one of e, or else the one from which some calls lead down to it.
func noPrivateCallerShows(e *module.Expr, shows func([]*eval.Scope) bool, calls []*module.Block) bool {
	return noCallerShows(topModule(e, calls).PrivateCallers(), e, shows, calls)
}

func topModule(e *module.Expr, calls []*module.Block) *module.Module {
	if len(calls) > 0 {
		return calls[0].Module
	}
	return e.Module()
}

// noCallerShows is noPrivateCallerShows for any callers of that module, of which there must be one.
func noCallerShows(
	callers []*module.Caller, e *module.Expr, shows func([]*eval.Scope) bool, calls []*module.Block,
) bool {
	showsIn := func(evaluation *eval.Evaluation, way []*module.Block) bool {
		leadOn := func(from *module.Module) []*module.Block {
			return where(way, func(call *module.Block) bool { return call.Module == from })
		}
		return shows(arrival{Evaluation: evaluation}.scopesAt(e, leadOn)) || evaluation.Spent()
	}
	return len(callers) > 0 && !slices.ContainsFunc(callers, func(caller *module.Caller) bool {
		if caller.Kind != module.ModuleCall {
			return showsIn(evaluateWith(topModule(e, calls), callersInputs{caller: caller}), calls)
		}
		above, way := caller.Block.Module, slices.Concat([]*module.Block{caller.Block}, calls)
		isCycle := above == e.Module() || slices.ContainsFunc(calls, func(b *module.Block) bool { return b.Module == above })
		if isCycle || len(way) > maxWrappers {
			return true
		}
		return showsIn(evaluateForAnyInputs(above), way) && !noPrivateCallerShows(e, shows, way)
	})
}
