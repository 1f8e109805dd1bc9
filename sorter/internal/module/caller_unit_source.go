package module

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tflint-ruleset-unordered/sorter/internal/source"
)

// This file finds the module that a unit calls:
//
//	source = "../../modules//service"         that folder
//	source = "git::https://...//service"      its copy in .terragrunt-cache, if there is one

func (u *unit) findModules() {
	w := u.estate.workspace
	for _, file := range u.root.merged() {
		for _, b := range file.scope.Blocks("terraform") {
			if e := b.Expr("source"); e != nil && !e.IsNull() {
				u.sources = file.addresses(e, map[*Expr]bool{})
			}
		}
	}
	if len(u.sources) == 0 && w.Store.List(u.dir).IsModule {
		u.modules = listOf(w.valid(u.dir))
	}
	for _, at := range u.sources {
		dir, unread := u.locate(at)
		u.modules, u.unread = Unique(append(u.modules, listOf(w.valid(dir))...)), cmp.Or(u.unread, unread)
	}
	// A unit that takes either a release or the module at hand is checked against the latter.
	if len(u.modules) > 0 && u.unread != nil && u.unread.Kind == NotInstalled {
		u.unread = nil
	}
}

// locate returns the folder of the module at an address, or why there is none.
func (u *unit) locate(at address) (string, *Unread) {
	w := u.estate.workspace
	if at.isUnknown() {
		return "", &Unread{UnknownUnit, *gapAt(at.expr, unknownSource)}
	}
	text, _, _ := strings.Cut(at.text, "?")
	_, afterScheme, hasScheme := strings.Cut(text, "://")
	if !hasScheme {
		afterScheme = text
	}
	// tfr:///a/b/c has an empty host, not an empty path.
	_, subfolder, _ := strings.Cut(strings.TrimPrefix(afterScheme, "/"), "//")
	copied := u.cachedCopy(subfolder)
	if at.isURL() && (copied == "" || !at.isWhole) {
		reason := "the module is not installed; run `terragrunt init`"
		return "", &Unread{NotInstalled, Gap{File: u.caller.File, Reason: reason}}
	}
	dir := copied
	if !at.isURL() {
		dir = u.root.own.absolute(text)
	}
	if !w.Store.List(dir).IsModule {
		return "", &Unread{UnknownUnit, *gapAt(at.expr, emptySource)}
	}
	if copied != "" {
		w.readManifest(dir, copied)
	}
	return dir, nil
}

// cachedCopy returns the folder in which Terragrunt last ran the unit, or "".
func (u *unit) cachedCopy(subfolder string) (newest string) {
	store := u.estate.workspace.Store
	var latest time.Time
	for _, byUnit := range store.List(filepath.Join(u.dir, source.TerragruntCache)).Folders {
		for _, bySource := range store.List(byUnit).Folders {
			dir := localDir(bySource, subfolder)
			info, err := os.Stat(filepath.Join(dir, u.caller.Name))
			if err == nil && store.List(dir).IsModule && info.ModTime().After(latest) {
				newest, latest = dir, info.ModTime()
			}
		}
	}
	return newest
}
