package local

import (
	"cmp"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
)

// Reader is what iterates a collection: a dynamic block, a for expression, or, with neither set,
// an attribute or a function that takes it whole.
type Reader struct {
	feed  *module.Expr
	block *module.Block
	loop  *module.Expr
	// isSink means that feed is that of a dynamic block or a list attribute.
	isSink bool
	// Keys, Values and Wholes are the references to the key, the value and the whole iterator.
	Keys, Values, Wholes []*module.Expr
	// passedKey is a use of the key whose type shows further on, wherever it stands itself.
	passedKey *module.Expr
}

// SinkReader returns the reader that a sink is.
func SinkReader(sink flow.Sink) *Reader {
	r := &Reader{feed: sink.Feed, block: sink.Dynamic(), isSink: true}
	if r.block == nil {
		return r
	}
	for _, use := range r.block.Uses {
		switch use.Ref {
		case module.IteratorKeyRef:
			r.Keys = append(r.Keys, use)
		case module.IteratorValueRef:
			r.Values = append(r.Values, use)
		default:
			// it.name, for it.value.name, is a common slip under try(). It fails whatever the block iterates.
			if _, isMisspelled := AttributesRead([]*module.Expr{use}); !isMisspelled || use.Parent.Op != module.Access {
				r.Wholes = append(r.Wholes, use)
			}
		}
	}
	return r
}

// LoopReader returns the reader that a for expression is.
func LoopReader(loop *module.Expr) *Reader {
	return &Reader{feed: loop.Loop.Source, loop: loop, Keys: loop.Loop.KeyUses, Values: loop.Loop.ValueUses}
}

// KeyRead returns a reference that reads the key, or nil.
func (r *Reader) KeyRead() *module.Expr { return cmp.Or(slices.Concat(r.Keys, r.Wholes)...) }

func (r *Reader) readsKey() bool { return r.KeyRead() != nil }

// takesNull reports whether the reader is an attribute, to which null is not the same as an empty list.
func (r *Reader) takesNull() bool { return r.isSink && r.block == nil }

// takesNullValues reports whether the reader needs the values, and may be content with null among them.
func (r *Reader) takesNullValues() bool {
	takesWhole := r.block == nil && r.loop == nil
	return takesWhole || len(r.Values)+len(r.Wholes) > 0 && !NeedsObjects(r.Values)
}

// isCaught reports whether failing to iterate, as on null, selects a fallback.
func (r *Reader) isCaught() bool { return IsCaught(r.feed) }

// variable returns the name that a loop keeps for the elements of a list with the layout.
func (r *Reader) variable(layout *Layout) string {
	loop := r.loop.Loop
	hasKeyName := loop.KeyName != "" && loop.KeyName != "_"
	if hasKeyName && (layout.holdsOnlyKeys() || loop.ValueName == "_") {
		return loop.KeyName
	}
	return loop.ValueName
}

// element returns the code that names the current element of a list with the layout.
func (r *Reader) element(layout *Layout) code.Expr {
	if r.block != nil {
		return code.Name(r.block.Iterator).Attribute("value")
	}
	return code.Name(r.variable(layout))
}

// innerNames returns the names that loops and blocks inside the reader bind at a use.
func (r *Reader) innerNames(use *module.Expr) []string {
	return code.BoundAt(use, code.Scope{Loop: r.loop, Block: r.block})
}

// HiddenUse returns a use at which an inner loop hides the variable that the reader keeps, or nil.
func (r *Reader) HiddenUse(layout *Layout) *module.Expr {
	for _, use := range slices.Concat(r.Keys, r.Values) {
		if r.loop != nil && slices.Contains(r.innerNames(use), r.variable(layout)) {
			return use
		}
	}
	return nil
}

// canRead reports whether the names in e mean the same at each of uses. Those that the loop own binds
// are about to be replaced.
func (r *Reader) canRead(e, own *module.Expr, uses []*module.Expr) bool {
	names := code.Written(e.Text()).FreeNames()
	for _, ref := range code.Borrowed(e) {
		if own != nil && ref.Binder == own {
			names = slices.DeleteFunc(names, func(name string) bool { return name == ref.Name })
		} else if !r.feed.Holds(e) {
			return false // a name from around a definition elsewhere is out of reach
		}
	}
	var hidden []string
	if r.block != nil {
		hidden = append(hidden, r.block.Iterator)
	} else if r.loop != nil {
		hidden = append(hidden, r.loop.Loop.KeyName, r.loop.Loop.ValueName)
	}
	for _, use := range uses {
		hidden = append(hidden, r.innerNames(use)...)
	}
	return !slices.ContainsFunc(names, func(name string) bool { return slices.Contains(hidden, name) })
}

// filtersBy reports whether the condition of a loop holds one of uses. Terraform evaluates it once even if
// there is no element, so all else that it reads must be there.
func (r *Reader) filtersBy(uses []*module.Expr) bool {
	return r.loop != nil && slices.ContainsFunc(uses, r.loop.Loop.Filter.Holds)
}

// showsType reports whether a use could tell a number or bool from its text.
func (r *Reader) showsType(use *module.Expr) bool {
	switch parent := use.Parent; {
	case use == r.passedKey:
		return true
	case parent == nil:
		// The provider converts an argument to its own type.
		return use.Attribute.Block == nil || use.Attribute.Block.Parent == nil
	case parent.Op == module.Access:
		return parent.Args[0] == use
	case parent.Op == module.For:
		return parent.Loop.Key != use
	default:
		return parent.Op != module.Template && !flow.Called(parent).Has(funcs.Coerces)
	}
}

// readsAttribute reports whether the reader takes its values for objects.
func (r *Reader) readsAttribute() bool {
	return slices.ContainsFunc(r.Values, func(use *module.Expr) bool {
		_, isReadByName := AttributesRead([]*module.Expr{use})
		return isReadByName
	})
}
