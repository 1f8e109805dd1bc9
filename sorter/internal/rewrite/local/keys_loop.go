package local

import (
	"cmp"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
	"tflint-ruleset-unordered/sorter/internal/rewrite/draft"
)

// ofLoop repeats a loop, with its filter, for its keys alone:
//
//	{ for j in var.jobs : j.port => j if j.on }   =>   [for j in var.jobs : tostring(j.port) if j.on]
func (f keyFinder) ofLoop(e *module.Expr) (Keys, error) {
	loop := e.Loop
	f.Restore(e)
	if err := cmp.Or(f.Trust(e), f.presortLoop(e, true)); err != nil {
		return Keys{}, err
	}
	if keepsKeys(e) && !f.loopOrder(e).IsKept() && !f.Of(loop.Source).Filled().Some(isListOrSet) {
		keys, err := f.keys(loop.Source)
		if err != nil || loop.Filter == nil {
			return keys, err
		}
		if !keys.isExact {
			return f.passingFilter(e, keys), nil
		}
	}
	if f.OrdersInputs && f.loopOrder(e).Has(flow.Input) {
		return f.ofRekeyedInput(e)
	}
	list, isShorthand := f.shorthand(e)
	// tostring() fails on a null list, as the key did. Left in the keys, it would clash with the other result.
	mustFail := f.isAlternative && isElementOf(loop.Key, e) && f.MayHoldNullList(loop.Source)
	var err error
	if !isShorthand || mustFail {
		keysAlone := &Layout{Form: keyForm, ShowsType: mustFail || !f.needsNoConversion(loop.Key)}
		list, err = f.Copy(e, mapProducer{f.Lister, &feed{readers: []*Reader{{}}}, producer{Expr: e}, keysAlone}.listLoop)
	}
	// One sensitive key marks the whole map, and so it does the result of distinct().
	if loop.Grouped || f.mayMarkKey(e) {
		return exactKeys(list), err
	}
	return uniqueKeys(list), err
}

// passingFilter keeps a key that a loop filters out from taking the place of the same key in a later operand.
func (f keyFinder) passingFilter(e *module.Expr, preferred Keys) Keys {
	if !f.isJoined || len(preferred.parts) == 0 {
		return preferred
	}
	k := code.Fresh(e, []string{"listed", "key"}, f.Code(e), preferred.List())
	passes := code.Call("contains", code.Call("keys", f.Code(e)), code.Name(k))
	return Preferred(code.Loop{Value: k, In: preferred.List(), Yield: code.Name(k), If: passes}.List())
}

// shorthand returns L for the keys of { for x in L : x => … }, and L[*].name for x.name => ….
func (f keyFinder) shorthand(e *module.Expr) (code.Expr, bool) {
	loop, source := e.Loop, f.Of(e.Loop.Source).Filled()
	attributes, isChain := attributeChain(loop.Key, e)
	takesAllAsTheyAre := loop.Filter == nil && f.needsNoConversion(loop.Key) && source.Order().IsKept()
	switch {
	case !isChain || !takesAllAsTheyAre:
		return code.Expr{}, false
	case len(attributes) == 0:
		return f.Code(loop.Source), source.All(module.Kind.IsSequence)
	}
	// A splat wraps what is no list, instead of iterating it.
	return f.Code(loop.Source).Splat(attributes...), source.Is(module.ListKind) && code.IsPlain(loop.Source)
}

// attributeChain returns a and b if e is x.a.b, where x is the element of a loop.
func attributeChain(e, loop *module.Expr) (attributes []string, ok bool) {
	if e.Op != module.Access {
		return nil, isElementOf(e, loop)
	}
	attributes, ok = attributeChain(e.Args[0], loop)
	name, _ := e.Args[1].AsKey()
	return append(attributes, name), ok && e.Args[1].Constant().Type() == cty.String
}

// ofRekeyedInput returns the new keys of the entries that an input's order list names. The others
// keep their place by the new key, as today:
//
//	{ for k, v in var.m : v.id => v }   =>   [for k in var.m_order : var.m[k].id if contains(keys(var.m), k)]
func (f keyFinder) ofRekeyedInput(e *module.Expr) (Keys, error) {
	loop, r := e.Loop, LoopReader(e)
	canLookUp := !f.isLoose(loop.Source) && code.IsPlain(loop.Source) && r.canRead(loop.Source, nil, r.Values)
	if !canLookUp || f.KeepOrder {
		return Keys{}, draft.UnlessList(f.DeclineAt(e, "the input is sorted again by new keys, "+
			"so an order list would also move the blocks of other callers; make the input a list"))
	}
	f.Rekeys = true
	listed, err := f.keys(loop.Source)
	if err != nil {
		return Keys{}, err
	}
	entries, k := f.Code(loop.Source), loop.KeyName
	if k == "" || k == "_" {
		k = code.Fresh(e, []string{"k", "key"}, f.Code(e))
	}
	exists := code.Call("contains", code.Call("keys", entries), code.Name(k))
	newKeys := code.Loop{Value: k, In: listed.List(), Yield: code.Name(k), If: exists}
	_, err = f.Copy(e, func() error {
		for _, use := range loop.ValueUses {
			f.Put(use, entries.Index(code.Name(k)))
		}
		if loop.Filter != nil {
			newKeys = code.Loop{Value: k, In: newKeys.List(), If: f.Code(loop.Filter)}
		}
		newKeys.Yield = f.asKey(loop.Key, f.Code(loop.Key))
		return nil
	})
	return Preferred(newKeys.List()), err
}
