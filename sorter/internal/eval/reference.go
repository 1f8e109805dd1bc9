package eval

import (
	"path/filepath"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// This file evaluates what a name stands for: a variable, a local, a resource, an output or an iterator.

func (s *Scope) reference(e *module.Expr) *Term {
	switch e.Ref {
	case module.VariableRef:
		return s.namedVariable(e.Name, e)
	case module.LocalRef:
		return s.once("local."+e.Name, e, func() *Term {
			if local := s.Module.Local(e.Name); local != nil {
				return s.Top.Eval(local.Expr)
			}
			return nil
		})
	case module.CallRef:
		return s.once("module."+e.Name, e, func() *Term { return s.declared("module."+e.Name, e) })
	case module.ResourceRef:
		return s.once(e.Name, e, func() *Term { return s.declared(e.Name, e) })
	case module.AmbientRef:
		if e.Name != "count.index" {
			return s.once(e.Name, e, func() *Term { return s.path(e) })
		}
	default:
	}
	return s.bound(e)
}

// Variable returns the value of a variable, after its default and its type.
func (in *Instance) Variable(name string) *Term { return in.namedVariable(name, nil) }

func (in *Instance) namedVariable(name string, e *module.Expr) *Term {
	return in.once("var."+name, e, func() *Term { return in.variable(in.Module.Variable(name)) })
}

// bound returns the key or value that an enclosing loop or block gives to a reference.
func (s *Scope) bound(e *module.Expr) *Term {
	for ; s.outer != nil; s = s.outer {
		counts := e.Ref == module.AmbientRef && s.block != nil && s.block.Parent == nil
		if !counts && (s.loop != e.Binder || s.block != e.Block) {
			continue
		}
		switch {
		case counts, e.Ref == module.EachKeyRef, e.Ref == module.IteratorKeyRef, e.Ref == module.LoopKeyRef:
			return s.key
		case e.Ref == module.IteratorRef:
			return objectOf(map[string]*Term{"key": s.key, "value": s.value}, e)
		case s.value != nil:
			return s.value
		}
	}
	return opaque(e)
}

// once computes a named value on first use. One that is missing or depends on itself is unknown.
func (in *Instance) once(name string, e *module.Expr, compute func() *Term) *Term {
	if in.named[name] == nil {
		in.named[name] = computed(cty.DynamicVal, e)
		in.named[name].label = Label(in.Prefix() + name)
		if t := compute(); t != nil && t.Failed && !in.shared.isStrict {
			// It is known not to have failed for Terraform.
			in.named[name] = opaque(e, t)
		} else if t != nil {
			in.named[name], in.shared.HasFailed = t, in.shared.HasFailed || t.Failed
			if in.shared.isStrict {
				in.shared.named = append(in.shared.named, t)
			}
		}
	}
	return in.named[name]
}

func (in *Instance) path(e *module.Expr) *Term {
	relative, err := filepath.Rel(in.shared.Root.Module.Dir, in.Module.Dir)
	switch {
	case e.Name == "path.root" && in.shared.isStrict && len(in.shared.Root.Module.CallsHere()) > 0:
		return nil // The module only stands in for the root that calls it.
	case e.Name == "path.root":
		return computed(cty.StringVal("."), e)
	case e.Name == "path.module" && err == nil:
		return computed(cty.StringVal(filepath.ToSlash(relative)), e)
	}
	return nil
}

// declared returns the value of a resource or a module call, with all its instances.
func (in *Instance) declared(address string, e *module.Expr) *Term {
	b := in.Module.Declaration(address)
	if b == nil {
		return nil
	}
	s := in.Expand(b)
	if s.failed && in.shared.isStrict {
		return failure(e)
	}
	var entries []Entry
	members := map[string]*Term{}
	for i, r := range s.All {
		if s.Feed != nil && !r.Scope.key.Value.IsKnown() {
			return nil
		}
		members[r.Key] = r.value(e)
		place := Place{{Origin: Origin{By: Computed, Expr: e}, Index: i}}
		entries = append(entries, Entry{Term: members[r.Key], Place: place})
	}
	switch {
	case s.Feed == nil:
		return members[""]
	case b.Feed() == nil:
		return listOf(entries, e)
	}
	return objectOf(members, e)
}

func (r *Repetition) value(e *module.Expr) *Term {
	if r.Callee == nil {
		t := computed(r.Scope.known().Resource(r.Block.Address(), r.Key), e)
		t.label = Label(r.Address)
		return t
	}
	outputs := map[string]*Term{}
	for _, output := range r.Callee.Module.Blocks("output") {
		name := strings.Join(output.Labels, "")
		outputs[name] = r.Callee.output(name, e)
	}
	return objectOf(outputs, e)
}

func (in *Instance) output(name string, e *module.Expr) *Term {
	return in.once("output."+name, e, func() *Term {
		b := in.Module.Declaration("output." + name)
		if b == nil || b.Expr("value") == nil {
			return nil
		}
		value := in.Top.Eval(b.Expr("value"))
		if constraint := b.Expr("type"); constraint != nil {
			value = in.constrained(value, module.ReadType(constraint))
		}
		return value.hiddenIf(b.IsSensitive())
	})
}

// output evaluates module.name.output or module.name[key].output without the call's other outputs,
// which may depend on this one. It returns nil for any other access.
func (s *Scope) output(e *module.Expr) *Term {
	call := e.Args[0]
	if call.Op == module.Access {
		call = call.Args[0]
	}
	if call.Ref != module.CallRef || call.Declaration() == nil {
		return nil
	}
	instances, key := s.Expand(call.Declaration()), ""
	if call != e.Args[0] && instances.Feed != nil {
		key, _ = module.KeyText(s.Eval(e.Args[0].Args[1]).Value)
	} else if call != e.Args[0] || instances.Feed != nil {
		return nil
	}
	name, known := e.Args[1].AsKey()
	r := instances.byKey[key]
	isAtHand := r != nil && r.Callee != nil
	if known && isAtHand && r.Callee.Module.Declaration("output."+name) != nil {
		return r.Callee.output(name, e)
	}
	return nil
}
