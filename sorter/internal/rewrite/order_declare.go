package rewrite

import (
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/edit"
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

func (d *draft) declareOrderList(slot *flow.Slot) {
	declaration, name := slot.Variable.Block, slot.Name()+flow.OrderSuffix
	if d.isListed(slot) {
		if d.KeepOrder && d.followsLists && !d.IsNewList(slot) {
			d.decline("callers may already set " + name + " for another block, so following it could change the plan; fix it without --keep-order")
		}
		return
	}
	if own := slot.OrderList(); own != nil && (own.Type.Expr != nil || own.Parent == nil || slices.ContainsFunc(own.Occurrences(), isReadByName)) {
		d.decline(own.String() + " exists and is no order list of the block; rename it, or try --inputs=list")
	}
	if len(declaration.Attributes) > 0 {
		d.trust(declaration.Attributes[0].Expr)
	} else if declaration.File.IsJSON() {
		d.decline(slot.String() + " is declared in JSON, which is usually generated; add the order list in the generator")
	}
	member, what := "string", "keys"
	if slot.Settled() == module.SetKind {
		if !slot.CanHaveOrderList() {
			d.decline("an order list would have to repeat each element of " + slot.String() + " whole; try --inputs=list")
			return
		}
		member, what = slot.Type.Element.Expr.Text(), "elements"
	}
	about := "Order of the " + what + " in " + slot.Name() + ". Those left out come last, sorted."
	if slot.Parent == nil {
		lines := []string{"description = " + quote(about), "type = list(" + member + ")", "default = []"}
		if declaration.Module.Requires(module.WithNullable) {
			lines = append(lines, "nullable = false")
		}
		text := "\n\nvariable " + quote(name) + " {\n" + strings.Join(lines, "\n") + "\n}"
		d.root.insert(edit.Edit{File: declaration.File, Start: declaration.End, End: declaration.End, Text: text})
		return
	}
	d.requireUnseen(d.Slot(slot.Variable).UsesAt(orderPath(slot.Path)))
	if slot.Field == nil {
		where := strings.TrimPrefix(slot.String(), "var.")
		gap := " "
		if len(where) > 50 {
			gap = "\n# "
		}
		d.root.insert(edit.LineAbove(declaration.File, declaration.Start, "# "+where+flow.OrderSuffix+gap+"(optional) lists "+what+" in block order."))
		return
	}
	if !declaration.Module.Requires(module.WithOptional) {
		d.decline("an optional attribute needs Terraform 1.3, and required_version allows older ones; raise it, or try --inputs=list")
	}
	field := slot.Field.Expr
	span := edit.Span{Start: flow.KeyOf(field).OuterStart, End: field.OuterEnd}
	added := edit.After(field.File(), span, entryText(false, name, "optional(list("+member+"), [])"))
	if strings.HasPrefix(added.Text, "\n") {
		added.Text = "\n# " + about + added.Text
	}
	d.root.apply(field, added)
}

func isReadByName(use flow.Use) bool {
	return use.Role == flow.Reached && use.Expr.Op != module.Reference && flow.StepOf(use.Expr.Args[1]) != flow.Each
}

// isListed reports whether a slot has an order list that some block follows.
func (r *Rewriter) isListed(slot *flow.Slot) bool {
	m := slot.Variable.Block.Module
	if r.listed == nil {
		r.listed = map[*module.Module]map[*flow.Slot]bool{}
	}
	if r.listed[m] == nil {
		r.listed[m] = map[*flow.Slot]bool{}
		for _, demand := range r.Demands(m, r.Matters) {
			r.listed[m][demand.Slot] = r.listed[m][demand.Slot] || demand.Listed
		}
	}
	return r.listed[m][slot]
}

func (d *draft) requireUnseen(uses []flow.Use) {
	if e := d.seesAttribute(uses, &d.unified, map[*flow.Slot]bool{}); e != nil {
		d.declineAt(e, "the object around the map is used whole, so an order list in it would show; pass its attributes one by one, or iterate a list")
	}
}
