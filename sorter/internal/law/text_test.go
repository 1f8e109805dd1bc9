package law_test

import (
	"fmt"
	"testing"

	"tflint-ruleset-unordered/sorter/internal/law"
)

func TestTextKept(t *testing.T) {
	for _, test := range []struct{ before, after, want string }{
		{"a = 1 # one\n", "/* one */\na = 2\n", "<nil>"},
		{"a   = 1\n", "a    = 2\n", "<nil>"},
		{"a = 1\n", "a = 1\nbb = 2\n", "a.tf is no longer formatted"},
		{"a = 1\r\n", "a = 1\r\nb = 2\n", "a.tf is no longer saved with CRLF"},
		{"\uFEFFa = 1\n", "a = 2\n", "a.tf is no longer saved with a BOM"},
		{"# one\n# one\n", "# one\n", `the comment "one" is lost`},
	} {
		err := law.TextKept(law.Files{"a.tf": []byte(test.before)}, law.Files{"a.tf": []byte(test.after)})
		if got := fmt.Sprint(err); got != test.want {
			t.Errorf("%q to %q: %s, want %s", test.before, test.after, got, test.want)
		}
	}
}
