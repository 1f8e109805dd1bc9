package plan

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// minSecretPart is the length from which a secret is also recognised inside longer text.
const minSecretPart = 6

// secrets holds every text that the plan marks sensitive anywhere. Terraform marks by path, and
// leaves the same text unmarked where it was imported, copied by a provider or moved by a reordering.
type secrets struct {
	texts map[string]bool
	// heads indexes the longer texts by how they start.
	heads map[string][]int
}

func findSecrets(plan *tfjson.Plan) *secrets {
	s := &secrets{texts: map[string]bool{}, heads: map[string][]int{}}
	addChange := func(change *tfjson.Change) {
		if change != nil {
			s.addMarked(change.Before, change.BeforeSensitive)
			s.addMarked(change.After, change.AfterSensitive)
		}
	}
	for _, resource := range plan.ResourceChanges {
		if resource != nil {
			addChange(resource.Change)
		}
	}
	for _, change := range plan.OutputChanges {
		addChange(change)
	}
	for _, resource := range stateResources(plan) {
		var mask any
		if json.Unmarshal(resource.SensitiveValues, &mask) == nil {
			s.addMarked(resource.AttributeValues, mask)
		}
	}
	if plan.Config != nil && plan.Config.RootModule != nil {
		for name, variable := range plan.Config.RootModule.Variables {
			if variable != nil && variable.Sensitive && plan.Variables[name] != nil {
				s.addMarked(plan.Variables[name].Value, true)
			}
		}
	}
	return s
}

func (s *secrets) addMarked(data, mask any) {
	if mask == nil || mask == false {
		return
	}
	switch data := data.(type) {
	case []any:
		for i, item := range data {
			s.addMarked(item, maskAt(mask, i))
		}
	case map[string]any:
		for name, field := range data {
			s.addMarked(field, maskOf(mask, name))
		}
	case bool:
	default:
		if mask == true {
			s.add(decode(data, nil, nil, nil).text)
		}
	}
}

// addWritten notes the constants that are written for a sensitive variable, used by the plan or not.
func (s *secrets) addWritten(e *module.Expr) {
	if e == nil {
		return
	}
	if text, ok := e.AsKey(); ok && text != "true" && text != "false" {
		s.add(text)
		s.add(strings.Trim(e.Text(), `"`))
	}
	for i, arg := range e.Args {
		if isKey := e.Op == module.Object && i%2 == 0 || e.Op == module.Access && i == 1; !isKey {
			s.addWritten(arg)
		}
	}
}

// add notes a secret, line by line and as a quoted string spells it.
func (s *secrets) add(secret string) {
	quoted := strconv.Quote(secret)
	for _, text := range append(strings.Split(secret, "\n"), secret, quoted[1:len(quoted)-1]) {
		if text = strings.TrimSpace(text); strings.Trim(text, "{}[](),") == "" || s.texts[text] {
			continue
		}
		s.texts[text] = true
		if len(text) >= minSecretPart {
			head := text[:minSecretPart]
			if lengths := s.heads[head]; !slices.Contains(lengths, len(text)) {
				s.heads[head] = append(lengths, len(text))
			}
		}
	}
}

// reveals reports whether text is a secret or holds a long one.
func (s *secrets) reveals(text string) bool {
	for rest := text; len(rest) >= minSecretPart; rest = rest[1:] {
		for _, length := range s.heads[rest[:minSecretPart]] {
			if length <= len(rest) && s.texts[rest[:length]] {
				return true
			}
		}
	}
	return s.texts[strings.TrimSpace(text)]
}

// inSource reports whether source text holds a secret, as a string, as a word or inside either.
func (s *secrets) inSource(text string) bool {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'=:,[]{}()", r) })
	return slices.ContainsFunc(slices.Concat(words, strings.Split(text, `"`), []string{text}), s.reveals)
}
