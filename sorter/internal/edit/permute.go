package edit

import (
	"errors"
	"strings"

	"tflint-ruleset-unordered/sorter/internal/source"
)

// ErrComments means that comments cannot be told to belong to one member each.
var ErrComments = errors.New("a comment stands on a line that several elements share")

// member is an element of a literal, or a block, with the comments that belong to it.
type member struct {
	// above are the comment lines right above it, and after is the comment that ends its last line.
	above, core, after   Span
	startsLine, endsLine bool
	hasComma             bool
}

// Permute reorders the elements or entries of one literal, or sibling blocks, given in written
// order: place i receives members[order[i]]. Comments travel; commas and blank lines stay.
func Permute(file *source.File, members []Span, order []int) ([]Edit, error) {
	return Rearrange(file, members, order, nil, false)
}

// Rearrange is Permute, but gives each member the text of the same index if texts is not nil, and
// with commas set adds those that a tuple needs.
func Rearrange(file *source.File, spans []Span, order []int, texts []string, commas bool) ([]Edit, error) {
	members := make([]member, len(spans))
	for i, span := range spans {
		limit := 0
		if i > 0 {
			limit = members[i-1].after.End
		}
		members[i] = locate(file, span, limit)
	}
	var edits []Edit
	put := func(at Span, text string) {
		if text != file.Text(at.Start, at.End) {
			edits = append(edits, Edit{file, at.Start, at.End, text})
		}
	}
	for i, place := range members {
		moved := members[order[i]]
		above, after := file.Text(moved.above.Start, moved.above.End), file.Text(moved.after.Start, moved.after.End)
		shared := !moved.startsLine && i > 0 && order[i] > 0 && file.Line(spans[order[i]-1].End) == file.Line(moved.core.End)
		if order[i] != i && (above != "" && !place.startsLine || after != "" && (!place.endsLine || shared)) {
			return nil, ErrComments
		}
		text := file.Text(spans[order[i]].Start, spans[order[i]].End)
		if texts != nil {
			text = texts[order[i]]
		}
		text = file.Text(moved.core.Start, spans[order[i]].Start) + text + file.Text(spans[order[i]].End, moved.core.End)
		if commas && !place.hasComma && (i < len(members)-1 || place.endsLine && !file.IsJSON()) {
			text += ","
		}
		put(place.above, above)
		put(place.core, text)
		put(place.after, after)
	}
	return edits, nil
}

// locate finds what belongs to a member. Nothing before limit does.
func locate(file *source.File, span Span, limit int) member {
	m := member{core: withInlineComments(file, span, limit)}
	lineStart := file.LineStart(m.core.Start)
	m.startsLine = lineStart >= limit && m.core.Start-lineStart == len(file.Indent(m.core.Start))
	m.above = Span{m.core.Start, m.core.Start}
	if m.startsLine {
		m.above = Span{commentsAbove(file, lineStart, limit), lineStart}
	}
	end := m.core.End
	if next := skipBlanks(file, end); next < len(file.Bytes) && file.Bytes[next] == ',' {
		end, m.hasComma = next+1, true
	}
	m.after = Span{end, end}
	next := skipBlanks(file, end)
	rest := file.Text(next, min(next+2, len(file.Bytes)))
	if strings.HasPrefix(rest, "#") || rest == "//" || rest == "/*" && isComment(file.Text(next, lineEnd(file, next))) {
		m.after.End = lineEnd(file, next)
	}
	m.endsLine = m.after.End > end || next == len(file.Bytes) || rest[0] == '\r' || rest[0] == '\n'
	return m
}

// withInlineComments extends a span by the /* */ comments that touch it.
func withInlineComments(file *source.File, span Span, limit int) Span {
	from := max(limit, file.LineStart(span.Start))
	if before := strings.TrimRight(file.Text(from, span.Start), " \t"); strings.HasSuffix(before, "*/") && strings.Contains(before, "/*") {
		span.Start = from + strings.LastIndex(before, "/*")
	}
	if next := skipBlanks(file, span.End); strings.HasPrefix(file.Text(next, min(next+2, len(file.Bytes))), "/*") {
		if length := strings.Index(file.Text(next, lineEnd(file, next)), "*/"); length >= 0 {
			span.End = next + length + 2
		}
	}
	return span
}

func commentsAbove(file *source.File, start, limit int) int {
	inBlock := false
	for at := start; at > file.LineStart(0) && file.LineStart(at-1) >= limit; {
		at = file.LineStart(at - 1)
		text := strings.TrimSpace(file.Text(at, lineEnd(file, at)))
		switch {
		case isComment(text) && !inBlock, inBlock && strings.HasPrefix(text, "/*"):
			start, inBlock = at, false
		case !inBlock && strings.HasSuffix(text, "*/") && !strings.Contains(text, "/*"):
			inBlock = true
		case !inBlock:
			return start
		}
	}
	return start
}

func isComment(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "#") || strings.HasPrefix(text, "//") ||
		strings.HasPrefix(text, "/*") && strings.Index(text, "*/") == len(text)-2
}

func skipBlanks(file *source.File, at int) int {
	for at < len(file.Bytes) && (file.Bytes[at] == ' ' || file.Bytes[at] == '\t') {
		at++
	}
	return at
}

func lineEnd(file *source.File, at int) int {
	for at < len(file.Bytes) && file.Bytes[at] != '\n' && file.Bytes[at] != '\r' {
		at++
	}
	return at
}
