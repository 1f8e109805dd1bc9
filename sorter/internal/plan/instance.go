package plan

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// config evaluates one state of the files. What the files cannot say comes from the plan.
type config struct {
	budget
	root     *instance
	settings *settings
	// moves holds the order that these files give to planned lists, where it is not the plan's.
	moves   map[*value][]int
	applied map[*module.Expr]application
}

func newConfig(root *module.Module, recorded *recordedModule, settings *settings, limits budget, moves map[*value][]int) *config {
	c := &config{budget: limits, settings: settings, moves: moves, applied: map[*module.Expr]application{}}
	c.root = c.newInstance(root, recorded, nil)
	return c
}

// instance is one instance of a module.
type instance struct {
	config   *config
	module   *module.Module
	recorded *recordedModule
	// caller is nil in the root.
	caller *repetition
	top    *scope
	named  map[string]*term
	series map[*module.Block]*series
}

func (c *config) newInstance(m *module.Module, recorded *recordedModule, caller *repetition) *instance {
	in := &instance{
		config: c, module: m, recorded: recorded, caller: caller,
		named: map[string]*term{}, series: map[*module.Block]*series{},
	}
	in.top = &scope{instance: in}
	return in
}

// series holds the instances of a resource or a module call.
type series struct {
	// feed is the value of count or for_each, or nil.
	feed  *term
	all   []*repetition
	byKey map[string]*repetition
}

// repetition is one instance of a resource or a module call.
type repetition struct {
	block   *module.Block
	key     string
	address string
	scope   *scope
	// callee is set for a call whose module is at hand.
	callee *instance
}

func (r *repetition) record() record { return r.scope.recorded.find(r.block.Address(), r.key) }

func (in *instance) prefix() string {
	if in.caller == nil {
		return ""
	}
	return in.caller.address + "."
}

// expand lists the instances of a top-level block. Where the files do not say which there are, they
// are those of the plan, or one that stands for all.
func (in *instance) expand(b *module.Block) *series {
	if s := in.series[b]; s != nil {
		return s
	}
	s := &series{byKey: map[string]*repetition{}}
	in.series[b] = s
	add := func(key, value *term) {
		if in.recorded == nil && !in.config.spend(instanceCost) {
			return
		}
		r := &repetition{block: b, address: in.prefix() + b.Address(), scope: in.top.within(nil, b, key, value)}
		switch r.key, _ = module.KeyText(key.value); {
		case b.Feed() != nil:
			r.address += "[" + strconv.Quote(r.key) + "]"
		case s.feed != nil:
			r.address += "[" + r.key + "]"
		}
		if callee := calleeOf(b); callee != nil && !in.descendsFrom(callee) {
			r.callee = in.config.newInstance(callee, in.recorded.find(b.Address(), r.key).module, r)
		}
		s.all, s.byKey[r.key] = append(s.all, r), r
	}
	feed := b.Feed()
	if feed == nil {
		feed = b.Expr("count")
	}
	if feed == nil {
		add(computed(cty.DynamicVal, nil), nil)
		return s
	}
	s.feed = in.top.eval(feed)
	text, _ := module.KeyText(s.feed.value)
	count, err := strconv.Atoi(text)
	switch {
	case b.Feed() == nil && err == nil && count <= max(maxUnplanned, len(in.recorded.keys(b.Address()))):
		for i := range count {
			add(computed(cty.NumberIntVal(int64(i)), feed), nil)
		}
	case b.Feed() != nil && iterable(s.feed.value) && (keyed(s.feed.value) || s.feed.value.IsWhollyKnown()):
		for _, e := range s.feed.entries() {
			add(s.feed.keyOf(e), e.term)
		}
	default:
		s.feed = opaque(feed, s.feed)
		for _, name := range in.recorded.keys(b.Address()) {
			key := computed(cty.StringVal(name), feed)
			if i, err := strconv.ParseInt(name, 10, 64); err == nil && b.Feed() == nil {
				key.value = cty.NumberIntVal(i)
			}
			add(key, opaque(feed, s.feed, key))
		}
		if s.all == nil {
			add(s.feed, s.feed)
		}
	}
	return s
}

// maxUnplanned bounds a count that the plan does not bear out.
const maxUnplanned = 1024

func calleeOf(b *module.Block) *module.Module {
	if b.Type != "module" {
		return nil
	}
	return b.Callee()
}

func (in *instance) descendsFrom(m *module.Module) bool {
	return in.module == m || in.caller != nil && in.caller.scope.descendsFrom(m)
}

func (s *scope) reference(e *module.Expr) *term {
	switch e.Ref {
	case module.VariableRef:
		return s.once("var."+e.Name, e, func() *term { return s.variable(s.module.Variable(e.Name)) })
	case module.LocalRef:
		return s.once("local."+e.Name, e, func() *term {
			if local := s.module.Local(e.Name); local != nil {
				return s.top.eval(local.Expr)
			}
			return nil
		})
	case module.CallRef:
		return s.once("module."+e.Name, e, func() *term { return s.declared("module."+e.Name, e) })
	case module.ResourceRef:
		return s.once(e.Name, e, func() *term { return s.declared(e.Name, e) })
	case module.AmbientRef:
		if e.Name != "count.index" {
			return s.once(e.Name, e, func() *term { return s.path(e) })
		}
	default:
	}
	return s.bound(e)
}

// bound returns the key or value that an enclosing loop or block gives to a reference.
func (s *scope) bound(e *module.Expr) *term {
	for ; s.outer != nil; s = s.outer {
		counts := e.Ref == module.AmbientRef && s.block != nil && s.block.Parent == nil
		if !counts && (s.loop != e.Binder || s.block != e.Block) {
			continue
		}
		switch {
		case counts, e.Ref == module.EachKeyRef, e.Ref == module.IteratorKeyRef, e.Ref == module.LoopKeyRef:
			return s.key
		case e.Ref == module.IteratorRef:
			return objectOf(map[string]*term{"key": s.key, "value": s.value}, e)
		case s.value != nil:
			return s.value
		}
	}
	return opaque(e)
}

// once computes a named value on first use. One that is missing or depends on itself is unknown.
func (in *instance) once(name string, e *module.Expr, compute func() *term) *term {
	if in.named[name] == nil {
		in.named[name] = &term{value: cty.DynamicVal, origin: orderer{by: Computed, expr: e}, label: label(in.prefix() + name)}
		if t := compute(); t != nil && t.failed {
			// The plan shows that it did not fail for Terraform.
			in.named[name] = opaque(e, t)
		} else if t != nil {
			in.named[name] = t
		}
	}
	return in.named[name]
}

func (in *instance) path(e *module.Expr) *term {
	relative, err := filepath.Rel(in.config.root.module.Dir, in.module.Dir)
	switch {
	case e.Name == "path.root":
		return computed(cty.StringVal("."), e)
	case e.Name == "path.module" && err == nil:
		return computed(cty.StringVal(filepath.ToSlash(relative)), e)
	}
	return nil
}

// declared returns the value of a resource or a module call, with all its instances.
func (in *instance) declared(address string, e *module.Expr) *term {
	b := in.module.Declaration(address)
	if b == nil {
		return nil
	}
	s := in.expand(b)
	var entries []entry
	members := map[string]*term{}
	for i, r := range s.all {
		if s.feed != nil && !r.scope.key.value.IsKnown() {
			return nil
		}
		members[r.key] = r.value(e)
		entries = append(entries, entry{term: members[r.key], place: place{{orderer: orderer{by: Computed, expr: e}, index: i}}})
	}
	switch {
	case s.feed == nil:
		return members[""]
	case b.Feed() == nil:
		return listOf(entries, e)
	}
	return objectOf(members, e)
}

func (r *repetition) value(e *module.Expr) *term {
	if r.callee == nil {
		t := computed(r.record().planned.toCty(r.scope.config.moves), e)
		t.label = label(r.address)
		return t
	}
	outputs := map[string]*term{}
	for _, output := range r.callee.module.Blocks("output") {
		name := strings.Join(output.Labels, "")
		outputs[name] = r.callee.output(name, e)
	}
	return objectOf(outputs, e)
}

func (in *instance) output(name string, e *module.Expr) *term {
	return in.once("output."+name, e, func() *term {
		if b := in.module.Declaration("output." + name); b != nil && b.Expr("value") != nil {
			return in.top.eval(b.Expr("value"))
		}
		return nil
	})
}

// output evaluates module.name.output or module.name[key].output without the call's other outputs,
// which may depend on this one. It returns nil for any other access.
func (s *scope) output(e *module.Expr) *term {
	call := e.Args[0]
	if call.Op == module.Access {
		call = call.Args[0]
	}
	if call.Ref != module.CallRef || s.module.Declaration("module."+call.Name) == nil {
		return nil
	}
	instances, key := s.expand(s.module.Declaration("module."+call.Name)), ""
	if call != e.Args[0] && instances.feed != nil {
		key, _ = module.KeyText(s.eval(e.Args[0].Args[1]).value)
	} else if call != e.Args[0] || instances.feed != nil {
		return nil
	}
	name, known := e.Args[1].AsKey()
	if r := instances.byKey[key]; known && r != nil && r.callee != nil && r.callee.module.Declaration("output."+name) != nil {
		return r.callee.output(name, e)
	}
	return nil
}
