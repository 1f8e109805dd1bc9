package flow

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// Members that all come from one entry of a map owe nothing to the order of that map:
//
//	rules = flatten([for name, g in var.groups : [for r in g.rules : { group = name, port = r.port }]])
//
//	[for r in local.rules : r if r.group == each.key]     has the order of g.rules
//	{ for r in local.rules : r.group => r... }            and so has each group

// pinnedBy returns the order of the members of a loop that pass a filter.
func (a *Analysis) pinnedBy(loop, filter *module.Expr, order Order) Order {
	switch filter.Operation() {
	case hclsyntax.OpLogicalAnd:
		return a.pinnedBy(loop, filter.Args[1], a.pinnedBy(loop, filter.Args[0], order))
	case hclsyntax.OpEqual:
		for _, side := range filter.Args {
			if !readsLoop(side.Opposite(), loop) {
				if a.isSortKeyOf(loop, side.Opposite()) {
					return Order{Size: order.Size, Incidental: true}
				}
				order = a.pinned(loop, side, order)
				order.isLookedUp = order.isLookedUp || !order.IsKept() && side.Opposite().Op != module.Literal
			}
		}
	}
	return order
}

// isSortKeyOf reports whether key is one of the values by which the members of a loop's source are sorted on
// purpose. Without distinct() the author takes them to differ, since equal ones would repeat their members:
//
//	flatten([for p in sort([for r in var.rules : r.path]) : [for r in var.rules : r if r.path == p]])
func (a *Analysis) isSortKeyOf(loop, key *module.Expr) bool {
	if key.Ref != module.LoopValueRef {
		return false
	}
	sorted := a.definitionOf(key.Binder.Loop.Source)
	if sorted.IsCall("reverse") {
		sorted = a.definitionOf(sorted.Args[0])
	}
	if !sorted.IsCall("sort") {
		return false
	}
	keys := a.definitionOf(sorted.Args[0])
	return keys.Op == module.For && keys.Loop.Source.Equals(loop.Loop.Source)
}

// pinned returns the order of the members of a loop that agree in a field.
func (a *Analysis) pinned(loop, field *module.Expr, order Order) Order {
	isField := field.Op == module.Access && field.Args[0].Ref == module.LoopValueRef && field.Args[0].Binder == loop
	if !isField || len(order.Losses) == 0 {
		return order
	}
	fixed, varying := a.sourcesOf(loop, field)
	sorts := func(sources []*module.Expr, loss Loss) bool {
		return slices.ContainsFunc(sources, func(source *module.Expr) bool {
			return slices.ContainsFunc(a.Of(source).KeyedOrder().Lost(), loss.isSame)
		})
	}
	order.Losses = slices.DeleteFunc(slices.Clone(order.Losses), func(loss Loss) bool {
		return sorts(fixed, loss) && !sorts(varying, loss)
	})
	return order
}

func (l Loss) isSame(other Loss) bool { return l.Expr == other.Expr && l.Slot == other.Slot }

// sourcesOf returns the collection, if any, of which a field names one member, and those that are combined with it.
func (a *Analysis) sourcesOf(loop, field *module.Expr) (fixed, varying []*module.Expr) {
	if product := a.Of(loop.Loop.Source); len(product) == 1 && product[0].Expr.IsCall("setproduct") {
		factors := product[0].Expr.Args
		if i, isIndex := StepOf(field.Args[1]).index(); isIndex && i >= 0 && i < len(factors) {
			return factors[i : i+1], slices.Concat(factors[:i], factors[i+1:])
		}
	}
	cells, _ := a.Cells(field)
	var named *module.Expr
	for _, cell := range cells {
		if cell.Expr == nil {
			return nil, nil
		}
		own := a.loopNamedBy(cell.Expr)
		if named = cmp.Or(named, own); own == nil || own != named {
			return nil, nil
		}
		for e := cell.Expr; e.Parent != nil; e = e.Parent {
			if around := e.Parent; around == named {
				fixed = append(fixed, around.Loop.Source)
			} else if around.Op == module.For && around.Loop.Source != e {
				varying = append(varying, around.Loop.Source)
			}
		}
	}
	return fixed, varying
}

// loopNamedBy returns the loop in each turn of which e is another value, or nil.
func (a *Analysis) loopNamedBy(e *module.Expr) *module.Expr {
	isOwnName := e.Op == module.Access && StepOf(e.Args[1]).Name == "name" && e.Args[0].Ref == module.LoopValueRef
	switch {
	case e.Ref == module.LoopKeyRef, e.Ref == module.LoopValueRef && a.Of(Iterated(e)).Is(module.SetKind):
		return e.Binder
	case isOwnName:
		return e.Args[0].Binder
	}
	return nil
}

// IsPickedByName reports whether a filter looks the members of an input up by name. Nothing keeps two from
// having one name, but authors mean to find one: if rule.name == var.wanted.
func (a *Analysis) IsPickedByName(e *module.Expr) bool {
	for range maxBoundDepth {
		filled := a.Of(e).Filled()
		if len(filled) != 1 || filled[0].Expr == nil {
			return false
		}
		switch made := filled[0].Expr; {
		case made.Op == module.For && slices.ContainsFunc(pinnedIn(made), a.namesMemberOf(made)):
			return true
		case made.Op == module.For, made.IsCall("keys", "values", "tolist", "toset"):
			e = made.Args[0]
		default:
			return false
		}
	}
	return false
}

// namesMemberOf returns a test for what tells the members of a loop's source apart.
func (a *Analysis) namesMemberOf(loop *module.Expr) func(*module.Expr) bool {
	return func(e *module.Expr) bool {
		if e.IsCall("lower", "upper") {
			e = e.Args[0]
		}
		if e.Op != module.Access {
			return e.Ref == module.LoopKeyRef && e.Binder == loop
		}
		// In a list that the module has flattened, the name may be that of a parent.
		source, field := a.Of(loop.Loop.Source).Filled(), StepOf(e.Args[1]).Name
		return e.Args[0].Binder == loop && (field == "name" || field == "id") && len(source) == 1 && source[0].Slot != nil
	}
}
