package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"tflint-ruleset-unordered/cmd/unordered-fix/internal/report"
	"tflint-ruleset-unordered/sorter"
)

// runner is one run of the main command.
type runner struct {
	rootFlags
	stdout, stderr *report.Printer
}

func run(cmd *cobra.Command, flags rootFlags, paths []string) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	r := runner{flags, report.NewPrinter(cmd.OutOrStdout(), dir), report.NewPrinter(cmd.ErrOrStderr(), dir)}
	if r.stdinFilename != "" {
		return r.runOnStdin(cmd)
	}
	r.options.Paths = paths
	if len(paths) == 0 {
		r.options.Paths = []string{"."}
	}
	var result *sorter.Result
	if r.writes() {
		result, err = r.analyzeAndWrite(cmd)
	} else {
		result, err = r.analyze(cmd.Context())
	}
	if err != nil {
		return err
	}
	return r.report(result)
}

func (r runner) analyzeAndWrite(cmd *cobra.Command) (result *sorter.Result, err error) {
	r.options.Writes = true
	err = writeLocked(cmd.Context(), r.options, cmd.ErrOrStderr(), func(ctx context.Context) ([]sorter.Change, error) {
		if result, err = r.analyze(ctx); err != nil {
			return nil, err
		}
		return result.Changes, nil
	})
	return result, err
}

func (r runner) runOnStdin(cmd *cobra.Command) error {
	file, err := filepath.Abs(r.stdinFilename)
	if err != nil {
		return err
	}
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		return fmt.Errorf("--stdin-filename needs a file, and %s is a folder", r.stdinFilename)
	}
	text, err := io.ReadAll(cmd.InOrStdin())
	if err != nil {
		return fmt.Errorf("reading stdin: %w", err)
	}
	r.options.Paths, r.options.Buffers = []string{file}, map[string][]byte{file: text}
	result, err := r.analyze(cmd.Context())
	if err != nil {
		return err
	}
	if !r.isFilter() {
		return r.report(result)
	}

	// Some editors paste stderr into the buffer, so a filter speaks only of problems.
	if err := r.stderr.Problems(result.Problems, result.Text); err != nil {
		return err
	}
	if slices.ContainsFunc(result.Problems, func(p sorter.Problem) bool { return p.Location.File == file }) {
		return errReported
	}
	if len(result.Changes) > 0 { // Only the file named can change.
		text = result.Changes[0].After
	}
	_, err = cmd.OutOrStdout().Write(text)
	return err
}

func (r runner) analyze(ctx context.Context) (*sorter.Result, error) {
	engine := sorter.Check
	if r.addIgnores {
		engine = sorter.Ignore
	} else if r.write || r.diff {
		engine = sorter.Fix
		makeRoomForFix()
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	update, erase := r.stderr.Progress()
	defer erase()
	r.options.Progress = update

	result, err := engine(ctx, r.options)
	if ctx.Err() != nil {
		return nil, errInterrupted
	}
	return result, err
}

// report prints a result and returns its exit status.
func (r runner) report(result *sorter.Result) error {
	// stdout holds one thing only, if that is for a program to read.
	findings, summary := r.stdout, r.stdout
	if r.format != report.Text {
		summary = r.stderr
	}
	if r.diff {
		findings, summary = r.stderr, r.stderr
		if err := r.stdout.Diff(result.Changes); err != nil {
			return err
		}
	}
	shown := *result
	shown.Findings = slices.DeleteFunc(slices.Clone(result.Findings), func(f sorter.Finding) bool {
		return f.Severity < r.minimum.Severity
	})
	if err := r.printFindings(findings, &shown); err != nil {
		return err
	}
	if err := r.stderr.Problems(result.Problems, result.Text); err != nil {
		return err
	}
	outcome := report.Outcome{Preview: r.diff, Ignores: r.addIgnores, KeepOrder: r.options.KeepOrder}
	outcome.Hidden = len(result.Findings) - len(shown.Findings)
	if err := summary.Summary(result, outcome); err != nil {
		return err
	}
	return r.status(result)
}

// status returns the error that stands for the exit status, or nil for 0.
func (r runner) status(result *sorter.Result) error {
	onDisk := result.Findings
	if r.diff { // What a preview fixes is still there.
		onDisk = slices.Concat(result.Findings, result.Fixed)
	}
	switch {
	case len(result.Problems) > 0:
		return errReported
	case slices.ContainsFunc(onDisk, func(f sorter.Finding) bool { return f.Severity >= r.failure.Severity }):
		return errFindings
	}
	return nil
}

func (r runner) printFindings(to *report.Printer, result *sorter.Result) error {
	if r.statistics {
		return to.Statistics(r.format, result)
	}
	return to.Findings(r.format, result, result.Text)
}
