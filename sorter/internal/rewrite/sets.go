package rewrite

import (
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// convertSet turns an expression that makes a set into one that makes a list without repeats.
func (d *draft) convertSet(w *web, p producer) {
	e := p.Expr
	if !d.Of(e).Filled().All(func(k module.Kind) bool { return k == module.SetKind || k == module.TupleKind && p.deduped }) {
		d.declineAt(e, "the value may be a list or a set, so its repeats may or may not count; declare its type")
	}
	if d.Taint(d.Of(e))&flow.Unknown != 0 {
		d.declineAt(e, "an element is unknown until apply, and distinct() would hide all the blocks from the plan; drop the set by hand if nothing repeats")
	}
	if value := d.Of(e).Filled(); d.KeepOrder && len(value) > 1 && !d.Elements(value).IsUniform() {
		d.declineAt(e, convertedSets)
	}
	if p.deduped {
		d.cureUnions(w)
	}
	mayBeNull := p.defined && d.mayBeNullSet(e)
	if e.IsCall("toset") && d.Of(e.Args[0]).Filled().All(isListLike) && !mayBeNull {
		d.listToset(e)
		return
	}
	if d.splitSet(e) {
		return
	}
	keys := d.keys(e)
	list := keys.distinct()
	switch {
	case keys.isSorted:
	case !keys.isExact && !d.ordersInputs && !d.Elements(d.Of(e)).IsUniform():
		d.declineAt(e, "the set has other uses, and its elements would have to be repeated whole; give it a list of its own")
	case !keys.isExact:
		member := fresh(e, []string{singular(lastName(e)), "member"}, d.text(e), keys.text())
		// Only the preferred members are looked for: contains() rejects the null that a set may hold.
		list = preferredKeys(forList(member, keys.text(), member, call("contains", d.text(e), member))).before(call("tolist", d.text(e)))
	case mayBeNull && e.IsCall("toset") && !w.seesNull:
		// No reader can iterate null, but the definition is evaluated even if none runs.
		list, mayBeNull = call("distinct", call("coalesce", keys.text(), "[]")), false
		if inner := e.Args[0]; inner.IsCall("try") && len(inner.Args) == 2 && inner.Args[1].IsEmpty() && keys.text() == d.text(inner) {
			list = call("try", call("distinct", d.text(inner.Args[0])), "[]")
		}
	}
	if mayBeNull && !keys.isSorted {
		tested := e
		if e.IsCall("toset") {
			tested = e.Args[0]
		}
		list = d.isNull(tested) + " ? null : " + list
	}
	d.put(e, list)
}

// splitSet gives the literal in a shared toset([...]) a local of its own, for e to read instead.
// That keeps its elements in one place.
func (d *draft) splitSet(e *module.Expr) bool {
	set := d.soleDefinition(e)
	if !d.inPlace || !set.IsCall("toset") || set.Args[0].Op != module.Tuple || set.Parent != nil || !set.Attribute.IsLocal() {
		return false
	}
	literal, name := set.Args[0], unusedLocal(e.Module(), set.Attribute.Name+"_list")
	d.cured[set] = true
	d.orderMembers(set, literal)
	d.define(set, name, d.text(literal))
	d.put(literal, "local."+name)
	d.put(e, exactKeys("local."+name, false).distinct())
	return true
}

// cureUnions records that the conditionals of a web no longer make sets.
func (d *draft) cureUnions(w *web) {
	for glue := range w.glue {
		d.cured[glue] = true
	}
}

func isListLike(k module.Kind) bool { return k.IsSequence() || k == module.AnyKind }

// mayBeNullSet knows that toset(null) is null, whereas distinct(null) fails.
func (d *draft) mayBeNullSet(e *module.Expr) bool {
	if e.IsCall("toset") {
		return d.mayBeNullSet(e.Args[0])
	}
	return d.Of(e).MayBeNull() && !e.IsCall("coalesce")
}

// listToset turns toset(L) into distinct(L), or into L if that has no repeats and needs no conversion.
func (d *draft) listToset(e *module.Expr) {
	list := e.Args[0]
	d.cured[e] = true
	d.orderMembers(e, list)
	if (list.IsCall("keys", "distinct") || d.areDistinctStrings(list)) && len(comments(e.Text())) == len(comments(list.Text())) {
		d.put(e, d.text(list))
	} else {
		d.rename(e, "distinct")
	}
}

// orderMembers prepares the list that a set is made from.
func (d *draft) orderMembers(set, list *module.Expr) {
	order := d.Of(list).Order()
	switch {
	case order.IsKept() && d.KeepOrder && !order.Incidental:
		d.presortSet(set, list)
	case order.IsKept() && (!order.Incidental || order.Size < flow.Many || list.IsCall("sort", "range")):
	case order.IsKept():
		d.put(list, call("tolist", call("toset", d.text(list))))
	case (d.KeepOrder || d.ordersInputs && order.Has(flow.Input)) && !list.IsCall("keys"):
		d.declineAt(set, "the set sorts the values again, so today's order cannot be kept; iterate a list by hand")
	default:
		d.listify(&reader{feed: list}, &layout{})
	}
}

func (d *draft) areDistinctStrings(e *module.Expr) bool {
	seen := map[string]bool{}
	return e.Op == module.Tuple && !slices.ContainsFunc(e.Args, func(element *module.Expr) bool {
		text, static := element.AsKey()
		repeated := seen[text]
		seen[text] = true
		return !static || repeated || !d.isString(element)
	})
}

// sequenceKeys is the key list of the set that a list is about to become.
func (d *draft) sequenceKeys(e *module.Expr) keyList {
	if e.IsDecoded() || e.File().IsJSON() {
		return exactKeys(d.text(e), false)
	}
	return exactKeys(d.copyOf(e, func(d *draft) { d.orderMembers(e.Parent, e) }), d.areDistinctStrings(e))
}

// coalescedLists returns the lists in coalesce(toset(A), toset(B)). They are null when the sets are.
func (d *draft) coalescedLists(e *module.Expr) (lists []string, ok bool) {
	for _, arg := range e.Args {
		if e.Name != "coalesce" || !arg.IsEmpty() && (!arg.IsCall("toset") || !d.Of(arg.Args[0]).All(module.Kind.IsSequence) || !d.Of(arg.Args[0]).Order().IsKept()) {
			return nil, false
		}
	}
	for _, arg := range e.Args {
		if arg.IsCall("toset") {
			d.cured[arg], arg = true, arg.Args[0]
		}
		lists = append(lists, d.sequenceKeys(arg).text())
	}
	return lists, true
}

// setKeys returns the members of a set function's result.
func (d *draft) setKeys(e *module.Expr) keyList {
	d.cured[e] = true
	d.trust(e)
	if e.Name == "toset" {
		return d.members(e.Args[0])
	}
	var all flow.Value
	for _, arg := range e.Args {
		all = append(all, d.Elements(d.Of(arg))...)
	}
	isUniform := all.IsUniform()
	if e.Spread || d.ordersInputs && !isUniform {
		d.declineAt(e, "the sets may differ in type or number; join them with distinct(concat(...)) by hand")
	}
	if d.KeepOrder && (e.Name == "setunion" || !isUniform) {
		d.declineAt(e, "today's order mixes entries from several places, and no list can be written for it")
	}
	if !isUniform && (all.Some(isCollection) || slices.ContainsFunc(e.Args, func(arg *module.Expr) bool { return slices.ContainsFunc(d.Of(arg), isSetAlgebra) })) {
		d.declineAt(e, "the sets have different element types, which lists would convert differently; convert them to one type first")
	}
	if e.Name == "setunion" {
		return d.joinedMembers(e, isUniform)
	}
	holdsNull := slices.ContainsFunc(all, d.isNullMember)
	if holdsNull && !isUniform {
		d.declineAt(e, "an element is null, which contains() rejects; filter the list by hand")
	}
	first := d.members(e.Args[0])
	member := fresh(e, []string{singular(lastName(e)), "member"}, d.text(e), first.text())
	if !first.isExact {
		if d.joinsLists && len(first.parts) > 0 {
			// A member that is taken out must not take the place of the same one in a later operand.
			return preferredKeys(forList(member, first.text(), member, call("contains", d.text(e), member)))
		}
		return first
	}
	if !isUniform {
		// The function converts its arguments to one type, and contains() does not.
		return exactKeys(forList(member, d.joinedMembers(e, false).distinct(), member, call("contains", d.text(e), member)), true)
	}
	if holdsNull {
		// contains() rejects null.
		operands := []string{"[" + member + "]"}
		for _, other := range e.Args[1:] {
			operands = append(operands, d.text(other))
		}
		return exactKeys(forList(member, first.distinct(), member, call("length", call(e.Name, operands...))+" > 0"), true)
	}
	filter := ""
	for _, other := range e.Args[1:] {
		if filter != "" {
			filter += " && "
		}
		if e.Name == "setsubtract" {
			filter += "!"
		}
		filter += call("contains", d.text(other), member)
	}
	return exactKeys(forList(member, first.distinct(), member, filter), true)
}

func (d *draft) isNullMember(s *flow.Shape) bool {
	isOmitted := s.Slot != nil && s.Slot.Field != nil && s.Slot.Field.Optional && s.Slot.Nullable()
	return s.Kind == module.NullKind || isOmitted || s.Slot != nil && d.holdsNull(s.Slot)
}

func isCollection(k module.Kind) bool { return k.IsKeyed() || k.IsSequence() || k == module.SetKind }

func isSetAlgebra(s *flow.Shape) bool {
	return s.Expr.IsCall("setunion", "setintersection", "setsubtract")
}

// members is keys for an argument of a set function, which may be any list or set.
func (d *draft) members(e *module.Expr) keyList {
	if d.Of(e).May(module.AnyKind) && d.Of(e).Order().IsKept() {
		list := d.sequenceKeys(e)
		if !e.Parent.IsCall("toset") {
			list.parts[0] = call("tolist", list.parts[0])
		}
		return list
	}
	return d.keys(e)
}

func (d *draft) joinedMembers(e *module.Expr, isUniform bool) keyList {
	isOutermost := !d.joinsLists
	d.joinsLists = true
	operands := make([]keyList, len(e.Args))
	for i, arg := range e.Args {
		if i > 0 && e.Name != "setunion" {
			operands[i] = exactKeys(call("tolist", d.text(arg)), false)
		} else {
			operands[i] = d.members(arg)
		}
		for j, part := range operands[i].parts {
			// concat() converts lists to one type, but leaves tuples as they are.
			if !isUniform && !strings.HasPrefix(part, "tolist(") && (part != d.text(arg) || !d.Of(arg).Is(module.ListKind)) {
				operands[i].parts[j] = call("tolist", part)
			}
		}
	}
	return d.joinKeys(e, operands, isOutermost)
}
