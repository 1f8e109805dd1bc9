package span

import (
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"pgregory.net/rapid"
)

func TestLinesTurnOneTextIntoTheOther(t *testing.T) {
	text := rapid.StringMatching(`([a-h]?\r?\n){0,20}[a-h]?`)
	rapid.Check(t, func(t *rapid.T) {
		before, after := text.Draw(t, "before"), text.Draw(t, "after")
		if got, err := udiff.Apply(before, Lines(before, after)); err != nil || got != after {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func TestLinesStaySmallAmongManyChanges(t *testing.T) {
	before := strings.Repeat("block {\n  old\n}\n", 300)
	for _, edit := range Lines(before, strings.ReplaceAll(before, "old", "new")) {
		if before[edit.Start:edit.End] != "  old\n" || edit.New != "  new\n" {
			t.Fatalf("got %+v", edit)
		}
	}
}
