package local

import (
	"cmp"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// ofReference follows a reference to where its keys are written:
//
//	local.by_name, which is { for j in var.jobs : j.name => j }   =>   var.jobs[*].name
func (f keyFinder) ofReference(e *module.Expr) (Keys, error) {
	if definition := cmp.Or(DefinitionOf(e), e.InstanceFeed()); definition != nil {
		if err := f.willCopy(definition, f.into); err != nil {
			return Keys{}, err
		}
		keys, err := f.keys(definition)
		// If the way to the definition comes to fail, so must the list.
		keys.isExact = keys.isExact && (e.Op == module.Reference || !IsCaught(e))
		return keys.copiedFrom(definition), err
	}
	if f.takesOneList(e) {
		value := f.Of(e).Filled()
		literals := make([]*module.Expr, len(value))
		for i, s := range value {
			literals[i] = s.Expr
		}
		if _, agree := commonOrder(literals, f.KeepOrder); agree {
			return f.ofLiterals(literals)
		}
	}
	if inner, key := f.innerMap(e); inner != nil {
		keys, err := f.ofInnerMap(inner, key)
		keys.isExact = keys.isExact && !IsCaught(e)
		return keys, err
	}
	return f.OrderLists.Beside(e, f.isJoined)
}

// takesOneList reports whether one list may serve for all the literals that e can be. In a merge, such a
// list could place a key that only a later operand has.
func (f keyFinder) takesOneList(e *module.Expr) bool {
	return AreLiterals(f.Of(e).Filled()) && (len(f.Of(e)) == 1 || !f.isJoined)
}

// willCopy declines if a definition is not the text to copy, and keeps other fixes from changing it meanwhile.
func (l *Lister) willCopy(definition *module.Expr, into *source.File) error {
	l.RelyOn(definition)
	if err := l.Trust(definition); err != nil || !spellsKeys(definition) {
		return err
	}
	return l.RequireCopyable(definition, into)
}

// innerMap returns INNER and the code of k, if e is M[k] and M is { for x in L : x => INNER }.
func (f keyFinder) innerMap(e *module.Expr) (inner *module.Expr, key code.Expr) {
	outer := follower{}.holder(e)
	if outer == nil || !f.isSimpleLoop(outer) || code.HidesRoots(e) {
		return nil, key
	}
	if outer.Loop.Key.Binder != outer || !f.isString(outer.Loop.Key) {
		return nil, key
	}
	inner = outer.Loop.Value
	switch {
	case e.Op == module.Access && f.isString(e.Args[1]):
		key = f.Code(e.Args[1])
	case e.Ref == module.EachValueRef:
		key = code.Name("each").Attribute("key")
	case e.Ref == module.IteratorValueRef:
		key = code.Name(e.Name).Attribute("key")
	default:
		return nil, key
	}
	for _, ref := range code.Borrowed(inner) {
		isOuterKey := ref.Binder == outer && ref.Ref == outer.Loop.Key.Ref
		if !isOuterKey || slices.ContainsFunc(code.BoundAt(ref, code.Scope{Loop: outer}), key.Reads) {
			return nil, key
		}
	}
	return inner, key
}

func (f keyFinder) ofInnerMap(inner *module.Expr, key code.Expr) (keys Keys, err error) {
	if err := f.willCopy(inner, f.into); err != nil {
		return Keys{}, err
	}
	_, err = f.Copy(inner, func() (err error) {
		for _, ref := range code.Borrowed(inner) {
			f.Put(ref, key)
		}
		keys, err = f.keys(inner)
		return err
	})
	return keys.copiedFrom(inner), err
}

func (f keyFinder) ofLookup(e *module.Expr) (Keys, error) {
	f.mayBeList = true
	keys, err := f.ofReference(e)
	hasOwnDefault := len(e.Args) == 3 && !flow.IsBlank(e.Args[2]) && !f.takesOneList(e)
	if err != nil || !hasOwnDefault {
		return keys, err
	}
	fallback, err := f.keys(e.Args[2])
	if len(fallback.parts) == 0 {
		keys.isExact = false
		return keys, err
	}
	value := f.Code(e.Args[0]).Index(f.Code(e.Args[1]))
	return Preferred(unlessFailing(value, keys.List(), fallback.List())), cmp.Or(err, f.requireUnmarked(e))
}
