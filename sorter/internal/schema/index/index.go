// Package index stores what matters of provider schemas as sorted text, which is searched in place
// so that nothing is decoded at start-up.
//
// A line is a key followed by the fields inside it. A field is NAME:LETTERS, then =NAMES if these
// force a replacement, then @BODY if it has fields of its own:
//
//	@Hq3xWc0A filter:o ports:lvU
//	resource.example_bucket password:! rule:lR=id,zone@Hq3xWc0A timeouts:o
//
// The letters are those of Mode, Form and Effect, and "!" marks a sensitive attribute. A body is
// named by the hash of its line, so the thousands of repeats in WAF schemas share one.
package index

import (
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"slices"
	"sort"
	"strings"
)

// Mode is how a provider stores a field. It is empty for a single value, and for what only the
// provider sets.
type Mode string

// The modes. Capped is a list that the provider's validation, not its schema, limits to one item.
const (
	List   Mode = "l"
	Set    Mode = "s"
	Map    Mode = "m"
	One    Mode = "o"
	Capped Mode = "c"
)

// Form is how a field is written.
type Form string

// The forms. Either is an attribute that holds objects, which Terraform also takes as blocks.
const (
	Block   Form = ""
	Either  Form = "e"
	Objects Form = "a"
	Values  Form = "v"
)

// Effect is what a provider plans when two elements of a list swap places. It is empty if that was
// not measured.
type Effect string

// The effects.
const (
	NoDiff     Effect = "N"
	Update     Effect = "U"
	NewVersion Effect = "V"
	Replace    Effect = "R"
)

const sensitiveMark = "!"

// Body holds fields by name.
type Body map[string]*Field

// Field is a nested block, an attribute that is or holds a collection, or a sensitive attribute.
type Field struct {
	Mode   Mode
	Form   Form
	Effect Effect
	// Causes names the fields of an element that force a Replace, or the resource's attributes that
	// show a NewVersion.
	Causes    []string
	Sensitive bool
	Body      Body
}

// TakesBlocks reports whether a dynamic block can fill the field.
func (f *Field) TakesBlocks() bool { return f.Mode != "" && (f.Form == Block || f.Form == Either) }

// Index is the text that Encode returns, after any number of lines that start with "#".
type Index string

// Encode returns the index of the bodies.
func Encode(bodies map[string]Body) Index {
	lines := map[string]bool{}
	for key, body := range bodies {
		lines[key+encodeBody(body, lines)+"\n"] = true
	}
	return Index(strings.Join(slices.Sorted(maps.Keys(lines)), ""))
}

// encodeBody returns the part of a line after its key, and adds the lines that it refers to.
func encodeBody(body Body, lines map[string]bool) string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(body)) {
		f := body[name]
		text.WriteString(" " + name + ":" + string(f.Mode) + string(f.Form) + string(f.Effect))
		if f.Sensitive {
			text.WriteString(sensitiveMark)
		}
		if len(f.Causes) > 0 {
			text.WriteString("=" + strings.Join(f.Causes, ","))
		}
		if inner := encodeBody(f.Body, lines); inner != "" {
			sum := sha256.Sum256([]byte(inner))
			key := "@" + base64.RawURLEncoding.EncodeToString(sum[:6])
			lines[key+inner+"\n"] = true
			text.WriteString(key)
		}
	}
	return text.String()
}

// decodeField reads what follows a field's name. It returns the key of the body, or "", in its place.
func decodeField(text string) (f *Field, bodyKey string) {
	if at := strings.IndexByte(text, '@'); at >= 0 {
		text, bodyKey = text[:at], text[at:]
	}
	letters, causes, hasCauses := strings.Cut(text, "=")
	f = &Field{
		Mode:      among(letters, List, Set, Map, One, Capped),
		Form:      among(letters, Either, Objects, Values),
		Effect:    among(letters, NoDiff, Update, NewVersion, Replace),
		Sensitive: strings.Contains(letters, sensitiveMark),
	}
	if hasCauses {
		f.Causes = strings.Split(causes, ",")
	}
	return f, bodyKey
}

func among[T Mode | Form | Effect](letters string, choices ...T) T {
	for _, choice := range choices {
		if strings.Contains(letters, string(choice)) {
			return choice
		}
	}
	return ""
}

// Has reports whether the index has a line for the key.
func (x Index) Has(key string) bool {
	_, found := x.line(key)
	return found
}

// Find returns the field at a path inside key, without its Body, or nil.
func (x Index) Find(key string, path []string) (f *Field) {
	for _, name := range path {
		if f, key = x.field(key, name); f == nil {
			return nil
		}
	}
	return f
}

// IsSensitive reports whether the value at a path inside key is, holds or lies in a sensitive attribute.
func (x Index) IsSensitive(key string, path []string) bool {
	for _, name := range path {
		var f *Field
		if f, key = x.field(key, name); f == nil || f.Sensitive {
			return f != nil
		}
	}
	return x.holdsSensitive(key, map[string]bool{"": true})
}

func (x Index) holdsSensitive(key string, seen map[string]bool) bool {
	if seen[key] {
		return false
	}
	seen[key] = true
	line, _ := x.line(key)
	for entry := range strings.FieldsSeq(line) {
		_, text, _ := strings.Cut(entry, ":")
		if f, inner := decodeField(text); f.Sensitive || x.holdsSensitive(inner, seen) {
			return true
		}
	}
	return false
}

// Visit calls visit for the fields at any depth inside some keys, without their Body. It enters a shared body once.
func (x Index) Visit(keys []string, visit func(name string, f *Field)) {
	seen := map[string]bool{"": true}
	for pending := slices.Clone(keys); len(pending) > 0; pending = pending[1:] {
		if seen[pending[0]] {
			continue
		}
		seen[pending[0]] = true
		line, _ := x.line(pending[0])
		for entry := range strings.FieldsSeq(line) {
			name, text, _ := strings.Cut(entry, ":")
			f, inner := decodeField(text)
			visit(name, f)
			pending = append(pending, inner)
		}
	}
}

// Body decodes all that lies inside key.
func (x Index) Body(key string) Body {
	body := Body{}
	line, _ := x.line(key)
	for entry := range strings.FieldsSeq(line) {
		name, text, _ := strings.Cut(entry, ":")
		f, inner := decodeField(text)
		if inner != "" {
			f.Body = x.Body(inner)
		}
		body[name] = f
	}
	return body
}

// Bodies is the inverse of Encode. The product never needs so much.
func (x Index) Bodies() map[string]Body {
	bodies := map[string]Body{}
	for line := range strings.Lines(string(x)) {
		if line[0] != '#' && line[0] != '@' {
			key := strings.Fields(line)[0]
			bodies[key] = x.Body(key)
		}
	}
	return bodies
}

func (x Index) field(key, name string) (f *Field, bodyKey string) {
	line, _ := x.line(key)
	_, text, found := strings.Cut(line, " "+name+":")
	if !found {
		return nil, ""
	}
	text, _, _ = strings.Cut(text, " ")
	return decodeField(text)
}

// line returns what follows key on its line. Comments sort before every key, and a key before the
// longer ones that start with it.
func (x Index) line(key string) (string, bool) {
	text := string(x)
	// Lines are long, and searching forwards is many times faster than backwards.
	linesAfter := func(i int) string {
		_, lines, _ := strings.Cut(text[i:], "\n")
		return lines
	}
	if text < key {
		text = linesAfter(sort.Search(len(text), func(i int) bool {
			lines := linesAfter(i)
			return lines == "" || lines >= key
		}))
	}
	line, _, _ := strings.Cut(text, "\n")
	rest, found := strings.CutPrefix(line, key)
	isLongerKey := rest != "" && rest[0] != ' '
	if key == "" || !found || isLongerKey {
		return "", false
	}
	return rest, true
}
