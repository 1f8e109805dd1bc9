package sample

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// feed is an expression for a collection, with the items that it first holds, in written order.
type feed struct {
	expr  string
	shape shape
	of    element
	items []item
	// ambiguous is as in Module.
	ambiguous bool
}

// wrap puts the feed's expression where format has its first verb.
func (f feed) wrap(format string, more ...string) feed {
	args := []any{f.expr}
	for _, arg := range more {
		args = append(args, arg)
	}
	f.expr = fmt.Sprintf(format, args...)
	return f
}

// join puts two feeds into format, and the items of the second after those of the first.
func (f feed) join(format string, next feed) feed {
	f.items, f.ambiguous = slices.Concat(f.items, next.items), f.ambiguous || next.ambiguous
	return f.wrap(format, next.expr)
}

// operand is the expression, in parentheses if it is a conditional.
func (f feed) operand() string {
	if strings.Contains(f.expr, " ? ") {
		return "(" + f.expr + ")"
	}
	return f.expr
}

func (f feed) keep(test func(item) bool) feed {
	f.items = slices.DeleteFunc(slices.Clone(f.items), func(it item) bool { return !test(it) })
	return f
}

// with changes the kind of the feed, and each of its items.
func (f feed) with(sh shape, of element, change func(int, item) item) feed {
	f.shape, f.of, f.items = sh, of, slices.Clone(f.items)
	for i, it := range f.items {
		f.items[i] = change(i, it)
	}
	return f
}

// labels returns the feed as a list of the names of its items.
func (f feed) labels() feed {
	return f.with(listShape, strs, func(_ int, it item) item { return item{label: it.label} })
}

func distinct(items []item) []item {
	var kept []item
	for _, it := range items {
		if !slices.Contains(kept, it) {
			kept = append(kept, it)
		}
	}
	return kept
}

// feed draws a collection, from at most depth operations on top of its sources.
func (g *generator) feed(sh shape, w want, depth int) feed {
	if depth == 0 || g.below(4) == 0 {
		return g.source(sh, w)
	}
	var f feed
	switch choice := g.below(16); {
	case choice >= 14:
		f = g.conditional(sh, w, depth-1)
	case choice == 11:
		f = g.absent(sh, w, depth-1)
	case choice >= 12:
		f = g.guarded(sh, w)
	case sh == listShape:
		f = g.list(w, depth-1)
	case sh == setShape:
		f = g.set(w, depth-1)
	default:
		f = g.mapping(w, depth-1)
	}
	return g.maybeLocal(f)
}

// maybeLocal sometimes moves a feed into a local, unless it reads a carrier, which may be an iterator.
func (g *generator) maybeLocal(f feed) feed {
	readsCarrier := slices.ContainsFunc(g.carriers, func(c *carrier) bool { return strings.Contains(f.expr, c.expr) })
	if !readsCarrier && g.oneIn(4) {
		f.expr = g.local(g.name("chosen"), f.expr)
		g.consume(f.expr, slot{shape: f.shape, of: f.of})
	}
	return f
}

func (g *generator) conditional(sh shape, w want, depth int) feed {
	flag, holds := g.flag()
	yes, no := g.feed(sh, w, depth), feed{expr: slot{shape: sh}.empty().json(), shape: sh, of: w.of}
	switch choice := g.below(4); {
	case choice == 3 && sh == setShape && w.of != records:
		// A list literal becomes a set if the other branch is one.
		no.items, g.losesLocally = g.items(w.pool, false), true
		var written literal
		for i, it := range no.items {
			var value literal
			value, no.items[i] = g.write(it, w.of)
			written.items = append(written.items, value)
		}
		no.expr, no.items = g.hcl(written, inModule), distinct(no.items)
	case choice >= 2:
		no = g.feed(sh, w, depth)
	}
	chosen := no
	if holds {
		chosen = yes
	}
	chosen.expr = fmt.Sprintf("%s ? %s : %s", flag, yes.operand(), no.operand())
	return chosen
}

// guarded draws a source that may be null, with the guard that it needs.
func (g *generator) guarded(sh shape, w want) feed {
	w.nullable = true
	empty := slot{shape: sh}.empty().json()
	if sh == setShape && g.oneIn(2) {
		g.losesLocally = true
		f := g.source(listShape, w)
		f.shape, f.items = sh, distinct(f.items)
		return f.wrap(pick(g, "toset(coalesce(%s, []))", "coalesce(toset(%s), toset([]))",
			"%s == null ? [] : toset(%[1]s)"))
	}
	if sh == mapShape && w.of != mixed && g.oneIn(2) {
		list := g.source(listShape, want{of: w.of, pool: w.pool, unique: true, nullable: true})
		return g.keyed(list).wrap(pick(g, "%[2]s == null ? {} : %[1]s", "%[2]s != null ? %[1]s : {}",
			"try(%[1]s, {})"), list.expr)
	}
	return g.source(sh, w).wrap(pick(g, "coalesce(%s, %s)",
		"%[1]s == null ? %[2]s : %[1]s", "%[1]s != null ? %[1]s : %[2]s"), empty)
}

// variable names the variable of a `for`. It is often the name of an iterator too.
func (g *generator) variable() string { return pick(g, "s", "x", "v", "step", "item", "key") }

// filter sometimes returns an `if` on the element named v, and drops the items that it rejects.
func (g *generator) filter(f feed, v string) (string, feed) {
	if !g.oneIn(4) {
		return "", f
	}
	switch f.of {
	case records:
		return " if " + v + ".on", f.keep(func(it item) bool { return !it.off })
	case numbers:
		return " if " + v + " > 9", f.keep(func(it item) bool { return it.port > 9 })
	case strs:
		return " if " + v + ` != "lint"`, f.keep(func(it item) bool { return it.label != "lint" })
	default:
		return "", f
	}
}

// halves returns wants for two collections that together meet w.
func halves(w want) (first, second want) {
	first, second = w, w
	if w.unique {
		first.pool, second.pool = w.pool[:len(w.pool)/2], w.pool[len(w.pool)/2:]
	}
	return first, second
}

func (g *generator) list(w want, depth int) feed {
	v := g.variable()
	switch choice := g.below(8); {
	case choice == 2 && w.of != records:
		return g.converted(g.feed(listShape, w, depth), v)
	case choice <= 2:
		first, second := halves(w)
		format := pick(g, "concat(%s, %s)", "flatten([%s, %s])", "concat(\n%s,\n%s,\n)")
		return g.feed(listShape, first, depth).join(format, g.feed(listShape, second, depth))
	case choice == 3 && w.of == strs:
		w.of, w.holes = records, false
		f := g.feed(listShape, w, depth).labels()
		f.expr = pick(g, f.operand()+g.named("[*].name"),
			fmt.Sprintf(g.named("[for %s in %s : %[1]s.name]"), v, f.expr))
		return f
	case choice == 4 && w.of == strs && !w.unique:
		return g.keys(g.feed(mapShape, w, depth))
	case choice == 5 && (w.of == strs || w.of == numbers):
		f := g.feed(listShape, w, depth)
		f.items = distinct(f.items)
		return f.wrap("distinct(%s)")
	case choice == 6 && w.of != mixed:
		f := g.feed(listShape, w, depth).wrap("reverse(%s)")
		slices.Reverse(f.items)
		// The reverse of a map's keys counts as descending on purpose.
		listsKeys := strings.Contains(f.expr, "keys(") || strings.Contains(f.expr, "[for k, _ in")
		f.ambiguous = f.ambiguous || listsKeys || strings.Contains(f.expr, "local.chosen")
		return f
	default:
		condition, f := g.filter(g.feed(listShape, w, depth), v)
		return f.wrap("[for %[2]s in %[1]s : %[2]s%[3]s]", v, condition)
	}
}

// converted makes strings of the elements of a list, or only unifies their types.
func (g *generator) converted(list feed, v string) feed {
	format := pick(g, "compact(%s)", "compact(%s)", "tolist(%s)", "[for V in %s : tostring(V)]")
	return list.wrap(strings.ReplaceAll(format, "V", v))
}

func (g *generator) keys(m feed) feed {
	m = m.with(listShape, strs, func(_ int, it item) item { return item{label: it.key} })
	return m.wrap(pick(g, "keys(%s)", "[for k, _ in %s : k]"))
}

func (g *generator) set(w want, depth int) feed {
	g.losesLocally = true
	operand := func(w want) feed { return g.feed(pick(g, listShape, listShape, listShape, setShape), w, depth) }
	var f feed
	switch choice := g.below(8); {
	case choice < 5 || w.of == mixed:
		f = g.feed(listShape, w, depth).wrap("toset(" + g.comment("/* ", " */ ") + "%s)")
	case choice == 5 || w.of == records:
		f = operand(w).join("setunion(%s, %s)", operand(w))
	default:
		f = operand(w)
		if w.of == numbers && g.oneIn(2) {
			w.of = mixed // The two sides then unify to strings.
		}
		other, function := operand(w), pick(g, "setsubtract", "setintersection")
		f = f.keep(func(it item) bool {
			inBoth := slices.ContainsFunc(other.items, func(o item) bool { return o.label == it.label })
			return inBoth == (function == "setintersection")
		}).wrap(function+"(%s, %s)", other.expr)
	}
	f.shape, f.items = setShape, distinct(f.items)
	return f
}

// unordered draws what a dynamic block iterates. Nearly all of it has lost its order.
func (g *generator) unordered() feed {
	w := want{of: pick(g, strs, records, strs, records, strs, records, numbers, mixed), pool: pool}
	depth := pick(g, 1, 1, 2, 3)
	if g.oneIn(4) {
		return g.idiom(w, depth-1)
	}
	var f feed
	switch choice := g.below(32); {
	case choice < 8:
		return g.feed(setShape, w, depth)
	case choice < 21:
		return g.feed(mapShape, w, depth)
	case choice == 21:
		return g.maybeLocal(g.failing(w, depth-1))
	case choice < 24:
		return g.holey(depth - 1)
	case choice < 26:
		f = g.feed(mapShape, w, depth-1).wrap(pick(g, "values(%s)", "[for _, v in %s : v]"))
	case choice == 26:
		f = g.keys(g.feed(mapShape, w, depth-1))
	case choice == 27:
		f = g.feed(setShape, w, depth-1).wrap(pick(g, "tolist(%s)", "[for v in %s : v]"))
	case choice == 28:
		return g.maybeLocal(g.grouped(depth - 1))
	case choice == 29 && len(g.carriers) == 0 && !g.hidesAnything():
		return g.instances(depth - 1)
	case choice == 30:
		return g.selected(depth - 1)
	default:
		w.of = strs
		g.losesLocally = true
		return g.feed(mapShape, w, depth-1).join("concat(values(%s), %s)", g.feed(listShape, w, 0)).asList()
	}
	return g.maybeLocal(f.asList())
}

func (f feed) asList() feed {
	f.shape = listShape
	return f
}

// selected draws a list whose contents, or whose order on purpose, come from sorting.
func (g *generator) selected(depth int) feed {
	f := g.keys(g.feed(mapShape, want{of: strs, pool: pool}, depth))
	slices.SortFunc(f.items, func(a, b item) int { return cmp.Compare(a.label, b.label) })
	f.ambiguous = true
	if g.oneIn(2) {
		return f.wrap("sort(%s)")
	}
	f.items = f.items[:min(2, len(f.items))]
	return f.wrap("slice(%s, 0, min(2, length(%[1]s)))")
}
