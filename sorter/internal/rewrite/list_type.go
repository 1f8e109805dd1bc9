package rewrite

import (
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/edit"
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

func (t *retyping) changeType(slot *flow.Slot) {
	if declared := slot.Type.Expr; slot.Type.Element != nil {
		switch {
		case t.isSet:
			t.rename(declared, "list")
		case t.layout.form == flatForm:
			t.rename(declared, "list")
			attributes := slot.Type.Element.Expr.Args[0]
			t.put(attributes, t.withEntry(attributes, t.layout.keyName, "string"))
		case declared.Op != module.Call:
			t.put(declared, "list(object({ key = string, value = any }))")
		default:
			t.put(declared, "list(object("+t.layout.make("string", t.text(declared.Args[0]))+"))")
		}
	}
	var updated []*module.Attribute
	for _, argument := range slot.Variable.Arguments() {
		t.verifyArgument(argument, slot)
		if len(t.In(t.At(argument.Expr, slot.Path))) > 0 && !t.isSet {
			updated = append(updated, argument)
		}
	}
	if !t.isSet {
		t.requireUniqueKeys(slot)
	}
	t.record(slot, updated)
}

// requireUniqueKeys adds the validation that a map did not need.
func (t *retyping) requireUniqueKeys(slot *flow.Slot) {
	declaration := slot.Variable.Block
	if !declaration.Module.Requires(module.WithValidation) {
		t.decline("keeping the keys unique takes a validation, and required_version allows Terraform 0.12; raise it, or try --inputs=order")
	}
	if len(declaration.Attributes) > 0 {
		t.trust(declaration.Attributes[0].Expr)
	}
	var chain []*flow.Slot
	for s := slot; s != nil; s = s.Parent {
		chain = append(chain, s)
	}
	slices.Reverse(chain)
	message := "Each " + t.layout.keyName + " in " + strings.TrimPrefix(slot.String(), "var.") + " must be unique."
	text := "validation {\ncondition = " + t.uniqueness("var."+slot.Variable.Name, chain, false) + "\nerror_message = " + quote(message) + "\n}"
	if len(declaration.Attributes)+len(declaration.Blocks) > 0 {
		text = "\n" + text
	}
	for _, e := range edit.Append(declaration.File, edit.Span{Start: declaration.Open, End: declaration.End}, text) {
		t.insert(e)
	}
}

// uniqueness returns the condition for the last of chain, given the text of the first.
func (t *retyping) uniqueness(text string, chain []*flow.Slot, mayFail bool) string {
	slot := chain[0]
	mayFail = mayFail || slot.Nullable() && slot.Name() != ""
	var condition string
	switch {
	case len(chain) == 1:
		condition = call("length", call("distinct", text+"[*]."+t.layout.keyName)) + " == " + call("length", text)
	case chain[1].Name() != "":
		return t.uniqueness(attributeOf(text, chain[1].Name()), chain[1:], mayFail)
	default:
		element := fresh(&module.Expr{Attribute: &module.Attribute{}}, []string{singular(slot.Name()), "element"}, text)
		each := forList(element, text, t.uniqueness(element, chain[1:], true), "")
		if condition = call("alltrue", each); !slot.Variable.Block.Module.Requires(module.WithAlltrue) {
			condition = "!" + call("contains", each, "false")
		}
	}
	if mayFail {
		return call("try", condition, "true")
	}
	return condition
}
