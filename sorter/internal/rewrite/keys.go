package rewrite

import (
	"slices"
	"strings"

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
		return d.chooseKeys(d.between(e.File(), e.Args[0].OuterStart, e.Args[0].OuterEnd), d.keys(e.Args[1]), d.keys(e.Args[2]))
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
		return d.chooseKeys(strings.TrimSuffix(d.isNull(args[0]), "== null")+"!= null", first, rest)
	}
	// Order lists that stand beside their maps fall back just as those do.
	own, isTried := strings.CutSuffix(first.text(), ", [])")
	if others, ok := strings.CutPrefix(rest.text(), "try("); ok && isTried && strings.HasPrefix(own, "try(") && cannotFail(first.text()) && cannotFail(rest.text()) {
		return preferredKeys(own + ", " + others)
	}
	return d.chooseKeys(call("can", d.text(args[0])), first, rest)
}

func (d *draft) chooseKeys(condition string, yes, no keyList) keyList {
	list := keyList{isExact: yes.isExact && no.isExact, isUnique: yes.isUnique && no.isUnique}
	// A preference may name keys that the map lacks, unless a later operand of a merge has them.
	isLenient := !list.isExact && !d.joinsLists
	switch {
	case len(yes.parts)+len(no.parts) == 0:
	case !list.isExact && yes.text() == no.text(), isLenient && len(no.parts) == 0 && cannotFail(yes.text()):
		list.parts = yes.parts
	case isLenient && len(yes.parts) == 0 && cannotFail(no.text()):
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
	case "tomap":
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
