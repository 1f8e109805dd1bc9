package orderlist

import (
	"slices"

	"tflint-ruleset-unordered/sorter/internal/edit"
	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
	"tflint-ruleset-unordered/sorter/internal/rewrite/draft"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// addEntry puts an order list, if there is one, beside an entry of an object literal. It reports
// whether one stands there now.
func (l *Lists) addEntry(value *module.Expr, list code.Expr) (hasList bool, err error) {
	name := flow.StepOf(flow.KeyOf(value)).Name + flow.OrderSuffix
	if hasList = value.Parent.Member(name) != nil; hasList || list.IsZero() {
		return hasList, nil
	}
	if err := l.requireUnnoticed(l.Uses(value.Parent, flow.Path{{Name: name}})); err != nil {
		return false, err
	}
	text := code.SyntaxOf(value.File()).Field(code.Field{Name: name, Value: list})
	l.AddNamed(name, value, afterEntry(value, name).add(text))
	return true, nil
}

// addArgument puts an order list beside an argument or a tfvars entry.
func (l *Lists) addArgument(beside *module.Attribute, name string, list code.Expr) error {
	if err := l.requireUnnoticed(l.UsesBeside(beside, name)); err != nil {
		return err
	}
	file, b, syntax := beside.File, beside.Block, code.SyntaxOf(beside.File)
	text := syntax.Field(code.Field{Name: name, Value: list})
	switch {
	case b != nil && syntax == code.HCL && draft.OpensItsBlock(beside):
		l.AddNamed(name, beside.Expr, edit.Append(file, edit.Span{Start: b.Open, End: b.End}, text)...)
	case isNamedEntry(beside.Expr): // among the inputs of a unit or component
		l.AddNamed(name, beside.Expr, afterEntry(beside.Expr, name).add(text))
	default:
		l.AddNamed(name, beside.Expr, after(file, argumentsAround(beside), beside.Start, name).add(text))
	}
	return nil
}

// neighbour is an argument of a block, or an entry of an object.
type neighbour struct {
	edit.Span
	// width is that of its name.
	width int
}

func argumentsAround(a *module.Attribute) (all []neighbour) {
	if a.IsFrom(module.Tfvars) {
		items, _ := a.File.Items()
		for _, item := range items {
			all = append(all, neighbour{edit.Span{Start: item.Start, End: item.End}, len(item.Name)})
		}
		return all
	}
	if a.Block == nil {
		return []neighbour{{edit.Span{Start: a.Start, End: a.End}, len(a.Name)}}
	}
	for _, other := range a.Block.Attributes {
		if other.File == a.File {
			all = append(all, neighbour{edit.Span{Start: other.Start, End: other.End}, len(other.Name)})
		}
	}
	return all
}

// place is where a new argument or entry goes.
type place struct {
	file    *source.File
	behind  edit.Span
	spacing spacing
}

// spacing is how a new argument or entry stands among its neighbours.
type spacing int

const (
	sameLine spacing = iota
	nextLine
	blankLineAbove
	blankLineBelow
)

func (p place) add(text string) edit.Edit {
	if p.spacing == blankLineAbove {
		text = "\n" + text
	}
	added := edit.After(p.file, p.behind, text)
	if p.spacing == blankLineBelow {
		added.Text += "\n"
	}
	return added
}

// afterEntry is after for an entry of an object, given its value.
func afterEntry(value *module.Expr, name string) place {
	var all []neighbour
	for _, entry := range value.Parent.Entries() {
		span := edit.Span{Start: entry.Key.OuterStart, End: entry.Value.OuterEnd}
		all = append(all, neighbour{span, entry.Key.OuterEnd - entry.Key.OuterStart})
	}
	return after(value.File(), all, flow.KeyOf(value).OuterStart, name)
}

// after returns the place for a name behind the neighbour that starts at an offset. `terraform fmt`
// aligns a run of one-line neighbours, so a name that would widen others' run stands apart from it.
func after(file *source.File, all []neighbour, offset int, name string) place {
	at := slices.IndexFunc(all, func(n neighbour) bool { return n.Start == offset })
	isOneLine := func(i int) bool { return file.Line(all[i].Start) == file.Line(all[i].End) }
	follows := func(i int) bool { return file.Line(all[i].Start) == file.Line(all[i-1].End)+1 }
	first, last := at, at
	for first > 0 && isOneLine(at) && isOneLine(first-1) && follows(first) {
		first--
	}
	for last+1 < len(all) && isOneLine(last+1) && follows(last+1) {
		last++
	}
	others := slices.Concat(all[first:at], all[at+1:last+1])
	widens := len(others) > 0 && !slices.ContainsFunc(others, func(n neighbour) bool { return n.width >= len(name) })
	switch behind := all[at].Span; {
	case !edit.EndsLine(file, behind):
		return place{file, behind, sameLine}
	case !widens || code.SyntaxOf(file) == code.JSON:
		return place{file, behind, nextLine}
	case !isOneLine(at):
		return place{file, behind, blankLineBelow}
	}
	return place{file, all[last].Span, blankLineAbove}
}
