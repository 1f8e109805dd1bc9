package rewrite

import (
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/edit"
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// keyList is the keys of a map, or the members of a set, in written order.
type keyList struct {
	// parts are lists, to be concatenated.
	parts []string
	// isExact means that it has every key and no other. Otherwise it is a preference: the map's own
	// keys must follow it, so that one added later is not dropped.
	isExact  bool
	isUnique bool
	// isSorted means that it is just the collection's own order.
	isSorted bool
}

func exactKeys(text string, isUnique bool) keyList {
	return keyList{parts: []string{text}, isExact: true, isUnique: isUnique}
}

func preferredKeys(text string) keyList { return keyList{parts: []string{text}} }

func (k keyList) text() string {
	switch len(k.parts) {
	case 0:
		return "[]"
	case 1:
		return k.parts[0]
	}
	return call("concat", k.parts...)
}

func (k keyList) distinct() string {
	if k.isUnique {
		return k.text()
	}
	return call("distinct", k.text())
}

// before returns the preferred keys, followed by the rest of all.
func (k keyList) before(all string) string {
	if len(k.parts) == 0 {
		return all
	}
	return call("distinct", call("concat", append(slices.Clip(k.parts), all)...))
}

// copiedFrom accounts for e staying where it is. If it spells out elements, one may be added there.
func (k keyList) copiedFrom(e *module.Expr) keyList {
	k.isExact = k.isExact && (k.isSorted || !spellsElements(e))
	return k
}

// spellsElements reports whether e holds a literal whose members become its own.
func spellsElements(e *module.Expr) bool {
	switch e.Op {
	case module.Tuple, module.Object:
		return len(e.Args) > 0
	case module.For:
		return spellsElements(e.Loop.Source) || e.Loop.Key == nil && e.Loop.Value.Op != module.Object && spellsElements(e.Loop.Value)
	case module.Conditional:
		return slices.ContainsFunc(e.Args[1:], spellsElements)
	default:
		return slices.ContainsFunc(e.Args, spellsElements)
	}
}

// keys works out the key list of e, in terms of the names in scope at e. It leaves e as it is.
func (d *draft) keys(e *module.Expr) keyList {
	if d.copies++; d.copies > maxCopies+len(d.slots)*maxCopies {
		d.declineAt(e, "it is too long to repeat in the block; make it a list by hand")
	}
	value := d.Of(e).Filled()
	switch {
	case d.reason != "" || len(value) == 0:
		return keyList{isExact: true, isUnique: true}
	case value.All(module.Kind.IsSequence):
		return d.sequenceKeys(e)
	case !d.isLosing(value):
		return d.ownKeys(e)
	case e.Op == module.Object:
		return d.literalKeys(e)
	case e.Op == module.For:
		return d.loopKeys(e)
	case e.Op == module.Conditional:
		return chooseKeys(d.between(e.File(), e.Args[0].OuterStart, e.Args[0].OuterEnd), d.keys(e.Args[1]), d.keys(e.Args[2]))
	case e.Op == module.Call:
		return d.callKeys(e)
	}
	return d.referredKeys(e)
}

// isLosing reports whether the draft is to restore the order of a value.
func (d *draft) isLosing(v flow.Value) bool {
	// The losses of a single entry count too: it may be merged with others.
	return slices.ContainsFunc(v.KeyedOrder().Losses, func(l flow.Loss) bool {
		return l.Cause != flow.Listed && (l.Cause != flow.Input || d.ordersInputs)
	})
}

func (d *draft) ownKeys(e *module.Expr) keyList {
	function := "keys"
	if d.Of(e).May(module.SetKind) {
		function = "tolist"
	}
	list := exactKeys(call(function, d.text(e)), true)
	list.isSorted = true
	return list
}

func (d *draft) literalKeys(e *module.Expr) keyList {
	d.cured[e] = true
	if _, static := flow.LiteralKeys(e); static || e.IsDecoded() {
		return d.writtenKeys([]*module.Expr{e})
	}
	if d.KeepOrder {
		d.declineAt(e, "a computed key has no fixed place in today's order; make the map a list by hand")
	}
	d.trust(e)
	var keys []string
	for _, entry := range e.Entries() {
		keys = append(keys, d.keyText(entry.Key))
	}
	return preferredKeys("[" + strings.Join(keys, ", ") + "]")
}

// writtenKeys returns one list in which each of the literals finds its own order.
func (d *draft) writtenKeys(literals []*module.Expr) keyList {
	for _, literal := range literals {
		d.cured[literal] = true
	}
	merged, ok := mergeOrders(literals, d.KeepOrder)
	if !ok {
		d.declineAt(literals[0], "the keys are computed or merged in, or the maps have no order in common; make it a list by hand")
	}
	return preferredKeys(quoteAll(merged))
}

// mergeOrders sorts the static keys of literals as planned, or else topologically if they agree.
func mergeOrders(literals []*module.Expr, asPlanned bool) (merged []string, ok bool) {
	var all []string
	earlier := map[string][]string{}
	for _, literal := range literals {
		keys, static := flow.LiteralKeys(literal)
		if !static {
			return nil, false
		}
		keys = flow.Unique(keys)
		for i := 1; i < len(keys); i++ {
			earlier[keys[i]] = append(earlier[keys[i]], keys[i-1])
		}
		all = append(all, keys...)
	}
	if asPlanned {
		return slices.Compact(slices.Sorted(slices.Values(all))), true
	}
	placed := map[string]bool{}
	var place func(key string) bool
	place = func(key string) bool {
		if done, started := placed[key]; started {
			return done
		}
		placed[key] = false
		if slices.ContainsFunc(earlier[key], func(other string) bool { return !place(other) }) {
			return false
		}
		placed[key], merged = true, append(merged, key)
		return true
	}
	ok = !slices.ContainsFunc(all, func(key string) bool { return !place(key) })
	return merged, ok
}

// loopKeys repeats a loop, with its filter, for its keys alone.
func (d *draft) loopKeys(e *module.Expr) keyList {
	loop := e.Loop
	d.cured[e] = true
	d.trust(e)
	source := d.Of(loop.Source).Filled()
	if d.KeepOrder {
		d.presortLoop(e, true)
	}
	if isOwnKey(e) && !d.loopOrder(e).IsKept() && !source.Some(module.Kind.IsSequence) && !source.May(module.SetKind) {
		switch keys := d.keys(loop.Source); {
		case loop.Filter == nil, !keys.isExact && (!d.joinsLists || len(keys.parts) == 0):
			return keys
		case !keys.isExact:
			// A key that the filter drops must not take the place of the same key in a later operand.
			k := fresh(e, []string{"listed", "key"}, e.Text(), keys.text())
			return preferredKeys(forList(k, keys.text(), k, call("contains", call("keys", d.text(e)), k)))
		}
	}
	if d.ordersInputs && d.loopOrder(e).Has(flow.Input) {
		return d.rekeyedKeys(e)
	}
	isUnique := !loop.Grouped
	if path, ok := strings.CutPrefix(d.text(loop.Key), loop.ValueName); ok && loop.Filter == nil && d.isString(loop.Key) && source.Order().IsKept() {
		switch {
		case loop.Key.Ref == module.LoopValueRef && loop.Key.Binder == e && source.All(module.Kind.IsSequence):
			return exactKeys(d.text(loop.Source), isUnique)
		case source.Is(module.ListKind) && isPlain(loop.Source) && isAttributeChain(loop.Key, e):
			return exactKeys(d.text(loop.Source)+"[*]"+path, isUnique)
		}
	}
	return exactKeys(d.copyOf(e, func(d *draft) {
		w := &web{readers: []*reader{{}}}
		d.listLoop(w, producer{Expr: e}, &layout{form: keyForm, showsType: true})
	}), isUnique)
}

func isAttributeChain(e, loop *module.Expr) bool {
	if e.Op == module.Access {
		return e.Args[1].Op == module.Literal && isAttributeChain(e.Args[0], loop)
	}
	return e.Ref == module.LoopValueRef && e.Binder == loop
}

// fallbackKeys returns the keys of the first of the arguments of try() or coalesce() that holds.
func (d *draft) fallbackKeys(function string, args []*module.Expr) keyList {
	first := d.keys(args[0])
	if len(args) == 1 {
		return first
	}
	rest := d.fallbackKeys(function, args[1:])
	if function == "coalesce" {
		return chooseKeys(strings.TrimSuffix(d.isNull(args[0]), "== null")+"!= null", first, rest)
	}
	// Order lists that stand beside their maps fall back just as those do.
	own, isTried := strings.CutSuffix(first.text(), ", [])")
	if others, ok := strings.CutPrefix(rest.text(), "try("); ok && isTried && strings.HasPrefix(own, "try(") && cannotFail(first.text()) && cannotFail(rest.text()) {
		return preferredKeys(own + ", " + others)
	}
	return chooseKeys(call("can", d.text(args[0])), first, rest)
}

func chooseKeys(condition string, yes, no keyList) keyList {
	list := keyList{isExact: yes.isExact && no.isExact, isUnique: yes.isUnique && no.isUnique}
	switch {
	case len(yes.parts)+len(no.parts) == 0:
	case !list.isExact && yes.text() == no.text():
		list.parts = yes.parts
	case !list.isExact && len(no.parts) == 0 && cannotFail(yes.text()):
		list.parts = yes.parts
	case !list.isExact && len(yes.parts) == 0 && cannotFail(no.text()):
		list.parts = no.parts
	default:
		list.parts = []string{condition + " ? " + tight(yes.text()) + " : " + tight(no.text())}
	}
	return list
}

// cannotFail reports whether a preference needs no guard: it is a literal, a variable or a try().
func cannotFail(text string) bool { return infallible.MatchString(text) }

func (d *draft) callKeys(e *module.Expr) keyList {
	switch first := e.Args[0]; e.Name {
	case "tomap", "nonsensitive":
		return d.keys(first)
	case "merge":
		return d.mergedKeys(e)
	case "zipmap":
		d.cured[e] = true
		if d.KeepOrder || d.ordersInputs && !d.Of(first).Order().IsKept() {
			d.declineAt(e, "zipmap() pairs by position, so its lists cannot be reordered; make it a list by hand")
		}
		list := d.text(first)
		if k := fresh(e, []string{"k", "key"}); !d.Elements(d.Of(first)).Is(module.StringKind) || !d.Of(first).All(module.Kind.IsSequence) {
			list = forList(k, call("tolist", list), call("tostring", k), "")
		}
		return exactKeys(list, false)
	case "try", "coalesce":
		if lists, ok := d.coalescedLists(e); ok {
			return exactKeys(call("coalesce", lists...), false)
		}
		return d.fallbackKeys(e.Name, e.Args)
	case "lookup":
		return d.lookedUpKeys(e)
	case "yamldecode", "jsondecode":
		return d.referredKeys(e)
	default:
		if flow.Effects[e.Name] == flow.Collects {
			return d.setKeys(e)
		}
	}
	d.declineAt(e, "the order cannot be followed through "+e.Name+"(); iterate a list by hand")
	return keyList{}
}

func (d *draft) lookedUpKeys(e *module.Expr) keyList {
	keys := d.referredKeys(e)
	if len(e.Args) == 3 && len(d.Of(e.Args[2]).Filled()) > 0 && !d.areLiterals(d.Of(e).Filled()) {
		fallback := d.keys(e.Args[2])
		if len(fallback.parts) > 0 {
			condition := call("can", d.operand(e.Args[0])+"["+d.text(e.Args[1])+"]")
			return preferredKeys(condition + " ? " + tight(keys.text()) + " : " + tight(fallback.text()))
		}
		keys.isExact = false
	}
	return keys
}

func (d *draft) mergedKeys(e *module.Expr) keyList {
	if d.KeepOrder {
		return d.sortedKeys(e)
	}
	d.joinsLists = d.joinsLists || len(e.Args) > 1 || e.Spread
	operands := make([]keyList, len(e.Args))
	for i, arg := range e.Args {
		if e.Spread && i == len(e.Args)-1 {
			operands[i] = d.spreadKeys(arg)
			continue
		}
		operands[i] = d.operandKeys(arg)
	}
	return d.joinKeys(e, operands)
}

// joinKeys concatenates the key lists of the operands of merge() or setunion(). What is sorted into
// an input takes its place only for callers that set an order list; the others plan as before.
func (d *draft) joinKeys(e *module.Expr, operands []keyList) keyList {
	joined, listed := keyList{isExact: true}, keyList{}
	order := d.Of(e).KeyedOrder()
	isOptional := d.ordersInputs && order.Has(flow.Input) && !order.Has(flow.LostOrder, flow.NumericKeys)
	for i, keys := range operands {
		own := d.Of(e.Args[i]).KeyedOrder()
		if isOptional && i == len(operands)-1 && !own.Has(flow.Input) && (own.Size < flow.Many || keys.isSorted) {
			continue // it comes last anyway
		}
		if own.Has(flow.Input) || e.Spread {
			listed.parts = append(listed.parts, keys.parts...)
		}
		joined.parts, joined.isExact = append(joined.parts, keys.parts...), joined.isExact && keys.isExact
	}
	if isOptional && len(listed.parts) < len(joined.parts) {
		return preferredKeys(call("length", listed.text()) + " > 0 ? " + joined.text() + " : []")
	}
	return joined
}

// operandKeys is keys for an argument of merge(), which skips null.
func (d *draft) operandKeys(e *module.Expr) keyList {
	keys := d.keys(e)
	isGuarded := e.Op == module.Conditional || strings.Contains(keys.text(), " == null ? [] : ") && d.soleDefinition(e) != nil &&
		d.soleDefinition(e).Op == module.Conditional && d.soleDefinition(e).Args[1].IsNull()
	if !isGuarded && d.Of(e).MayBeNull() && len(keys.parts) > 0 && !cannotFail(keys.text()) ||
		keys.isSorted && d.Of(e).MayBeNull() {
		keys.parts = []string{d.isNull(e) + " ? [] : " + tight(keys.text())}
	}
	return keys
}

// spreadKeys returns the keys of a list of maps, as in merge([for x in L : M]...).
func (d *draft) spreadKeys(e *module.Expr) keyList {
	if cell := d.soleDefinition(e); cell != nil {
		return d.spreadKeys(cell)
	}
	maps := e.Args
	switch {
	case e.Op == module.For && e.Loop.Key == nil && d.loopOrder(e).IsKept():
		maps = []*module.Expr{e.Loop.Value}
	case e.Op == module.For && e.Loop.Key == nil && !d.ordersInputs:
		maps = []*module.Expr{e.Loop.Value}
	case e.Op != module.Tuple:
		d.declineAt(e, "the maps to merge are not written out here; iterate a list by hand")
		return keyList{}
	}
	spread := keyList{isExact: true}
	spread.parts = []string{call("flatten", d.copyOf(e, func(d *draft) {
		if e.Op == module.For && !d.loopOrder(e).IsKept() {
			d.listify(loopReader(e), nil)
		}
		for _, m := range maps {
			keys := d.operandKeys(m)
			spread.isExact = spread.isExact && keys.isExact
			d.put(m, keys.text())
			if loop := e.Loop; loop != nil && loop.Filter == nil && keys.text() == loop.ValueName && d.Of(loop.Source).All(module.Kind.IsSequence) && d.loopOrder(e).IsKept() {
				d.put(e, d.text(loop.Source))
			}
		}
	}))}
	return spread
}

// sortedKeys lists the keys of merged literals as they are planned today, one among the other.
func (d *draft) sortedKeys(e *module.Expr) keyList {
	var literals []*module.Expr
	seen := map[*flow.Shape]bool{}
	for pending := d.Of(e).Filled(); len(pending) > 0; pending = pending[1:] {
		switch s := pending[0]; {
		case seen[s]:
		case s.Expr.IsCall("merge"):
			for _, arg := range s.Expr.Args {
				pending = append(pending, d.Of(arg).Filled()...)
			}
		case d.areLiterals(flow.Value{s}):
			literals = append(literals, s.Expr)
		default:
			d.declineAt(e, "today's order mixes entries from several places, and no list can be written for it")
		}
		seen[pending[0]] = true
	}
	return d.writtenKeys(literals)
}

func (d *draft) areLiterals(v flow.Value) bool {
	return !slices.ContainsFunc(v, func(s *flow.Shape) bool { return s.Expr == nil || s.Expr.Op != module.Object })
}

// soleDefinition returns the one expression that e stands for, if its text means the same at e.
func (d *draft) soleDefinition(e *module.Expr) *module.Expr {
	cells, _ := d.Cells(e)
	if len(cells) != 1 || cells[0].Expr == nil || e.Op == module.Call && len(e.Args) > 2 {
		return nil
	}
	definition := cells[0].Expr
	if definition.Module() != e.Module() || definition.IsDecoded() || len(freeNames(definition)) > 0 || hidesRoots(e) {
		return nil
	}
	d.trust(definition)
	d.fix.Relies = append(d.fix.Relies, edit.Edit{File: definition.File(), Start: definition.Start, End: definition.End})
	return definition
}

// referredKeys follows a reference to where its keys are written.
func (d *draft) referredKeys(e *module.Expr) keyList {
	if definition := d.soleDefinition(e); definition != nil {
		return d.keys(definition).copiedFrom(definition)
	}
	if declaration := declarationOf(e); declaration != nil && declaration.Feed() != nil {
		d.trust(declaration.Feed())
		return d.keys(declaration.Feed()).copiedFrom(declaration.Feed())
	}
	value := d.Of(e).Filled()
	// In a merge, one list for several literals could place a key that only a later operand has.
	if d.areLiterals(value) && (len(d.Of(e)) == 1 || !d.joinsLists) {
		literals := make([]*module.Expr, len(value))
		for i, s := range value {
			literals[i] = s.Expr
		}
		if _, agree := mergeOrders(literals, d.KeepOrder); agree {
			return d.writtenKeys(literals)
		}
	}
	if keys, ok := d.keysByOuterKey(e); ok {
		return keys
	}
	return d.orderListOf(e)
}

func declarationOf(e *module.Expr) *module.Block {
	switch e.Ref {
	case module.ResourceRef:
		return e.Module().Declaration(e.Name)
	case module.CallRef:
		return e.Module().Declaration("module." + e.Name)
	default:
		return nil
	}
}

// keysByOuterKey follows M[k], where M is { for x in L : x => INNER }, to INNER with k for x.
func (d *draft) keysByOuterKey(e *module.Expr) (keyList, bool) {
	cells, _ := d.Cells(e)
	if len(cells) != 1 || cells[0].Expr == nil || cells[0].Expr.Module() != e.Module() {
		return keyList{}, false
	}
	inner := cells[0].Expr
	outer, key := inner.Parent, ""
	switch {
	case outer == nil || !d.isSimpleLoop(outer) || outer.Loop.Key.Binder != outer || !d.isString(outer.Loop.Key):
		return keyList{}, false
	case e.Op == module.Access && d.isString(e.Args[1]) && slices.Equal(d.Of(e.Args[0]), d.Of(outer)):
		key = d.operand(e.Args[1])
	case e.Ref == module.EachValueRef && slices.Equal(d.Of(e.Block.Feed()), d.Of(outer)):
		key = "each.key"
	case e.Ref == module.IteratorValueRef && slices.Equal(d.Of(e.Block.Feed()), d.Of(outer)):
		key = e.Name + ".key"
	default:
		return keyList{}, false
	}
	free := freeNames(inner)
	if slices.ContainsFunc(free, func(ref *module.Expr) bool {
		return ref.Binder != outer || ref.Ref != outer.Loop.Key.Ref ||
			slices.ContainsFunc(boundAt(ref, &reader{loop: outer}), func(name string) bool { return mentions(key, name) })
	}) {
		return keyList{}, false
	}
	var keys keyList
	d.copyOf(inner, func(d *draft) {
		for _, ref := range free {
			d.put(ref, key)
		}
		keys = d.keys(inner).copiedFrom(inner)
	})
	return keys, true
}
