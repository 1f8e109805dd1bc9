package eval

import (
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// Instance is one instance of a module.
type Instance struct {
	// shared is the same for all instances.
	shared *Evaluation
	Module *module.Module
	// State is nil if nothing is known beyond the files.
	State State
	// caller is nil in the root.
	caller *Repetition
	// readBy is set if Module is the scope of a file of a unit or a component.
	readBy *module.Caller
	Top    *Scope
	named  map[string]*Term
	series map[*module.Block]*Series
}

func (c *Evaluation) newInstance(m *module.Module, state State, caller *Repetition) *Instance {
	in := &Instance{
		shared: c, Module: m, State: state, caller: caller,
		named: map[string]*Term{}, series: map[*module.Block]*Series{},
	}
	in.Top = &Scope{Instance: in}
	return in
}

// Series holds the instances of a resource or a module call.
type Series struct {
	// Feed is the value of count or for_each, or nil.
	Feed  *Term
	All   []*Repetition
	byKey map[string]*Repetition
	// failed is set if Feed is an error or null, so that the module does not plan.
	failed bool
}

// Repetition is one instance of a resource or a module call.
type Repetition struct {
	Block   *module.Block
	Key     string
	Address string
	Scope   *Scope
	// Callee is set for a call whose module is at hand.
	Callee *Instance
}

// Prefix returns what the addresses in the instance start with.
func (in *Instance) Prefix() string {
	if in.caller == nil {
		return ""
	}
	return in.caller.Address + "."
}

// Expand lists the instances of a top-level block. Where the files do not say which there are, they
// are those of the State, or one that stands for all.
func (in *Instance) Expand(b *module.Block) *Series {
	if s := in.series[b]; s != nil {
		return s
	}
	s := &Series{byKey: map[string]*Repetition{}}
	in.series[b] = s
	add := func(key, value *Term) {
		if in.State == nil && !in.shared.spend(instanceCost) {
			return
		}
		r := &Repetition{Block: b, Address: in.Prefix() + b.Address(), Scope: in.Top.within(nil, b, key, value)}
		switch r.Key, _ = module.KeyText(key.Value); {
		case b.Feed() != nil:
			r.Address += "[" + strconv.Quote(r.Key) + "]"
		case s.Feed != nil:
			r.Address += "[" + r.Key + "]"
		}
		if callee := calleeOf(b); callee != nil && !in.descendsFrom(callee) {
			r.Callee = in.shared.newInstance(callee, in.known().Callee(b.Address(), r.Key), r)
		}
		s.All, s.byKey[r.Key] = append(s.All, r), r
	}
	feed := b.Repeater()
	if feed == nil {
		add(computed(cty.DynamicVal, nil), nil)
		return s
	}
	s.Feed = in.Top.Eval(feed)
	text, _ := module.KeyText(s.Feed.Value)
	count, err := strconv.Atoi(text)
	isCounted := b.Feed() == nil && err == nil
	hasKnownKeys := IsKeyed(s.Feed.Value) || s.Feed.Value.IsWhollyKnown()
	switch {
	case isCounted && count <= max(maxUnplanned, len(in.known().Keys(b.Address()))):
		for i := range count {
			add(computed(cty.NumberIntVal(int64(i)), feed), nil)
		}
	case b.Feed() != nil && IsIterable(s.Feed.Value) && hasKnownKeys:
		for _, e := range s.Feed.Entries() {
			add(s.Feed.keyOf(e), e.Term)
		}
	default:
		s.failed = s.Feed.Failed || s.Feed.Value.IsNull()
		s.Feed = opaque(feed, s.Feed)
		for _, name := range in.known().Keys(b.Address()) {
			key := computed(cty.StringVal(name), feed)
			if i, err := strconv.ParseInt(name, 10, 64); err == nil && b.Feed() == nil {
				key.Value = cty.NumberIntVal(i)
			}
			add(key, opaque(feed, s.Feed, key))
		}
		if s.All == nil {
			add(s.Feed, s.Feed)
		}
	}
	return s
}

// maxUnplanned bounds a count that the State does not bear out.
const maxUnplanned = 1024

func calleeOf(b *module.Block) *module.Module {
	if b.Type != "module" {
		return nil
	}
	return b.Callee()
}

func (in *Instance) descendsFrom(m *module.Module) bool {
	return in.Module == m || in.caller != nil && in.caller.Scope.descendsFrom(m)
}
