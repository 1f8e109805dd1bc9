package rules

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/terraform-linters/tflint-plugin-sdk/tflint"

	"tflint-ruleset-unordered/sorter"
)

// check does all work at the root module: TFLint drops most issues of child modules, and repeats
// the rest for every instance.
func (s *RuleSet) check(runner tflint.Runner) error {
	if path, err := runner.GetModulePath(); err != nil || !path.IsRoot() {
		return err
	}
	base, err := runner.GetOriginalwd()
	if err != nil {
		return err
	}
	settled := s.settledFolder(runner)
	// TFLint checks such a module once. Asking each of its children for its path would take a connection.
	s.isDone = settled != ""
	opts, err := s.optionsFor(runner, base, settled)
	if err != nil || len(opts.Paths) == 0 {
		return err
	}
	result, err := sorter.Check(context.Background(), opts)
	if err != nil {
		return err
	}
	var errs []error
	for _, p := range result.Problems {
		// A module can be checked without its tfvars and tests, and TFLint reads few of them.
		if !sorter.IsValuesFile(p.Location.File) {
			errs = append(errs, fmt.Errorf("%s: %s", rangeOf(base, p.Location), p.Message))
		}
	}
	fixed := &sorter.Result{}
	if s.fixes && slices.ContainsFunc(result.Findings, func(f sorter.Finding) bool { return f.Fixable }) {
		if fixed, err = sorter.Fix(context.Background(), opts); err != nil {
			return err
		}
	}
	for _, f := range result.Findings {
		at := rangeOf(base, f.Location)
		if result.ShowsSecret(f.Location) {
			at.End = at.Start // TFLint quotes every line of a range, and none of an empty one.
		}
		errs = append(errs, s.emit(runner, base, f, at, fixed))
	}
	return errors.Join(errs...)
}

func (s *RuleSet) optionsFor(runner tflint.Runner, base, settled string) (sorter.Options, error) {
	// A fix that spans files would be torn by --filter, which a plugin cannot see.
	opts := sorter.Options{Shallow: true, SingleFile: true}
	files, err := moduleFiles(runner, base, settled)
	if err != nil {
		return opts, err
	}
	for path := range files {
		opts.Buffers, opts.Paths = files, []string{filepath.Dir(path)}
	}
	opts.Config, err = s.config(runner)
	return opts, err
}

// emit gives every fixable issue the whole outcome of fixing, which has converged already.
// Repeating an edit is harmless, and it does not matter which of the issues TFLint rolls back.
func (s *RuleSet) emit(runner tflint.Runner, base string, f sorter.Finding, at hcl.Range, fixed *sorter.Result) error {
	issue := *s.Rules[slices.IndexFunc(s.Rules, func(r tflint.Rule) bool { return r.Name() == f.Rule })].(*rule)
	issue.info.Severity = f.Severity
	message := logCommands.Replace(strings.Map(printable, f.Message+" "+f.Advice))
	isFixed := slices.ContainsFunc(fixed.Fixed, func(other sorter.Finding) bool { return other.Location == f.Location })
	if !f.Fixable || s.fixes && !isFixed {
		return runner.EmitIssue(&issue, message, at)
	}
	return runner.EmitIssueWithFix(&issue, message, at, func(fixer tflint.Fixer) error {
		for _, change := range fixed.Changes {
			whole := sorter.Location{File: change.File, End: sorter.Position{Byte: len(change.Before)}}
			if err := fixer.ReplaceText(rangeOf(base, whole), string(change.After)); err != nil {
				return err
			}
		}
		return nil
	})
}

// logCommands keeps text from users' files from steering a CI runner.
var logCommands = strings.NewReplacer("##[", `##\x5b`, "##vso[", `##vso\x5b`)

// printable keeps text from users' files from steering a terminal.
func printable(r rune) rune {
	if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
		return unicode.ReplacementChar
	}
	return r
}

func rangeOf(base string, at sorter.Location) hcl.Range {
	name, err := filepath.Rel(base, at.File)
	if err != nil {
		name = at.File
	}
	return hcl.Range{Filename: name, Start: hcl.Pos(at.Start), End: hcl.Pos(at.End)}
}
