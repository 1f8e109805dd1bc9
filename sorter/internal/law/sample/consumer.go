package sample

import (
	"fmt"
	"strings"
)

// consume sometimes gives a variable or local another use, whose result a fix must not change.
func (g *generator) consume(expr string, s slot) {
	if !isReference(expr) || !g.oneIn(4) {
		return
	}
	isMap := !s.nullable && !s.isCarrier && s.shape == mapShape
	if isMap && s.of == records && g.oneIn(2) {
		g.probe(expr)
		return
	}
	uses := []string{"X", "sha1(jsonencode(X))"}
	if !s.nullable {
		uses = append(uses, "length(X)", "[for k, v in X : k]", "[for v in X : v]")
	}
	if !s.isCarrier {
		uses = append(uses, "X == null")
	}
	isFull := !s.nullable && !s.holes
	isSetOfStrings := isFull && s.shape == setShape && s.of == strs
	if isSetOfStrings && !s.isCarrier {
		uses = append(uses, `contains(X, "test")`, "sort(X)", "toset(X)", `join(",", X)`)
	}
	if isMap {
		uses = append(uses, "keys(X)", "values(X)", `try(X["test"], null)`, `lookup(X, "build", null)`,
			"X == {}", "merge(X, { more = 1 })", "{ for k, v in X : upper(k) => v }", `contains(keys(X), "test")`)
		if s.of == strs {
			uses = append(uses, `lookup(X, "absent", 0)`, `X == tomap({ test = "same", build = "same" })`)
		}
	}
	use, name := strings.ReplaceAll(pick(g, uses...), "X", expr), g.name("seen")
	switch choice := g.below(4); {
	case choice == 3 && (isMap || isSetOfStrings) && !g.hidesAnything():
		g.declare(fmt.Sprintf("resource \"terraform_data\" %q {\nfor_each = %s\ninput = [each.key, each.value]\n}",
			name, expr))
	case choice >= 2 || g.hidesAnything():
		g.declare(observer(name, use))
	default:
		g.declare(fmt.Sprintf("output %q {\nvalue = %s\n}", name, use))
	}
}

func isReference(expr string) bool {
	return strings.HasPrefix(expr, "var.") || strings.HasPrefix(expr, "local.")
}

// observer is a resource that shows a value in the plan. Unlike an output, it takes sensitive ones.
func observer(name, value string) string {
	return fmt.Sprintf("resource \"terraform_data\" %q {\ninput = %s\n}", name, value)
}

// probe hands a map of records to a child that declares attributes which the records lack. They are
// named as a fix might name what it adds to a record.
func (g *generator) probe(expr string) {
	attributes := "port = number\n"
	if !g.legacy {
		const optional = " = optional(string)\n"
		attributes += strings.Join([]string{"name", "key", "value", "id", "script", "path"}, optional) + optional
	}
	g.files["probe/main.tf"] = "variable \"targets\" {\ntype = map(object({\n" + attributes + "}))\n}\n\n" +
		observer("probe", "var.targets") + "\n"
	g.declare(strings.TrimSuffix(call(g.name("probe"), "./probe", "targets = "+expr+"\n"), "\n"))
}

// readBack sometimes makes the module depend on the positions of the blocks of a resource. It returns
// what to add to the resource's own body.
func (g *generator) readBack(resource, block string) (lifecycle string) {
	if !g.oneIn(16) {
		return ""
	}
	if block == argsAttribute {
		g.declare(observer(g.name("seen"), "try(tostring("+resource+".build[0].step[0].args[1]), null)"))
		return ""
	}
	list := map[string]string{
		stepBlock: "build[0].step", volumeBlock: "build[0].step[1].volumes", rulesAttribute: rulesAttribute,
	}[block]
	if g.oneIn(4) {
		return "lifecycle {\nignore_changes = [" + list + "[1].name]\n}\n"
	}
	list = resource + "." + list
	if g.oneIn(4) {
		list = g.local(g.name("planned"), "try("+list+", [])")
	}
	// A provider would make a string of each name. The referee has no schema, so tostring() does.
	read := pick(g, "tostring(X[1].name)", "tostring(element(X, 1).name)", "tostring(X[length(X) - 1].name)",
		"tostring(X.1.name)", "tostring((X[*].name)[1])", "{ for i, b in X : i => tostring(b.name) }",
		"zipmap(range(length(X)), [for b in X : tostring(b.name)])", "[for n in slice(X[*].name, 0, 2) : tostring(n)]")
	g.declare(observer(g.name("seen"), "try("+strings.ReplaceAll(read, "X", list)+", null)"))
	return ""
}
