package sample

import (
	"fmt"
	"strconv"
	"strings"
)

type shape int

const (
	listShape shape = iota
	setShape
	mapShape
)

// want describes a collection to draw.
type want struct {
	of   element
	pool []item
	// unique forbids repeats, and nullable allows null in place of the collection.
	unique, nullable bool
}

// slot is a value that must be written somewhere, once for each caller or instance.
type slot struct {
	name  string
	shape shape
	// of is the kind of its elements, unless it is a carrier.
	of        element
	isCarrier bool
	nullable  bool
	// typ is its type constraint, or "" if it fits none.
	typ string
	// first is the value that Module.Written is about, and another draws more.
	first   literal
	another func() literal
}

func (s slot) empty() literal { return literal{isMap: s.shape == mapShape} }

// source draws a collection and a place for it.
func (g *generator) source(sh shape, w want) feed {
	draw := func() (literal, []item) {
		if w.nullable && g.oneIn(4) {
			return null, nil
		}
		written, items := literal{isMap: sh == mapShape}, g.items(w.pool, w.unique || sh == mapShape)
		for i, it := range items {
			if sh == mapShape {
				it.key, it.label = it.label, pick(g, it.label+"-job", "same")
				written.keys = append(written.keys, it.key)
			}
			var value literal
			value, items[i] = g.write(it, w.of)
			written.items = append(written.items, value)
		}
		return written, items
	}
	s := slot{name: g.name([]string{"names", "kinds", "steps"}[sh]), shape: sh, of: w.of, nullable: w.nullable}
	s.another = func() literal { l, _ := draw(); return l }
	if elementType := g.elementType(w.of); elementType != "" {
		s.typ = []string{"list", "set", "map"}[sh] + "(" + elementType + ")"
	}
	f := feed{shape: sh, of: w.of}
	s.first, f.items = draw()
	if sh == setShape {
		f.items = distinct(f.items)
	}
	if len(g.carriers) > 0 && !g.oneIn(4) {
		f.expr = g.carry(pick(g, g.carriers...), s)
	} else {
		f.expr, f.ambiguous = g.place(s)
		g.consume(f.expr, s)
	}
	return f
}

func (g *generator) elementType(of element) string {
	switch of {
	case strs:
		return "string"
	case numbers:
		return "number"
	case records:
		dir := "string"
		if g.sparse {
			dir = pick(g, "optional(string)", `optional(string, ".")`)
		}
		return fmt.Sprintf(pick(g, "object({ name = string, port = number, on = bool, dir = %s })",
			"object({\nname = string\nport = number\non = bool\ndir = %s\n})"), dir)
	default:
		return ""
	}
}

// place writes a slot as a variable, a local, a data file or in line. It returns the expression
// that reads it, and whether a fix may leave its order alone.
func (g *generator) place(s slot) (expr string, ambiguous bool) {
	choice := g.below(8)
	if choice%2 == 0 || choice == 7 || s.nullable {
		in := g.input(s, s.typ != "" && (s.shape == setShape || !g.oneIn(4)))
		return g.asSet("var."+s.name, s, in.typed), in.defaulted && s.shape != listShape
	}
	g.losesLocally = g.losesLocally || s.shape != listShape
	switch {
	case choice == 1 && !s.isCarrier:
		expr = g.hcl(s.first, inModule)
	case choice == 5 && g.oneIn(2):
		format, text := "yaml", s.first.yaml()
		if g.oneIn(2) {
			format, text = "json", s.first.json()
		}
		g.files[s.name+"."+format] = text
		expr = g.local(s.name, fmt.Sprintf(`%sdecode(file("${path.module}/%s.%[1]s"))`, format, s.name))
	case g.oneIn(16):
		expr = g.local(s.name, g.hcl(s.another(), inModule))
		g.files["override.tf"] += fmt.Sprintf("locals {\n%s = %s\n}\n", s.name, g.hcl(s.first, inModule))
	default:
		expr = g.local(s.name, g.hcl(s.first, inModule))
	}
	return g.asSet(expr, s, false), false
}

// asSet converts a set slot that no type has converted.
func (g *generator) asSet(expr string, s slot, typed bool) string {
	if s.shape != setShape || typed {
		return expr
	}
	g.losesLocally = true
	return "toset(" + expr + ")"
}

func (g *generator) local(name, value string) string {
	g.declare(fmt.Sprintf("locals {\n%s%s = %s\n}", g.comment("# ", "\n"), name, value))
	return "local." + name
}

// input is a variable of the module.
type input struct {
	slot
	// body holds the variable's arguments, and validation its checks.
	body, validation string
	typed            bool
	// defaulted inputs get their first value from the default. Any caller may omit an optional one.
	defaulted, optional bool
}

func (g *generator) input(s slot, typed bool) *input {
	in := &input{slot: s, typed: typed}
	switch {
	case typed && s.shape == mapShape && !s.isCarrier && !g.sparse && g.oneIn(8):
		in.body = "type = map(any)\n"
	case typed:
		in.body = "type = " + s.typ + g.comment(" # ", "") + "\n"
	default:
		in.body = pick(g, "type = any\n", "description = \"What to run.\"\n")
	}
	switch choice := g.below(4); {
	case choice == 1 && (s.shape == listShape || g.oneIn(2)):
		in.defaulted, in.optional = true, true
		in.body += "default = " + g.hcl(s.first, inConstant) + "\n"
	case choice == 2 && s.nullable:
		in.optional = true
		in.body += "default = null\n"
	case choice == 2 && !s.isCarrier:
		in.optional = true
		in.body += "default = " + s.empty().json() + "\n"
	}
	if !s.nullable && !g.legacy && g.oneIn(8) {
		in.body += "nullable = false\n"
	}
	if g.secrets && !s.isCarrier && !g.legacy && g.oneIn(4) {
		in.body += "sensitive = true\n"
	}
	if !s.nullable && g.oneIn(8) {
		condition := pick(g, "length(VAR) < 20", `length([for k, v in VAR : k if k == "forbidden"]) == 0`)
		if s.shape == mapShape && g.oneIn(2) {
			condition = `!contains(keys(VAR), "forbidden")`
		}
		in.validation = "\nvalidation {\ncondition = " + strings.ReplaceAll(condition, "VAR", "var."+s.name) + "\nerror_message = \"That is not allowed.\"\n}\n"
	}
	g.inputs = append(g.inputs, in)
	return in
}

// flag declares a bool variable, and returns its first value.
func (g *generator) flag() (expr string, value bool) {
	name, value := g.name("enabled"), !g.oneIn(4)
	g.inputs = append(g.inputs, &input{
		slot:      slot{name: name, another: func() literal { return literal{text: pick(g, "true", "false")} }},
		body:      "type = bool\ndefault = " + strconv.FormatBool(value) + "\n",
		defaulted: true, optional: true,
	})
	return "var." + name, value
}

// consume sometimes gives a variable or local another use, whose result a fix must not change.
func (g *generator) consume(expr string, s slot) {
	if !isReference(expr) || !g.oneIn(4) {
		return
	}
	uses := []string{"X", "sha1(jsonencode(X))"}
	if !s.nullable {
		uses = append(uses, "length(X)", "[for k, v in X : k]")
	}
	if !s.nullable && !s.isCarrier && s.shape == mapShape {
		uses = append(uses, "keys(X)", "values(X)", `try(X["test"], null)`, `lookup(X, "build", null)`, "X == {}", "merge(X, { more = 1 })")
		if s.of == strs {
			uses = append(uses, `lookup(X, "absent", 0)`, `X == tomap({ test = "same", build = "same" })`)
		}
	}
	use, name := strings.ReplaceAll(pick(g, uses...), "X", expr), g.name("seen")
	switch choice := g.below(4); {
	case choice == 3 && s.shape != listShape && !s.nullable && !g.secrets && (s.shape == mapShape || s.of == strs):
		g.declare(fmt.Sprintf("resource \"terraform_data\" %q {\nfor_each = %s\ninput = [each.key, each.value]\n}", name, expr))
	case choice >= 2 || g.secrets:
		g.declare(fmt.Sprintf("resource \"terraform_data\" %q {\ninput = %s\n}", name, use))
	default:
		g.declare(fmt.Sprintf("output %q {\nvalue = %s\n}", name, use))
	}
}

func isReference(expr string) bool {
	return strings.HasPrefix(expr, "var.") || strings.HasPrefix(expr, "local.")
}
