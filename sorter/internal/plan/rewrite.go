package plan

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/edit"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// members returns where each element of a literal is written.
func (o orderer) members() (spans []edit.Span) {
	if o.by == Literal {
		for _, element := range o.expr.Args {
			spans = append(spans, edit.Span{Start: element.OuterStart, End: element.OuterEnd})
		}
		return spans
	}
	for _, b := range o.block.Parent.Blocks {
		if b.Name() == o.block.Name() {
			spans = append(spans, edit.Span{Start: b.Start, End: b.End})
		}
	}
	return spans
}

// texts returns the text of each element of a literal.
func (o orderer) texts() (texts []string) {
	for _, member := range o.members() {
		texts = append(texts, o.site().File.Text(member.Start, member.End))
	}
	return texts
}

func (o orderer) module() *module.Module {
	if o.expr != nil {
		return o.expr.Module()
	}
	return o.block.Module
}

// rewrite returns the files with the literals of the groups reordered.
func rewrite(groups []*group) ([]*source.File, error) {
	orders := map[orderer][]int{}
	for _, g := range groups {
		maps.Copy(orders, g.orders)
	}
	// From the end of a file, so that nested literals come before those that carry them along. The
	// edits of each file stay in that order too.
	edits := map[*source.File][]edit.Edit{}
	for _, o := range slices.SortedFunc(maps.Keys(orders), func(a, b orderer) int { return cmp.Compare(b.site().Start, a.site().Start) }) {
		file, members, texts := o.site().File, o.members(), o.texts()
		pending := edits[file]
		takeBefore := func(offset int) (taken []edit.Edit) {
			for len(pending) > 0 && pending[len(pending)-1].Start < offset {
				taken, pending = append(taken, pending[len(pending)-1]), pending[:len(pending)-1]
			}
			return taken
		}
		var between []edit.Edit
		for i, member := range members {
			between = append(between, takeBefore(member.Start)...)
			texts[i] = edit.Splice(texts[i], member.Start, takeBefore(member.End))
		}
		moves, err := edit.Rearrange(file, members, orders[o], texts, false)
		if err != nil {
			return nil, err
		}
		moves = append(moves, between...)
		slices.SortFunc(moves, func(a, b edit.Edit) int { return cmp.Or(cmp.Compare(b.Start, a.Start), cmp.Compare(b.End, a.End)) })
		edits[file] = append(pending, moves...)
	}
	files, err := edit.Apply(slices.Concat(slices.Collect(maps.Values(edits))...))
	if err != nil {
		// The parser's message may quote a secret.
		return nil, errors.New("its elements cannot be moved as they are laid out: give each a line and a comma of its own")
	}
	return files, nil
}
