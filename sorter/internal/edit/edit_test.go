package edit_test

import (
	"errors"
	"strings"
	"testing"

	"tflint-ruleset-unordered/sorter/internal/edit"
	"tflint-ruleset-unordered/sorter/internal/source"
)

func span(file *source.File, text string) edit.Span {
	start := strings.Index(string(file.Bytes), text)
	return edit.Span{Start: start, End: start + len(text)}
}

func replace(file *source.File, old, text string) edit.Edit {
	at := span(file, old)
	return edit.Edit{File: file, Start: at.Start, End: at.End, Text: text}
}

func wantText(t *testing.T, edits []edit.Edit, want string) {
	t.Helper()
	files, err := edit.Apply(edits)
	if err != nil {
		t.Fatal(err)
	}
	if got := string(files[0].Bytes); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestApply(t *testing.T) {
	long := strings.Repeat("n", 45)
	narrow := strings.Repeat("z {\n  y = "+strings.Repeat("n", 70)+"\n}\n", 8)
	for name, c := range map[string]struct{ before, text, after string }{
		"realigns a formatted block": {"a {\n  b   = OLD\n  ccc = x[true]\n}\n", "[\n1,\n]", "a {\n  b = [\n    1,\n  ]\n  ccc = x[true]\n}\n"},
		"leaves other blocks":        {"z {\n y=1\n}\na {\n  b = OLD\n}", "1", "z {\n y=1\n}\na {\n  b = 1\n}"},
		"indents in the block's way": {"a {\r\n\tb = OLD\r\n\tc=2\r\n}\r\n", "[\n1,\n]", "a {\r\n\tb = [\r\n\t\t1,\r\n\t]\r\n\tc=2\r\n}\r\n"},
		"keeps heredocs":             {"a {\n\tb = OLD\n\tc = <<T\nx\nT\n}\n", "1", "a {\n\tb = 1\n\tc = <<T\nx\nT\n}\n"},
		"wraps calls":                {"a {\n  b = OLD\n}\n", "f(g(" + long + ", " + long + "))", "a {\n  b = f(g(\n    " + long + ",\n    " + long + ",\n  ))\n}\n"},
		"wraps loops":                {"a {\n  b = OLD\n}\n", "[for x in " + long + " : " + long + "]", "a {\n  b = [\n    for x in " + long + " :\n    " + long + "\n  ]\n}\n"},
		"wraps conditionals":         {"a {\n  b = OLD\n}\n", "c ? " + long + " : " + long, "a {\n  b = (\n    c\n    ? " + long + "\n    : " + long + "\n  )\n}\n"},
		"keeps to a narrow file":     {narrow + "a {\n  b = OLD\n}\n", "f(" + long + ", " + long[:35] + ")", narrow + "a {\n  b = f(\n    " + long + ",\n    " + long[:35] + ",\n  )\n}\n"},
		"keeps untouched blocks":     {"a {\r\n  n {\r\n    x=1\r\n  }\r\n  b   = OLD\r\n  ccc = 2\r\n  m {\r\n    y = 1\r\n  }\r\n}\r\n", "[\n1,\n]", "a {\r\n  n {\r\n    x=1\r\n  }\r\n  b = [\r\n    1,\r\n  ]\r\n  ccc = 2\r\n  m {\r\n    y = 1\r\n  }\r\n}\r\n"},
		"keeps untouched objects":    {"a {\n  b = f({\n    c = g({\n      x=1\n    }, 1)\n    d   = OLD\n    eee = 2\n  })\n}\n", "[\n1,\n]", "a {\n  b = f({\n    c = g({\n      x=1\n    }, 1)\n    d = [\n      1,\n    ]\n    eee = 2\n  })\n}\n"},
		"counts a block's depth":     {"a {\n  n {\n    b = OLD\n  }\n}\n", "f(" + long + ", " + long + "nn)", "a {\n  n {\n    b = f(\n      " + long + ",\n      " + long + "nn,\n    )\n  }\n}\n"},
		"leaves a long line long":    {"a {\n  b = f(OLD, " + long + ", " + long + ")\n}\n", "NEWER", "a {\n  b = f(NEWER, " + long + ", " + long + ")\n}\n"},
	} {
		t.Run(name, func(t *testing.T) {
			file := source.NewFile("main.tf", []byte(c.before))
			wantText(t, []edit.Edit{replace(file, "OLD", c.text)}, c.after)
		})
	}
}

func TestApplyIndentsAnUntouchedBlockThatMovesDeeper(t *testing.T) {
	file := source.NewFile("main.tf", []byte("a {\n  b = 1\n  n {\n    x = 1\n  }\n  c = 2\n}\n"))
	edits := []edit.Edit{replace(file, "b = 1", "outer {"), replace(file, "c = 2", "}")}
	wantText(t, edits, "a {\n  outer {\n    n {\n      x = 1\n    }\n  }\n}\n")
}

func TestApplyRefuses(t *testing.T) {
	file := source.NewFile("main.tf", []byte("a {\n  b = OLD\n}\n"))
	if _, err := edit.Apply([]edit.Edit{replace(file, "OL", "1"), replace(file, "LD", "2")}); !errors.Is(err, edit.ErrOverlap) {
		t.Errorf("overlapping edits give %v", err)
	}
	if _, err := edit.Apply([]edit.Edit{replace(file, "OLD", "[")}); err == nil {
		t.Error("a result that does not parse is accepted")
	}
}

func TestPermute(t *testing.T) {
	for before, after := range map[string]string{
		"v = [one, /* c */ two]\n":                       "v = [/* c */ two, one]\n",
		"v = [\n  # above\n  one, # after\n\n  two\n]\n": "v = [\n  two,\n\n  # above\n  one # after\n]\n",
		"v = [\n  one, two # whose?\n]\n":                "",
		"v = [\n  one,\n  /* a\n     b */\n  two,\n]\n":  "v = [\n  /* a\n     b */\n  two,\n  one,\n]\n",
		"v = [\r\n  one, // c\r\n  two,\r\n]":            "v = [\r\n  two,\r\n  one, // c\r\n]",
	} {
		file := source.NewFile("a.tfvars", []byte(before))
		edits, err := edit.Permute(file, []edit.Span{span(file, "one"), span(file, "two")}, []int{1, 0})
		if errors.Is(err, edit.ErrComments) != (after == "") {
			t.Errorf("%q: %v", before, err)
		} else if after != "" {
			wantText(t, edits, after)
		}
	}
}

func TestPermuteRefusesACommentOnASharedLine(t *testing.T) {
	file := source.NewFile("a.tfvars", []byte("v = [\n  one,\n  two,\n  three, four, # both are old\n]\n"))
	members := []edit.Span{span(file, "one"), span(file, "two"), span(file, "three"), span(file, "four")}
	for _, order := range [][]int{{3, 0, 1, 2}, {0, 3, 1, 2}} {
		if _, err := edit.Permute(file, members, order); !errors.Is(err, edit.ErrComments) {
			t.Errorf("order %v gives %v", order, err)
		}
	}
}
