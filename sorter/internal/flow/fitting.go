package flow

import "tflint-ruleset-unordered/sorter/internal/module"

// What Terraform would reject says nothing of what a variable holds:
//
//	variable "boards" { type = list(object({ rows = any })) }
//	boards = { main = { rows = { a = 1 } } }                     no list, so var.boards[*].rows never gets that map

// givenAt returns the cells that an argument fills a slot from, by way of values that fit the types above it.
func (a *Analysis) givenAt(argument *module.Expr, slot *Slot) []Cell {
	return a.givenAlong(argument, slot, slot.Path)
}

// givenAlong is givenAt for a path that may name members where that of the slot has Each.
func (a *Analysis) givenAlong(argument *module.Expr, slot *Slot, path Path) []Cell {
	if slot.Parent == nil {
		return cellsOf(argument)
	}
	holders := a.In(a.givenAlong(argument, slot.Parent, path)).only(slot.mayBeIn)
	return holders.Parts(path[len(slot.Path)-1])
}

// mayBeIn reports whether a value of a kind can stand for the slot's parent.
func (s *Slot) mayBeIn(kind module.Kind) bool {
	switch declared := s.Parent.Type.Kind; {
	case kind == module.AnyKind:
		return true
	case isListOrSet(declared):
		return isListOrSet(kind)
	case declared.IsKeyed(), s.Name() != "":
		return kind.IsKeyed()
	}
	return true
}
