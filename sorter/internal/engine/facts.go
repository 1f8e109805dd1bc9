package engine

import (
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/schema"
)

var schemaKinds = map[string]schema.Kind{
	"resource": schema.Resource, "data": schema.Data, "provider": schema.Provider, "ephemeral": schema.Ephemeral,
	"action": schema.Action,
}

// schemaTarget names a sink as the table does, for the newest version of its provider.
func (c *checker) schemaTarget(sink flow.Sink) schema.Target {
	target := c.schemaTargetOf(sink.Top())
	target.Path, target.IsBlock = sink.Path(), sink.Dynamic() != nil
	return target
}

// schemaTargetOf is schemaTarget for a whole top-level block.
func (c *checker) schemaTargetOf(top *module.Block) schema.Target {
	target := schema.Target{
		Kind: schemaKinds[top.Type], Type: top.Labels[0],
		Provider: schema.Requirement{Name: top.ProviderName()},
		Argument: func(path ...string) string { return c.argumentAt(top, path) },
	}
	if target.Kind == schema.Provider {
		target.Type = target.Provider.Name
	}
	return target
}

// factsOf looks a sink up for the version of its provider. Finding that out may take reading the
// module's callers, so it waits until a sink is reported or moved.
func (c *checker) factsOf(t *target) schema.Facts {
	if t.facts == nil {
		m, target := t.sink.Module(), c.schemaTarget(t.sink)
		majors := m.ProviderMajors(target.Provider.Name)
		target.Provider.From, target.Provider.Below = majors.From, majors.Below
		t.facts = new(narrowed(c.configs.of(m.Dir).table.Lookup(target), t.sink))
	}
	return *t.facts
}

// nestingOf is the Nesting of factsOf, for which the provider's version is found out only if it matters.
func (c *checker) nestingOf(t *target) schema.Nesting {
	table, target := c.configs.of(t.sink.Module().Dir).table, c.schemaTarget(t.sink)
	path := strings.Join(target.Path, ".")
	key := nestingKey{table, target.Kind, target.Provider.Name, target.Type, path, target.IsBlock}
	nesting, isKnown := c.configs.nestings[key]
	switch {
	case isKnown:
	case table.VariesByVersion(target):
		nesting = c.factsOf(t).Nesting
	default:
		nesting = table.Lookup(target).Nesting
		c.configs.nestings[key] = nesting
	}
	return nesting
}

// nestingKey names a path whose nesting is the same in every version.
type nestingKey struct {
	table                    *schema.Table
	kind                     schema.Kind
	provider, typeName, path string
	isBlock                  bool
}

// argumentAt returns the string that an argument at a path inside top is set to whatever the inputs
// are, or "".
func (c *checker) argumentAt(top *module.Block, path []string) string {
	blocks, name := path[:len(path)-1], path[len(path)-1]
	for b := range top.All() {
		if e := b.Expr(name); e != nil && slices.Equal(b.Path(), blocks) {
			text, _ := module.KeyText(c.flow.Constant(e, nil))
			return text
		}
	}
	return ""
}
