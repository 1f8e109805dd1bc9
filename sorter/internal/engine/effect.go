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

// mayDifferIn reports whether two of a sink's own elements may differ in a field. The blocks beside them never move.
func mayDifferIn(sink flow.Sink, field string) bool {
	name, _, _ := strings.Cut(field, ".")
	dynamic := sink.Dynamic()
	if dynamic == nil {
		return true
	}
	varies := func(e *module.Expr) bool { return e != nil && readsIterator(e, dynamic) }
	return slices.ContainsFunc(slices.Collect(dynamic.All()), func(b *module.Block) bool {
		if b.Name() == name {
			return isOptionalIn(dynamic, b) || slices.ContainsFunc(slices.Collect(b.Exprs()), varies)
		}
		return varies(b.Expr(name))
	})
}

// readsIterator reports whether e may change from one block of a dynamic block to the next.
func readsIterator(e *module.Expr, dynamic *module.Block) bool {
	return isOptionalIn(dynamic, e.Attribute.Block) || slices.ContainsFunc(dynamic.Uses, e.Holds)
}

// isOptionalIn reports whether a nested dynamic block makes b, so that only some of the outer blocks may have it.
func isOptionalIn(dynamic, b *module.Block) bool {
	return b != dynamic && (b.IsDynamic() || isOptionalIn(dynamic, b.Parent))
}
