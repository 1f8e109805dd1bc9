package plan

import (
	"path/filepath"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// variable returns nil if the variable has no value.
func (in *instance) variable(v *module.Variable) *term {
	if v == nil {
		return nil
	}
	var given *term
	if in.caller == nil {
		given = in.config.settings.value(in, v)
	} else if argument := in.caller.block.Expr(v.Name); argument != nil {
		given = in.caller.scope.eval(argument)
	}
	return in.receive(v, given)
}

// receive applies a variable's default and type to what it is given, which may be nil.
func (in *instance) receive(v *module.Variable, given *term) *term {
	if v.Default != nil && (given == nil || !v.Nullable && given.value.IsNull()) {
		given = in.top.eval(v.Default)
	}
	if given == nil {
		return nil
	}
	converted, _ := v.Type.Convert(given.value)
	return in.typed(given, converted, v.Type)
}

// typed traces a converted value to what was given, and to the defaults of optional attributes.
func (in *instance) typed(given *term, converted cty.Value, t *module.Type) *term {
	if t.Expr == nil || t.Kind == module.AnyKind {
		return given.as(converted, given.origin)
	}
	elements := given.as(converted, orderer{by: Computed, expr: t.Expr})
	if t.Kind == module.SetKind || t.Kind == module.TupleKind {
		return elements
	}
	result := given.as(converted, elements.origin)
	result.draft = func() []entry {
		drafts := slices.Clone(elements.entries())
		for i, e := range drafts {
			part, partType := given.child(e.key), t.Element
			if t.Kind == module.ObjectKind {
				field := t.Field(e.key.AsString())
				if field == nil {
					continue
				}
				if partType = field.Type; field.Default != nil && (part == nil || part.value.IsNull()) {
					part = in.top.eval(field.Default)
				}
			}
			if part != nil && partType != nil {
				drafts[i].term = in.typed(part, e.term.value, partType)
			}
		}
		return drafts
	}
	return result
}

// settings knows which file gave each root variable its value. The plan records only the values.
type settings struct {
	planned map[string]*tfjson.PlanVariable
	// files maps a variable to its tfvars file, or to "" for its default. unsettled says why not.
	files     map[string]string
	unsettled map[string]Orderer
}

// settle finds the one file, or default, that can have given each variable the plan's value.
func (s *settings) settle(root *instance) {
	s.files, s.unsettled = map[string]string{}, map[string]Orderer{}
	implicit, explicit := map[string]bool{}, map[string][]string{}
	// A file that needs -var-file is refuted by a value that the plan lacks, and proven by one that
	// nothing else explains.
	refuted, proven := map[string]bool{}, map[string]bool{}
	for _, b := range root.module.Blocks("variable") {
		v := variableOf(b)
		if v == nil {
			continue
		}
		var automatic *term
		if a := v.Autoloaded(); a != nil {
			s.files[v.Name], automatic = a.File.Path, root.top.eval(a.Expr)
		}
		if s.planned[v.Name] == nil {
			continue
		}
		planned := root.receive(v, s.recorded(v, Outside))
		gives := func(given *term) bool {
			received := root.receive(v, given)
			return received != nil && received.digest() == planned.digest()
		}
		implicit[v.Name] = gives(automatic)
		for _, a := range v.Settings() {
			switch path := a.File.Path; {
			case a.Block != nil, filepath.Dir(path) == root.module.Dir && source.IsAutoloaded(path):
			case gives(root.top.eval(a.Expr)):
				explicit[v.Name] = append(explicit[v.Name], path)
			default:
				refuted[path] = true
			}
		}
		if files := explicit[v.Name]; len(files) == 1 && !implicit[v.Name] {
			proven[files[0]] = true
		}
	}
	for name, byDefault := range implicit {
		files := explicit[name]
		if slices.ContainsFunc(files, func(f string) bool { return proven[f] }) {
			files, byDefault = slices.DeleteFunc(files, func(f string) bool { return !proven[f] }), false
		} else {
			files = slices.DeleteFunc(files, func(f string) bool { return refuted[f] })
		}
		switch {
		case len(files) == 0 && byDefault:
		case len(files) == 0:
			s.unsettled[name] = Outside
		case len(files) == 1 && !byDefault:
			s.files[name] = files[0]
		default:
			s.unsettled[name] = Contested
		}
	}
}

func variableOf(b *module.Block) *module.Variable {
	if len(b.Labels) != 1 {
		return nil
	}
	return b.Module.Variable(b.Labels[0])
}

// value returns what a root variable is given, or nil if it takes its default.
func (s *settings) value(root *instance, v *module.Variable) *term {
	if why, ok := s.unsettled[v.Name]; ok {
		return s.recorded(v, why)
	}
	for _, a := range v.Settings() {
		if a.File.Path == s.files[v.Name] {
			return root.top.eval(a.Expr)
		}
	}
	return nil
}

func (s *settings) recorded(v *module.Variable, why Orderer) *term {
	return &term{value: decode(s.planned[v.Name].Value, nil, nil, &column{}).toCty(nil), origin: orderer{by: why, block: v.Block}}
}
