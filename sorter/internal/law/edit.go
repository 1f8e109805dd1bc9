package law

import (
	"maps"
	"slices"
	"strings"
)

// Edit is a change that someone makes to a value later on: the first Old in File becomes New.
// White space does not count in finding Old, since a fix may align a line anew.
type Edit struct {
	File string `json:"file"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

func (e Edit) String() string { return "in " + e.File + ", " + e.Old + " becomes " + e.New }

// Applies reports whether the files hold the text to change.
func (e Edit) Applies(files Files) bool { return len(e.places(files)) > 0 }

// IsAmbiguous reports whether the files hold that text more than once.
func (e Edit) IsAmbiguous(files Files) bool { return len(e.places(files)) > 1 }

// Survives reports whether a fix has left the text to change wherever it stood. If it rewrote one
// of several places, the first is no longer sure to be the same one.
func (e Edit) Survives(before, after Files) bool {
	return e.Applies(before) && len(e.places(after)) >= len(e.places(before))
}

// Apply returns a copy of the files with the edit made, if it applies.
func (e Edit) Apply(files Files) Files {
	if each := e.ApplyAtEach(files); len(each) > 0 {
		return each[0]
	}
	return maps.Clone(files)
}

// ApplyAtEach returns a copy of the files for each place that holds the text, with the edit made there alone.
func (e Edit) ApplyAtEach(files Files) (each []Files) {
	for _, place := range e.places(files) {
		edited, text := maps.Clone(files), files[e.File]
		edited[e.File] = slices.Concat(text[:place.start], []byte(e.New), text[place.end:])
		each = append(each, edited)
	}
	return each
}

// stretch is a range of bytes.
type stretch struct{ start, end int }

func (e Edit) places(files Files) []stretch {
	old, _ := squeeze([]byte(e.Old))
	text, offsets := squeeze(files[e.File])
	var found []stretch
	for i := range len(text) {
		if old != "" && strings.HasPrefix(text[i:], old) {
			found = append(found, stretch{offsets[i], offsets[i+len(old)-1] + 1})
		}
	}
	return found
}

// squeeze returns text without its white space, and where each byte that remains has stood.
func squeeze(text []byte) (squeezed string, offsets []int) {
	var kept []byte
	for offset, b := range text {
		if strings.IndexByte(" \t\r\n", b) < 0 {
			kept, offsets = append(kept, b), append(offsets, offset)
		}
	}
	return string(kept), offsets
}
