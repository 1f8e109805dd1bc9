package rewrite

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/module"
)

var (
	reserved = []string{
		"var", "local", "each", "count", "data", "module", "path", "self", "terraform", "tofu", "ephemeral",
		"for", "in", "if", "true", "false", "null",
	}
	// rootName matches what may be a variable in generated text: a name after no dot or quote.
	rootName      = regexp.MustCompile(`(?:^|[^\w."-])([A-Za-z_][\w-]*)`)
	infallible    = regexp.MustCompile(`^(\[("[^"$]*"(, )?)*\]|var\.[\w-]+_order|(try|coalesce)\([^()]*, \[\]\))$`)
	loopVariables = regexp.MustCompile(`^[\[{](?:\s|#.*|//.*)*for\s+([\pL\w-]+(?:\s*,\s*[\pL\w-]+)?)\s+in\b`)
)

// boundAt returns the names of the loop variables and iterators that e sees, up to but excluding
// those of a reader, which may be nil.
func boundAt(e *module.Expr, upTo *reader) (names []string) {
	for ; e.Parent != nil; e = e.Parent {
		if upTo != nil && e.Parent == upTo.loop {
			return names
		}
		if loop := e.Parent.Loop; loop != nil && loop.Source != e {
			names = append(names, loop.KeyName, loop.ValueName)
		}
	}
	for b := e.Attribute.Block; b != nil && (upTo == nil || b != upTo.block); b = b.Parent {
		if b.IsDynamic() && b != e.Attribute.Block {
			names = append(names, b.Iterator)
		}
	}
	return names
}

// hidesRoots reports whether a name such as var or local means something else at e.
func hidesRoots(e *module.Expr) bool {
	return slices.ContainsFunc(boundAt(e, nil), func(name string) bool { return slices.Contains(reserved, name) })
}

// fresh returns the first of the candidates that hides nothing at e and nothing in texts.
func fresh(e *module.Expr, candidates []string, texts ...string) string {
	taken := append(boundAt(e, nil), reserved...)
	for _, text := range texts {
		for _, match := range rootName.FindAllStringSubmatch(text, -1) {
			taken = append(taken, match[1])
		}
	}
	for _, name := range candidates {
		if hclsyntax.ValidIdentifier(name) && !slices.Contains(taken, name) {
			return name
		}
	}
	for n := 2; ; n++ {
		if name := fmt.Sprint(candidates[len(candidates)-1], n); !slices.Contains(taken, name) {
			return name
		}
	}
}

// freeNames returns the references in e to loop variables, iterators, each and count from outside it.
func freeNames(e *module.Expr) (refs []*module.Expr) {
	for part := range e.All() {
		if part.Block != nil || part.Binder != nil && !e.Holds(part.Binder) || part.Ref == module.AmbientRef && part.Name == "count.index" {
			refs = append(refs, part)
		}
	}
	return refs
}

// isPlain reports whether e only names a value, so that repeating it costs a reader nothing.
func isPlain(e *module.Expr) bool {
	if e.Op == module.Access {
		return isPlain(e.Args[0]) && (e.Args[1].Op == module.Literal || isPlain(e.Args[1]))
	}
	return e.Op == module.Reference
}

// lastName returns what the value of e is called, or "".
func lastName(e *module.Expr) string {
	switch {
	case e.Op == module.Access, e.IsCall("lookup") && len(e.Args) > 1:
		name, _ := e.Args[1].AsKey()
		return name
	case e.Ref == module.VariableRef, e.Ref == module.LocalRef:
		return e.Name
	case e.Op == module.Call && len(e.Args) > 0:
		return lastName(e.Args[0])
	}
	return ""
}

// singular names one element of a collection, by the last word of its name.
func singular(name string) string {
	name = name[strings.LastIndexAny(name, "_-")+1:]
	for _, rule := range [][2]string{{"ies", "y"}, {"sses", "ss"}, {"xes", "x"}, {"ches", "ch"}, {"ss", ""}, {"s", ""}} {
		if stem, ok := strings.CutSuffix(name, rule[0]); ok && rule[0] != "ss" {
			return stem + rule[1]
		} else if ok {
			break
		}
	}
	return "entry"
}

func quote(text string) string { return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) }

func quoteAll(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// attributeOf returns the text that reads an attribute.
func attributeOf(object, name string) string {
	if hclsyntax.ValidIdentifier(name) {
		return object + "." + name
	}
	return object + "[" + quote(name) + "]"
}

func call(function string, args ...string) string {
	return function + "(" + strings.Join(args, ", ") + ")"
}

// forList returns a for expression that yields a tuple. The filter may be empty.
func forList(variables, source, result, filter string) string {
	if filter != "" {
		result += " if " + filter
	}
	switch {
	case strings.Contains(source, "\n"):
		return "[\nfor " + variables + " in " + source + " :\n" + result + "\n]"
	case strings.Contains(result, "\n"):
		return "[\nfor " + variables + " in " + source + " : " + result + "\n]"
	}
	return "[for " + variables + " in " + source + " : " + result + "]"
}

// let names a value for an expression that yields a list of anything but lists.
func let(name, value, list string) string {
	return call("flatten", forList(name, "["+value+"]", list, ""))
}
