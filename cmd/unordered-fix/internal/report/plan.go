package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"tflint-ruleset-unordered/sorter"
)

// PlanOutcome says what a run did with a plan's alignments.
type PlanOutcome struct {
	Written bool
	// Withheld are the files whose diff was not shown.
	Withheld []string
}

// Lists prints the lists that a plan changes. It quotes no source, which may hold secrets.
func (p *Printer) Lists(format Format, result *sorter.PlanResult, outcome PlanOutcome) error {
	lists := result.Lists
	if outcome.Written && (format == SARIF || format == GitHub) {
		// These annotate what is left to do.
		lists = slices.DeleteFunc(slices.Clone(lists), func(l sorter.ListChange) bool { return l.Aligned })
	}
	switch format {
	case JSON:
		return p.writeJSON(p.jsonPlan(result, outcome))
	case SARIF:
		b := p.newSARIFBuilder(result.Text)
		return p.writeJSON(b.log(sorter.PlanRules(), convert(lists, b.listResult), result.Problems))
	case GitHub:
		for _, l := range lists {
			lines := slices.Concat([]string{headline(l)}, orders(l), convert(l.Related, p.noteLine), []string{l.Cause, l.Advice})
			p.workflowCommand(l.Severity(), l.Kind.Rule(), l.Location, lines...)
		}
		p.githubReport(&sorter.Result{Problems: result.Problems})
	case Text:
		for _, l := range lists {
			p.textList(l, outcome)
		}
	}
	return p.out.Flush()
}

func headline(l sorter.ListChange) string { return l.Resource + ": " + l.Message }

func (p *Printer) noteLine(note sorter.Note) string {
	return fmt.Sprintf("on %s, %s", p.place(note.Location), note.Text)
}

func (p *Printer) textList(l sorter.ListChange, outcome PlanOutcome) {
	p.printf("%s %s (%s)\n\n", p.severityLabel(l.Severity()), p.paint(bold, Escape(l.Message)), l.Kind.Rule())
	if l.Location.File == "" {
		p.printf("  in %s:\n", Escape(l.Resource))
	} else {
		p.printf("  on %s, in %s:\n", p.place(l.Location), Escape(l.Resource))
	}
	for _, line := range orders(l) {
		p.printf("    %s\n", Escape(line))
	}
	for _, note := range l.Related {
		p.printf("  %s\n", p.noteLine(note))
	}
	if l.Aligned && outcome.Written {
		l.Advice = "The source now has the deployed order."
	}
	if text := escapeLines([]string{l.Cause, l.Advice}); text != "" {
		p.printf("\n%s\n", text)
	}
	p.printf("\n")
}

// How many elements of a list, and how many characters of a name, are shown.
const (
	shownElements = 8
	shownName     = 60
)

var position = regexp.MustCompile(`^#\d+$`)

// orders returns the deployed order above the planned one, from just before they part.
func orders(l sorter.ListChange) []string {
	from := 0
	for from < min(len(l.Deployed), len(l.Planned)) && l.Deployed[from] == l.Planned[from] {
		from++
	}
	from = max(min(from-1, max(len(l.Deployed), len(l.Planned))-shownElements), 0)
	lines := []string{"deployed: " + window(l.Deployed, from), "planned:  " + window(l.Planned, from)}
	if l.Kind == sorter.UnknownList {
		lines[1] = "planned:  (known after apply)"
	}
	if len(l.NamedBy) > 0 {
		lines = append(lines, "(by "+strings.Join(l.NamedBy, " and ")+")")
	}
	switch {
	case l.Sensitive && len(l.NamedBy) == 0:
		lines = append(lines, "(sensitive values go by their deployed position)")
	case slices.ContainsFunc(l.Deployed, position.MatchString):
		lines = append(lines, "(#N is the element deployed at position N, which has no name to show)")
	}
	if l.Kind == sorter.RealChange && slices.Equal(l.Deployed, l.Planned) {
		lines = append(lines, "(the change is in values that are not shown)")
	}
	return lines
}

func window(names []string, from int) string {
	if len(names) == 0 {
		return "(empty)"
	}
	to := min(from+shownElements, len(names))
	shown := convert(names[from:to], shorten)
	if from > 0 {
		shown = slices.Insert(shown, 0, fmt.Sprintf("(%d more)", from))
	}
	if to < len(names) {
		shown = append(shown, fmt.Sprintf("(%d more)", len(names)-to))
	}
	return strings.Join(shown, ", ")
}

// shorten keeps the end of a long name, which is where links and ARNs differ.
func shorten(name string) string {
	if utf8.RuneCountInString(name) <= shownName {
		return name
	}
	runes := []rune(name)
	return "..." + string(runes[len(runes)-shownName+3:])
}

// PlanSummary ends a report with what to do next and a one-line count.
func (p *Printer) PlanSummary(result *sorter.PlanResult, outcome PlanOutcome) error {
	for _, file := range outcome.Withheld {
		p.printf("The diff of %s is not shown, because it holds a sensitive value. -w applies it.\n", Escape(p.path(file)))
	}
	kinds, aligned := map[sorter.ListKind]int{}, 0
	for _, l := range result.Lists {
		kinds[l.Kind]++
		if l.Aligned {
			aligned++
		}
	}
	line := "No order-only change"
	if n := kinds[sorter.Reorder]; n > 0 {
		line = count(n, "order-only change")
	}
	nouns := []string{"shift", "real change", "unknown list"}
	for i, kind := range []sorter.ListKind{sorter.Shift, sorter.RealChange, sorter.UnknownList} {
		if kinds[kind] > 0 {
			line += ", " + count(kinds[kind], nouns[i])
		}
	}
	switch done := count(aligned, "list") + " in " + count(len(result.Changes), "file"); {
	case aligned == 0:
	case outcome.Written:
		line += "; aligned " + done + ": plan again"
	default:
		line += "; -w would align " + done
	}
	p.printf("%s\n", p.paint(bold, line+"."))
	return p.out.Flush()
}
