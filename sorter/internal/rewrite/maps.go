package rewrite

import (
	"cmp"
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// convertMap turns an expression that makes a map into one that makes a list with the layout.
func (d *draft) convertMap(w *web, p producer, l *layout) {
	switch e := p.Expr; {
	case p.unified && l.form == flatForm && l.keepsNull:
		d.declineAt(e, "records of different shapes would be converted to one type")
	case p.caught && !isListable(e) && !isPlain(e) && e.Op != module.Call && (!d.isSimpleLoop(e) || !isOwnKey(e)), p.caught && e.IsCall("merge", "zipmap"):
		d.declineAt(e, "try() falls back when this map fails, as on a repeated key, and a list would not fail; iterate a list by hand")
	case isListable(e):
		d.listLiteral(e, l)
	case d.isSimpleLoop(e):
		d.listLoop(w, p, l)
	case d.isTagged(e):
		d.listTagged(e, l)
	default:
		list := d.listByKeys(e, l)
		if (p.defined || w.seesNull) && d.Of(e).MayBeNull() {
			list = d.isNull(e) + " ? null : " + tight(list)
		}
		d.put(e, list)
	}
}

// listLoop turns { for x in L : K => V } into a list, which no longer rejects a repeated K.
func (d *draft) listLoop(w *web, p producer, l *layout) {
	e, loop := p.Expr, p.Loop
	d.cured[e] = true
	source := d.Of(loop.Source).Filled()
	if d.Taint(d.Of(loop.Key))&flow.Sensitive != 0 && !source.IsSensitive() {
		d.declineAt(loop.Key, "a sensitive key hides the whole map, and would not hide a list; iterate a list by hand")
	}
	if d.KeepOrder {
		d.presortLoop(e, slices.ContainsFunc(w.readers, (*reader).usesKey) || l.form == keyForm)
	}
	if input := d.orderedInput(e); input != nil {
		d.listInputLoop(e, input, func() string { return d.loopElement(e, l) }, l.form != valueForm || isNoList(d.Of(loop.Value)))
		return
	}
	isKept := d.loopOrder(e).IsKept()
	if !isKept {
		r := loopReader(e)
		if l.showsType {
			r.passedKey = loop.Key
		}
		// The clause that the layout drops has no say in how the source is read.
		dropped := map[form]*module.Expr{valueForm: loop.Key, keyForm: loop.Value}[l.form]
		r.keys = slices.DeleteFunc(slices.Clone(r.keys), dropped.Holds)
		r.values = slices.DeleteFunc(slices.Clone(r.values), dropped.Holds)
		d.listify(r, nil)
	}
	element := d.loopElement(e, l)
	isWhole := loop.Filter == nil && !p.caught && len(comments(e.Text())) == 0
	if name := d.variablesOf(e); isWhole && element == name[strings.LastIndexAny(name, " ,")+1:] &&
		(!isKept || source.All(module.Kind.IsSequence) || e == w.readers[0].feed && w.readers[0].block != nil && source.Is(module.AnyKind)) &&
		(!p.defined || !source.MayBeNull() || !w.seesNull) {
		d.put(e, d.text(loop.Source))
		return
	}
	d.patch(e, e.Start, e.Start+1, "[")
	end := loop.Value.OuterEnd
	if loop.Grouped {
		end += strings.Index(e.File().Text(end, e.End), "...") + len("...")
	}
	d.patch(e, loop.Key.OuterStart, end, element)
	d.patch(e, e.End-1, e.End, "]")
	if isKept && loop.KeyName != "" && !mentions(element, loop.KeyName) && !slices.ContainsFunc(loop.KeyUses, loop.Filter.Holds) {
		d.setVariables(e, loop.ValueName)
	}
	d.tightenBrackets(e)
}

func mentions(text, name string) bool {
	return slices.ContainsFunc(rootName.FindAllStringSubmatch(text, -1), func(match []string) bool { return match[1] == name })
}

// variablesOf returns the variables that a loop has by now.
func (d *draft) variablesOf(loop *module.Expr) string {
	if match := loopVariables.FindStringSubmatch(d.between(loop.File(), loop.Start, loop.Loop.Source.OuterStart)); match != nil {
		return match[1]
	}
	return ""
}

// loopOrder is the order in which a loop meets the elements of its source.
func (d *draft) loopOrder(loop *module.Expr) flow.Order {
	if order := d.Of(loop).Order(); order.Has(flow.Input) {
		return d.Of(loop.Loop.Source).KeyedOrder()
	}
	return d.Of(loop.Loop.Source).Order()
}

func (d *draft) loopElement(e *module.Expr, l *layout) string {
	if l.form == sourceForm {
		return e.Loop.ValueName
	}
	key := d.text(e.Loop.Key)
	if l.showsType && !d.isString(e.Loop.Key) {
		key = call("tostring", key)
	}
	if l.form == flatForm && e.Loop.Value.Op == module.Object {
		return d.withEntry(e.Loop.Value, l.keyName, key)
	}
	return l.make(key, d.between(e.File(), e.Loop.Value.OuterStart, e.Loop.Value.OuterEnd))
}

// tightenBrackets removes the blanks that braces have inside them, and brackets do not.
func (d *draft) tightenBrackets(e *module.Expr) {
	inside := e.File().Text(e.Start+1, e.End-1)
	if rest := strings.TrimLeft(inside, " \t"); rest != "" && !strings.ContainsAny(rest[:1], "\r\n#/") {
		d.patch(e, e.Start+1, e.End-1-len(rest), "")
	}
	if rest := strings.TrimRight(inside, " \t"); rest != "" && !strings.HasSuffix(rest, "\n") {
		d.patch(e, e.Start+1+len(rest), e.End-1, "")
	}
}

// listByKeys keeps a map, with its collisions, conversions and errors, and orders only its keys.
func (d *draft) listByKeys(e *module.Expr, l *layout) string {
	inner := d.indexable(e)
	keys, entries, indexed := d.keys(e), d.text(e), d.operand(inner)
	if l.form != keyForm || l.local != "" {
		keys = keys.copiedFrom(e)
	}
	if l.local != "" {
		d.define(e, l.local, entries)
		entries, indexed = "local."+l.local, "local."+l.local
	}
	if keys.isSorted {
		k := fresh(e, []string{"k", "key"})
		v := fresh(e, []string{"v", "value"}, k)
		if l.form == valueForm || l.form == flatForm || l.form == pairForm {
			return forList(k+", "+v, entries, l.make(k, v), "")
		}
		return forList(k+", _", entries, k, "")
	}
	k := fresh(e, []string{cmp.Or(l.keyName, "key"), "key", "k"}, entries, keys.text())
	if d.isLoose(e) && !keys.isExact || !d.canIndex(e) && !d.isLoose(e) && l.form != keyForm {
		return d.listByMatching(e, l, keys, k)
	}
	if keys.isExact {
		if l.make(k, "") == k {
			return keys.distinct()
		}
		return forList(k, keys.distinct(), l.make(k, indexed+"["+k+"]"), "")
	}
	listed := func(entries, indexed string) string {
		all := call("keys", entries)
		return forList(k, keys.before(all), l.make(k, indexed+"["+k+"]"), call("contains", all, k))
	}
	if isPlain(inner) && len(entries) <= maxRepeated || l.local != "" {
		return listed(entries, indexed)
	}
	name := fresh(e, []string{lastName(e), "entries"}, entries, keys.text(), k)
	return d.joinMatches(e, forList(name, "["+entries+"]", listed(name, name), ""), l.form != valueForm || isNoList(d.Elements(d.Of(e))))
}

// listByMatching is listByKeys for a value that cannot be indexed, and only ever iterates it.
func (d *draft) listByMatching(e *module.Expr, l *layout, keys keyList, name string) string {
	entries := d.text(e)
	k := fresh(e, []string{"k", "key"}, entries, name)
	v := fresh(e, []string{"v", "value"}, entries, name, k)
	names := keys.distinct()
	if !keys.isExact {
		names = keys.before(d.allKeys(e))
	}
	matches := forList(name, names, forList(k+", "+v, entries, l.make(k, v), k+" == "+name), "")
	return d.joinMatches(e, matches, l.form != valueForm || isNoList(d.Elements(d.Of(e))))
}
