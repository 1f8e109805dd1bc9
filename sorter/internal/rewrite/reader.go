package rewrite

import (
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// reader is what iterates a collection: a dynamic block, a for expression, or, with neither set,
// a function that takes the keys or the values.
type reader struct {
	feed  *module.Expr
	block *module.Block
	loop  *module.Expr
	// keys, values and wholes are the references to the key, the value and the whole iterator.
	keys, values, wholes []*module.Expr
	// passedKey is a use of the key whose type shows further on, wherever it stands itself.
	passedKey *module.Expr
}

func (r *reader) showsType(use *module.Expr) bool { return use == r.passedKey || showsType(use) }

func blockReader(block *module.Block) *reader {
	r := &reader{feed: block.Feed(), block: block}
	for _, use := range block.Uses {
		switch use.Ref {
		case module.IteratorKeyRef:
			r.keys = append(r.keys, use)
		case module.IteratorValueRef:
			r.values = append(r.values, use)
		default:
			r.wholes = append(r.wholes, use)
		}
	}
	return r
}

func loopReader(loop *module.Expr) *reader {
	return &reader{feed: loop.Loop.Source, loop: loop, keys: loop.Loop.KeyUses, values: loop.Loop.ValueUses}
}

func (r *reader) usesKey() bool { return len(r.keys)+len(r.wholes) > 0 }

// element returns the text that names the current element of a list with the given layout.
func (r *reader) element(l *layout) string {
	if r.block != nil {
		return r.block.Iterator + ".value"
	}
	if loop := r.loop.Loop; loop.KeyName != "" && (l.form == keyForm || l.form == lookupForm || loop.ValueName == "_") {
		return loop.KeyName
	}
	return r.loop.Loop.ValueName
}

// canRead reports whether the names that e uses mean the same at each of uses.
func (r *reader) canRead(e *module.Expr, own *module.Expr, uses []*module.Expr) bool {
	var names []string
	for _, ref := range freeNames(e) {
		if own != nil && ref.Binder == own {
			continue
		}
		// A name from around a definition elsewhere is out of reach.
		if !r.feed.Holds(e) {
			return false
		}
		names = append(names, ref.Name)
	}
	// A loop variable or iterator may be called var, local or each.
	for part := range e.All() {
		if part.Op == module.Reference && part.Binder == nil {
			root, _, _ := strings.Cut(part.Text(), ".")
			names = append(names, root)
		}
	}
	hidden := []string{}
	if r.block != nil {
		hidden = append(hidden, r.block.Iterator)
	} else {
		hidden = append(hidden, r.loop.Loop.KeyName, r.loop.Loop.ValueName)
	}
	for _, use := range uses {
		hidden = append(hidden, boundAt(use, r)...)
	}
	return !slices.ContainsFunc(names, func(name string) bool { return slices.Contains(hidden, name) })
}

// redirect points a reader's references at the elements of its new list.
func (d *draft) redirect(r *reader, l *layout) {
	if r.block == nil && r.loop == nil {
		return
	}
	if r.block != nil && r.block.Attribute("labels") != nil {
		d.decline("the block has labels, so its provider stores it by name; remove them or ignore the finding")
	}
	element := r.element(l)
	for _, use := range slices.Concat(r.keys, r.values) {
		if r.loop != nil && slices.Contains(boundAt(use, r), element) {
			d.declineAt(use, "an inner loop hides "+element+"; rename its variable")
		}
	}
	for _, use := range r.keys {
		d.putUse(use, d.readKey(l, element, r.showsType(use)))
	}
	for _, use := range r.values {
		d.putUse(use, d.readValue(l, element))
	}
	for _, use := range r.wholes {
		if l.form == pairForm {
			d.put(use, element)
		} else {
			d.put(use, "{ key = "+element+", value = "+element+" }")
		}
	}
	if r.loop != nil && r.loop.Loop.KeyName != "" {
		d.setVariables(r.loop, element)
	}
}

// putUse leaves it["value"] as its author spelled it.
func (d *draft) putUse(use *module.Expr, text string) {
	if use.Ref != module.IteratorValueRef || text != use.Name+".value" {
		d.put(use, text)
	}
}

// setVariables replaces the variables of a for expression.
func (d *draft) setVariables(loop *module.Expr, variables string) {
	head := loop.File().Text(loop.Start, max(loop.Start, loop.Loop.Source.OuterStart))
	match := loopVariables.FindStringSubmatchIndex(head)
	if match == nil {
		d.declineAt(loop, "the loop is in a template or has a comment among its variables; rewrite it by hand")
		return
	}
	d.patch(loop, loop.Start+match[2], loop.Start+match[3], variables)
}

// showsType reports whether a use could tell a number or bool from its text.
func showsType(use *module.Expr) bool {
	switch parent := use.Parent; {
	case parent == nil:
		// The provider converts an argument to its own type.
		return use.Attribute.Block == nil || use.Attribute.Block.Parent == nil
	case parent.Op == module.Access:
		return parent.Args[0] == use
	case parent.Op == module.For:
		return parent.Loop.Key != use
	default:
		return parent.Op != module.Template && !parent.IsCall("tostring", "tonumber", "lower", "upper")
	}
}

// attributesRead returns the names by which uses read a value, unless one takes it whole.
func attributesRead(uses []*module.Expr) (names []string, ok bool) {
	for _, use := range uses {
		parent := use.Parent
		if parent == nil || parent.Op != module.Access && !parent.IsCall("lookup") || len(parent.Args) < 2 || parent.Args[0] != use {
			return nil, false
		}
		name, static := parent.Args[1].AsKey()
		if !static {
			return nil, false
		}
		names = append(names, name)
	}
	return names, true
}

// argumentName returns the name of the first argument that one of uses is given to as it is.
func argumentName(uses []*module.Expr) string {
	for _, use := range uses {
		if use.Parent == nil && use.Attribute.Name != "for_each" {
			return use.Attribute.Name
		}
	}
	return ""
}
