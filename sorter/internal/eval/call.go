package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
)

var functions = funcs.Implementations()

func (s *Scope) call(e *module.Expr, args []*Term) *Term {
	if selected := s.selection(e, args); selected != nil {
		return selected
	}
	if e.IsCall("contains") && len(args) == 2 && !e.Spread {
		if isThere, ok := args[0].holdsString(args[1]); ok {
			return computed(cty.BoolVal(isThere), e)
		}
	}
	t := opaque(e, args...)
	row := flow.Called(e)
	if funcs.Of(e.Name).IsComputable() {
		nodes := literals(args)
		// A list spares unifying types. But that step also takes the mark off a null, so marked values go through it.
		if row.Has(funcs.Listifies) && !args[0].hasMarks() {
			nodes[0] = &hclsyntax.LiteralValueExpr{Val: asList(args[0].Value)}
		}
		if row.Effect == funcs.Converts {
			nodes[len(nodes)-1] = e.Args[len(nodes)-1].Node // A type is read, not evaluated.
		}
		t = delegate(e, &hclsyntax.FunctionCallExpr{Name: e.Name, Args: nodes, ExpandFinal: e.Spread}, args)
	}
	if row.Has(funcs.IgnoresOrder) && !t.Value.IsWhollyKnown() && IsIterable(args[0].Value) {
		// Whatever the result is, the order of the elements has no part in it.
		t.inputs = slices.Clone(args[1:])
		for _, element := range args[0].Entries() {
			t.label += Mix(0, element.Term.Digest())
		}
	}
	if e.Name == "sort" {
		t.origin.By = Sorted
	}
	if !s.shared.needsDraft(t.Value) {
		return t
	}
	t.draft = func() []Entry { return draftCall(e.Name, spread(e, args), t.Value) }
	if row.Has(funcs.FallsBack) {
		t.draft = fallback(e.Name, args).Entries
	}
	return t
}

// selection returns what a call only passes on or picks out, or nil.
func (s *Scope) selection(e *module.Expr, args []*Term) *Term {
	switch {
	case flow.Called(e).Has(funcs.Hides):
		return args[0].hiddenIf(true)
	case flow.Called(e).Has(funcs.Reveals):
		plain, _ := args[0].withMarks().Unmark()
		return args[0].remarked(plain)
	case e.IsCall("lookup") && len(args) == 3 && !suitsElements(args[2].Value, args[0].Value):
		return nil // the call fails, even if the key is there
	case flow.Called(e).Effect == funcs.Selects && len(args) > 1:
		if member := args[0].child(args[1].Value); member != nil {
			return member.hiddenBy(args[:2]...)
		}
	case e.IsCall("one") && len(args[0].Entries()) == 1:
		return args[0].Entries()[0].Term.hiddenIf(args[0].hasMarks())
	}
	return s.onFiles(e, args)
}

// holdsString is contains() for plain strings, which a loop may ask of one list for each of its elements.
func (t *Term) holdsString(wanted *Term) (isThere, ok bool) {
	if t.hasMarks() || wanted.hasMarks() || !funcs.AreStrings([]cty.Value{wanted.Value}) {
		return false, false
	}
	if t.strings == nil && IsIterable(t.Value) && !IsKeyed(t.Value) {
		t.strings = map[string]bool{}
		if elements := t.Value.AsValueSlice(); funcs.AreStrings(elements) {
			for _, element := range elements {
				t.strings[element.AsString()] = true
			}
		}
	}
	return t.strings[wanted.Value.AsString()], len(t.strings) > 0
}

// suitsElements reports whether a default converts to the type of a map's elements. An object takes any.
func suitsElements(fallback, collection cty.Value) bool {
	if !collection.Type().IsMapType() {
		return true
	}
	_, err := convert.Convert(fallback, collection.Type().ElementType())
	return err == nil
}

// fallback returns the argument that coalesce or coalescelist chooses, or the default of a lookup.
func fallback(function string, args []*Term) *Term {
	for _, arg := range args {
		if function == "coalesce" && !arg.Value.IsNull() || function == "coalescelist" && len(arg.Entries()) > 0 {
			return arg
		}
	}
	return args[len(args)-1]
}

// spread returns the arguments of a call, each placed as if the call joined them.
func spread(e *module.Expr, args []*Term) (entries []Entry) {
	for i, arg := range args {
		joined := Place{{Origin: Origin{By: Joined, Expr: e}, Index: i}}
		if e.Spread && i == len(args)-1 {
			return append(entries, under(joined, arg.Entries())...)
		}
		entries = append(entries, Entry{Term: arg, Place: joined})
	}
	return entries
}

// draftCall returns the elements that make up a function's result, or nothing if it makes its own.
func draftCall(function string, args []Entry, result cty.Value) (drafts []Entry) {
	if len(args) == 0 {
		return nil
	}
	first := args[0].Term
	switch row := funcs.Of(function); {
	case row.Has(funcs.Casts), row.Passes == funcs.Values:
		return first.Entries()
	case row.Passes == funcs.Keys:
		for _, e := range first.Entries() {
			drafts = append(drafts, Entry{Term: first.keyOf(e), Place: e.Place})
		}
	case row.Effect == funcs.Chains, row.Effect == funcs.Merges:
		for _, arg := range args {
			drafts = append(drafts, under(arg.Place, arg.Term.Entries())...)
		}
	case row.Effect == funcs.Zips:
		for i, e := range first.Entries() {
			drafts = append(drafts, Entry{Key: e.Term.Value, Term: args[1].Term.Entries()[i].Term})
		}
	case row.Passes == funcs.Leaves:
		return flatten(first)
	case row.Has(funcs.Drops):
		return kept(first.Entries(), result.AsValueSlice())
	case function == "reverse":
		drafts = under(nil, first.Entries())
		slices.Reverse(drafts)
		for _, e := range drafts {
			for i := range e.Place {
				e.Place[i].Reversed = !e.Place[i].Reversed
			}
		}
	}
	return drafts
}

func flatten(t *Term) (drafts []Entry) {
	for _, e := range t.Entries() {
		if IsIterable(e.Term.Value) && !IsKeyed(e.Term.Value) {
			drafts = append(drafts, under(e.Place, flatten(e.Term))...)
		} else {
			drafts = append(drafts, e)
		}
	}
	return drafts
}

// kept returns the earliest entries that make up result.
func kept(entries []Entry, result []cty.Value) (drafts []Entry) {
	for _, e := range entries {
		if len(drafts) < len(result) {
			next := result[len(drafts)]
			if v, err := convert.Convert(e.Term.Value, next.Type()); err == nil && v.RawEquals(next) {
				drafts = append(drafts, e)
			}
		}
	}
	return drafts
}
