package eval

import "tflint-ruleset-unordered/sorter/internal/module"

// KeysKept returns the keys of a map, or those that a loop which lists a map lets pass. It fails if they are not known.
//
//	[for rule in var.rules : rule if rule.type == "ingress"]
func (s *Scope) KeysKept(e *module.Expr) (keys []string, isKnown bool) {
	source, isListing := e, e.Op == module.For && e.Loop.Key == nil
	if isListing {
		source = e.Loop.Source
	}
	collection := s.Eval(source)
	if !IsIterable(collection.Value) || !IsKeyed(collection.Value) {
		return nil, false
	}
	for _, entry := range collection.Entries() {
		if isListing && e.Loop.Filter != nil {
			turn := s.within(e, nil, collection.keyOf(entry), entry.Term)
			if turn.yields(e.Loop.Filter, "false") {
				continue
			}
			if !turn.yields(e.Loop.Filter, "true") {
				return nil, false
			}
		}
		keys = append(keys, entry.Key.AsString())
	}
	return keys, true
}
