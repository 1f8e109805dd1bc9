package retype

import (
	"slices"
	"strings"
	"unicode"

	"tflint-ruleset-unordered/sorter/internal/edit"
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
	"tflint-ruleset-unordered/sorter/internal/rewrite/local"
)

// changeType rewrites the declaration of a slot:
//
//	set(string)                 =>   list(string)
//	map(object({ port = T }))   =>   list(object({ name = string, port = T }))
//	map(number)                 =>   list(object({ name = string, port = number }))
func (t *retyping) changeType(slot *flow.Slot) error {
	if slot.Type.Element != nil {
		t.rewriteType(slot.Type)
	}
	t.redescribe(slot)
	isKeyed := t.layout.Form == local.FlatForm || t.layout.Form == local.PairForm
	if isKeyed && t.checksKeys(slot) {
		return t.validateKeys(slot)
	}
	return nil
}

// checksKeys reports whether a slot gets a validation of its keys. The module that reads them checks
// them, but deeper in a variable the check would be unreadable.
func (t *retyping) checksKeys(slot *flow.Slot) bool {
	ownsKeys := slot == t.Slots[0] && slot.Parent == nil && len(t.Readers(slot)) > 0
	return ownsKeys && slot.Variable.Block.Module.Requires(module.WithValidation)
}

func (t *retyping) rewriteType(declared *module.Type) {
	text, element := code.Name("string"), code.Name("any") // as in a bare map
	if declared.Expr.Op == module.Call {
		element = t.Code(declared.Expr.Args[0])
	}
	switch {
	case t.layout.Form == local.PairForm:
		t.Put(declared.Expr, code.Call("list", code.Call("object", t.layout.Element(code.HCL, text, element))))
	case declared.Expr.Op != module.Call:
		t.Put(declared.Expr, code.Call("list", element))
	case t.layout.Form == local.FlatForm:
		attributes := declared.Element.Expr.Args[0]
		t.Put(attributes, t.Lister.WithEntry(attributes, code.Field{Name: t.layout.KeyName, Value: text}))
		fallthrough
	default:
		t.Rename(declared.Expr, "list")
	}
}

// redescribe turns the first "map of" in a variable's own description into "list of".
func (t *retyping) redescribe(slot *flow.Slot) {
	description := slot.Variable.Block.Expr("description")
	if slot.Parent != nil || description == nil || t.Trust(description) != nil {
		return
	}
	kind := "map"
	if t.isSet {
		kind = "set"
	}
	words := strings.SplitAfter(description.Text(), " ")
	start := description.Start
	for i, word := range words[:len(words)-1] {
		// The first word comes with the quote, or with the line that opens a heredoc.
		bare := word[strings.LastIndexAny(word, "\"\n(")+1:]
		if start += len(word); strings.EqualFold(bare, kind+" ") && strings.HasPrefix(words[i+1], "of") {
			list := "list "
			if unicode.IsUpper(rune(bare[0])) {
				list = "List "
			}
			t.Patch(description, start-len(bare), start, list)
			return
		}
	}
}

// validateKeys adds the validation that a map did not need.
func (t *retyping) validateKeys(slot *flow.Slot) error {
	if err := t.TrustDeclaration(slot); err != nil {
		return err
	}
	declaration, list := slot.Variable.Block, code.Var(slot.Name())
	keys := code.Call("distinct", list.Splat(t.layout.KeyName))
	condition := code.Equal(code.Call("length", keys), code.Call("length", list))
	rule, otherwise := "Each "+t.layout.KeyName+" in "+slot.Name()+" must be unique.", code.Name("true")
	if isUntyped(slot) {
		// No type stops a caller that still passes a map.
		rule = "The value of " + slot.Name() + " must be a list in which each " + t.layout.KeyName + " is unique."
		otherwise = code.Not(code.Call("can", code.Call("keys", list)))
	}
	if !t.IsAlwaysThere(slot) || slices.ContainsFunc(t.reads, t.mayFilterOutNull) {
		condition = code.Call("try", condition, otherwise) // for null
	}
	message := code.String(rule)
	text := "validation {\ncondition = " + condition.String() + "\nerror_message = " + message.String() + "\n}"
	if len(declaration.Attributes)+len(declaration.Blocks) > 0 {
		text = "\n" + text
	}
	t.ApplyToFile(nil, edit.Append(declaration.File, edit.Span{Start: declaration.Open, End: declaration.End}, text)...)
	return nil
}
