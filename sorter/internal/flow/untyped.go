package flow

import (
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/funcs"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// This file tells the kind of an untyped input from what it is given, or else from how it is used:
//
//	variable "ports" {}   and a caller's   ports = { web = 80 }   =>   a map
//	variable "ports" {}   and              keys(var.ports)        =>   a map
//	variable "ports" { default = {} }      alone                  =>   it may as well be given a list

// evidence is what the values given to an untyped slot show. An empty default is only a hint.
type evidence struct {
	keyed, set, sequence bool
	hint                 module.Kind
}

// Settled returns the slot's kind: as declared, or else as its callers and default show.
func (s *Slot) Settled() module.Kind {
	if s.Type.Kind != module.AnyKind {
		return s.Type.Kind
	}
	switch found := s.weigh(); {
	case found.keyed:
		return module.MapKind
	case found.set:
		return module.SetKind
	case found.sequence:
		return module.ListKind
	default:
		return found.hint
	}
}

// IsShown reports whether a slot's type, or a value that it is given, shows its kind.
func (s *Slot) IsShown() bool {
	if s.Type.Kind != module.AnyKind {
		return true
	}
	found := s.weigh()
	return found.keyed || found.set || found.sequence
}

// isOpen reports whether only its uses can tell if a slot is a map.
func (s *Slot) isOpen() bool { return !s.IsShown() && s.weigh().hint != module.ListKind }

// isUsedAsMap reports whether the module does something with the slot that takes a map.
func (s *Slot) isUsedAsMap() bool {
	if s.usedAsMap == nil {
		s.usedAsMap = new(false) // what a cycle sees
		references := s.Variable.Block.Module.References(module.VariableRef, s.Variable.Name)
		*s.usedAsMap = slices.ContainsFunc(references, func(e *module.Expr) bool {
			e = readAt(e, s.Path)
			return e != nil && s.analysis.takesMap(e)
		})
	}
	return *s.usedAsMap
}

// readAt returns the access that takes a path of names from e, or nil.
func readAt(e *module.Expr, path Path) *module.Expr {
	for _, step := range path {
		if e = accessOn(e); e == nil || step == Each || StepOf(e.Args[1]) != step {
			return nil
		}
	}
	return e
}

// accessOn returns the access or the lookup() that takes a member from e, or nil.
func accessOn(e *module.Expr) *module.Expr {
	parent := e.Parent
	isAccess := parent != nil && (parent.Op == module.Access || parent.IsCall("lookup") && len(parent.Args) > 1)
	if !isAccess || parent.Args[0] != e {
		return nil
	}
	return parent
}

// takesMap reports whether what holds e is written for a map in its place.
func (a *Analysis) takesMap(e *module.Expr) bool {
	switch parent, b := e.Parent, e.Attribute.Block; {
	case parent == nil:
		return b != nil && b.Feed() == e && (!b.IsDynamic() || a.namesMembers(e, keyUses(b)))
	case parent.Op == module.For && parent.Loop.Source == e:
		// { for k, v in x : k => v } is also how a list is made fit for for_each.
		isNewKey := func(key *module.Expr) bool { return key == parent.Loop.Key }
		return a.namesMembers(e, slices.DeleteFunc(slices.Clone(parent.Loop.KeyUses), isNewKey))
	case isTested(e):
		return false
	case parent.Op == module.Access:
		return parent.Args[0] == e && isIndexedByName(parent) && !IsRecovered(e)
	case parent.Op == module.Conditional:
		return choosesMap(parent) || a.takesMap(parent)
	case parent.IsCall("try", "coalesce"):
		return a.takesMap(parent)
	}
	effect := Called(e.Parent).Effect
	// Under try() or can(), the call may be there to find out whether it is given a map.
	return (effect == funcs.Lists || effect == funcs.Merges || e.Parent.IsCall("tomap")) && !IsRecovered(e)
}

// isIndexedByName reports whether an access is like x["root"], which fails on a list. x.root is how a record is read.
func isIndexedByName(access *module.Expr) bool {
	_, isNumber := StepOf(access.Args[1]).index()
	return StepOf(access.Args[1]).Name != "" && !isNumber && strings.HasSuffix(access.Text(), "]")
}

// choosesMap reports whether e is a conditional with a map on one side, which no list fits on the other.
func choosesMap(e *module.Expr) bool {
	isMap := func(side *module.Expr) bool { return side.Op == module.Object }
	return e.Op == module.Conditional && slices.ContainsFunc(e.Args[1:], isMap) && !IsRecovered(e)
}

// IsRecovered reports whether e stands inside a try() or a can().
func IsRecovered(e *module.Expr) bool {
	return e.Parent != nil && (Called(e.Parent).Has(funcs.Recovers) || IsRecovered(e.Parent))
}

func keyUses(dynamic *module.Block) []*module.Expr {
	return slices.DeleteFunc(slices.Clone(dynamic.Uses), func(e *module.Expr) bool { return e.Ref != module.IteratorKeyRef })
}

// namesMembers reports whether the uses of a collection's keys are those of names. Where an empty map is
// the fallback, a key in a text is taken for one too.
func (a *Analysis) namesMembers(source *module.Expr, keys []*module.Expr) bool {
	isEmptyMap := func(s *Shape) bool {
		if s.Slot != nil {
			return s.Slot.isOpen() && s.Slot.weigh().hint == module.MapKind
		}
		return s.Expr != nil && s.Expr.Op == module.Object && s.Expr.IsEmpty()
	}
	return slices.ContainsFunc(keys, func(key *module.Expr) bool {
		isSpelled := key.Parent != nil && (key.Parent.Op == module.Template || key.Parent.IsCall("format"))
		return a.isUsedAsName(key) || isSpelled && slices.ContainsFunc(a.Of(source), isEmptyMap)
	})
}

// iterated returns the order in which a loop or a block, whose keys have the uses, meets the members of source.
func (a *Analysis) iterated(source *module.Expr, keys []*module.Expr) Order {
	if a.namesMembers(source, keys) || choosesMap(source) || source.IsCall("tomap") {
		return a.Of(source).keyedBy(source)
	}
	return a.Of(source).Order()
}

// IsMixed reports whether the values given to an untyped slot differ in kind.
func (s *Slot) IsMixed() bool {
	found := s.weigh()
	mixesKeyed := found.keyed && (found.set || found.sequence)
	return s.Type.Kind == module.AnyKind && (mixesKeyed || found.set && found.sequence)
}

func (s *Slot) weigh() evidence {
	if s.evidence != nil {
		return *s.evidence
	}
	found := &evidence{}
	s.evidence = found
	defaults := s.analysis.In(s.Defaults())
	if defaults.May(module.ObjectKind) {
		found.hint = module.MapKind
	} else if defaults.May(module.TupleKind) {
		found.hint = module.ListKind
	}
	for _, shape := range append(defaults.Filled(), s.analysis.In(s.Supplied()).Filled()...) {
		shown := evidence{
			keyed: shape.Kind.IsKeyed(), set: shape.Kind == module.SetKind, sequence: shape.Kind.IsSequence(),
		}
		if shape.IsUntypedInput() {
			shown = shape.Slot.weigh()
		}
		if found.hint == module.MapKind && shown.hint == module.ListKind {
			found.hint = module.AnyKind // The caller's own default says otherwise.
		}
		found.keyed = found.keyed || shown.keyed
		found.set = found.set || shown.set
		found.sequence = found.sequence || shown.sequence
	}
	return *found
}
