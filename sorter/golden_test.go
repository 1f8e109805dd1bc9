package sorter_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tflint-ruleset-unordered/sorter"
	"tflint-ruleset-unordered/sorter/internal/law"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// TestGolden pins what each case reports, and the diff or the reason in each mode that differs.
func TestGolden(t *testing.T) {
	for _, c := range readCases(t) {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			got, path := transcript(t, c.Files), filepath.Join("../testdata/golden", c.Name+".txt")
			if *update {
				if err := (law.Files{filepath.Base(path): []byte(got)}).Write(filepath.Dir(path)); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(path)
			if err != nil || string(want) != got {
				t.Errorf("%v; if the change is meant, run with -update:\n%s", err, law.Files{"": want}.Diff(law.Files{"": []byte(got)}))
			}
		})
	}
}

func transcript(t *testing.T, files law.Files) string {
	t.Helper()
	root := emptyRepository(t)
	place := func(at sorter.Location) string {
		return fmt.Sprintf("%s:%d:%d", filepath.ToSlash(strings.TrimPrefix(at.File, root)[1:]), at.Start.Line, at.Start.Column)
	}
	checked, err := sorter.Check(t.Context(), sorter.Options{Paths: []string{root}, Buffers: files.Under(root)})
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	fmt.Fprintf(&out, "== %d findings\n", len(checked.Findings))
	for _, f := range checked.Findings {
		fmt.Fprintf(&out, "%s %s %s, from %s\n  %s\n  %s\n", place(f.Location), f.Severity, f.Rule, place(f.Origin), f.Message, f.Advice)
	}
	shown := map[string]bool{"": true}
	for _, m := range modes {
		tr, err := m.fix(t.Context(), root, files)
		if err != nil {
			t.Fatal(err)
		}
		lines := []string{tr.before.Diff(tr.after)}
		for _, f := range tr.result.Findings {
			if f.Grade == sorter.Declined {
				lines = append(lines, fmt.Sprintf("%s declined: %s\n", place(f.Location), f.Reason))
			}
		}
		if outcome := strings.Join(lines, ""); !shown[outcome] {
			shown[outcome] = true
			fmt.Fprintf(&out, "\n== %s\n%s", m, outcome)
		}
	}
	return out.String()
}

// TestFilesAsSaved holds every case, saved in other ways, to the result of the clean one.
func TestFilesAsSaved(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"crlf":             strings.NewReplacer("\n", "\r\n").Replace,
		"bom":              func(text string) string { return "\ufeff" + text },
		"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
		"tabs":             indentWithTabs,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root := emptyRepository(t)
			for _, c := range readCases(t) {
				for _, m := range modes[:3] {
					clean, err := m.fix(t.Context(), root, c.Files)
					saved, savedErr := m.fix(t.Context(), root, resave(c.Files, save))
					if err != nil || savedErr != nil {
						t.Fatal(err, savedErr)
					}
					want := resave(clean.after, save)
					if name == "tabs" {
						// A file that is not formatted keeps its alignment.
						want, saved.after = resave(want, unalign), resave(saved.after, unalign)
					}
					if diff := want.Diff(saved.after); diff != "" {
						t.Errorf("%s in mode %s:\n%s", c.Name, m, diff)
					}
				}
			}
		})
	}
}

func resave(files law.Files, save func(string) string) law.Files {
	saved := law.Files{}
	for name, text := range files {
		if saved[name] = text; strings.HasSuffix(name, ".tf") || strings.HasSuffix(name, ".tfvars") {
			saved[name] = []byte(save(string(text)))
		}
	}
	return saved
}

func indentWithTabs(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		rest := strings.TrimLeft(line, " ")
		out.WriteString(strings.Repeat("\t", (len(line)-len(rest))/2) + rest)
	}
	return out.String()
}

func unalign(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' }), " ")
}
