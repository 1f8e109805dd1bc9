package module

import (
	"cmp"
	"maps"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/source"
)

// inputs are the arguments of a unit or a component. Those are the members of one expression, so
// they are found by following it to the places that write them:
//
//	inputs = merge(local.shared, local.env.locals, { ports = { web = 80 } })
//
// has three layers: an object in a local, the locals of another file, and an object written in place.
type inputs struct {
	// layers override the earlier ones.
	layers []holder
	named  []layer
}

// layer holds the arguments that are written side by side, by name.
type layer map[string]*Attribute

// input is what makes an Attribute a member of inputs. Its Expr still belongs to the attribute that it
// is written in, and so may have a Parent.
type input struct {
	layer   layer
	callers []*Caller
}

// newInputs makes the members of some holders the arguments of a caller.
func (s *estate) newInputs(c *Caller, holders []holder) inputs {
	found := inputs{layers: holders}
	for _, h := range holders {
		named := s.layer(h)
		for _, argument := range named {
			if known := argument.input.callers; len(known) == 0 || known[len(known)-1] != c {
				argument.input.callers = append(argument.input.callers, c)
			}
		}
		found.named = append(found.named, named)
	}
	return found
}

// layer returns the same arguments to all the callers that share a holder.
func (s *estate) layer(h holder) layer {
	key := layerKey{h.in.scope, h.expr}
	if h.kind != objectHolder && h.kind != localsHolder {
		return nil
	}
	if s.layers[key] != nil {
		return s.layers[key]
	}
	named := layer{}
	add := func(name string, start int, value *Expr) {
		named[name] = &Attribute{
			Name: name, Expr: value, Module: value.Module(), File: value.File(), Start: start, End: value.OuterEnd,
			input: &input{layer: named},
		}
	}
	if h.kind == localsHolder {
		for _, local := range h.in.scope.Locals() {
			add(local.Name, local.Start, local.Expr)
		}
	} else {
		for _, entry := range h.expr.Entries() {
			if name, ok := entry.Key.AsKey(); ok {
				add(name, entry.Key.OuterStart, entry.Value)
			}
		}
	}
	s.layers[key] = named
	return named
}

type layerKey struct {
	scope  *Module
	object *Expr
}

func (in inputs) arguments(name string) (found []*Attribute) {
	for _, named := range in.named {
		found = append(found, listOf(named[name])...)
	}
	return Unique(found)
}

// inForce leaves out the arguments that a later layer always replaces.
func (in inputs) inForce(name string) []*Attribute {
	for i, h := range slices.Backward(in.layers) {
		if in.named[i][name] != nil && !h.isOptional {
			return inputs{named: in.named[i:]}.arguments(name)
		}
	}
	return in.arguments(name)
}

// gap returns the layer that could not be followed, unless a later one always sets the variable.
func (in inputs) gap(v *Variable) *Gap {
	for i, h := range slices.Backward(in.layers) {
		switch {
		case in.named[i][v.Name] != nil && !h.isOptional:
			return nil
		case h.kind == unknownHolder:
			return gapAt(h.expr, "the inputs cannot be evaluated")
		}
	}
	return nil
}

// last returns the last argument that is written in the inputs attribute of a file, or nil.
func (in inputs) last(file *source.File) *Attribute {
	for i, h := range slices.Backward(in.layers) {
		isInPlace := h.kind == objectHolder && h.expr.File() == file && h.expr.Attribute.IsInputs()
		if isInPlace && !h.isOptional && len(in.named[i]) > 0 {
			byPlace := func(a, b *Attribute) int { return cmp.Compare(a.Start, b.Start) }
			last := slices.MaxFunc(slices.Collect(maps.Values(in.named[i])), byPlace)
			if len(last.input.callers) == 1 {
				return last
			}
		}
	}
	return nil
}
