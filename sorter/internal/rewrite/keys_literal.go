package rewrite

import (
	"slices"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

func (d *draft) literalKeys(e *module.Expr) keyList {
	d.cured[e] = true
	if _, static := flow.LiteralKeys(e); static || e.IsDecoded() {
		return d.writtenKeys([]*module.Expr{e})
	}
	if d.KeepOrder {
		d.declineAt(e, "a computed key has no fixed place in today's order; make the map a list by hand")
	}
	d.trust(e)
	var keys []string
	for _, entry := range e.Entries() {
		keys = append(keys, d.keyText(entry.Key))
	}
	return preferredKeys("[" + strings.Join(keys, ", ") + "]")
}

// writtenKeys returns one list in which each of the literals finds its own order.
func (d *draft) writtenKeys(literals []*module.Expr) keyList {
	for _, literal := range literals {
		d.cured[literal] = true
	}
	merged, ok := mergeOrders(literals, d.KeepOrder)
	if !ok {
		d.declineAt(literals[0], "the keys are computed or merged in, or the maps have no order in common; make it a list by hand")
	}
	return preferredKeys(quoteAll(merged))
}

// mergeOrders sorts the static keys of literals as planned, or else topologically if they agree.
func mergeOrders(literals []*module.Expr, asPlanned bool) (merged []string, ok bool) {
	var all []string
	earlier := map[string][]string{}
	for _, literal := range literals {
		keys, static := flow.LiteralKeys(literal)
		if !static {
			return nil, false
		}
		keys = flow.Unique(keys)
		for i := 1; i < len(keys); i++ {
			earlier[keys[i]] = append(earlier[keys[i]], keys[i-1])
		}
		all = append(all, keys...)
	}
	if asPlanned {
		return slices.Compact(slices.Sorted(slices.Values(all))), true
	}
	placed := map[string]bool{}
	var place func(key string) bool
	place = func(key string) bool {
		if done, started := placed[key]; started {
			return done
		}
		placed[key] = false
		if slices.ContainsFunc(earlier[key], func(other string) bool { return !place(other) }) {
			return false
		}
		placed[key], merged = true, append(merged, key)
		return true
	}
	ok = !slices.ContainsFunc(all, func(key string) bool { return !place(key) })
	return merged, ok
}

// sortedKeys lists the keys of merged literals as they are planned today, one among the other.
func (d *draft) sortedKeys(e *module.Expr) keyList {
	var literals []*module.Expr
	seen := map[*flow.Shape]bool{}
	for pending := d.Of(e).Filled(); len(pending) > 0; pending = pending[1:] {
		switch s := pending[0]; {
		case seen[s]:
		case s.Expr.IsCall("merge"):
			for _, arg := range s.Expr.Args {
				pending = append(pending, d.Of(arg).Filled()...)
			}
		case d.areLiterals(flow.Value{s}):
			literals = append(literals, s.Expr)
		default:
			d.declineAt(e, "today's order mixes entries from several places, and no list can be written for it")
		}
		seen[pending[0]] = true
	}
	return d.writtenKeys(literals)
}

func (d *draft) areLiterals(v flow.Value) bool {
	return !slices.ContainsFunc(v, func(s *flow.Shape) bool { return s.Expr == nil || s.Expr.Op != module.Object })
}
