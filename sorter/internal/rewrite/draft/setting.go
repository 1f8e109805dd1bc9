package draft

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// Setting is what all drafts for one state of the files share.
type Setting struct {
	*flow.Analysis
	// KeepOrder writes the order that is planned today.
	KeepOrder bool
	// Obstacle says why a file may not be changed, and what to do about it, or returns "".
	Obstacle func(path string) string
	// Matters reports whether the order of a sink shows in a plan and is not ignored.
	Matters func(flow.Sink) bool
	// Ignored reports whether a sink must stay as it is, by the user's wish or its provider's.
	Ignored func(flow.Sink) bool
	// IsNewList reports whether this run has added a slot's order list, in today's order if KeepOrder.
	IsNewList func(*flow.Slot) bool

	escaping    map[*module.Expr]bool
	listed      map[*module.Module]map[*flow.Slot]bool
	sinks       map[*flow.Slot][]flow.Sink
	alwaysThere map[*flow.Slot]bool
}

// IsListed reports whether a slot has an order list that some sink follows.
func (s *Setting) IsListed(slot *flow.Slot) bool {
	m := slot.Variable.Block.Module
	if s.listed == nil {
		s.listed = map[*module.Module]map[*flow.Slot]bool{}
	}
	if s.listed[m] == nil {
		s.listed[m] = map[*flow.Slot]bool{}
		for _, demand := range s.Demands(m, s.Matters) {
			s.listed[m][demand.Slot] = s.listed[m][demand.Slot] || demand.Listed
		}
	}
	return s.listed[m][slot]
}

// Escapes reports whether a definition is, or is part of, the value of an argument other than a
// sink's feed. The answer is remembered, since each of the definition's readers asks.
func (s *Setting) Escapes(definition *module.Expr) bool {
	escapes, ok := s.escaping[definition]
	if !ok {
		escapes = slices.ContainsFunc(s.Uses(definition, nil), func(use flow.Use) bool {
			isIterated := use.Role == flow.Walked || use.Role == flow.Feeds
			return !isIterated && (len(use.Path) > 0 || use.Expr.Parent == nil)
		})
		if s.escaping == nil {
			s.escaping = map[*module.Expr]bool{}
		}
		s.escaping[definition] = escapes
	}
	return escapes
}

// IsWritable reports whether a file may be changed.
func (s *Setting) IsWritable(file *source.File) bool { return s.Obstacle(file.Path) == "" }

// SinksOf returns the sinks of a slot's own module whose order it decides, or did before it had an order list.
func (s *Setting) SinksOf(slot *flow.Slot) []flow.Sink {
	sinks, ok := s.sinks[slot]
	if ok {
		return sinks
	}
	if s.sinks == nil {
		s.sinks = map[*flow.Slot][]flow.Sink{}
	}
	m := slot.Variable.Block.Module
	for _, demand := range s.Demands(m, s.Matters) {
		if demand.Slot == slot && demand.Sink.Module() == m {
			sinks = append(sinks, demand.Sink)
		}
	}
	s.sinks[slot] = module.Unique(sinks)
	return s.sinks[slot]
}
