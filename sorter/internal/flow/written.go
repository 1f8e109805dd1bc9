package flow

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// Orders holds the keys of a map, or the elements of a set, as written and as Terraform iterates.
type Orders struct {
	Written, Planned []cty.Value
	// Converted is Written with its repeats.
	Converted []cty.Value
}

// Agree reports whether the two orders are the same.
func (o Orders) Agree() bool { return slices.EqualFunc(o.Written, o.Planned, cty.Value.RawEquals) }

// Orders returns both orders of a map or set, if they are static.
func (a *Analysis) Orders(e *module.Expr) (Orders, bool) {
	w := writer{Analysis: a, known: map[*module.Expr][]cty.Value{}}
	return SetOrders(w.keys(e))
}

// IsSwitchedByInput reports whether an input decides if the entries of a loss are there. Orders goes by its default.
func (a *Analysis) IsSwitchedByInput(loss Loss) bool {
	choice := loss.Expr.Parent
	return choice != nil && choice.Op == module.Conditional && a.dependsOnInput(choice.Args[0])
}

// SetOrders returns the members of a set in both orders, given them as written.
func SetOrders(members []cty.Value) (Orders, bool) {
	if len(members) == 0 || !cty.TupleVal(members).IsWhollyKnown() {
		return Orders{}, false
	}
	list, ok := asList(members)
	if !ok {
		return Orders{}, false
	}
	orders := Orders{Converted: list}
	seen := map[string]bool{}
	for _, member := range list {
		if identity := Identity(member); !seen[identity] {
			seen[identity], orders.Written = true, append(orders.Written, member)
		}
	}
	if list[0].Type() == cty.String && !slices.ContainsFunc(list, cty.Value.IsNull) {
		asText := func(a, b cty.Value) int { return cmp.Compare(a.AsString(), b.AsString()) }
		orders.Planned = slices.SortedFunc(slices.Values(orders.Written), asText)
	} else {
		orders.Planned = cty.SetVal(orders.Written).AsValueSlice()
	}
	return orders, true
}

// Identity returns a text that tells apart known values of one type.
func Identity(v cty.Value) string {
	if v.Type() == cty.String && !v.IsNull() {
		return "=" + v.AsString()
	}
	return v.GoString()
}

// maxUnified bounds the members of different types that are converted to one.
const maxUnified = 1000

// asList converts members to one type. Unifying is quadratic, so it is kept for those that differ.
func asList(members []cty.Value) ([]cty.Value, bool) {
	if !slices.ContainsFunc(members, func(v cty.Value) bool { return !v.Type().Equals(members[0].Type()) }) {
		return members, true
	}
	if len(members) > maxUnified {
		return nil, false
	}
	list, err := convert.Convert(cty.TupleVal(members), cty.List(cty.DynamicPseudoType))
	if err != nil {
		return nil, false
	}
	return list.AsValueSlice(), true
}

// writer works out written order. An unknown among its results means that it could not.
type writer struct {
	*Analysis
	known map[*module.Expr][]cty.Value
}

var notStatic = []cty.Value{cty.DynamicVal}

func (w writer) keys(e *module.Expr) []cty.Value {
	keys, ok := w.known[e]
	if !ok {
		w.known[e] = notStatic
		if keys = w.find(e); len(keys) > maxStaticSize/10 {
			keys = notStatic
		}
		w.known[e] = keys
	}
	return keys
}

func (w writer) find(e *module.Expr) (keys []cty.Value) {
	switch {
	case e.Op == module.Object:
		for _, entry := range e.Entries() {
			keys = append(keys, asKey(w.Static(entry.Key, nil)))
		}
		return keys
	case e.Op == module.For && e.Loop.Key != nil:
		return w.loopKeys(e)
	case e.Op == module.Conditional:
		switch condition := w.Static(e.Args[0], nil); {
		case condition.RawEquals(cty.True):
			return w.keys(e.Args[1])
		case condition.RawEquals(cty.False):
			return w.keys(e.Args[2])
		}
	case Called(e).Has(funcs.Joins):
		for _, arg := range e.Args {
			keys = append(keys, w.keys(arg)...)
		}
		return keys
	case Called(e).Has(funcs.KeyedByFirst):
		return w.keys(e.Args[0])
	case w.Of(e).All(module.Kind.IsSequence) && w.Of(e).Order().IsKept():
		if list := w.Static(e, nil); list.IsKnown() && !list.IsNull() && list.CanIterateElements() {
			return list.AsValueSlice()
		}
	default:
		if cells, _ := w.Cells(e); len(cells) == 1 && cells[0].Expr != nil && !e.IsCall("lookup") {
			return w.keys(cells[0].Expr)
		}
	}
	return notStatic
}

func (w writer) loopKeys(e *module.Expr) (keys []cty.Value) {
	if !w.Of(e.Loop.Source).Order().IsKept() {
		return notStatic
	}
	node := *e.Node.(*hclsyntax.ForExpr)
	node.KeyExpr, node.ValExpr, node.Group = nil, node.KeyExpr, false
	list := w.evaluate(e, &node, nil, true)
	if !list.IsKnown() || list.IsNull() {
		return notStatic
	}
	for _, key := range list.AsValueSlice() {
		keys = append(keys, asKey(key))
	}
	return keys
}

func asKey(v cty.Value) cty.Value {
	if text, ok := module.KeyText(v); ok {
		return cty.StringVal(text)
	}
	return cty.DynamicVal
}
