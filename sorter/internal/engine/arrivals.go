package engine

// Package flow describes a module once for all its callers, so it follows branches that one call never
// takes and entries that a filter drops. Before a finding across a call is reported, the evaluator says
// what arrives at the sink or the read. A calling module's own variables are unknown, so that holds whatever they are.

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/eval"
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// arrival is a module as one caller sets it up.
type arrival struct {
	*eval.Evaluation
	// call is set if Root is the calling module. Otherwise Root is the module itself.
	call *module.Block
}

func arrivalFrom(caller *module.Caller, argument *module.Attribute, slot *flow.Slot) arrival {
	if argument.IsFrom(module.ModuleCall) {
		return arrival{evaluateForAnyInputs(argument.Module), argument.Block}
	}
	return arrival{Evaluation: evaluateWith(slot.Variable.Block.Module, callersInputs{caller, argument})}
}

// scopesAt returns the scopes in which e is evaluated, in the module or below the calls that lead on.
func (a arrival) scopesAt(e *module.Expr, leadOn func(*module.Module) []*module.Block) (scopes []*eval.Scope) {
	var enter func(in *eval.Instance, calls ...*module.Block)
	enter = func(in *eval.Instance, calls ...*module.Block) {
		if in.Module == e.Module() {
			scopes = append(scopes, in.ScopesAt(e)...)
			return
		}
		for _, call := range calls {
			for _, r := range in.Expand(call).All {
				if r.Callee != nil {
					enter(r.Callee, leadOn(r.Callee.Module)...)
				}
			}
		}
	}
	if a.call != nil {
		enter(a.Root, a.call)
	} else {
		enter(a.Root, leadOn(a.Root.Module)...)
	}
	return scopes
}

// scopesOf returns the scopes in which the sink of a demand may be fed from its slot.
func (c *checker) scopesOf(demand flow.Demand, from arrival) []*eval.Scope {
	return from.scopesAt(demand.Sink.Feed, func(m *module.Module) []*module.Block {
		if m == demand.Slot.Variable.Block.Module {
			return c.flow.CallsMeeting(demand, c.matters)
		}
		return c.flow.DemandingCalls(m, c.matters)
	})
}

func mayHoldSeveral(scopes []*eval.Scope, e *module.Expr) bool {
	return slices.ContainsFunc(scopes, func(s *eval.Scope) bool { return s.MayHoldSeveral(e) })
}

// whereSorted leaves out the scopes in which a switch has e come from an alternative that keeps its order:
//
//	var.by_name ? values(var.hosts) : var.names      for a call with by_name = false
func (c *checker) whereSorted(scopes []*eval.Scope, e *module.Expr) []*eval.Scope {
	return where(scopes, func(s *eval.Scope) bool { return !c.avoidsSorting(s.WayBack(e)) })
}

func (c *checker) mayHoldSeveralSorted(scopes []*eval.Scope, e *module.Expr) bool {
	return mayHoldSeveral(c.whereSorted(scopes, e), e)
}

func (c *checker) avoidsSorting(way []*module.Expr) bool {
	for i, e := range way[:len(way)-1] {
		value := c.flow.Of(e)
		if sortsAnew := value.May(module.SetKind) || e.Op == module.For && e.Loop.Key != nil; sortsAnew {
			return false
		}
		if e.Op == module.Conditional && !value.Order().IsKept() && c.flow.Of(way[i+1]).Order().IsKept() {
			return true
		}
	}
	return false
}

// mayShift reports whether a read by position is ever made, of a list with several members. e has the
// module that the read is reported in as its root.
func (c *checker) mayShift(e *eval.Evaluation, read flow.Misread) bool {
	from := arrival{Evaluation: e}
	if read.At != read.Expr {
		from.call = read.At.Attribute.Block
	}
	return shiftsIn(c.whereSorted(from.scopesAt(read.List, c.flow.ReadingCalls), read.List), read) || e.Spent()
}

func shiftsIn(scopes []*eval.Scope, read flow.Misread) bool {
	if read.How == flow.ByCount {
		scopes = slices.DeleteFunc(scopes, func(s *eval.Scope) bool {
			counted := s.Expand(read.Expr.Attribute.Block.Top())
			return len(counted.All) < 2 && counted.Feed.Value.IsKnown()
		})
	}
	return mayHoldSeveral(scopes, read.List)
}

// isSparedByChild reports whether a sink that a child module feeds is never given two sorted members.
func (c *checker) isSparedByChild(sink flow.Sink, losses []flow.Loss) bool {
	isFromChild := func(l flow.Loss) bool {
		return l.Detour != nil && l.Detour.Ref == module.CallRef || l.Expr != nil && l.Expr.Module() != sink.Module()
	}
	hasSeveralSorted := func(scopes []*eval.Scope) bool { return c.mayHoldSeveralSorted(scopes, sink.Feed) }
	return slices.ContainsFunc(losses, isFromChild) && noInputShows(sink.Feed, hasSeveralSorted)
}

// noInputShows reports whether a feed is evaluated, but never so that a loss shows, whatever its module is given.
func noInputShows(feed *module.Expr, shows func([]*eval.Scope) bool) bool {
	e := evaluateForAnyInputs(feed.Module())
	scopes := e.Root.ScopesAt(feed)
	return len(scopes) > 0 && !shows(scopes) && !e.Spent()
}

// mayGetSeveral reports whether a caller may give the sink of a demand several members. A module may have several
// resources, of which a call switches on one.
func (c *checker) mayGetSeveral(d flow.Demand, from arrival) bool {
	return c.mayHoldSeveralSorted(c.scopesOf(d, from), d.Sink.Feed) || from.Spent()
}
