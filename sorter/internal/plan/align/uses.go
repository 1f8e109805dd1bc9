package align

import (
	"fmt"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/eval"
	"tflint-ruleset-unordered/sorter/internal/factory"
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/plan/config"
	"tflint-ruleset-unordered/sorter/internal/plan/value"
	"tflint-ruleset-unordered/sorter/internal/schema"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// useFinder follows literals through the source without evaluating it. That finds the uses which the
// verifier cannot see, because a count, a condition or a filter switches them off in this plan.
type useFinder struct {
	*aligner
	flow *flow.Analysis
	// judged holds the arguments that a literal's order reaches in this plan: those are the verifier's.
	judged    map[arrival]bool
	factories *factory.Finder
	// decodings holds the calls that decode each data file, once they are needed.
	decodings map[string][]*module.Expr
	// accesses caches members, by the first of the references.
	accesses map[*module.Expr]map[flow.Step][]*module.Expr

	// numbering holds the reads by position that number the instances of the group at hand.
	numbering map[*module.Expr]bool
	literal   *module.Expr
	seen      map[trail]bool
}

// These bound the search from one literal, whose paths can double or grow at each local.
const (
	maxTrails = 200_000
	maxDepth  = 64
)

type arrival struct {
	literal  *module.Expr
	argument value.Site
}

// trail is a use, and the call through which its module was entered, if it was.
type trail struct {
	expr *module.Expr
	path string
	call *module.Block
}

func newUseFinder(a *aligner) *useFinder {
	f := &useFinder{
		aligner: a, flow: flow.New(), factories: factory.New(), judged: map[arrival]bool{},
		accesses: map[*module.Expr]map[flow.Step][]*module.Expr{},
	}
	a.NextPass()
	for _, c := range a.Consumers {
		c.Body().Walk(f.noteArrivals)
	}
	return f
}

func (f *useFinder) noteArrivals(v *value.Value) {
	for _, at := range v.Places {
		argument := v.At
		for _, s := range at {
			if s.By == eval.Feed {
				argument = value.ArgumentOf(s.Expr)
			}
			if s.By == eval.Literal {
				f.judged[arrival{s.Expr, argument}] = true
			}
		}
	}
}

// check returns the first use that can tell the order of a group's literals, or nil.
func (f *useFinder) check(g *group) *objection {
	f.numbering = map[*module.Expr]bool{}
	for _, l := range g.lists {
		if l.Shifted != nil {
			for _, e := range l.Shifted.Numbering.Reads {
				f.numbering[e] = true
			}
		}
	}
	for _, o := range inSourceOrder(g.orders) {
		if o.By != eval.Literal {
			continue
		}
		f.literal, f.seen = o.Expr, map[trail]bool{}
		if found := f.follow(o.Expr, nil, nil); found != nil {
			return found
		}
	}
	return nil
}

// follow checks the uses of the part of e at path, which is a list in the literal's order.
func (f *useFinder) follow(e *module.Expr, path flow.Path, call *module.Block) *objection {
	for e.Parent != nil && e.Parent.Op == module.Object && flow.KeyOf(e) != e {
		e, path = e.Parent, slices.Concat(flow.Path{flow.StepOf(flow.KeyOf(e))}, path)
	}
	var uses []flow.Use
	isWholeLocal := e.Parent == nil && e.Attribute.IsLocal()
	if isWholeLocal && !e.Module().HasTwins() && !e.Module().IsTerragrunt() {
		uses = []flow.Use{{Role: flow.Passed, Expr: e, Path: path}} // See read.
	} else {
		uses = f.flow.Uses(e, path)
	}
	for _, use := range uses {
		key := trail{use.Expr, fmt.Sprintf("%q", use.Path), call}
		if f.seen[key] || isBlindToOrder(use) {
			continue
		}
		f.seen[key] = true
		if len(f.seen) > maxTrails || len(use.Path) > maxDepth {
			return &objection{reason: "its uses are too many to follow", at: value.ArgumentOf(use.Expr)}
		}
		next := f.operand
		switch {
		case use.Role == flow.Passed && use.Expr.Attribute.IsInputs():
			next = func(_ *module.Expr, path flow.Path, _ *module.Block) *objection {
				return f.received(use.Receivers, path)
			}
		case use.Expr.Parent == nil && use.Expr.IsDecoded():
			next = f.decoded
		case use.Expr.Parent == nil:
			next = f.argument
		}
		if found := next(use.Expr, use.Path, call); found != nil {
			return found
		}
	}
	return nil
}

// isBlindToOrder reports whether a use cannot tell the order of a list, or is no part of any plan.
func isBlindToOrder(use flow.Use) bool {
	isUnplanned := use.Expr.Attribute.Name == "error_message" || source.IsTest(use.Expr.File().Path)
	return use.Role == flow.Unified || use.Role == flow.Walked || isUnplanned
}

// read follows the references to a local or variable, but for those that take another member. Trying
// each would be quadratic where every resource reads a list of its own from one map.
func (f *useFinder) read(references []*module.Expr, path flow.Path, call *module.Block) *objection {
	if len(references) > 0 && len(path) > 0 && path[0] != flow.Each {
		members := f.members(references)
		if found := f.read(members[path[0]], path[1:], call); found != nil {
			return found
		}
		references = members[flow.Each]
	}
	for _, e := range references {
		if found := f.follow(e, path, call); found != nil {
			return found
		}
	}
	return nil
}

// members groups the accesses that follow references by their keys. Under Each are the other references.
func (f *useFinder) members(references []*module.Expr) map[flow.Step][]*module.Expr {
	members := f.accesses[references[0]]
	if members == nil {
		members = map[flow.Step][]*module.Expr{}
		for _, e := range references {
			key := flow.Each
			if config.IsAccessed(e) {
				key = flow.StepOf(e.Parent.Args[1])
			}
			if key != flow.Each {
				e = e.Parent
			}
			members[key] = append(members[key], e)
		}
		f.accesses[references[0]] = members
	}
	return members
}

func readersOf(v *module.Variable) []*module.Expr {
	return v.Block.Module.References(module.VariableRef, v.Name)
}

// operand checks what the expression around e does with the list.
func (f *useFinder) operand(e *module.Expr, path flow.Path, call *module.Block) *objection {
	parent, isList := e.Parent, len(path) == 0
	isLoopSource := parent.Op == module.For && parent.Loop.Source == e
	switch {
	case isList && (f.numbering[e] || !flow.OrderMatters(e)):
		return nil
	case isList && parent.Name == "merge" && parent.Spread:
		return nil
	case isList && flow.Called(parent).Effect == funcs.Lists:
		return nil // It fails in any order, as in a validation that tells a list from a map.
	case parent.IsCall("optional") && e.Attribute.Block != nil && config.VariableOf(e.Attribute.Block) != nil:
		return f.read(readersOf(config.VariableOf(e.Attribute.Block)), append(config.PathInType(parent), path...), call)
	case isList && isLoopSource && len(parent.Loop.KeyUses) == 0:
		if parent.Loop.Grouped {
			path = flow.Path{flow.Each}
		}
		return f.follow(parent, path, call)
	case parent.IsCall("flatten"), parent.Name == "concat" && parent.Spread:
		if named := slices.IndexFunc(path, func(s flow.Step) bool { return s != flow.Each }); named >= 0 {
			return f.follow(parent, path[max(named-1, 0):], call)
		}
		return f.follow(parent, nil, call)
	case !isList && parent.IsCall("setproduct"):
		return f.follow(parent, slices.Concat(flow.Path{flow.Each}, path), call)
	case parent.Op == module.Splat && parent.Args[0] == e,
		flow.Called(parent).Has(funcs.OnlyMoves | funcs.Casts), parent.IsCall("formatlist", "jsonencode", "yamlencode"),
		parent.IsCall("slice") && (!isList || f.judged[arrival{f.literal, value.ArgumentOf(e)}]),
		parent.IsCall("zipmap") && !isList:
		return f.follow(parent, path, call)
	}
	return usedBy(e)
}

// argument checks where an attribute whose whole value is e takes the list.
func (f *useFinder) argument(e *module.Expr, path flow.Path, call *module.Block) *objection {
	a, b := e.Attribute, e.Attribute.Block
	if a.IsLocal() && !a.Module.HasTwins() {
		return f.read(a.Module.References(module.LocalRef, a.Name), path, call)
	}
	if receivers := a.Receivers(); len(receivers) > 0 {
		if b != nil && b.Type == "module" {
			call = b
		}
		return f.read(readersOf(receivers[0]), path, call)
	}
	if b == nil {
		return nil // It sets a variable that is not declared.
	}
	if b.Type == "output" && b.Module != f.Root {
		return f.returned(b, path, call)
	}
	names := append(b.Path(), a.Name)
	if b.IsDynamic() {
		names = b.Path()
		readsKey := func(use *module.Expr) bool { return use.Ref == module.IteratorKeyRef }
		if i := slices.IndexFunc(b.Uses, readsKey); i >= 0 {
			return &objection{reason: positional, at: value.SiteOf(b.Uses[i])}
		}
	}
	top := b.Top()
	isResource := top.Type == "resource" && len(top.Labels) > 0
	isSet := len(path) == 0 && isResource && f.Facts(top.Labels[0], names).Nesting == schema.Set
	if isSet || f.judged[arrival{f.literal, value.ArgumentOf(e)}] {
		return nil
	}
	return usedBy(e)
}

// returned follows an output to the call that passed the list in, or else to every call of its module.
func (f *useFinder) returned(output *module.Block, path flow.Path, call *module.Block) *objection {
	calls := f.Calls[output.Module]
	if call != nil && call.Callee() == output.Module {
		calls = []*module.Block{call}
	}
	for _, c := range calls {
		if len(c.Labels) != 1 || len(output.Labels) != 1 {
			continue
		}
		within := slices.Concat(flow.Path{{Name: output.Labels[0]}}, path)
		if c.Repeater() != nil {
			within = slices.Insert(within, 0, flow.Each)
		}
		for _, reference := range c.Module.References(module.CallRef, c.Labels[0]) {
			if reference.Attribute.Name == "depends_on" {
				continue
			}
			if found := f.follow(reference, within, nil); found != nil {
				return found
			}
		}
	}
	return nil
}

func usedBy(e *module.Expr) *objection {
	user := e.Attribute.Name
	if e.Attribute.IsLocal() {
		user = "local." + user
	} else if top := e.Attribute.Block.Top(); top != nil {
		user = top.Address()
	}
	return &objection{reason: otherUseDepends + user, at: value.ArgumentOf(e)}
}
