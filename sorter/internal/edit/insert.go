package edit

// This file adds and removes the members of a block or a literal, in the style of their neighbours:
//
//	{ a = 1 }   =>   { a = 1, b = 2 }         [            [
//	                                            "a",   =>    "a",
//	                                          ]              "b",
//	                                                       ]

import (
	"strings"

	"tflint-ruleset-unordered/sorter/internal/source"
)

// After returns the edit that adds an attribute, an entry or an element behind an existing one: on
// a line of its own if that ends its line, and else beside it. Commas follow the neighbour's style.
func After(file *source.File, neighbour Span, text string) Edit {
	m := locate(file, neighbour, neighbour.Start)
	switch {
	case !m.endsLine:
		return Edit{file, m.core.End, m.core.End, ", " + text}
	case file.IsJSON():
		return Edit{file, m.core.End, m.core.End, ",\n" + file.Indent(neighbour.Start) + text}
	case m.hasComma:
		text += ","
	}
	return Edit{file, m.after.End, m.after.End, "\n" + text}
}

// EndsLine reports whether After puts what it adds behind a member on a line of its own.
func EndsLine(file *source.File, member Span) bool {
	return locate(file, member, member.Start).endsLine
}

// FitsLine reports whether a new line is short enough for a file to take it whole.
func FitsLine(file *source.File, line string) bool { return len(line) <= widthOf(file) }

// Append returns the edits that add text at the end of a block, given by its braces. A block on one
// line is opened up.
func Append(file *source.File, braces Span, text string) []Edit {
	closing := braces.End - 1
	end := len(strings.TrimRight(file.Text(braces.Start, closing), " \t")) + braces.Start
	if file.Bytes[end-1] == '\n' {
		return []Edit{{file, end, end, text + "\n"}}
	}
	return []Edit{
		{file, braces.Start + 1, min(end, skipBlanks(file, braces.Start+1)), "\n"},
		{file, end, closing, "\n" + text + "\n"},
	}
}

// LineAbove returns the edit that puts a line above the one that holds offset, indented like it.
func LineAbove(file *source.File, offset int, text string) Edit {
	start := file.LineStart(offset)
	return Edit{file, start, start, file.Indent(offset) + text + "\n"}
}

// AppendElement is After for the last element of a tuple, which needs a comma before the new one.
func AppendElement(file *source.File, last Span, text string) Edit {
	added := After(file, last, text)
	if m := locate(file, last, last.Start); m.endsLine && !m.hasComma && !file.IsJSON() {
		added = Edit{file, m.core.End, m.after.End, "," + file.Text(m.core.End, m.after.End) + added.Text}
	}
	return added
}

// Beside returns the edit that adds a top-level block above another and its comments, or below it
// if those comments may be the file's header.
func Beside(file *source.File, block Span, text string) Edit {
	if head := headOf(file, block.Start); head > file.LineStart(0) || head == block.Start {
		return Edit{file, head, head, text + "\n\n"}
	}
	return Edit{file, block.End, block.End, "\n\n" + text}
}

// headOf returns where a top-level block starts, with the # and // comments right above it.
func headOf(file *source.File, start int) int {
	for start > file.LineStart(0) && file.Bytes[start-1] == '\n' {
		above := file.LineStart(start - 1)
		line := file.Text(above, start)
		if !isLineComment(line) || strings.Contains(line, "*/") {
			break
		}
		start = above
	}
	return start
}

// Remove returns the edit that takes an element and its comma out of a tuple, with its line if it
// has one to itself.
func Remove(file *source.File, element Span) Edit {
	m := locate(file, element, file.LineStart(element.Start))
	if m.startsLine && m.endsLine {
		end := lineEnd(file, m.after.End)
		return Edit{file, file.LineStart(element.Start), min(end+len(file.Newline()), len(file.Bytes)), ""}
	}
	return Edit{file, element.Start, skipBlanks(file, m.after.Start), ""}
}
