package rewrite

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/edit"
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// listLiteral turns an object literal into a tuple where it stands, with its comments.
func (d *draft) listLiteral(e *module.Expr, l *layout) {
	d.cured[e] = true
	entries := e.Entries()
	spans, texts := make([]edit.Span, len(entries)), make([]string, len(entries))
	for i, entry := range entries {
		spans[i] = edit.Span{Start: entry.Key.OuterStart, End: entry.Value.OuterEnd}
		texts[i] = d.literalElement(entry, l)
	}
	order := identity(len(entries))
	if keys, _ := flow.LiteralKeys(e); len(keys) > 0 && (d.KeepOrder || d.Of(e).Order().Incidental) {
		slices.SortFunc(order, func(a, b int) int { return cmp.Compare(keys[a], keys[b]) })
	}
	edits, err := edit.Rearrange(e.File(), spans, order, texts, true)
	if err != nil {
		d.declineAt(e, err.Error()+"; put each on a line of its own")
	}
	d.patch(e, e.Start, e.Start+1, "[")
	d.apply(e, edits...)
	d.patch(e, e.End-1, e.End, "]")
	if len(entries) > 0 {
		d.tightenBrackets(e)
	}
}

func identity(n int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	return order
}

func (d *draft) literalElement(entry module.Entry, l *layout) string {
	file := entry.Value.File()
	key, value := d.keyText(entry.Key), d.between(file, entry.Value.OuterStart, entry.Value.OuterEnd)
	if strings.HasPrefix(value, "<<") {
		// A comma may not follow the terminator, and a tuple takes no newline in its place.
		value += "\n"
	}
	switch {
	case l.form == flatForm && entry.Value.Op == module.Object:
		return d.withEntry(entry.Value, l.keyName, key)
	case file.IsJSON():
		return "{ " + entryText(true, l.keyName, key) + ", " + entryText(true, l.valueName, value) + " }"
	case l.form == pairForm:
		return l.make(key, strings.TrimSuffix(value, "\n"))
	default:
		return l.make(key, value)
	}
}

// keyText returns a key of an object literal as an expression that is a string.
func (d *draft) keyText(key *module.Expr) string {
	name, static := key.AsKey()
	switch {
	case key.File().IsJSON() && !key.IsDecoded():
		return key.Text()
	case static:
		return quote(name)
	case d.isString(key):
		return d.text(key)
	}
	return call("tostring", d.text(key))
}

func entryText(isJSON bool, name, value string) string {
	if isJSON {
		return jsonText(name) + ": " + value
	}
	if attributeOf("", name) != "."+name {
		name = quote(name)
	}
	return name + " = " + value
}

func jsonText(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSpace(out.String())
}

// withEntry returns an object literal with one more entry at its start.
func (d *draft) withEntry(object *module.Expr, name, value string) string {
	file := object.File()
	entry, rest := entryText(file.IsJSON(), name, value), d.between(file, object.Start+1, object.End)
	head, body, isMultiline := strings.Cut(rest, "\n")
	switch {
	case len(object.Args) == 0 && strings.TrimSpace(rest) == "}":
		return "{ " + entry + " }"
	case !isMultiline || len(object.Args) > 0 && file.Line(object.Args[0].Start) == file.Line(object.Start):
		return "{ " + entry + ", " + strings.TrimLeft(rest, " \t")
	case file.IsJSON():
		entry = file.Indent(object.Args[0].Start) + entry + ","
	}
	return "{" + head + "\n" + entry + "\n" + body
}

// listText returns a tuple of primitives.
func listText(members []cty.Value, isJSON bool) string {
	var texts []string
	for _, member := range members {
		text, known := module.KeyText(member)
		switch {
		case !known:
			continue
		case member.Type() == cty.String && isJSON:
			text = jsonText(text)
		case member.Type() == cty.String:
			text = quote(text)
		}
		texts = append(texts, text)
	}
	return "[" + strings.Join(texts, ", ") + "]"
}
