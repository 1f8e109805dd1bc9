package orderlist

import (
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/edit"
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
	"tflint-ruleset-unordered/sorter/internal/rewrite/draft"
)

// declare adds an order list to a module's interface: a variable beside a variable, and an optional
// attribute beside an attribute.
//
//	ports = map(number)   =>   ports       = map(number)
//	                           ports_order = optional(list(string), [])
func (l *Lists) declare(slot *flow.Slot) error {
	if l.IsListed(slot) {
		if l.KeepOrder && l.startsFollowing && !l.IsNewList(slot) {
			return draft.Decline("callers may already set " + listName(slot) + " for another list, " +
				"so following it could change the plan; fix it without --keep-order")
		}
		return nil
	}
	if taken := slot.OrderList(); taken != nil && isInUse(taken) {
		return draft.Decline(taken.String() + " exists and is no order list; rename it")
	}
	if err := l.TrustDeclaration(slot); err != nil {
		return err
	}
	if err := requirePlace(slot); err != nil {
		return err
	}
	if slot.Parent == nil {
		l.declareVariable(slot)
		return nil
	}
	if err := l.requireUnnoticed(l.Slot(slot.Variable).UsesAt(listPath(slot.Path))); err != nil {
		return err
	}
	if slot.Field == nil {
		l.describeUntyped(slot)
		return nil
	}
	return l.declareAttribute(slot)
}

// requirePlace declines if the declaration of a slot rules an order list out.
func requirePlace(slot *flow.Slot) error {
	switch {
	case slot.Name() == "":
		return draft.Decline(slot.String() + " is " + hasNoPlace)
	case !slot.CanHaveOrderList():
		return draft.Decline("an order list would have to repeat each element of " + slot.String() +
			" whole; change set() to list() in its type")
	case slot.Parent == nil && slot.Variable.Sensitive:
		return draft.Decline("in " + slot.String() + ", " + secretKeys)
	}
	return nil
}

const hasNoPlace = "an element of another collection, so an order list has no place beside it; " +
	"make it a list of objects that hold their key"

// isInUse reports whether a slot is declared, or is part of an untyped input and read by its name.
func isInUse(slot *flow.Slot) bool {
	readsByName := func(use flow.Use) bool {
		e := use.Expr
		isAccess := e.Op == module.Access || e.IsCall("lookup") && len(e.Args) > 1
		return use.Role == flow.Reached && isAccess && flow.StepOf(e.Args[1]).Name == slot.Name()
	}
	return slot.Type.Expr != nil || slot.Parent == nil || slices.ContainsFunc(slot.Occurrences(), readsByName)
}

// members returns what an order list holds, and their type.
func members(slot *flow.Slot) (what string, listType code.Expr) {
	if slot.Settled() == module.SetKind {
		return "elements", code.Call("list", code.Written(slot.Type.Element.Expr.Text()))
	}
	return "keys", code.Call("list", code.Name("string"))
}

func description(slot *flow.Slot) string {
	what, _ := members(slot)
	return "Order of the " + what + " in " + slot.Name() + ". Those left out come last, sorted."
}

func (l *Lists) declareVariable(slot *flow.Slot) {
	declaration := slot.Variable.Block
	_, listType := members(slot)
	lines := []string{"description = " + code.String(description(slot)).String(), "type = " + listType.String(), "default = []"}
	if declaration.Module.Requires(module.WithNullable) {
		lines = append(lines, "nullable = false")
	}
	text := "\n\nvariable " + code.String(listName(slot)).String() + " {\n" + strings.Join(lines, "\n") + "\n}"
	added := edit.Edit{File: declaration.File, Start: declaration.End, End: declaration.End, Text: text}
	l.AddNamed(listName(slot), nil, added)
}

// describeUntyped leaves a comment, since an untyped input has no type to declare the list in. A wrapper
// that only hands the value on describes none of its attributes, and gets no comment.
func (l *Lists) describeUntyped(slot *flow.Slot) {
	if !l.startsFollowing || slot.Variable.Block.Module != l.Home {
		return
	}
	const maxBeside = 50
	declaration, where, gap := slot.Variable.Block, strings.TrimPrefix(slot.String(), "var."), " "
	if len(where) > maxBeside {
		gap = "\n# "
	}
	what, _ := members(slot)
	comment := "# " + where + flow.OrderSuffix + gap + "(optional) lists " + what + " in block order."
	l.ApplyToFile(nil, edit.LineAbove(declaration.File, declaration.Start, comment))
}

func (l *Lists) declareAttribute(slot *flow.Slot) error {
	if !slot.Variable.Block.Module.Requires(module.WithOptional) {
		return draft.Decline("an optional attribute needs Terraform 1.3, and required_version allows older ones; " +
			"raise it to >= 1.3")
	}
	field := slot.Field.Expr
	_, listType := members(slot)
	declared := code.Field{Name: listName(slot), Value: code.Call("optional", listType, code.Tuple())}
	l.AddNamed(declared.Name, field, commented(field, declared.Name, code.HCL.Field(declared)))
	return nil
}

// commented adds an attribute with a comment. That stands above the attribute, in the place of a blank line,
// if the attribute has to stand apart; otherwise it would split a run of aligned ones.
func commented(field *module.Expr, name, text string) edit.Edit {
	const comment = "# Unlisted ones come last, sorted."
	at, file, start := afterEntry(field, name), field.File(), flow.KeyOf(field).OuterStart
	above := strings.TrimSpace(file.Text(file.LineStart(max(0, file.LineStart(start)-1)), start))
	startsLine := file.LineStart(start)+len(file.Indent(start)) == start
	canPrecede := startsLine && !strings.ContainsAny(above, "#/") // a comment above stays with its attribute
	added := edit.After(file, at.behind, text)
	switch {
	case at.spacing == blankLineAbove:
		added.Text = "\n" + comment + added.Text
	case at.spacing == blankLineBelow && canPrecede:
		// Behind a map of several lines it would join the next run. In front of it, it joins none.
		return edit.LineAbove(file, start, comment+added.Text)
	case at.spacing == blankLineBelow:
		added.Text += " " + comment + "\n"
	case at.spacing == nextLine:
		added.Text += " " + comment
	}
	return added
}

// requireUnnoticed declines if one of the uses of a new order list would show it.
func (l *Lists) requireUnnoticed(uses []flow.Use) error {
	found := l.Noticing(uses)
	if found.Whole != nil && found.Whole.IsDecoded() {
		return draft.Decline(l.Home.PathTo(found.Whole.File()) + " is a data file, which no fix rewrites; " +
			"write the entries as a list there, and iterate that")
	}
	if found.Whole != nil {
		return l.DeclineAt(found.Whole, "the object around the map is used whole, so an order list in it would show; "+
			"pass its attributes one by one, or iterate a list")
	}
	l.NoteUnified(found.Unified...)
	return nil
}
