package rewrite

import (
	"strings"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// form is what the elements of a rewritten collection are, from the shortest to the most general.
type form int

const (
	valueForm  form = iota // the values, when no key is read
	setForm                // the members of a set, which are key and value at once
	keyForm                // the keys, when no value is read
	sourceForm             // the elements that a for expression made the map from
	lookupForm             // the keys, with the values looked up in the map, which stays
	flatForm               // the values, with the key as one more attribute
	pairForm               // objects of a key and a value
)

type layout struct {
	form               form
	keyName, valueName string
	// showsType means that keys must be strings, as a map's are.
	showsType bool
	// isMap means that the reader takes only maps, whatever else the value might seem to be.
	isMap bool
	// keepsNull means that the list is an argument, which may be null where a feed may not.
	keepsNull bool
	// origin is the for expression of sourceForm, and the map of lookupForm.
	origin *module.Expr
	// local is set if the map of lookupForm first needs this name.
	local string
}

// make returns the element for one key and value.
func (l *layout) make(key, value string) string {
	switch l.form {
	case keyForm, lookupForm:
		return key
	case flatForm:
		return call("merge", value, "{ "+l.keyName+" = "+key+" }")
	case pairForm:
		if strings.Contains(value, "\n") {
			return "{\n" + l.keyName + " = " + key + "\n" + l.valueName + " = " + value + "\n}"
		}
		return "{ " + l.keyName + " = " + key + ", " + l.valueName + " = " + value + " }"
	default:
		return value
	}
}

// readKey returns the text that reads the key from an element.
func (d *draft) readKey(l *layout, element string, showsType bool) string {
	switch l.form {
	case sourceForm:
		key := l.origin.Loop.Key
		if showsType && !d.isString(key) {
			return call("tostring", d.inContent(key, l.origin, element))
		}
		return d.inContent(key, l.origin, element)
	case flatForm, pairForm:
		return attributeOf(element, l.keyName)
	default:
		return element
	}
}

// readValue returns the text that reads the value from an element.
func (d *draft) readValue(l *layout, element string) string {
	switch l.form {
	case sourceForm:
		return d.inContent(l.origin.Loop.Value, l.origin, element)
	case lookupForm:
		if l.local != "" {
			return "local." + l.local + "[" + element + "]"
		}
		return d.operand(l.origin) + "[" + element + "]"
	case pairForm:
		return attributeOf(element, l.valueName)
	default:
		return element
	}
}

// inContent returns a clause of a loop as it reads inside the reader.
func (d *draft) inContent(clause, loop *module.Expr, element string) string {
	d.copies--
	return d.copyOf(clause, func(d *draft) {
		for part := range clause.All() {
			if part.Binder == loop && part.Ref == module.LoopKeyRef {
				d.put(part, strings.TrimSuffix(element, "value")+"key")
			} else if part.Binder == loop {
				d.put(part, element)
			}
		}
	})
}

func (d *draft) isString(e *module.Expr) bool { return d.Of(e).Is(module.StringKind) }

// indexable strips a fallback that has no keys from a declared map.
func (d *draft) indexable(e *module.Expr) *module.Expr {
	if e.IsCall("try") && len(e.Args) == 2 && flow.IsBlank(e.Args[1]) && d.Of(e.Args[0]).Is(module.MapKind) {
		return e.Args[0]
	}
	return e
}

// isLoose reports whether a value that is iterated as a map may be a list or a set after all.
func (d *draft) isLoose(e *module.Expr) bool { return !d.Of(e).All(module.Kind.IsKeyed) }

// canIndex reports whether M[k] is what iterating M yields. In a sensitive map it is not: it keeps
// the mark that iteration moves to the block. And coalesce() makes a map so if any part is.
func (d *draft) canIndex(e *module.Expr) bool {
	return !d.isLoose(e) && !e.IsCall("coalesce") && d.Taint(d.Of(e))&flow.Sensitive == 0
}
