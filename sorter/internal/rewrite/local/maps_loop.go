package local

import (
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
	"tflint-ruleset-unordered/sorter/internal/rewrite/presort"
)

// listLoop turns a loop that makes a map into one that makes a list, which no longer rejects a repeated key:
//
//	{ for x in L : K => V }   =>   [for x in L : { name = K, spec = V }], or just L
func (m mapProducer) listLoop() error {
	e, loop := m.Expr, m.Loop
	m.Restore(e)
	if m.mayMarkKey(e) {
		return m.DeclineAt(loop.Key, "a sensitive key hides the whole map, and would not hide a list; iterate a list by hand")
	}
	if !keepsKeys(e) && m.loopOrder(e).IsKept() && m.mayBeGivenMap(m.Of(loop.Source)) {
		return m.DeclineAt(loop.Source, "the input may be a map, whose entries would only be sorted in another way; "+
			"declare its type first")
	}
	if keepsKeys(e) && !m.ListsInputs && m.loopOrder(e).IsKept() && m.isGivenListsAndMaps(m.Of(loop.Source)) {
		return m.DeclineAt(loop.Source, "the input takes both lists and maps, and only the lists would get their order; "+
			"declare its type first")
	}
	if err := m.presortLoop(e, m.feed.readsKey() || m.layout.Form == keyForm); err != nil {
		return err
	}
	if input := m.orderedInput(e); input != nil {
		return m.listInputLoop(e, input, m.loopElement)
	}
	isKept := m.loopOrder(e).IsKept()
	if !isKept {
		if err := m.list(m.sourceReader(), nil); err != nil {
			return err
		}
	}
	element := m.loopElement()
	if m.isSourceItself(element, isKept) {
		m.Put(e, m.Code(loop.Source))
		return nil
	}
	end := loop.Value.OuterEnd
	if loop.Grouped {
		end += strings.Index(e.File().Text(end, e.End), "...") + len("...")
	}
	m.Patch(e, loop.Key.OuterStart, end, element.String())
	readsIndex := element.Reads(loop.KeyName) || slices.ContainsFunc(loop.KeyUses, loop.Filter.Holds)
	if isKept && loop.KeyName != "" && !readsIndex {
		if err := m.setVariable(e, loop.ValueName); err != nil {
			return err
		}
	}
	m.bracesToBrackets(e)
	return nil
}

// sourceReader returns the loop as a reader of its source. The clause that the layout drops has no
// say in how that is read.
func (m mapProducer) sourceReader() *Reader {
	r := LoopReader(m.Expr)
	if m.layout.ShowsType {
		r.passedKey = m.Loop.Key
	}
	r.Keys = slices.DeleteFunc(slices.Clone(r.Keys), m.droppedClause().Holds)
	r.Values = slices.DeleteFunc(slices.Clone(r.Values), m.droppedClause().Holds)
	return r
}

// droppedClause returns the clause of the loop that the layout has no use for, or nil.
func (m mapProducer) droppedClause() *module.Expr {
	switch m.layout.Form {
	case ValueForm:
		return m.Loop.Key
	case keyForm:
		return m.Loop.Value
	default:
		return nil
	}
}

// isSourceItself reports whether the loop would be [for x in L : x], and L can stand for that.
func (m mapProducer) isSourceItself(element code.Expr, isKept bool) bool {
	variables, _ := m.variablesOf(m.Expr)
	doesMore := m.Loop.Filter != nil || m.isCaught || len(code.Comments(m.Expr.Text())) > 0
	if doesMore || !element.Equals(code.Name(variables.Value)) {
		return false
	}
	source, first := m.Of(m.Loop.Source).Filled(), m.feed.readers[0]
	// A block iterates whatever the loop could.
	isOnlyIterated := m.Expr == first.feed && first.block != nil && source.All(MayBeList)
	// An alternative of unknown kind is left as it is, and may be a map.
	isOfUnknownKind := func(s *flow.Shape) bool { return s.Kind == module.AnyKind && !IsKeyed(flow.Value{s}) }
	isList := !isKept && !slices.ContainsFunc(source, isOfUnknownKind) || source.All(module.Kind.IsSequence)
	wouldPassNull := m.isDefinition && source.MayBeNull() && m.feed.seesNullDefinition()
	return (isList || isOnlyIterated) && !wouldPassNull
}

func (m mapProducer) loopElement() code.Expr {
	loop := m.Loop
	if m.layout.Form == sourceForm {
		return code.Name(loop.ValueName)
	}
	key := m.Code(loop.Key)
	if m.layout.ShowsType {
		key = m.asKey(loop.Key, key)
	}
	if m.layout.Form == FlatForm && loop.Value.Op == module.Object {
		return m.WithEntry(loop.Value, code.Field{Name: m.layout.KeyName, Value: key})
	}
	return m.element(key, m.OuterCode(loop.Value))
}

// presortLoop keeps today's order, if asked to, for a loop that makes a map.
func (l *Lister) presortLoop(e *module.Expr, keyIsRead bool) error {
	if !l.KeepOrder {
		return nil
	}
	order, source := l.loopOrder(e), l.Of(e.Loop.Source)
	if order.IsKept() && !l.Of(e).Order().IsKept() {
		return presort.Loop(l.Draft, e, keyIsRead)
	}
	hasNewKeys := !keepsKeys(e) || source.Some(isListOrSet)
	if hasNewKeys && order.Size == flow.Many {
		return l.DeclineAt(e,
			"the loop sorts the entries again by new keys, so today's order cannot be kept; iterate a list by hand")
	}
	return nil
}

// bracesToBrackets also removes the blanks that braces have inside them, and brackets do not.
func (l *Lister) bracesToBrackets(e *module.Expr) {
	start, end := e.Start+1, e.End-1
	inside := e.File().Text(start, end)
	if rest := strings.TrimLeft(inside, " \t"); rest != "" && !strings.ContainsAny(rest[:1], "\r\n#/") {
		start = end - len(rest)
	}
	if rest := strings.TrimRight(inside, " \t"); rest != "" && !strings.HasSuffix(rest, "\n") {
		end = e.Start + 1 + len(rest)
	}
	l.Patch(e, e.Start, start, "[")
	l.Patch(e, end, e.End, "]")
}
