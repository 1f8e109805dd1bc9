package engine

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"tflint-ruleset-unordered/sorter/internal/rewrite"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// This file joins the results of the parts of a run.

// detached returns the result of a part, without anything that would keep the part's trees alive.
func (r *Result) detached() *Result {
	d := newDetacher()
	light := *r
	light.checker, light.secrets = nil, map[Location]bool{}
	light.Findings, light.Fixed, light.edited = nil, nil, nil
	for _, f := range r.Findings {
		light.secrets[f.Location], light.secrets[f.Origin] = r.ShowsSecret(f.Location), r.ShowsSecret(f.Origin)
		f.hasSecretPatch = f.fix != nil && r.patchShowsSecret(f)
		light.Findings = append(light.Findings, d.finding(f))
	}
	for _, f := range r.Fixed {
		light.Fixed = append(light.Fixed, d.finding(f))
	}
	for _, file := range r.edited {
		light.edited = append(light.edited, d.file(file))
	}
	return &light
}

// add takes over the detached result of a part.
func (r *Result) add(part *Result) {
	maps.Copy(r.secrets, part.secrets)
	r.Findings = append(r.Findings, part.Findings...)
	r.Fixed = append(r.Fixed, part.Fixed...)
	r.edited = append(r.edited, part.edited...)
	r.Changes = append(r.Changes, part.Changes...)
	r.Interfaces = append(r.Interfaces, part.Interfaces...)
	r.Unordered = append(r.Unordered, part.Unordered...)
	r.Problems = append(r.Problems, part.Problems...)
	r.Unread = append(r.Unread, part.Unread...)
	r.Modules += part.Modules
	r.Verified.Real += part.Verified.Real
	r.Verified.Sampled += part.Verified.Sampled
	r.Verified.Open += part.Verified.Open
	r.Verified.Unchecked += part.Verified.Unchecked
}

// filesShown returns the files that the result changes or points into.
func (r *Result) filesShown() (paths []string) {
	for _, f := range slices.Concat(r.Findings, r.Fixed) {
		paths = append(paths, f.Location.File, f.Origin.File)
	}
	for _, change := range r.Changes {
		paths = append(paths, change.File)
	}
	return paths
}

// tidy orders what the parts have added, and drops what several have said.
func (r *Result) tidy() {
	sortFindings(r.Findings)
	sortFindings(r.Fixed)
	slices.SortFunc(r.Changes, func(a, b Change) int { return cmp.Compare(a.File, b.File) })
	r.Unread = sortedUnread(withOneOfEachProvider(r.Unread))
}

// withOneOfEachProvider keeps the note from the first module, as unreadProviders does.
func withOneOfEachProvider(unread []Unread) []Unread {
	slices.SortStableFunc(unread, func(a, b Unread) int {
		return cmp.Compare(filepath.Dir(a.Location.File), filepath.Dir(b.Location.File))
	})
	seen := map[string]bool{}
	return slices.DeleteFunc(unread, func(u Unread) bool {
		isRepeat := u.Kind == UnreadProvider && seen[u.Message]
		seen[u.Message] = true
		return isRepeat
	})
}

// detacher replaces what findings hold of their part. What they shared, they share afterwards too.
type detacher struct {
	checkers  map[*checker]*checker
	fixes     map[*rewrite.Fix]*rewrite.Fix
	summaries map[summaryKey]*applied
	files     map[*source.File]*source.File
}

type summaryKey struct {
	fix    *rewrite.Fix
	module string
}

func newDetacher() detacher {
	return detacher{
		checkers: map[*checker]*checker{}, fixes: map[*rewrite.Fix]*rewrite.Fix{},
		summaries: map[summaryKey]*applied{}, files: map[*source.File]*source.File{},
	}
}

// file returns the same text without its syntax trees.
func (d detacher) file(parsed *source.File) *source.File {
	if d.files[parsed] == nil {
		d.files[parsed] = source.NewFile(parsed.Path, parsed.Bytes)
	}
	return d.files[parsed]
}

// finding keeps as much of a fix as Preview and Patches need.
func (d detacher) finding(f Finding) Finding {
	if f.fix == nil {
		return f
	}
	if d.checkers[f.checker] == nil {
		d.checkers[f.checker] = f.checker.apart()
	}
	if d.fixes[f.fix] == nil {
		edits := slices.Clone(f.fix.Edits)
		for i := range edits {
			edits[i].File = d.file(edits[i].File)
		}
		d.fixes[f.fix] = &rewrite.Fix{Edits: edits}
	}
	key := summaryKey{f.fix, f.module}
	if d.summaries[key] == nil {
		d.summaries[key] = f.checker.summarize(f.fix, f.module)
		d.summaries[key].edits = d.fixes[f.fix].Edits
	}
	f.checker, f.fix, f.summary = d.checkers[f.checker], d.fixes[f.fix], d.summaries[key]
	return f
}
