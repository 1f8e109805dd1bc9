package span

import (
	"time"

	"github.com/aymanbagabas/go-udiff"
	"github.com/go-git/go-git/v5/utils/diff"
	"github.com/sergi/go-diff/diffmatchpatch"
)

// Lines returns the fewest whole lines that turn before into after. The search of udiff stops at a
// hundred differences, and then shows long unchanged stretches as changed.
func Lines(before, after string) (edits []udiff.Edit) {
	at := 0
	for _, d := range diff.DoWithTimeout(before, after, time.Second) {
		edit := udiff.Edit{Start: at, End: at, New: d.Text}
		if d.Type != diffmatchpatch.DiffInsert {
			at += len(d.Text)
			edit.End, edit.New = at, ""
		}
		switch last := len(edits) - 1; {
		case d.Type == diffmatchpatch.DiffEqual:
		case last >= 0 && edits[last].End == edit.Start:
			edits[last].End, edits[last].New = edit.End, edits[last].New+edit.New
		default:
			edits = append(edits, edit)
		}
	}
	return edits
}
