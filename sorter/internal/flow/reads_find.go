package flow

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// This file finds the reads by position in the text of a module.

// readsIn returns a module's reads by position, whatever the order of their lists.
// It parses only the items that pass mayRead.
func (a *Analysis) readsIn(m *module.Module, mayRead func(*source.Item) bool) (reads []Read) {
	for _, b := range m.BlocksWhere(mayRead) {
		for e := range b.Exprs() {
			if !isInProvisioner(e) {
				reads = append(reads, a.readsAt(e)...)
			}
		}
	}
	return reads
}

// isInProvisioner reports whether e is read only while a resource is made or destroyed, so that no plan shows it.
func isInProvisioner(e *module.Expr) bool {
	b := e.Attribute.Block
	return b != nil && b.Parent != nil && (b.Type == "provisioner" || b.Type == "connection")
}

// mayReadByPosition spares parsing the many items whose text rules that out.
func mayReadByPosition(item *source.Item) bool {
	if !slices.Contains([]string{"resource", "module", "locals", "output"}, item.Name) {
		return false
	}
	words := []string{"count.index", "index(", "element(", "cidrsubnet", "zipmap(", "range("}
	return slices.ContainsFunc(words, item.Mentions) || item.MayIndex()
}

// mayReadByCountOrRange is mayReadByPosition for the reads that a caller is told of.
func mayReadByCountOrRange(item *source.Item) bool {
	return (item.Mentions("count.index") || item.Mentions("cidr")) && mayReadByPosition(item)
}

func (a *Analysis) readsAt(e *module.Expr) []Read {
	switch {
	case e.Ref == module.AmbientRef && e.Name == "count.index":
		return a.countedBy(e)
	case e.Op == module.Literal:
		return pickedBy(e)
	case e.Op == module.For && len(e.Loop.KeyUses) == 0 && len(listsIndexedBy(e.Loop.ValueUses)) == 0:
		return nil // It uses no position, so its source need not be described.
	case e.Op == module.For && slices.ContainsFunc(a.Of(e.Loop.Source), isRange):
		return a.numbering(nil, slices.Concat(e.Loop.KeyUses, e.Loop.ValueUses))
	case e.Op == module.For && len(e.Loop.ValueUses) == 0 && len(listsIndexedBy(e.Loop.KeyUses)) == 0:
		// A loop that meets no member gives none a number. Its ranges are still meant for one each.
		isNumber := func(read Read) bool { return read.How == ByNumber }
		return slices.DeleteFunc(a.numbering(e.Loop.Source, e.Loop.KeyUses), isNumber)
	case e.Op == module.For:
		return a.numbering(e.Loop.Source, e.Loop.KeyUses)
	case e.IsCall("index"):
		return a.numbering(e.Args[0], []*module.Expr{e})
	case e.IsCall("zipmap"):
		return a.pairings(e, e.Args)
	case e.Op == module.Call && e.Name == "cidrsubnets" && e.Spread:
		return []Read{{How: ByRange, Expr: e, List: e.Args[len(e.Args)-1]}}
	}
	return nil
}

func (a *Analysis) countedBy(index *module.Expr) []Read {
	index = computedFrom(index)
	list, count := listIndexedBy(index), index.Attribute.Block.Top().Expr("count")
	if list == nil || count == nil || a.largest(count, 0) <= 1 {
		return nil
	}
	return []Read{{How: ByCount, Expr: index.Parent, List: list}}
}

func pickedBy(index *module.Expr) []Read {
	list := listIndexedBy(index)
	if list == nil || kindOf(index.Constant()) != module.NumberKind {
		return nil
	}
	// Only an output is ever more than any one member at 0: see meansAnyOne.
	if StepOf(index).Name == "0" && (list.Op != module.Access || list.Args[0].Ref != module.CallRef) {
		return nil
	}
	return []Read{{How: ByConstant, Expr: index.Parent, List: list}}
}

// numbering returns the reads by expressions that are positions in list, or in no list if it is nil.
func (a *Analysis) numbering(list *module.Expr, positions []*module.Expr) (reads []Read) {
	for _, position := range positions {
		position = computedFrom(position)
		switch indexed, parent := listIndexedBy(position), position.Parent; {
		case indexed != nil && list == nil:
			reads = append(reads, a.pairings(parent, listsIndexedBy(positions))...)
		case indexed != nil:
			reads = append(reads, a.pairings(parent, []*module.Expr{list, indexed})...)
		case list == nil, a.isOnlyTested(position), labelsBlock(position):
		case parent.IsCall("cidrsubnet", "cidrhost"):
			reads = append(reads, Read{How: ByRange, Expr: parent, List: list})
		default:
			reads = append(reads, Read{How: ByNumber, Expr: position, List: list})
		}
	}
	return reads
}

func listsIndexedBy(positions []*module.Expr) (lists []*module.Expr) {
	for _, position := range positions {
		if list := listIndexedBy(computedFrom(position)); list != nil {
			lists = append(lists, list)
		}
	}
	return lists
}

// isOnlyTested reports whether a position yields no more than a yes or no, as in can(index(list, x)).
func (a *Analysis) isOnlyTested(position *module.Expr) bool {
	isTest := position.Operation() != nil && a.Of(position).Is(module.BoolKind)
	return isTest || position.Parent != nil && (isTested(position) || position.Parent.IsCall("can"))
}

// computedFrom returns the arithmetic and the fallbacks around a number.
func computedFrom(number *module.Expr) *module.Expr {
	for number.Parent.Operation() != nil && !number.Parent.IsComparison() || number.Parent.IsCall("try", "tonumber") {
		number = number.Parent
	}
	return number
}

// pairings matches each list with one in written order. Two sorted lists move together.
func (a *Analysis) pairings(e *module.Expr, lists []*module.Expr) (reads []Read) {
	partner := slices.IndexFunc(lists, a.isWrittenList)
	for i, list := range lists {
		if partner >= 0 && i != partner {
			reads = append(reads, Read{How: ByPairing, Expr: e, List: list})
		}
	}
	return reads
}

// isWrittenList reports whether e has the order of a list variable or of a list that is written out.
func (a *Analysis) isWrittenList(e *module.Expr) bool {
	shapes := a.Of(e).Filled()
	for range maxDetours {
		if len(shapes) != 1 || !shapes[0].Kind.IsSequence() {
			return false
		}
		made := shapes[0].Expr
		if made == nil || made.Op != module.For && made.Op != module.Splat {
			return shapes[0].Slot != nil || made != nil && made.Op == module.Tuple
		}
		shapes = a.Of(made.Args[0]).Filled()
	}
	return false
}
