package engine

import (
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/schema"
)

// An effect is measured on blocks that differ in every field, in a resource that ignores nothing. Where
// a sink is not like that, the measurement does not hold. Its fix stays unsafe, since nothing else is measured.

// narrowed returns what holds of some facts for one sink.
func narrowed(facts schema.Facts, sink flow.Sink) schema.Facts {
	isHarmful := facts.Effect.Disrupts() || facts.Weight == schema.Disruptive
	switch {
	case isHarmful && isChangeIgnored(sink):
		facts.Effect, facts.Causes = schema.NotMeasured, nil
		if facts.Weight == schema.Disruptive && !facts.IsConfigured {
			facts.Weight = schema.Ordinary
		}
	case facts.Effect == schema.Replace && len(facts.Causes) > 0: // A provider that names none may mean any.
		facts.Causes = where(facts.Causes, func(field string) bool { return mayDifferIn(sink, field) })
		if len(facts.Causes) == 0 {
			facts.Effect = schema.NotMeasured
		}
	}
	return facts
}

func isChangeIgnored(sink flow.Sink) bool { return sink.Top().IgnoresChangesAt(sink.Path()) }

// mayDifferIn reports whether two elements of a sink's list may differ in a field.
func mayDifferIn(sink flow.Sink, field string) bool {
	name, _, _ := strings.Cut(field, ".")
	dynamic := sink.Dynamic()
	if dynamic == nil {
		return true
	}
	siblings := where(dynamic.Parent.Blocks, func(b *module.Block) bool { return b.Name() == dynamic.Name() })
	siblings = siblings[slices.Index(siblings, dynamic):] // The blocks before it never move.
	mayDiffer := func(b *module.Block) bool {
		value := b.Expr(name)
		return b.Name() == name || value != nil && (len(siblings) > 1 || readsIterator(value, dynamic))
	}
	return slices.ContainsFunc(siblings, func(sibling *module.Block) bool {
		return slices.ContainsFunc(slices.Collect(sibling.All()), mayDiffer)
	})
}

// readsIterator reports whether e may change from one block of a dynamic block to the next.
func readsIterator(e *module.Expr, dynamic *module.Block) bool {
	// Inside a nested dynamic block, even a constant is there for some blocks and not for others.
	for b := e.Attribute.Block; b != dynamic; b = b.Parent {
		if b.IsDynamic() {
			return true
		}
	}
	return slices.ContainsFunc(dynamic.Uses, e.Holds)
}
