package local

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
	"tflint-ruleset-unordered/sorter/internal/rewrite/draft"
	"tflint-ruleset-unordered/sorter/internal/rewrite/presort"
)

// setProducer turns an expression that makes a set into one that makes a list without repeats:
//
//	toset(var.names)            =>   distinct(var.names)
//	setsubtract(var.a, var.b)   =>   [for x in distinct(var.a) : x if !contains(var.b, x)]
type setProducer struct {
	*Lister
	feed *feed
	producer
}

func (s setProducer) convert() error {
	e, value := s.Expr, s.valueOf(s.Expr)
	switch {
	case !value.All(func(k module.Kind) bool { return k == module.SetKind || k == module.TupleKind && s.becomesSet }):
		return s.DeclineAt(e, listOrSet)
	case s.Taint(s.Of(e))&flow.Unknown != 0:
		return s.DeclineAt(e, "an element is unknown until apply, and distinct() would hide the whole list from the plan; "+
			"drop the set by hand if nothing repeats")
	case s.becomesSet && s.MayBeSensitive(e):
		return s.DeclineAt(e, "an element is sensitive, and distinct() would hide the alternatives to this list too; "+
			"make them all lists by hand")
	case s.mayDropMark(e):
		return s.DeclineAt(e, "a sensitive element may be null, which would hide a list but does not hide the set; "+
			"set nullable = false, or drop the set by hand")
	case s.KeepOrder && len(value) > 1 && !s.Elements(value).IsUniform():
		return s.DeclineAt(e, convertedSets)
	case s.hasRival && s.mayLoseType():
		return s.DeclineAt(e, "the sets are converted to one type, which a filtered list lacks once it is empty; "+
			"convert them to one type first")
	}
	if s.becomesSet {
		// The conditionals around it no longer make sets.
		for link := range s.feed.links {
			s.Restore(link)
		}
	}
	mustPassNull := s.isDefinition && s.mayBeNullSet(e)
	if e.IsCall("toset") && s.valueOf(e.Args[0]).All(MayBeList) && !mustPassNull {
		return s.listToset()
	}
	if set := s.sharedLiteralSet(); set != nil {
		return s.splitSet(set)
	}
	list, err := s.listMembers(mustPassNull)
	if err != nil {
		return err
	}
	s.Put(e, list)
	return nil
}

// mayLoseType reports whether the set becomes a loop, and its members differ in type from others in the feed.
func (s setProducer) mayLoseType() bool {
	var members flow.Value
	for _, set := range s.Of(s.Expr) {
		for i := 0; set.Expr.IsCall("setsubtract", "setintersection") && i < len(set.Expr.Args); i++ {
			members = append(members, s.Elements(s.Of(set.Expr.Args[i]))...)
		}
	}
	if len(members) == 0 {
		return false
	}
	for _, p := range s.feed.producers {
		members = append(members, s.Elements(s.Of(p.Expr))...)
	}
	return !members.IsUniform()
}

func (s setProducer) listMembers(mustPassNull bool) (code.Expr, error) {
	e := s.Expr
	keys, err := s.Keys(e, false)
	if err != nil || keys.isSorted {
		return keys.distinct(), err
	}
	list := keys.distinct()
	switch {
	case !keys.isExact && !s.OrdersInputs && !s.hasUniformElements(e):
		return code.Expr{}, s.DeclineAt(e,
			"the set has other uses, and its elements would have to be repeated whole; give it a list of its own")
	case !keys.isExact && draft.SpellsElements(e):
		// A loop with one turn gives the set a name, so that its elements stay written in one place.
		name := code.Fresh(e, []string{"members", "all"}, s.Code(e), keys.List())
		inOrder := s.inPreferredOrder(e, code.Name(name), keys)
		list = code.Loop{Value: name, In: code.Tuple(s.Code(e)), Yield: inOrder}.List().Index(code.Name("0"))
	case !keys.isExact:
		list = s.inPreferredOrder(e, s.Code(e), keys)
	case mustPassNull && e.IsCall("toset") && !s.feed.seesNullDefinition() && !keys.isUnique:
		return s.nullAsEmpty(keys), nil
	}
	if !mustPassNull {
		return list, nil
	}
	if e.IsCall("toset") {
		return s.UnlessNull(e.Args[0], list)
	}
	return s.UnlessNull(e, list)
}

// nullAsEmpty is for a definition, which is evaluated even if no reader runs. None can iterate null.
func (s setProducer) nullAsEmpty(keys Keys) code.Expr {
	list := s.Args[0]
	isTried := list.IsCall("try") && len(list.Args) == 2 && list.Args[1].IsEmpty()
	if isTried && keys.List().Equals(s.Code(list)) {
		return code.Call("try", code.Call("distinct", s.Code(list.Args[0])), code.Tuple())
	}
	return code.Call("distinct", code.Call("coalesce", keys.List(), code.Tuple()))
}

// inPreferredOrder lists all members of a set, given with the code that reads it.
func (l *Lister) inPreferredOrder(set *module.Expr, read code.Expr, preferred Keys) code.Expr {
	return l.membersOf(set, read, preferred).before(code.Call("tolist", read))
}

// membersOf returns those of the preferred members that a set has. It leaves out null, which a set
// may hold but contains() rejects, and which sorts last anyway.
func (l *Lister) membersOf(set *module.Expr, read code.Expr, preferred Keys) Keys {
	name := l.memberName(set, preferred)
	member := code.Name(name)
	loop := code.Loop{Value: name, In: preferred.List(), Yield: member, If: code.Call("contains", read, member)}
	if l.Elements(l.Of(set)).Is(module.StringKind) && !l.MayHoldNullList(set) {
		loop.In = code.Call("compact", loop.In)
	} else {
		loop.If = code.If(code.Equal(member, code.Null), code.Name("false"), loop.If)
	}
	return Preferred(loop.List())
}

func (l *Lister) memberName(set *module.Expr, keys Keys) string {
	return code.Fresh(set, []string{code.Singular(code.NameOf(set)), "member"}, l.Code(set), keys.List())
}

// sharedLiteralSet returns the toset([…]) that the producer refers to, if that is a whole local.
func (s setProducer) sharedLiteralSet() *module.Expr {
	set := DefinitionOf(s.Expr)
	if !s.InPlace || s.IsCopying() || !set.IsCall("toset") {
		return nil
	}
	if set.Args[0].Op == module.Tuple && set.Parent == nil && set.Attribute.IsLocal() {
		return set
	}
	return nil
}

// splitSet gives the literal of a shared set a local of its own, which keeps its elements in one place:
//
//	hosts = toset(["b", "a"])   =>   hosts = toset(local.hosts_list), hosts_list = ["b", "a"]
func (s setProducer) splitSet(set *module.Expr) error {
	literal := set.Args[0]
	s.Restore(set)
	s.RelyOn(set)
	if err := s.orderMembers(set, literal); err != nil {
		return err
	}
	list := s.Define(set, draft.UnusedLocal(set.Module(), set.Attribute.Name+"_list"), s.Code(literal))
	s.Put(literal, list)
	s.Put(s.Expr, code.Call("distinct", list))
	return nil
}

// mayBeNullSet knows that toset(null) and tolist(null) are null, whereas distinct(null) fails.
func (s setProducer) mayBeNullSet(e *module.Expr) bool {
	if e.IsCall("toset", "tolist") {
		return s.mayBeNullSet(e.Args[0])
	}
	isCastOfNull := func(cast *flow.Shape) bool {
		return cast.Expr.IsCall("toset", "tolist") && s.mayBeNull(cast.Expr.Args[0])
	}
	return !e.IsCall("coalesce") && (s.mayBeNull(e) || slices.ContainsFunc(s.Of(e), isCastOfNull))
}

// listToset turns toset(L) into distinct(L), or into L if that has no repeats and needs no conversion.
func (s setProducer) listToset() error {
	e, list := s.Expr, s.Args[0]
	s.Restore(e)
	if err := s.orderMembers(e, list); err != nil {
		return err
	}
	hasNoRepeats := list.IsCall("keys", "distinct")
	if hasNoRepeats && len(code.Comments(e.Text())) == len(code.Comments(list.Text())) {
		s.Put(e, s.Code(list))
	} else {
		s.Rename(e, "distinct")
	}
	return nil
}

// orderMembers prepares the list that a set is made from.
func (l *Lister) orderMembers(set, list *module.Expr) error {
	order := l.Of(list).Order()
	if !order.IsKept() {
		mustStayForSome := l.KeepOrder || l.OrdersInputs && order.Has(flow.Input)
		if mustStayForSome && !list.IsCall("keys") {
			return l.DeclineAt(set, "the set sorts the values again, so today's order cannot be kept; iterate a list by hand")
		}
		return l.Value(list, &Layout{})
	}
	switch {
	case !order.Incidental && l.KeepOrder:
		return presort.Set(l.Draft, set, list)
	case order.Incidental && order.Size == flow.Many && !list.IsCall("sort", "range"):
		// No one wrote this order, so it stays sorted.
		l.Put(list, code.Call("tolist", code.Call("toset", l.Code(list))))
	}
	return nil
}
