package flow

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// An untyped variable has as many slots as its callers and readers have paths. Wrappers can
// multiply those, and cycles can make them endless.
const (
	maxSlotDepth = 32
	maxSlots     = 5000
)

// Slot is a variable, or a part of one.
type Slot struct {
	Variable *module.Variable
	Path     Path
	Parent   *Slot
	Type     *module.Type
	// Field is set if the slot is a declared attribute of Parent.
	Field *module.Field

	analysis *Analysis
	shape    *Shape
	children map[Step]*Slot
	// count is shared by all the slots of one variable.
	count    *int
	supplied *[]Cell
	evidence *evidence
	// These remember the answers of isUsedAsMap and mayBeGivenSeveral.
	usedAsMap, givenSeveral *bool
}

// Slot returns the slot of a whole variable.
func (a *Analysis) Slot(v *module.Variable) *Slot {
	if a.slots[v] == nil {
		a.slots[v] = a.newSlot(&Slot{Variable: v, Type: v.Type, count: new(int)})
	}
	return a.slots[v]
}

func (a *Analysis) newSlot(s *Slot) *Slot {
	*s.count++
	s.analysis, s.children = a, map[Step]*Slot{}
	s.shape = &Shape{Kind: s.Type.Kind, Slot: s, parts: s.parts, order: s.order}
	if s.Variable.Sensitive {
		s.shape.taint = Sensitive
	}
	return s
}

// Value returns what the module sees in the slot.
func (s *Slot) Value() Value { return Value{s.shape} }

// At returns the slots that a path leads to.
func (s *Slot) At(path Path) (slots []*Slot) {
	cells := []Cell{{Shape: s.shape}}
	for _, step := range path {
		cells = s.analysis.In(cells).Parts(step)
	}
	for _, cell := range cells {
		if cell.Slot() != nil {
			slots = append(slots, cell.Slot())
		}
	}
	return slots
}

func (s *Slot) parts(step Step) (cells []Cell) {
	if len(s.Path) >= maxSlotDepth || *s.count >= maxSlots {
		return []Cell{{Shape: s.analysis.external}}
	}
	switch _, isIndex := step.index(); {
	case s.Type.Element != nil:
		return []Cell{s.child(Each, s.Type.Element, nil)}
	case s.Type.Kind == module.AnyKind && isIndex:
		return []Cell{s.child(Each, &module.Type{}, nil)}
	case s.Type.Kind == module.AnyKind:
		return []Cell{s.child(step, &module.Type{}, nil)}
	}
	for i, field := range s.Type.Fields {
		if name := fieldStep(s.Type, i); step == Each || step == name {
			cells = append(cells, s.child(name, field.Type, field))
		}
	}
	return cells
}

// fieldStep returns the step to one field of an object or tuple type.
func fieldStep(t *module.Type, i int) Step {
	if t.Kind == module.TupleKind {
		return Step{strconv.Itoa(i)}
	}
	return Step{t.Fields[i].Name}
}

func (s *Slot) child(step Step, t *module.Type, field *module.Field) Cell {
	if s.children[step] == nil {
		s.children[step] = s.analysis.newSlot(&Slot{
			Variable: s.Variable, Path: append(slices.Clip(s.Path), step), Parent: s,
			Type: t, Field: field, count: s.count,
		})
	}
	return Cell{Shape: s.children[step].shape}
}

func (s *Slot) order() Order {
	switch kind := s.Settled(); {
	case s.isOpen() && !s.isUsedAsMap():
		return Order{Size: s.size()}
	case s.isOpen(), kind == module.MapKind, kind == module.SetKind:
		return Order{Size: s.size(), Losses: []Loss{{Cause: Input, Slot: s}}}
	case kind == module.ObjectKind:
		// The type fixes the keys, so callers have no order to lose.
		return Order{Size: sizeOf(len(s.Type.Fields)), Incidental: true}
	default:
		return Order{Size: s.size()}
	}
}

func (s *Slot) size() Size {
	if s.limit() <= 1 {
		return One
	}
	return Many
}

// Name returns the name of the variable or attribute, or "" for the elements of a collection.
func (s *Slot) Name() string {
	if s.Parent == nil {
		return s.Variable.Name
	}
	return s.Path[len(s.Path)-1].Name
}

// String returns an address such as var.policies[*].to.operations.
func (s *Slot) String() string {
	switch {
	case s.Parent == nil:
		return "var." + s.Name()
	case s.Name() == "":
		return s.Parent.String() + "[*]"
	case hclsyntax.ValidIdentifier(s.Name()):
		return s.Parent.String() + "." + s.Name()
	}
	return s.Parent.String() + "[" + strconv.Quote(s.Name()) + "]"
}

// Nullable reports whether a caller can make the slot null.
func (s *Slot) Nullable() bool {
	if s.Parent == nil {
		return s.Variable.Nullable
	}
	return s.Field == nil || s.Field.Default == nil
}

// replacesNull reports whether a default other than null takes the place of a null that a caller passes.
func (s *Slot) replacesNull() bool {
	return !s.Nullable() && (s.Field == nil || !s.Field.Default.IsNull())
}

// Defaults returns the cells of the slot in the variable's default and in optional() defaults.
func (s *Slot) Defaults() (cells []Cell) {
	if s.Variable.Default != nil {
		cells = s.analysis.At(s.Variable.Default, s.Path)
	}
	for above := s; above != nil; above = above.Parent {
		if above.Field != nil && above.Field.Default != nil {
			cells = append(cells, s.analysis.At(above.Field.Default, s.Path[len(above.Path):])...)
		}
	}
	return cells
}

// Supplied returns the cells in reach that callers, tfvars files and tests fill the slot from.
func (s *Slot) Supplied() []Cell {
	if s.supplied == nil {
		s.supplied = new([]Cell)
		var cells []Cell
		for _, argument := range s.Variable.Arguments() {
			cells = append(cells, s.analysis.givenAt(argument.Expr, s)...)
		}
		*s.supplied = module.Unique(cells)
	}
	return *s.supplied
}
