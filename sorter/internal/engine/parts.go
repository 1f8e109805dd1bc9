package engine

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
)

// Each part pays again for what all need, such as the Terragrunt units. So parts are few and not small.
const (
	minPartSize = 100
	maxParts    = 16
)

// inParts returns what run would return for c.
func (c *checker) inParts(ctx context.Context, run func(*checker) (*Result, error)) (*Result, error) {
	parts := c.parts(ctx, cmp.Or(trialOf(ctx).PartSize, max(minPartSize, len(c.modules)/maxParts)))
	if len(parts) < 2 {
		return run(c)
	}
	whole, readers, err := c.runParts(parts, run)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(whole.filesShown(), func(path string) bool { return readers[c.store.Real(path)] > 1 }) {
		// No part alone can tell what a change to that file does, or whether it holds a secret.
		return run(c)
	}
	whole.tidy()
	whole.checker = c.with(whole.edited).apart()
	return whole, nil
}

// parts fills each part with families until it has a size.
func (c *checker) parts(ctx context.Context, size int) (parts [][]string) {
	if len(c.modules) <= size {
		return nil
	}
	go c.workspace.ReadAhead(ctx, c.modules)
	var linked [][]string
	for _, names := range c.shared {
		var dirs []string
		for _, name := range names {
			dirs = append(dirs, filepath.Dir(name))
		}
		linked = append(linked, dirs)
	}
	var open []string
	for _, family := range c.workspace.Apart().Families(c.modules, linked) {
		if len(family) >= size {
			parts = append(parts, family)
		} else if open = append(open, family...); len(open) >= size {
			parts, open = append(parts, slices.Sorted(slices.Values(open))), nil
		}
	}
	if len(open) > 0 {
		parts = append(parts, slices.Sorted(slices.Values(open)))
	}
	return parts
}

// part returns a checker that reports on some modules, and may run beside those of other parts.
func (c *checker) part(modules []string, isFirst bool) *checker {
	s := *c.scope
	s.modules, s.configs, s.obstacles = modules, s.configs.apart(), map[string]string{}
	if !isFirst {
		s.nested, s.interrupted = nil, nil // One part reports them.
	}
	part := newChecker(&s, c.opts, c.workspace.Apart())
	part.isOneFinding = c.isOneFinding
	return part
}

// apart returns a checker for the same state of the files that has parsed nothing yet.
func (c *checker) apart() *checker { return newChecker(c.scope, c.opts, c.workspace.Apart()) }
