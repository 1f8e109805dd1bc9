package eval

import "tflint-ruleset-unordered/sorter/internal/module"

// A collection can be unknown although its size is bounded:
//
//	{ for t in [{ id = aws_x.a.id }] : t.id => t }   one entry, whatever its key

// maxSteps bounds the way back to a collection of known size, which a cycle would make endless.
const maxSteps = 24

// MayHoldSeveral reports whether a collection can have two members.
func (s *Scope) MayHoldSeveral(e *module.Expr) bool {
	for range maxSteps {
		if v := s.Eval(e).Value; v.IsKnown() {
			return !v.IsNull() && (!IsIterable(v) || v.LengthInt() > 1)
		}
		if s, e = s.boundOf(e); e == nil {
			break
		}
	}
	return true
}

// WayBack returns a collection and those that it is made from, through the results that conditionals are known to pick.
func (s *Scope) WayBack(e *module.Expr) (way []*module.Expr) {
	for ; e != nil && len(way) < maxSteps; s, e = s.boundOf(e) {
		way = append(way, e)
	}
	return way
}

// boundOf returns a collection that has at least as many members as e, and its scope, or nil.
func (s *Scope) boundOf(e *module.Expr) (*Scope, *module.Expr) {
	switch {
	case e.BoundingOperand() != nil:
		return s, e.BoundingOperand()
	case e.Op == module.Conditional && s.yields(e.Args[0], "true"):
		return s, e.Args[1]
	case e.Op == module.Conditional && s.yields(e.Args[0], "false"):
		return s, e.Args[2]
	case e.Ref == module.LocalRef && s.Module.Local(e.Name) != nil:
		return s.Top, s.Module.Local(e.Name).Expr
	case e.Ref == module.ResourceRef:
		return s.Top, e.InstanceFeed()
	case e.Ref == module.VariableRef && s.caller != nil:
		return s.caller.Scope, s.caller.Block.Expr(e.Name)
	case e.Op == module.Access && e.Args[0].Ref == module.CallRef:
		return s.outputRead(e)
	}
	return nil, nil
}

// outputRead returns the value of the output in module.name.output, and its scope, or nil.
func (s *Scope) outputRead(e *module.Expr) (*Scope, *module.Expr) {
	call := e.Args[0].Declaration()
	if call == nil {
		return nil, nil
	}
	only := s.Expand(call).byKey[""]
	if s.Expand(call).Feed != nil || only == nil || only.Callee == nil {
		return nil, nil
	}
	name, _ := e.Args[1].AsKey()
	if output := only.Callee.Module.Declaration("output." + name); output != nil {
		return only.Callee.Top, output.Expr("value")
	}
	return nil, nil
}
