package local

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
)

// feed is all that must change together for some readers to iterate a list. In
//
//	locals { ports = { web = 80 } }
//	for_each = var.on ? local.ports : {}
//
// the literal is a producer and a definition, {} is a blank, and the rest are links.
type feed struct {
	readers   []*Reader
	producers []producer
	// filters are the loops among the links. Their conditions read the elements too.
	filters []*module.Expr
	// blanks are the empty collections among the alternatives.
	blanks []*module.Expr
	// conversions are calls of tomap() that convert nothing.
	conversions []*module.Expr
	// definitions are reached through references, and change where they stand.
	definitions []*module.Expr
	// links only hand a collection on.
	links, isDefinition map[*module.Expr]bool
	// index finds an expression among the producers.
	index map[*module.Expr]int
	// seesNull is set if a reader or another use tells a null collection from an empty one. hasCoalesce is set if
	// a link does, which concerns only the producers below it. Those count as definitions.
	seesNull, hasCoalesce bool
}

// seesNullDefinition reports whether it may show that a definition is null and not empty.
func (f *feed) seesNullDefinition() bool { return f.seesNull || f.hasCoalesce }

// producer is an expression that makes a collection, and what surrounds it.
type producer struct {
	*module.Expr
	// isUnified means that Terraform converts it to a common type with an alternative, and hasRival
	// that this alternative has elements of its own.
	isUnified, hasRival bool
	// isCaught means that try() takes its errors for a reason to fall back.
	isCaught bool
	// isDefinition means that it is evaluated whether or not a reader is.
	isDefinition bool
	// becomesSet is for a tuple that a set beside it turns into a set.
	becomesSet bool
}

const convertedSets = "the sets are converted to one type before they are sorted, so today's order cannot be written; " +
	"fix it without --keep-order"

// gatherer collects a feed.
type gatherer struct {
	*Lister
	*feed
	followsReferences, takesFilters bool
	// isLayoutFixed means that the caller has chosen the layout, as for the value of a retyped input.
	// It may lack what the condition of a filter reads.
	isLayoutFixed bool
	// dropsValues means that the layout has only the keys.
	dropsValues bool
}

// feedOf returns the feed of a reader: with the definitions that it refers to if they can change,
// and else without. If the layout is fixed already, and so not nil, no other reader can join.
func (l *Lister) feedOf(r *Reader, layout *Layout) (*feed, error) {
	g := gatherer{Lister: l, isLayoutFixed: layout != nil, takesFilters: layout == nil}
	g.dropsValues = layout != nil && layout.holdsOnlyKeys()
	f, err := g.closedFeed(r)
	if err == nil && g.showsFilteredIndex(f) {
		g.takesFilters = false
		return g.closedFeed(r)
	}
	return f, err
}

func (g gatherer) closedFeed(r *Reader) (*feed, error) {
	if err := g.start(r, g.InPlace && !g.IsCopying()); err != nil {
		return nil, err
	}
	if isClosed, err := g.takeInReaders(); err != nil || isClosed {
		return g.feed, err
	}
	err := g.start(r, false)
	return g.feed, err
}

// start gathers the feed of one reader anew.
func (g *gatherer) start(r *Reader, followsReferences bool) error {
	g.followsReferences, g.feed = followsReferences, &feed{
		readers: []*Reader{r}, links: map[*module.Expr]bool{}, isDefinition: map[*module.Expr]bool{},
		index: map[*module.Expr]int{},
	}
	return g.collect(producer{Expr: r.feed, isCaught: IsCaught(r.feed)})
}

// link is an expression that only hands on its parts, or the definitions that it refers to.
type link struct {
	parts, definitions []*module.Expr
	// unifies means that it converts its parts to one type, and hasRivals that several have elements.
	unifies, hasRivals bool
	// iterates means that it fails on null, and so hands none on.
	iterates bool
	// isEager means that it evaluates even the parts that it does not choose.
	isEager bool
}

func (g gatherer) collect(p producer) error {
	e := p.Expr
	if flow.IsBlank(e) {
		g.blanks = append(g.blanks, e)
		return nil
	}
	if g.links[e] {
		return nil
	}
	link, err := g.asLink(e)
	if err != nil {
		return err
	}
	if link == nil {
		g.addProducer(p)
		return nil
	}
	g.links[e] = true
	p.isUnified, p.hasRival = p.isUnified || link.unifies, p.hasRival || link.hasRivals
	for i, part := range link.parts {
		inner := p
		inner.Expr = part
		inner.isCaught = p.isCaught || e.IsCall("try") && i < len(link.parts)-1
		inner.isDefinition = p.isDefinition && !link.iterates || link.isEager
		isBesideSet := p.isUnified && g.Of(part).Is(module.TupleKind) && g.Of(e).Filled().Is(module.SetKind)
		inner.becomesSet = p.becomesSet || isBesideSet
		if err := g.collect(inner); err != nil {
			return err
		}
	}
	for _, definition := range link.definitions {
		if !g.isDefinition[definition] {
			g.isDefinition[definition], g.definitions = true, append(g.definitions, definition)
		}
		p.Expr, p.isCaught, p.isDefinition = definition, IsCaught(definition), true
		if err := g.collect(p); err != nil {
			return err
		}
	}
	return nil
}

// addProducer converts a producer that is reached twice only once, for all that surrounds it.
func (f *feed) addProducer(p producer) {
	i, isKnown := f.index[p.Expr]
	if !isKnown {
		f.index[p.Expr], f.producers = len(f.producers), append(f.producers, p)
		return
	}
	known := &f.producers[i]
	known.isUnified, known.hasRival = known.isUnified || p.isUnified, known.hasRival || p.hasRival
}

// asLink returns nil if e is a producer.
func (g gatherer) asLink(e *module.Expr) (*link, error) {
	switch {
	case e.Op == module.Conditional:
		return g.alternatives(e, e.Args[1:])
	case g.keepsTry(e):
		return nil, nil
	case e.IsCall("try", "coalesce"):
		failsDifferently := func(part *module.Expr) bool { return !g.canFallBack(e, part) }
		if slices.ContainsFunc(e.Args[:len(e.Args)-1], failsDifferently) {
			return nil, nil
		}
		if e.Name == "try" {
			return &link{parts: e.Args}, nil
		}
		g.hasCoalesce = true
		return g.alternatives(e, e.Args)
	case e.IsCall("tomap") && (g.Of(e).Is(module.MapKind) || g.hasUniformElements(e)):
		g.conversions = append(g.conversions, e)
		return &link{parts: e.Args}, nil
	case g.filtersLostOrder(e) && g.takesFilters:
		g.filters = append(g.filters, e)
		return &link{parts: []*module.Expr{e.Loop.Source}, iterates: true}, nil
	}
	definitions, ok := g.definitionsOf(e)
	switch {
	case !ok:
		return nil, nil
	case e.IsCall("lookup"):
		return &link{parts: e.Args[2:], definitions: definitions, isEager: true}, nil
	}
	return &link{definitions: definitions}, nil
}

// alternatives returns the link for parts that e converts to one type, unless lists would be converted
// in another way: objects unify key by key, and tuples by position.
func (g gatherer) alternatives(e *module.Expr, parts []*module.Expr) (*link, error) {
	filled := slices.DeleteFunc(slices.Clone(parts), flow.IsBlank)
	value := g.Of(e).Filled()
	if IsKeyed(value) && (g.MixesNullWithRecords(g.Elements(value)) || g.mayBeGivenNull(value, parts)) {
		return nil, nil // null takes the type of the values beside it, but not inside a record
	}
	if err := g.requireOwnMarks(e, parts); err != nil {
		return nil, err
	}
	if IsKeyed(value) && g.MayHoldNullList(e) {
		return nil, nil // a map that fails on it is ignored unless it is chosen, but a list that holds it clashes
	}
	joined := &link{parts: parts, unifies: true, hasRivals: len(filled) > 1, isEager: e.Op == module.Call}
	isNoSet := func(part *module.Expr) bool { return !g.Of(part).May(module.SetKind) }
	isEmptyToday := func(part *module.Expr) bool { return !isNoSet(part) && len(g.Elements(g.Of(part))) == 0 }
	// Such a set may come to hold members of any type, which a list beside it would then have to take.
	mayComeToDiffer := slices.ContainsFunc(filled, isEmptyToday) && slices.ContainsFunc(filled, isNoSet)
	if len(filled) < 2 || g.Elements(value).IsUniform() && !mayComeToDiffer {
		return joined, nil
	}
	switch others := slices.DeleteFunc(slices.Clone(filled), isNoSet); {
	case len(others) > 0 && len(others) < len(filled):
		return nil, g.DeclineAt(e, "the set among the alternatives converts the others to its type, "+
			"which a list would not; make them all lists by hand")
	case g.KeepOrder && value.May(module.SetKind):
		return nil, g.DeclineAt(e, convertedSets)
	case value.Is(module.SetKind), value.Is(module.ListKind):
		return joined, nil
	}
	return nil, nil
}

// mayBeGivenNull reports whether one of some alternatives is an untyped map, in which any caller could put
// null beside records, and some reader would take that null.
func (g gatherer) mayBeGivenNull(value flow.Value, parts []*module.Expr) bool {
	isList := func(part *module.Expr) bool { return part.Op == module.Tuple }
	isUntyped := slices.ContainsFunc(g.Elements(value), (*flow.Shape).IsUntypedInput) && !slices.ContainsFunc(parts, isList)
	return isUntyped && slices.ContainsFunc(g.allReaders(), (*Reader).takesNullValues)
}

// MixesNullWithRecords reports whether some elements are null and others have members. For those that
// have no declared type, it looks at what the callers give, through any wrappers.
func (l *Lister) MixesNullWithRecords(elements flow.Value) bool {
	all := slices.Clone(elements)
	for _, s := range elements {
		if s.IsUntypedInput() {
			all = append(all, l.Given(s.Slot)...)
		}
	}
	return all.May(module.NullKind) && all.Some(hasMembers)
}

// canFallBack reports whether part, once a list, fails or is null exactly when it does now.
func (g gatherer) canFallBack(fallback, part *module.Expr) bool {
	value, isTry := g.Of(part), fallback.Name == "try"
	if _, ok := g.definitionsOf(part); ok || value.Order().IsKept() && !IsKeyed(value.Filled()) {
		return true
	}
	switch {
	case isTry && g.OrdersInputs && code.IsPlain(part) && value.KeyedOrder().Has(flow.Input):
		return IsKeyed(value.Filled()) // its list reads it first
	case part.Op == module.For && part.Loop.Key != nil:
		cannotRepeatKeys := keepsKeys(part) && !part.Loop.Grouped && g.Of(part.Loop.Source).Order().IsKept()
		return !isTry || cannotRepeatKeys
	case part.IsCall("toset"):
		return isTry && g.Of(part.Args[0]).Order().IsKept() || !g.Of(part.Args[0]).MayBeNull()
	default:
		return IsListable(part) || value.All(module.Kind.IsSequence) && !value.Order().Has(flow.Input)
	}
}

// definitionsOf returns the expressions that a reference leads to, if they can be rewritten in place.
func (g gatherer) definitionsOf(e *module.Expr) (definitions []*module.Expr, ok bool) {
	cells, _ := g.Cells(e)
	if !g.followsReferences || len(cells) == 0 {
		return nil, false
	}
	for _, cell := range cells {
		if !isInModuleOf(cell.Expr, e) || isOutput(cell.Expr.Attribute) {
			return nil, false
		}
		definitions = append(definitions, cell.Expr)
	}
	value := g.In(cells).Filled()
	if g.dropsValues && slices.ContainsFunc(value, isObjectLiteral) {
		return nil, false // its author wrote those values for a reason, even if nothing reads them today
	}
	isRetyped := g.isLayoutFixed && g.Accepts != nil
	if len(value) == 0 || !isRetyped && value.Some(module.Kind.IsKeyed) && g.hasVacancy(e) {
		return nil, false // it stays as it is, for someone to fill
	}
	// A map that takes more than a list comprehension to order is better left whole and looked up.
	if value.Order().Has(flow.Input) && !value.All(module.Kind.IsSequence) {
		return nil, false
	}
	return definitions, !slices.ContainsFunc(value, func(s *flow.Shape) bool {
		return s.Expr == nil || s.Kind.IsKeyed() && (!g.becomesListSimply(s.Expr) || g.groupsMaps(s.Expr))
	})
}

func (g gatherer) becomesListSimply(e *module.Expr) bool { return IsListable(e) || g.isSimpleLoop(e) }

// isInModuleOf reports whether e, which may be nil, is written in the configuration that holds other.
func isInModuleOf(e, other *module.Expr) bool {
	return e != nil && !e.IsDecoded() && e.Module() == other.Module()
}

func (f *feed) allReaders() []*Reader {
	all := slices.Clone(f.readers)
	for _, filter := range f.filters {
		all = append(all, filterReader(filter))
	}
	return all
}

func (f *feed) readsKey() bool { return slices.ContainsFunc(f.allReaders(), (*Reader).readsKey) }

func isOutput(a *module.Attribute) bool { return a.Block != nil && a.Block.Type == "output" }

// groupsMaps reports whether e is { for x in L : x => INNER }, where INNER is a map that loses order too.
// Left as it is, it lets both blocks work their keys out from L: see innerMap.
func (g gatherer) groupsMaps(e *module.Expr) bool {
	if e.Op != module.For || !isElementOf(e.Loop.Key, e) {
		return false
	}
	inner := e.Loop.Value
	return inner.Op == module.For && inner.Loop.Key != nil && g.IsLosing(g.Of(inner))
}
