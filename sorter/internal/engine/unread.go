package engine

import (
	"fmt"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
)

// Unread is something that may hide findings, because it could not be read. Unlike a Problem it is
// no fault, and leaves the exit status alone.
type Unread struct {
	Kind     UnreadKind
	Location Location
	// Message shows no value.
	Message string
}

// UnreadKind says what was not read.
type UnreadKind string

// The kinds.
const (
	// UnreadModule is a remote module that is not installed.
	UnreadModule UnreadKind = "module"
	// UnreadCall is a module block or a component whose source is not known, or leads to no module.
	UnreadCall UnreadKind = "call"
	// UnreadUnit is a Terragrunt unit that was not understood.
	UnreadUnit UnreadKind = "unit"
	// UnreadInput is an input of a unit or a component that orders a block, and cannot be evaluated.
	UnreadInput UnreadKind = "input"
	// UnreadData is a YAML or JSON file that is missing, does not parse, is a template, or whose path is not known.
	UnreadData UnreadKind = "data"
	// UnreadProvider is a provider without a schema. It is located at its first dynamic block.
	UnreadProvider UnreadKind = "provider"
	// UnreadRepository is a submodule or another work tree.
	UnreadRepository UnreadKind = "repository"
)

var unreadKinds = map[module.UnreadKind]UnreadKind{
	module.NotInstalled: UnreadModule, module.UnknownCall: UnreadCall, module.UnknownUnit: UnreadUnit,
}

func unreadAt(kind UnreadKind, gap module.Gap) Unread {
	return Unread{kind, locate(gap.File, gap.Start, gap.Start), gap.Reason}
}

// unread lists what the check of some folders has not read.
func (c *checker) unread(dirs []string) []Unread {
	found := slices.Concat(c.unreadData, c.unreadProviders(dirs))
	for _, dir := range c.nested {
		const reason = "it is a submodule or another work tree; run the check there"
		found = append(found, Unread{UnreadRepository, Location{File: dir}, reason})
	}
	for _, dir := range dirs {
		calls := c.workspace.Module(dir).UnreadCalls()
		for _, caller := range c.workspace.Residents(dir) {
			if caller.Unread() != nil {
				calls = append(calls, *caller.Unread())
			}
		}
		for _, call := range calls {
			found = append(found, unreadAt(unreadKinds[call.Kind], call.Gap))
		}
		for _, p := range c.passings(dir) {
			found = append(found, c.unreadInputs(p)...)
		}
	}
	return slices.DeleteFunc(sortedUnread(found), func(u Unread) bool {
		return u.Kind != UnreadRepository && c.hides(u.Location.File)
	})
}

// sortedUnread also drops repeats.
func sortedUnread(found []Unread) []Unread {
	found = module.Unique(found)
	slices.SortStableFunc(found, func(a, b Unread) int { return a.Location.compare(b.Location) })
	return found
}

func (c *checker) unreadInputs(p passing) (found []Unread) {
	slot := p.demand.Slot
	if gap := p.caller.UnknownInputs(slot.Variable); gap != nil {
		found = append(found, unreadAt(UnreadInput, *gap))
	}
	isOpaque := func(s *flow.Shape) bool { return s.Kind == module.AnyKind }
	for _, argument := range p.arguments() {
		list := argument.Sibling(slot.Name() + flow.OrderSuffix)
		hasList := list != nil && (list.Expr.Op != module.Tuple || len(list.Expr.Args) > 0)
		isOrdered := p.demand.Listed && hasList
		given := c.flow.In(c.flow.At(argument.Expr, slot.Path))
		if isOrdered || c.isIgnored(ruleArgument, argument) || !slices.ContainsFunc(given, isOpaque) {
			continue
		}
		reason := fmt.Sprintf("%s cannot be evaluated, and %s plans it sorted", argument.Name, p.demand.Sink)
		found = append(found, Unread{UnreadInput, locateAttribute(argument), reason})
	}
	return found
}

// unreadProviders lists once each provider that has dynamic blocks, but no schema to grade them by.
func (c *checker) unreadProviders(dirs []string) (found []Unread) {
	seen := map[string]bool{}
	for _, dir := range dirs {
		m := c.workspace.Module(dir)
		if len(m.Errors) > 0 {
			continue
		}
		for _, b := range m.Dynamics() {
			provider := b.Top().ProviderName()
			if seen[provider] || c.configs.of(dir).table.Describes(provider) || c.hides(b.File.Path) {
				continue
			}
			seen[provider] = true
			reason := fmt.Sprintf("the provider %s has no schema; pass one with --schema", provider)
			found = append(found, unreadAt(UnreadProvider, module.Gap{File: b.File, Start: b.Start, Reason: reason}))
		}
	}
	return found
}
