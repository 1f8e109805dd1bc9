package source

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

var everyday = []string{
	"",
	BOM + "a = 1\r\n# note\r\nb \"c\" d {\r\n\te = [1, 2.5,]\r\n}",
	"a { b = f(c...) }\nd {}\n",
	"a = { for k, v in x : k => v... if !v }\nb = [for v in x.*.y : v[*].z.0.w]\n",
	"a = \"x ${~ y ~} $${z} \\\" 5%\" // c\nb = p::q::r(1) /* c */ + -2\n",
	"a = <<-T\n  ${b ? \"c\" : d}\n  T\ne = {\n  (f) : 1, g = 2\n  h = (3\n > 4)\n}\n",
}

var broken = []string{
	"a = = 1", "a {", "a = [1 2]", "a = 1\na = 2", "a = \"b\nc\"", "a = { b = 1 c = 2 }", "a b", "}",
	"a = <<T\nb\nT", "a = b.*.c.*", "a = \"\\x\"", "a { b = 1 } c {}", "a = [for b c]", "a = 1 /*", "a = \"${}\"",
}

func TestSkimAcceptsEverydaySyntax(t *testing.T) {
	for _, text := range everyday {
		if _, err := skim(NewFile("main.tf", []byte(text))); err != nil {
			t.Errorf("skim(%q): %v", text, err)
		}
	}
}

func TestSyntaxErrorsAreLocated(t *testing.T) {
	for _, text := range broken {
		_, err := NewFile("main.tf", []byte("\n"+text)).Items()
		if failure, ok := errors.AsType[*Error](err); !ok || failure.Pos.Line < 2 {
			t.Errorf("%q: got %v, want an error from line 2 on", text, err)
		}
	}
}

func TestLimits(t *testing.T) {
	const unusual = "é = 1\n" // sends the file past skim
	for name, c := range map[string]struct{ path, text, want string }{
		"brackets":              {"a.tf", "a = " + strings.Repeat("[", 100_000), tooDeep},
		"brackets, unusual":     {"a.tf", unusual + "a = " + strings.Repeat("[", 4_000_000), tooDeep},
		"conditionals":          {"a.tf", "a = " + strings.Repeat("b ? c : ", 100_000), tooDeep},
		"conditionals, unusual": {"a.tf", unusual + "a = " + strings.Repeat("b ? c : ", 100_000), tooLong},
		"blocks":                {"a.tf", strings.Repeat("a {\n", 1000), tooDeep},
		"operators":             {"a.tf", "a = 1" + strings.Repeat("+1", 100_000), tooLong},
		"json":                  {"a.tf.json", `{"a":` + strings.Repeat("[", 600) + strings.Repeat("]", 600) + "}", tooDeep},
		"size":                  {"a.tf", strings.Repeat("#", maxFileSize+1), tooLarge},
		"utf-16":                {"a.tf", "\xff\xfea\x00", "UTF-16"},
		"utf-16 without a mark": {"a.tf", "a\x00 \x00", "UTF-16"},
	} {
		_, err := NewFile(c.path, []byte(c.text)).Items()
		if err == nil || !strings.Contains(err.Error(), c.want) || !strings.HasPrefix(err.Error(), c.path) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func FuzzSkim(f *testing.F) {
	for _, text := range slices.Concat(everyday, broken) {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		file := NewFile("main.tf", text)
		skimmed, err := skim(file)
		if err != nil {
			return
		}
		body, err := file.parse()
		if err != nil {
			t.Fatalf("skim accepts %q: %v", text, err)
		}
		same := func(a, b *Item) bool {
			a.once.Do(a.parse)
			return a.Name == b.Name && slices.Equal(a.Labels, b.Labels) && a.Start == b.Start && a.End == b.End
		}
		if !slices.EqualFunc(skimmed, file.itemsOf(body), same) {
			t.Fatalf("skim and the parser outline %q differently", text)
		}
	})
}
