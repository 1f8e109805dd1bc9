package sample

import (
	"fmt"
	"strconv"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/law"
)

// rulesAttribute is a list of objects. The referee has no schema, so they may have any attributes.
const (
	rulesetType    = "cloudflare_ruleset"
	rulesAttribute = "rules"
)

// ruleset declares a resource whose list of objects is made from a feed, and returns their written order.
func (g *generator) ruleset(name, repeat, lifecycle string, f feed) law.Order {
	list, written := g.objects(f)
	if g.oneIn(3) {
		list = fmt.Sprintf(pick(g, listWrappers...), list)
	}
	if !strings.Contains(list, "each.") {
		list = g.maybeLocal(feed{expr: list, shape: listShape, of: records}).expr
	}
	g.declare(fmt.Sprintf("resource %q %q {\n%s%srules = %s\n%s}",
		rulesetType, name, repeat, g.comment("# ", "\n"), list, lifecycle))
	return written
}

// objects hands records on whole, or makes an object of each element.
func (g *generator) objects(f feed) (string, law.Order) {
	if f.of != records || !g.oneIn(4) {
		return g.objectsLoop(f)
	}
	var written law.Order
	for _, entry := range f.items {
		written = append(written, strconv.Quote(entry.label))
	}
	if f.shape == mapShape {
		f = f.wrap("values(%s)")
	}
	return f.expr, written
}

// objectsLoop reads the feed as a block does, with the variables of a loop in place of the iterator.
func (g *generator) objectsLoop(f feed) (string, law.Order) {
	const it = "ITERATOR"
	key, value := pick(g, "k", "name", "key"), pick(g, "v", "item", "rule")
	condition, kept := g.filter(f, value)
	name, written := g.label(kept, it)
	element := "{ name = " + name + " }"
	if !g.oneIn(4) {
		element = fmt.Sprintf("{\nname = %s%s\nexpression = %s\n}", name, g.comment(" # ", ""), g.text(f, it))
	}
	if f.of == records && g.oneIn(4) {
		element = "merge(" + it + ".value, " + element + ")"
	}
	element = strings.NewReplacer(it+".key", "KEY", it+".value", value, it, "({ key = KEY, value = "+value+" })").
		Replace(element)
	variables := value
	if strings.Contains(element, "KEY") || g.oneIn(4) {
		variables = key + ", " + value
	}
	return fmt.Sprintf("[for %s in %s : %s%s]", variables, f.operand(), strings.ReplaceAll(element, "KEY", key), condition), written
}
