package flow

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// Where position.go starts at a list and looks for all that reads it, this file starts at the reads
// by position, which the text of a module gives away, and asks whether their list is sorted.

// Reading is a way to read a list by position.
type Reading int

// The readings.
const (
	// ByCount is keys(m)[count.index], which ties each instance to a position.
	ByCount Reading = iota
	// ByConstant is values(m)[1].
	ByConstant
	// ByNumber makes a value from each position, as index(keys(m), k) + 100 does.
	ByNumber
	// ByRange makes an address range from each position, as cidrsubnets() does.
	ByRange
	// ByPairing matches the list with another by position, as zipmap(var.names, values(m)) does.
	ByPairing
)

// Read is an expression that takes something from the positions in a list.
type Read struct {
	How        Reading
	Expr, List *module.Expr
}

// field returns the step by which the read goes on into the member that it takes, or Each.
func (r Read) field() Step {
	if part := r.Expr.Parent; part != nil && part.Op == module.Access && part.Args[0] == r.Expr {
		return StepOf(part.Args[1])
	}
	return Each
}

// Misread is a Read of a list that has lost its order.
type Misread struct {
	Read
	// At is the Read's Expr, or else the argument by which a caller hands the list to it.
	At *module.Expr
	// Sorted is the list as the module of At has it.
	Sorted Value
	Loss   Loss
	// IsUnread means that what the read yields ends in a local or a field that nothing reads.
	IsUnread bool
}

// inputRead is a Read of a list variable, in the variable's module or in one below.
type inputRead struct {
	Read
	slot *Slot
}

// Misreads returns the reads by position of a module's sorted lists, in it or in those that it calls.
func (a *Analysis) Misreads(m *module.Module) (found []Misread) {
	note := func(read Read, at *module.Expr, list Value) {
		losses := slices.DeleteFunc(a.orderAt(at, list.Order()).Lost(), func(l Loss) bool { return l.Cause == Listed })
		if len(losses) == 0 || list.Order().isLookedUp || a.HoldsOneAtMost(read.List) {
			return
		}
		if a.picksTheSame(read, list, losses) || a.mayTakeRepeatedPart(read, list) {
			return
		}
		if end := a.fateOf(read, at); end != harmless {
			found = append(found, Misread{read, at, list, a.lastSort(list, Gravest(losses)), end == unread})
		}
	}
	for _, read := range a.readsIn(m, mayReadByPosition) {
		note(read, read.Expr, a.Of(read.List).only(module.Kind.IsSequence))
	}
	a.eachPassed(m, func(read inputRead, argument *module.Expr, given Value) {
		note(read.Read, argument, given.only(isListOrSet))
	})
	return found
}

// lastSort returns the loss that decides the positions. That is the first, unless a set sorts the values of
// a map anew, as in tolist(toset(values(m))).
func (a *Analysis) lastSort(list Value, first Loss) Loss {
	sorted := a.SortedFrom(list)
	if sorted == nil || first.Cause >= NumericKeys {
		return first
	}
	for _, s := range a.Of(sorted) {
		if !s.Expr.IsCall("toset") || len(s.Expr.Args) != 1 {
			continue
		}
		if members := s.Expr.Args[0]; a.isSorted(members) && !members.IsCall("keys") {
			return Loss{Cause: LostOrder, Expr: s.Expr}
		}
	}
	return first
}

// inputReads returns the reads that shift with each position in a module's list variables.
func (a *Analysis) inputReads(m *module.Module) []inputRead {
	found, ok := a.readInputs[m]
	if ok {
		return found
	}
	a.readInputs[m] = nil // what a cycle sees
	note := func(read Read, list Value) {
		for _, s := range list {
			takesList := s.Kind == module.ListKind || s.Kind == module.AnyKind && read.How == ByCount
			if takesList && s.Slot != nil && s.Slot.Variable.Block.Module == m {
				found = append(found, inputRead{read, s.Slot})
			}
		}
	}
	for _, read := range a.readsIn(m, mayReadByCountOrRange) {
		if read.How == ByCount || read.How == ByRange {
			note(read, a.Of(read.List))
		}
	}
	a.eachPassed(m, func(read inputRead, _ *module.Expr, given Value) { note(read.Read, given) })
	// One read of each field of a slot's members is enough to tell, and wrappers would multiply the others.
	type part struct {
		slot  *Slot
		field Step
	}
	seen := map[part]bool{}
	a.readInputs[m] = slices.DeleteFunc(found, func(read inputRead) bool {
		taken := part{read.slot, read.field()}
		repeated := seen[taken]
		seen[taken] = true
		return repeated
	})
	return a.readInputs[m]
}

// ReadingCalls returns a module's calls of modules that read an input by position.
func (a *Analysis) ReadingCalls(m *module.Module) []*module.Block {
	return m.CallsOf(func(callee *module.Module) bool { return len(a.inputReads(callee)) > 0 })
}

// eachPassed visits the values that a module gives to the lists that its children read by position.
func (a *Analysis) eachPassed(m *module.Module, visit func(read inputRead, argument *module.Expr, given Value)) {
	for _, call := range a.ReadingCalls(m) {
		for _, read := range a.inputReads(call.Callee()) {
			if argument := call.Expr(read.slot.Variable.Name); argument != nil {
				visit(read, argument, a.In(a.givenAt(argument, read.slot)))
			}
		}
	}
}

// SortedFrom returns the map or set of which a sorted list has one member for each entry, or nil.
func (a *Analysis) SortedFrom(list Value) *module.Expr {
	for range maxSlotDepth {
		i := slices.IndexFunc(list, func(s *Shape) bool { return s.Expr != nil && !s.Order().IsKept() })
		if i < 0 {
			return nil
		}
		made := list[i].Expr
		if made.Op != module.For && made.Op != module.Splat && !made.IsCall("keys", "values", "tolist") {
			return nil
		}
		if list = a.Of(made.Args[0]); !a.isSorted(made.Args[0]) {
			return made.Args[0]
		}
	}
	return nil
}
