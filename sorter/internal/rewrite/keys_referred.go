package rewrite

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// referredKeys follows a reference to where its keys are written.
func (d *draft) referredKeys(e *module.Expr) keyList {
	if definition := d.soleDefinition(e); definition != nil {
		return d.keys(definition).copiedFrom(definition)
	}
	if declaration := declarationOf(e); declaration != nil && declaration.Feed() != nil {
		d.trust(declaration.Feed())
		return d.keys(declaration.Feed()).copiedFrom(declaration.Feed())
	}
	value := d.Of(e).Filled()
	// In a merge, one list for several literals could place a key that only a later operand has.
	if d.areLiterals(value) && (len(d.Of(e)) == 1 || !d.joinsLists) {
		literals := make([]*module.Expr, len(value))
		for i, s := range value {
			literals[i] = s.Expr
		}
		if _, agree := mergeOrders(literals, d.KeepOrder); agree {
			return d.writtenKeys(literals)
		}
	}
	if keys, ok := d.keysByOuterKey(e); ok {
		return keys
	}
	return d.orderListOf(e)
}

// soleDefinition returns the one expression that e stands for, if its text means the same at e.
func (d *draft) soleDefinition(e *module.Expr) *module.Expr {
	cells, _ := d.Cells(e)
	if len(cells) != 1 || cells[0].Expr == nil || e.Op == module.Call && len(e.Args) > 2 {
		return nil
	}
	definition := cells[0].Expr
	if definition.Module() != e.Module() || definition.IsDecoded() || len(freeNames(definition)) > 0 || hidesRoots(e) {
		return nil
	}
	d.trust(definition)
	d.relyOn(definition)
	return definition
}

func declarationOf(e *module.Expr) *module.Block {
	switch e.Ref {
	case module.ResourceRef:
		return e.Module().Declaration(e.Name)
	case module.CallRef:
		return e.Module().Declaration("module." + e.Name)
	default:
		return nil
	}
}

// keysByOuterKey follows M[k], where M is { for x in L : x => INNER }, to INNER with k for x.
func (d *draft) keysByOuterKey(e *module.Expr) (keyList, bool) {
	cells, _ := d.Cells(e)
	if len(cells) != 1 || cells[0].Expr == nil || cells[0].Expr.Module() != e.Module() {
		return keyList{}, false
	}
	inner := cells[0].Expr
	outer, key := inner.Parent, ""
	switch {
	case outer == nil || !d.isSimpleLoop(outer) || outer.Loop.Key.Binder != outer || !d.isString(outer.Loop.Key):
		return keyList{}, false
	case e.Op == module.Access && d.isString(e.Args[1]) && slices.Equal(d.Of(e.Args[0]), d.Of(outer)):
		key = d.operand(e.Args[1])
	case e.Ref == module.EachValueRef && slices.Equal(d.Of(e.Block.Feed()), d.Of(outer)):
		key = "each.key"
	case e.Ref == module.IteratorValueRef && slices.Equal(d.Of(e.Block.Feed()), d.Of(outer)):
		key = e.Name + ".key"
	default:
		return keyList{}, false
	}
	free := freeNames(inner)
	if slices.ContainsFunc(free, func(ref *module.Expr) bool {
		return ref.Binder != outer || ref.Ref != outer.Loop.Key.Ref ||
			slices.ContainsFunc(boundAt(ref, &reader{loop: outer}), func(name string) bool { return mentions(key, name) })
	}) {
		return keyList{}, false
	}
	var keys keyList
	d.copyOf(inner, func(d *draft) {
		for _, ref := range free {
			d.put(ref, key)
		}
		keys = d.keys(inner).copiedFrom(inner)
	})
	return keys, true
}

func (d *draft) lookedUpKeys(e *module.Expr) keyList {
	keys := d.referredKeys(e)
	if len(e.Args) == 3 && len(d.Of(e.Args[2]).Filled()) > 0 && !d.areLiterals(d.Of(e).Filled()) {
		fallback := d.keys(e.Args[2])
		if len(fallback.parts) > 0 {
			condition := call("can", d.operand(e.Args[0])+"["+d.text(e.Args[1])+"]")
			return preferredKeys(condition + " ? " + tight(keys.text()) + " : " + tight(fallback.text()))
		}
		keys.isExact = false
	}
	return keys
}
