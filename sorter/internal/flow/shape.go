// Package flow follows values through a configuration. Backward, it knows the shape, order and
// origin of a value; forward, all of its uses. It is no evaluator: every expression has one
// description, which covers all instances and iterations, and whatever is not understood is
// unknown. An Analysis remembers what it has worked out and is not safe for concurrent use.
package flow

import (
	"slices"
	"strconv"

	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// Value lists the shapes that an expression may have. It is empty if evaluation can only fail.
type Value []*Shape

// Shape is one thing that a value may be.
type Shape struct {
	Kind module.Kind
	// Expr produced the shape, unless it is Slot, a part of a variable.
	Expr *module.Expr
	Slot *Slot

	taint Taint
	// chunkOf is set for one of the lists that chunklist() makes.
	chunkOf Value
	// holdsSecret, if set, reports whether a provider marks some part.
	holdsSecret func() bool
	// from holds what the shape was converted or marked from.
	from []Cell
	// parts returns the cells of the member with the given key, or of all members.
	parts   func(Step) []Cell
	order   func() Order
	known   map[Step][]Cell
	ordered *Order
}

// IsUntypedInput reports whether the shape is a part of a variable whose type leaves it open.
func (s *Shape) IsUntypedInput() bool { return s.Slot != nil && s.Kind == module.AnyKind }

// Cell is a place that holds a value: an expression, or else a shape with no text of its own.
type Cell struct {
	Expr  *module.Expr
	Shape *Shape
}

// Slot returns the part of a variable that the cell is, or nil.
func (c Cell) Slot() *Slot {
	if c.Shape == nil {
		return nil
	}
	return c.Shape.Slot
}

// Step leads from a collection to its member called Name, or, if Name is empty, to any member.
type Step struct{ Name string }

// index returns the number that a step is, if it is one.
func (s Step) index() (int, bool) {
	i, err := strconv.Atoi(s.Name)
	return i, err == nil
}

// Each is the step to any member.
var Each = Step{}

// Path leads from a value to a part of it.
type Path []Step

// Parts returns the cells that one step leads to.
func (s *Shape) Parts(step Step) []Cell {
	if s.parts == nil {
		if s.Kind == module.AnyKind {
			return []Cell{{Shape: s}}
		}
		return nil
	}
	cells, ok := s.known[step]
	if !ok {
		if s.known == nil {
			s.known = map[Step][]Cell{}
		}
		s.known[step] = nil // what a cycle sees
		cells = s.parts(step)
		s.known[step] = cells
	}
	return cells
}

// Parts returns the cells that one step leads to from any of the shapes.
func (v Value) Parts(step Step) []Cell {
	if len(v) == 1 {
		return v[0].Parts(step)
	}
	var cells []Cell
	for _, s := range v {
		cells = append(cells, s.Parts(step)...)
	}
	return module.Unique(cells)
}

// All reports whether every shape but null has a kind that passes, and there is at least one.
func (v Value) All(pass func(module.Kind) bool) bool {
	return v.Some(pass) && !v.Some(func(k module.Kind) bool { return k != module.NullKind && !pass(k) })
}

// Some reports whether any shape has a kind that passes.
func (v Value) Some(pass func(module.Kind) bool) bool {
	return slices.ContainsFunc(v, func(s *Shape) bool { return pass(s.Kind) })
}

// Is reports whether the value, unless null, has one kind.
func (v Value) Is(kind module.Kind) bool {
	return v.All(func(k module.Kind) bool { return k == kind })
}

// May reports whether the value can have a kind.
func (v Value) May(kind module.Kind) bool {
	return v.Some(func(k module.Kind) bool { return k == kind })
}

// Filled leaves out null and the literals [] and {}, which have no members to order.
func (v Value) Filled() Value {
	return slices.DeleteFunc(slices.Clone(v), func(s *Shape) bool {
		return s.Kind == module.NullKind || s.Expr != nil && IsBlank(s.Expr)
	})
}

// only returns the shapes whose kind passes.
func (v Value) only(pass func(module.Kind) bool) Value {
	return slices.DeleteFunc(slices.Clone(v), func(s *Shape) bool { return !pass(s.Kind) })
}

// IsBlank reports whether e is null or an empty collection, written out.
func IsBlank(e *module.Expr) bool {
	return e.IsNull() || e.IsEmpty() || Called(e).Has(funcs.Casts) && IsBlank(e.Args[0])
}

// MayBeNull reports whether the value can be null.
func (v Value) MayBeNull() bool {
	return slices.ContainsFunc(v, func(s *Shape) bool {
		if s.Slot != nil {
			return s.Slot.Nullable()
		}
		return s.Kind == module.NullKind || s.Kind == module.AnyKind
	})
}

// IsUniform reports whether all that the value may be has one type, so that putting several of
// them into one list or map converts nothing.
func (v Value) IsUniform() bool {
	return !slices.ContainsFunc(v, func(s *Shape) bool {
		first := v[0]
		if s.Kind.IsPrimitive() {
			return s.Kind != first.Kind
		}
		return s.Slot == nil || first.Slot == nil || !s.Slot.Type.IsConcrete() || !s.Slot.Type.Equals(first.Slot.Type)
	})
}

func isListOrSet(k module.Kind) bool { return k.IsSequence() || k == module.SetKind }

func prefixed(step Step, path Path) Path { return append(Path{step}, path...) }

// key returns a text that tells paths apart.
func (p Path) key() string {
	text := make([]byte, 0, 256) // on the stack
	for _, step := range p {
		text = append(append(text, step.Name...), 0)
	}
	return string(text)
}
