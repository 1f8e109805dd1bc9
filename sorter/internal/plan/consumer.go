package plan

import (
	"slices"
	"strconv"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"tflint-ruleset-unordered/sorter/internal/module"
)

// consumer is a place where values leave the files: an instance of a resource or provider, an
// output, a condition, or a call of a module that is not at hand. Two states of the files mean the
// same if their consumers receive the same.
type consumer struct {
	address string
	block   *module.Block
	body    *value
	// change is nil unless the consumer is a resource in the plan.
	change *tfjson.ResourceChange
}

var consumerTypes = []string{"variable", "provider", "resource", "data", "ephemeral", "action", "module", "output", "check"}

// consumers evaluates all that a module instance and its callees consume.
func (in *instance) consumers(found []*consumer) []*consumer {
	for _, blockType := range consumerTypes {
		for _, b := range in.module.Blocks(blockType) {
			instances := in.expand(b)
			if instances.feed != nil && !instances.feed.value.IsKnown() {
				found = append(found, &consumer{address: in.prefix() + b.Address(), block: b, body: valueOf(instances.feed, headOf(b))})
			}
			for _, r := range instances.all {
				if r.callee != nil {
					found = r.callee.consumers(found)
				} else {
					found = append(found, &consumer{r.address, b, r.scope.body(b), r.record().change})
				}
			}
		}
	}
	return found
}

// consumes reports whether an attribute's value counts in itself, not only where it is read.
func consumes(a *module.Attribute) bool {
	if a.Block.Parent != nil {
		return a.Name != "error_message" && a.Block.Type != "lifecycle"
	}
	return a.Block.Type != "variable" && !slices.Contains([]string{"count", "for_each", "depends_on", "provider", "providers"}, a.Name)
}

// body evaluates a block, with a list for each name of nested blocks.
func (s *scope) body(b *module.Block) *value {
	v := &value{kind: object, fields: map[string]*value{}, at: headOf(b)}
	for _, a := range b.Attributes {
		if consumes(a) {
			v.fields[a.Name] = valueOf(s.eval(a.Expr), Site{a.File, a.Start, a.End})
		}
	}
	steps := map[string]step{}
	for _, nested := range b.Blocks {
		name := nested.Name()
		at, seen := steps[name]
		if !seen {
			at.orderer = orderer{by: Blocks, block: nested}
			v.fields[name] = &value{kind: list, at: headOf(nested)}
		}
		if nested.IsDynamic() {
			s.generate(nested, at, v.fields[name])
		} else {
			v.fields[name].append(s.body(nested), place{at})
		}
		at.index++
		steps[name] = at
	}
	return v
}

func (v *value) append(item *value, at place) {
	v.items, v.places = append(v.items, item), append(v.places, at)
}

// generate adds the blocks of a dynamic block to a list. If their number is unknown, so is the list,
// and its items only serve to compare it with itself.
func (s *scope) generate(dynamic *module.Block, at step, blocks *value) {
	collection := s.eval(dynamic.Feed())
	holder := place{at, {orderer: orderer{by: feed, expr: dynamic.Feed()}}}
	if !collection.value.IsKnown() {
		blocks.kind = unknown
		blocks.append(valueOf(collection, headOf(dynamic)), append(holder, step{orderer: orderer{by: Computed, expr: dynamic.Feed()}}))
	}
	scopes, places := s.iterations(nil, dynamic, collection)
	for i, inner := range scopes {
		for _, content := range dynamic.Blocks {
			blocks.append(inner.body(content), slices.Concat(holder, places[i]))
		}
	}
}

func valueOf(t *term, at Site) *value {
	v := &value{at: at}
	switch {
	case !t.value.IsKnown():
		v.kind, v.text = unknown, strconv.FormatUint(t.digest(), 16)
	case t.value.IsNull():
	case keyed(t.value):
		v.kind, v.fields = object, map[string]*value{}
		for _, e := range t.entries() {
			v.fields[e.key.AsString()] = valueOf(e.term, at)
		}
	case iterable(t.value):
		v.kind = list
		for _, e := range t.entries() {
			v.append(valueOf(e.term, at), e.place)
		}
	default:
		v.kind, v.quoted = scalar, t.value.Type() == cty.String
		v.text, _ = module.KeyText(t.value)
	}
	return v
}
