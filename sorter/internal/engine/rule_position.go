package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// A list that has lost its order is read by position. There is no fix, since values or addresses would
// change, so the advice gives the form to write:
//
//	count = length(var.hosts)                    for_each = var.hosts
//	name  = keys(var.hosts)[count.index]    =>   name     = each.key
const rulePosition = "unordered_position"

var positionRule = Rule{
	Name:    rulePosition,
	Summary: "A list that has lost its order is read by position",
	Help: "The positions are those of sorted keys, so a new key gives every later one another value. " +
		"Read by key, or build the list in its written order. There is no automatic fix.",
	Severity: Warning,
}

// readings say what a read does with the list, and what comes of it.
var readings = map[flow.Reading]struct{ does, then string }{
	flow.ByCount: {"reads %s by count.index", "A new entry can shift the instances after it."},
	flow.ByConstant: {
		"takes a member of %s by its index",
		"A new entry can change what the index picks.",
	},
	flow.ByNumber: {"numbers the members of %s", "A new entry can renumber the members after it."},
	flow.ByRange: {
		"derives addresses from the positions in %s",
		"A new entry can move the addresses of the members after it.",
	},
	flow.ByPairing: {
		"pairs a written list by position with %s",
		"A new entry can change the pairs.",
	},
}

// positionFindings reports each lost order once for a resource, a call, an output or a local.
func (c *checker) positionFindings(m *module.Module) (findings []Finding) {
	if c.configs.of(m.Dir).Disabled[rulePosition] || c.isCancelled() {
		return nil
	}
	type complaint struct {
		holder string
		loss   flow.Loss
	}
	reads := c.flow.Misreads(m)
	if len(reads) == 0 {
		return nil
	}
	// A read that has an effect speaks for its holder before one that has none.
	reads = slices.Concat(
		where(reads, func(r flow.Misread) bool { return !r.IsUnread }),
		where(reads, func(r flow.Misread) bool { return r.IsUnread }))
	seen, evaluation := map[complaint]bool{}, evaluateForAnyInputs(m)
	for _, read := range reads {
		at := read.At.Attribute
		key := complaint{holderOf(at), read.Loss}
		key.loss.Detour = nil // each reference to an output is a detour of its own
		if seen[key] || !c.mayShift(evaluation, read) {
			continue
		}
		seen[key] = true
		if c.isIgnoredAt(rulePosition, at, read.At.Start) {
			continue
		}
		f := Finding{
			Rule: rulePosition, Severity: positionRule.Severity, Location: locateExpr(read.At), Resource: key.holder,
			Ignorable: !at.File.IsJSON() && c.isIgnorable(rulePosition, m.Dir),
			id:        strings.Join([]string{m.Dir, key.holder, at.Name}, "#"),
		}
		if !at.IsLocal() {
			f.Block = strings.Join(append(at.Block.Path(), at.Name), ".")
		}
		c.describePosition(&f, read)
		makeLatent(&f, c.whyNoShift(read))
		decline(&f, "values or addresses would change; "+c.formToWrite(read))
		findings = append(findings, f)
	}
	return findings
}

// holderOf returns the address of the local that an attribute defines, or of the block around it.
func holderOf(a *module.Attribute) string {
	if a.IsLocal() {
		return "local." + a.Name
	}
	return a.Block.Top().Address()
}

func (c *checker) describePosition(f *Finding, read flow.Misread) {
	at, words := read.At.Attribute, readings[read.How]
	order := read.Sorted.Order()
	var cause string
	loss := read.Loss
	if merge := order.LastMerge(); merge != nil && order.IsFiltered {
		loss = flow.Loss{Cause: flow.LostOrder, Expr: merge} // Which of its maps pass the filter is not known.
	}
	if again := c.flow.Resorter(order, read.Loss); again != nil {
		loss = flow.Loss{Cause: flow.LostOrder, Expr: again} // What sorted the members before has no say any more.
	}
	if loss.Slot != nil {
		f.Origin, f.OriginNote = locateSlot(loss.Slot), loss.Slot.String()+" is "+kindOfInput(loss.Slot)
		cause = loss.Slot.String() + " is " + c.howSorted(loss.Slot)
	} else {
		origin := cmp.Or(c.flow.Merger(order, loss.Expr), loss.Expr)
		f.Origin, f.OriginNote = locateExpr(origin), c.whatSorts(origin)
		cause = f.OriginNote + whereFrom(at, origin)
	}
	if loss.Cause == flow.NumericKeys {
		words.then = `Its keys hold numbers, which sort as text, so positions shift once "10" comes before "2".`
	}
	does := fmt.Sprintf(words.does, cmp.Or(nameOf(read.List), "a list"))
	if read.At == read.Expr {
		f.Message = fmt.Sprintf("%s %s. Sorting decides positions in that list: %s. %s", f.Resource, does, cause, words.then)
		return
	}
	f.Message = fmt.Sprintf("Sorting decides positions in %s of %s: %s. In the module, %s %s%s. %s",
		at.Name, f.Resource, cause, holderOf(read.Expr.Attribute), does, whereFrom(at, read.Expr), words.then)
}
