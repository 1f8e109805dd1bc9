package local

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
)

// The keys of a literal that has to stay are copied, as a preference:
//
//	{ web = 80, admin = 81 }   =>   ["web", "admin"]

func (f keyFinder) ofLiteral(e *module.Expr) (Keys, error) {
	f.Restore(e)
	if _, areWritten := flow.LiteralKeys(e); areWritten || e.IsDecoded() {
		return f.ofLiterals([]*module.Expr{e})
	}
	if f.KeepOrder {
		return Keys{}, f.DeclineAt(e, "a computed key has no fixed place in today's order; make the map a list by hand")
	}
	var keys []code.Expr
	for _, entry := range e.Entries() {
		keys = append(keys, f.literalKey(entry.Key))
	}
	return Preferred(code.Tuple(keys...)), f.Trust(e)
}

// ofLiterals returns one list in which each of the literals finds its own order.
func (f keyFinder) ofLiterals(literals []*module.Expr) (Keys, error) {
	for _, literal := range literals {
		if err := f.RequireCopyable(literal, f.into); err != nil {
			return Keys{}, err
		}
		f.Restore(literal)
	}
	keys, ok := commonOrder(literals, f.KeepOrder)
	if !ok {
		return Keys{}, f.DeclineAt(literals[0], "a key is computed, so the keys cannot be listed; make it a list by hand")
	}
	return Preferred(code.Strings(keys)), nil
}

// commonOrder sorts the written keys of literals as planned, or else topologically if they agree.
func commonOrder(literals []*module.Expr, asPlanned bool) (ordered []string, ok bool) {
	var all []string
	earlier := map[string][]string{}
	for _, literal := range literals {
		keys, areWritten := flow.LiteralKeys(literal)
		if !areWritten {
			return nil, false
		}
		keys = module.Unique(keys)
		for i := 1; i < len(keys); i++ {
			earlier[keys[i]] = append(earlier[keys[i]], keys[i-1])
		}
		all = append(all, keys...)
	}
	if asPlanned {
		return slices.Compact(slices.Sorted(slices.Values(all))), true
	}
	isPlaced := map[string]bool{}
	var cannotPlace func(key string) bool
	cannotPlace = func(key string) bool {
		if isDone, isStarted := isPlaced[key]; isStarted {
			return !isDone // a key that is still being placed closes a cycle
		}
		isPlaced[key] = false
		if slices.ContainsFunc(earlier[key], cannotPlace) {
			return true
		}
		isPlaced[key], ordered = true, append(ordered, key)
		return false
	}
	ok = !slices.ContainsFunc(all, cannotPlace)
	return ordered, ok
}

const mixedOrder = "today's order mixes entries from several places, and no list can be written for it; " +
	"fix it without --keep-order"

// asPlanned lists the keys of merged literals as they are planned today, one among the other.
func (f keyFinder) asPlanned(merge *module.Expr) (Keys, error) {
	var literals []*module.Expr
	seen := map[*flow.Shape]bool{}
	for pending := f.Of(merge).Filled(); len(pending) > 0; pending = pending[1:] {
		switch s := pending[0]; {
		case seen[s]:
		case s.Expr.IsCall("merge"):
			for _, operand := range s.Expr.Args {
				pending = append(pending, f.Of(operand).Filled()...)
			}
		case AreLiterals(flow.Value{s}):
			literals = append(literals, s.Expr)
		default:
			return Keys{}, f.DeclineAt(merge, mixedOrder)
		}
		seen[pending[0]] = true
	}
	return f.ofLiterals(literals)
}
