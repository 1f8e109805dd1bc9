package module

import "slices"

// This file follows an expression to the places that write its members:
//
//	merge(local.shared, { ports = {} })   =>   the object in local.shared, then the one written here

// holder is something with named members.
type holder struct {
	kind holderKind
	in   *reading
	// expr is the object, or what could not be followed.
	expr *Expr
	// isOptional is set if a condition or a fallback may leave it out.
	isOptional bool
}

type holderKind int

const (
	unknownHolder holderKind = iota
	objectHolder             // an object literal
	localsHolder             // the locals of a Terragrunt file
	configHolder             // a Terragrunt file, with the members locals and inputs
)

// holdersOf returns what the members of an expression may come from. Later ones override.
func (r *reading) holdersOf(e *Expr) []holder {
	found, ok := r.holders[e]
	if !ok {
		r.holders[e] = []holder{{in: r, expr: e}} // what a cycle sees
		found = r.findHolders(e)
		// Of repeats the last counts, since it overrides what stands between them.
		slices.Reverse(found)
		found = Unique(found)
		slices.Reverse(found)
		r.holders[e] = found
	}
	return slices.Clone(found)
}

func (r *reading) findHolders(e *Expr) []holder {
	unknown := holder{in: r, expr: e}
	switch {
	case e.IsNull():
		return nil
	case e.Op == Object:
		found := []holder{{kind: objectHolder, in: r, expr: e}}
		hasComputedKey := func(entry Entry) bool { return !entry.Key.Constant().IsKnown() }
		if slices.ContainsFunc(e.Entries(), hasComputedKey) {
			return append(found, unknown)
		}
		return found
	case e.Ref == LocalRef && r.scope.Local(e.Name) != nil:
		return r.holdersOf(r.scope.Local(e.Name).Expr)
	case e.isImport():
		if found, config := r.imported(e); found.Config != nil {
			return []holder{config}
		} else if found.Data != nil {
			return r.holdersOf(found.Data)
		}
	case e.IsCall("merge", "tomap"):
		return r.holdersOfAll(e.Args)
	case e.IsCall("try", "coalesce"):
		return optional(r.holdersOfAll(e.Args))
	case e.Op == Conditional:
		return optional(r.holdersOfAll(e.Args[1:]))
	case e.Op == Access:
		return r.holdersIn(e)
	case e.IsCall("lookup") && len(e.Args) > 1:
		return optional(append(r.holdersOfAll(e.Args[2:]), r.holdersIn(e)...))
	}
	return []holder{unknown}
}

func (r *reading) holdersOfAll(exprs []*Expr) (found []holder) {
	for _, e := range exprs {
		found = append(found, r.holdersOf(e)...)
	}
	return found
}

func optional(holders []holder) []holder {
	for i := range holders {
		holders[i].isOptional = true
	}
	return holders
}

// holdersIn follows an access to one member.
func (r *reading) holdersIn(access *Expr) (found []holder) {
	name, isKnown := r.text(access.Args[1])
	if !isKnown {
		return []holder{{in: r, expr: access}}
	}
	outer := r.holdersOf(access.Args[0])
	for _, h := range outer {
		if h.kind == unknownHolder {
			found = append(found, holder{in: r, expr: access})
		} else {
			found = append(found, h.member(name, access)...)
		}
	}
	if len(outer) > 1 || len(outer) == 1 && outer[0].isOptional {
		return optional(found)
	}
	return found
}

func (h holder) member(name string, access *Expr) []holder {
	switch {
	case h.kind == objectHolder && h.expr.Member(name) != nil:
		return h.in.holdersOf(h.expr.Member(name))
	case h.kind == localsHolder && h.in.scope.Local(name) != nil:
		return h.in.holdersOf(h.in.scope.Local(name).Expr)
	case h.kind != configHolder:
		return nil
	case name == "locals":
		return []holder{{kind: localsHolder, in: h.in}}
	case name == "inputs" && h.in == h.in.config.own:
		return h.in.config.inputHolders()
	case name == "inputs":
		return h.in.holdersOfAll(listOf(h.in.scope.ownInputs()))
	}
	return []holder{{in: h.in, expr: access}}
}

func (c *config) inputHolders() (found []holder) {
	for _, file := range c.merged() {
		found = append(found, file.holdersOfAll(listOf(file.scope.ownInputs()))...)
	}
	return found
}
