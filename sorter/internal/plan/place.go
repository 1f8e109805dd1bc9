package plan

import (
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// Site is a stretch of a source file, in bytes.
type Site struct {
	File       *source.File
	Start, End int
}

func siteOf(e *module.Expr) Site { return Site{e.File(), e.Start, e.End} }

func headOf(b *module.Block) Site { return Site{b.File, b.Start, b.Open} }

// Orderer is the kind of thing that decides which of two elements comes first.
type Orderer int

// The orderers. Only a Literal and Blocks can be aligned.
const (
	// Untraced is for lists that were not found in the source.
	Untraced Orderer = iota
	// Literal is a list written with brackets.
	Literal
	// Blocks are the nested blocks of one name in one body.
	Blocks
	// Map and Set are collections that Terraform sorts.
	Map
	Set
	// Sorted is a call of sort().
	Sorted
	// Joined is a call of concat().
	Joined
	// Computed is any other expression, or another resource's attribute.
	Computed
	// Outside is a root variable whose value is in no file, and Contested one that is in several.
	Outside
	Contested
	// feed is the for_each of a dynamic block. It orders nothing itself.
	feed
)

// orderer is one place in the source that orders elements.
type orderer struct {
	by Orderer
	// Without an expr, block is the first of the Blocks, or declares the variable.
	expr  *module.Expr
	block *module.Block
}

func (o orderer) site() Site {
	switch {
	case o.expr != nil:
		return siteOf(o.expr)
	case o.block != nil:
		return headOf(o.block)
	}
	return Site{}
}

func (o orderer) movable() bool { return o.by == Literal || o.by == Blocks }

// step is an element's index in one orderer.
type step struct {
	orderer
	index    int
	reversed bool
}

// place says why an element stands where it does: a list is sorted by the steps of its elements,
// outermost first. For example, the rules of flatten([for g in groups : g.rules]) have one step in
// groups and one in g.rules.
type place []step

// fork returns the first steps in which two places of one list differ, and how many come before.
func fork(a, b place) (x, y step, depth int) {
	for ; depth < min(len(a), len(b)); depth++ {
		if a[depth] != b[depth] {
			return a[depth], b[depth], depth
		}
	}
	return step{}, step{}, depth
}
