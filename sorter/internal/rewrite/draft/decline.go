package draft

import (
	"errors"
	"fmt"

	"tflint-ruleset-unordered/sorter/internal/flow"
	"tflint-ruleset-unordered/sorter/internal/module"
	"tflint-ruleset-unordered/sorter/internal/rewrite/code"
	"tflint-ruleset-unordered/sorter/internal/source"
)

// declined is the only error of a rewrite.
type declined struct {
	reason string
	// place names the line to blame, if any, and path is that of its file.
	place, path string
}

func (d declined) Error() string {
	if d.place == "" {
		return d.reason
	}
	return "at " + d.place + ", " + d.reason
}

// Decline gives up on a fix. The reason is for users: why there is none, then what to do by hand.
func Decline(reason string) error { return declined{reason: reason} }

// DeclineAt is Decline because of an expression, which may be nil.
func (d *Draft) DeclineAt(e *module.Expr, reason string) error {
	if e == nil {
		return Decline(reason)
	}
	return declined{reason, d.PlaceOf(e), e.File().Path}
}

// Blame returns the path of the file in which a decline names a line, or "", and the reason without that line.
func Blame(err error) (path, reason string) {
	d, _ := errors.AsType[declined](err)
	return d.path, d.reason
}

// PlaceOf names a line by its path from the folder of the module that is being fixed.
func (d *Draft) PlaceOf(e *module.Expr) string {
	return fmt.Sprintf("%s:%d", d.Home.PathTo(e.File()), e.File().Line(e.Start))
}

// Trust declines if the text of e is not the one to copy or to edit. Finish asks it of every edit.
func (d *Draft) Trust(e *module.Expr) error {
	switch a := e.Attribute; {
	case a.Overridden():
		return d.DeclineAt(e, "an override file replaces part of the declaration; make it a list in both files by hand")
	case e.IsDecoded():
		return d.DeclineAt(e, "the value is in a data file; make it a list there by hand")
	case a.File.IsJSON() && !source.IsVariables(a.File.Path):
		return d.DeclineAt(e, "the configuration is JSON, which is usually generated; make it a list in the generator")
	case a.IsLocal() && a.Module.TwinMentions(a.Name), a.Module.HasTwin(a.File):
		return d.DeclineAt(e, "Terraform and OpenTofu read different files; make it a list in both by hand")
	}
	return nil
}

// MayBeSensitive reports whether any part of the value of e may be sensitive.
func (d *Draft) MayBeSensitive(e *module.Expr) bool { return d.TaintOf(e)&flow.Sensitive != 0 }

// NullTestable returns e for a comparison with null, which marks its result if any part of e is sensitive.
func (d *Draft) NullTestable(e *module.Expr) (code.Expr, error) {
	if d.MayBeSensitive(e) && !d.Of(e).IsSensitive() {
		return code.Expr{}, d.DeclineAt(e,
			"part of the value is sensitive, and testing it for null would make all of it so; iterate a list by hand")
	}
	return d.Code(e), nil
}

// UnlessNull returns e == null ? null : result.
func (d *Draft) UnlessNull(e *module.Expr, result code.Expr) (code.Expr, error) {
	if SpellsElements(e) {
		return code.Expr{}, d.DeclineAt(e,
			"the value may be null, and testing that would write its elements twice; move it to a local first")
	}
	tested, err := d.NullTestable(e)
	if err != nil {
		return code.Expr{}, err
	}
	return code.If(code.Equal(tested, code.Null), code.Null, result), nil
}

// RequireAllowed declines if the file that holds a place does not take a fragment.
func (d *Draft) RequireAllowed(at *module.Expr, fragment code.Expr) error {
	if !at.AllowsCalls() && fragment.CallsFunction() {
		return d.DeclineAt(at, "listing the entries takes a function, which may not be called there; write them out")
	}
	return nil
}

// RequireCopyable declines if the keys that e spells out may not be repeated in a file.
func (d *Draft) RequireCopyable(e *module.Expr, to *source.File) error {
	switch {
	case e.File() == to:
		return nil
	case d.IgnoredSource(e) == e.File():
		return d.DeclineAt(e, "the keys are in a file that git ignores, and listing them would copy them to one that "+
			"it tracks; make them a list where they are")
	case d.HasSecretKeys(e):
		return d.DeclineAt(e, "the keys are sensitive, and listing them would copy them to another file; "+
			"make them a list where they are")
	}
	return nil
}
