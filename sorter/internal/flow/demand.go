package flow

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// Demand is an input whose order decides that of a sink, in its module or in one below.
type Demand struct {
	Slot *Slot
	Sink Sink
	// Listed is set if the slot has an order list that reaches the sink.
	Listed bool
}

// Demands returns a module's demands by the sinks that pass matters, which must always give the
// same answer for one sink.
func (a *Analysis) Demands(m *module.Module, matters func(Sink) bool) []Demand {
	demands, ok := a.demands[m]
	if ok {
		return demands
	}
	a.demands[m] = nil // what a cycle sees
	for _, sink := range a.Sinks(m) {
		if !matters(sink) {
			continue
		}
		for _, loss := range a.FeedOrder(sink).Lost() {
			if loss.Slot != nil {
				demands = append(demands, Demand{loss.Slot, sink, loss.Cause == Listed})
			}
		}
	}
	for _, call := range a.DemandingCalls(m, matters) {
		for _, below := range a.Demands(call.Callee(), matters) {
			demands = append(demands, a.passedUp(call, below)...)
		}
	}
	a.demands[m] = module.Unique(demands)
	return a.demands[m]
}

// DemandingCalls returns a module's calls of modules that have demands.
func (a *Analysis) DemandingCalls(m *module.Module, matters func(Sink) bool) []*module.Block {
	return m.CallsOf(func(callee *module.Module) bool { return len(a.Demands(callee, matters)) > 0 })
}

// CallsMeeting returns the calls by which a wrapper hands the slot of one of its demands on to the sink.
func (a *Analysis) CallsMeeting(demand Demand, matters func(Sink) bool) []*module.Block {
	calls := slices.Clone(a.DemandingCalls(demand.Slot.Variable.Block.Module, matters))
	return slices.DeleteFunc(calls, func(call *module.Block) bool {
		leadsUp := func(below Demand) bool { return slices.Contains(a.passedUp(call, below), demand) }
		return !slices.ContainsFunc(a.Demands(call.Callee(), matters), leadsUp)
	})
}

// passedUp returns the demands on the inputs of a wrapper that it hands on to a demand of its child.
func (a *Analysis) passedUp(call *module.Block, below Demand) (demands []Demand) {
	argument := call.Attribute(below.Slot.Variable.Name)
	if argument == nil {
		return nil
	}
	given := a.In(a.At(argument.Expr, below.Slot.Path))
	var slots []*Slot
	for _, loss := range given.Order().Lost() {
		slots = append(slots, loss.Slot)
	}
	for _, shape := range given {
		// A list becomes a set by the callee's type, unless it is passed as its own order list.
		isList := shape.Slot != nil && shape.Slot.Settled() == module.ListKind && below.Slot.Type.Kind == module.SetKind
		if isList && (!below.Listed || !a.passes(argument, below.Slot, shape.Slot)) {
			slots = append(slots, shape.Slot)
		}
	}
	for _, slot := range module.Unique(slots) {
		if slot != nil && slot.Variable.Block.Module == call.Module {
			isListed := below.Listed && a.passes(argument, below.Slot, slot.OrderList())
			demands = append(demands, Demand{slot, below.Sink, isListed})
		}
	}
	return demands
}

// passes reports whether a call hands own, which may be nil, on to the order list of below.
func (a *Analysis) passes(argument *module.Attribute, below, own *Slot) bool {
	return slices.ContainsFunc(a.orderListsIn(argument, below), func(cell Cell) bool {
		isOwn := own != nil && cell.Slot() == own
		return isOwn || cell.Expr != nil && a.reads([]*module.Expr{cell.Expr}, own)
	})
}

// orderListsIn returns the cells that an argument, or the one beside it, gives to slot's order list.
func (a *Analysis) orderListsIn(argument *module.Attribute, slot *Slot) []Cell {
	name := slot.Name() + OrderSuffix
	if slot.Parent != nil {
		return a.At(argument.Expr, append(slices.Clip(slot.Parent.Path), Step{name}))
	}
	if beside := argument.Sibling(name); beside != nil {
		return cellsOf(beside.Expr)
	}
	return nil
}

// Readers returns the sinks of a slot's own module that lose their order by it.
func (a *Analysis) Readers(slot *Slot) []Sink {
	m := slot.Variable.Block.Module
	if a.readers[m] == nil {
		a.readers[m] = map[*Slot][]Sink{}
		for _, sink := range a.Sinks(m) {
			for _, loss := range a.FeedOrder(sink).Lost() {
				if loss.Cause == Input && loss.Detour == nil {
					a.readers[m][loss.Slot] = append(a.readers[m][loss.Slot], sink)
				}
			}
		}
	}
	return a.readers[m][slot]
}
