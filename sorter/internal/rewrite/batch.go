package rewrite

import (
	"regexp"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/edit"
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// What a batch has claimed of a byte.
const (
	replaced = 1 << iota
	insertedBefore
	reliedOn
)

// Batch collects fixes that can be applied at once. Two sound fixes can be unsound together: one
// may copy text that the other changes, or read an iterator that the other gives a new meaning.
type Batch struct {
	Edits []edit.Edit

	fixes  map[*Fix]bool
	edits  map[edit.Edit]bool
	claims map[*source.File][]uint8
	// moved holds the blocks that are rewritten, and around those that enclose one.
	moved, around map[*module.Block]bool
	// retyped holds the inputs that become lists, and named the arguments that are added.
	retyped map[*flow.Slot]bool
	named   map[edit.Edit]bool
}

// Add takes a fix, unless it conflicts with those taken before.
func (b *Batch) Add(fix *Fix) bool {
	if b.fixes == nil {
		b.fixes, b.edits, b.claims = map[*Fix]bool{}, map[edit.Edit]bool{}, map[*source.File][]uint8{}
		b.moved, b.around = map[*module.Block]bool{}, map[*module.Block]bool{}
		b.retyped, b.named = map[*flow.Slot]bool{}, map[edit.Edit]bool{}
	}
	if taken, ok := b.fixes[fix]; ok {
		return taken
	}
	b.fixes[fix] = !b.conflicts(fix)
	if !b.fixes[fix] {
		return false
	}
	for _, e := range fix.Edits {
		if !b.edits[e] {
			b.edits[e], b.Edits = true, append(b.Edits, e)
			b.claim(e, replaced)
			b.named[nameOnly(e)] = true
		}
	}
	for _, input := range fix.Inputs {
		b.retyped[input.Slot] = fix.Retypes
	}
	for _, e := range fix.Relies {
		b.claim(e, reliedOn)
	}
	for _, block := range fix.Moves {
		b.moved[block] = true
		for outer := block.Parent; outer != nil; outer = outer.Parent {
			b.around[outer] = true
		}
	}
	return true
}

func (b *Batch) conflicts(fix *Fix) bool {
	for _, block := range fix.Moves {
		for outer := block.Parent; outer != nil && !fix.Retypes; outer = outer.Parent {
			if b.moved[outer] || b.around[block] {
				return true
			}
		}
	}
	return slices.ContainsFunc(fix.Inputs, func(input ChangedInput) bool { return b.retyped[input.Slot] }) ||
		slices.ContainsFunc(fix.Edits, func(e edit.Edit) bool {
			return !b.edits[e] && (b.touches(e, replaced|reliedOn) || b.named[nameOnly(e)])
		}) ||
		slices.ContainsFunc(fix.Relies, func(e edit.Edit) bool { return b.touches(e, replaced) })
}

var addedName = regexp.MustCompile(`^[,\s]*"?[\w-]+"?\s*[=:]`)

// nameOnly drops the value from an edit that adds an argument, so that two which add the same one
// are seen to clash.
func nameOnly(e edit.Edit) edit.Edit {
	if name := addedName.FindString(e.Text); name != "" && e.Start == e.End {
		e.Text = name
	}
	return e
}

func (b *Batch) claim(e edit.Edit, kind uint8) {
	if b.claims[e.File] == nil {
		b.claims[e.File] = make([]uint8, len(e.File.Bytes)+1)
	}
	claims := b.claims[e.File]
	if e.Start == e.End {
		claims[e.Start] |= insertedBefore
	}
	for i := e.Start; i < e.End; i++ {
		claims[i] |= kind
	}
}

func (b *Batch) touches(e edit.Edit, kinds uint8) bool {
	claims := b.claims[e.File]
	switch {
	case claims == nil:
		return false
	case e.Start == e.End:
		return e.Start > 0 && claims[e.Start-1]&claims[e.Start]&kinds != 0
	}
	return claims[e.Start]&kinds != 0 || slices.ContainsFunc(claims[e.Start+1:e.End], func(c uint8) bool { return c&(kinds|insertedBefore) != 0 })
}
