package lsp

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"tflint-ruleset-unordered/cmd/unordered-fix/internal/report"
	"tflint-ruleset-unordered/sorter"
)

// fixMode is one way to fix a finding. Its title has a place for the name of the block.
type fixMode struct {
	title     string
	inputs    sorter.InputMode
	keepOrder bool
}

var (
	localModes = []fixMode{
		{"Restore the written order of %s", sorter.KeepInputs, false},
		{"Keep the planned order of %s, so that no plan changes", sorter.KeepInputs, true},
	}
	inputModes = []fixMode{
		{"Add an order list to the input of %s, and update callers", sorter.OrderInputs, false},
		{"Change the input of %s to a list, and update callers", sorter.ListInputs, false},
		{"Add an order list to the input of %s, keeping the planned order", sorter.OrderInputs, true},
		{"Change the input of %s to a list, keeping the planned order", sorter.ListInputs, true},
	}
)

// codeActions returns the quick fixes for the findings on the requested lines, and source.fixAll.
func (w workspace) codeActions(ctx context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	file := params.TextDocument.URI.FsPath()
	if !w.checks(file) || !params.TextDocument.URI.IsFile() {
		return nil, nil
	}
	only := params.Context.Only
	var actions []protocol.CommandOrCodeAction
	if len(only) == 0 || includes(only, protocol.CodeActionKindQuickFix) {
		result, err := sorter.Check(ctx, w.folderOptions(file))
		if err != nil {
			return nil, err
		}
		first, last := int(params.Range.Start.Line)+1, int(params.Range.End.Line)+1
		for _, f := range result.Findings {
			if f.Location.File != file || f.Location.End.Line < first || f.Location.Start.Line > last {
				continue
			}
			fixes, err := w.quickFixes(ctx, f)
			if err != nil {
				return nil, err
			}
			for _, fix := range fixes {
				fix.Diagnostics = []protocol.Diagnostic{w.findingDiagnostic(f, result)}
				actions = append(actions, fix)
			}
		}
	}
	// Editors ask for every kind at each cursor move. Away from findings, that offers nothing.
	if len(only) == 0 && len(actions) > 0 || includes(only, protocol.CodeActionKindSourceFixAll) {
		result, err := sorter.Fix(ctx, w.fileOptions(file))
		if err != nil {
			return nil, err
		}
		if len(result.Changes) > 0 {
			actions = append(actions, w.action(protocol.CodeActionKindSourceFixAll, "Restore the order of blocks in this file", result))
		}
	}
	return actions, nil
}

// includes reports whether kinds name kind or one of its parents, as "source" is of "source.fixAll".
func includes(kinds []protocol.CodeActionKind, kind protocol.CodeActionKind) bool {
	return slices.ContainsFunc(kinds, func(k protocol.CodeActionKind) bool {
		return strings.HasPrefix(string(kind)+".", string(k)+".")
	})
}

// quickFixes returns each way out of a finding. Inputs change only when no local fix will do.
func (w workspace) quickFixes(ctx context.Context, f sorter.Finding) ([]*protocol.CodeAction, error) {
	modes := localModes
	if f.Grade == sorter.Interface {
		modes = inputModes
	}
	fixes, err := w.fixesIn(ctx, modes, f)
	if err != nil {
		return nil, err
	}
	result, err := sorter.IgnoreFinding(ctx, w.fileOptions(f.Location.File), f)
	if err == nil && len(result.Changes) > 0 {
		fixes = append(fixes, w.action(protocol.CodeActionKindQuickFix, "Ignore "+f.Rule+" here", result))
	}
	return fixes, err
}

// fixesIn tries each mode, and returns the fixes that differ.
func (w workspace) fixesIn(ctx context.Context, modes []fixMode, f sorter.Finding) ([]*protocol.CodeAction, error) {
	block := report.Escape(f.Block[strings.LastIndex(f.Block, ".")+1:])
	needsUnsafe := func(left sorter.Finding) bool { return left.Location == f.Location && left.Grade == sorter.Unsafe }
	var fixes []*protocol.CodeAction
	for _, mode := range modes {
		options := w.folderOptions(f.Location.File)
		options.Inputs, options.KeepOrder = mode.inputs, mode.keepOrder
		title := fmt.Sprintf(mode.title, block)
		result, err := sorter.FixFinding(ctx, options, f)
		if err == nil && slices.ContainsFunc(result.Findings, needsUnsafe) {
			options.Unsafe = true
			title += " (unsafe: moving these blocks is disruptive)"
			result, err = sorter.FixFinding(ctx, options, f)
		}
		if err != nil {
			return nil, err
		}
		fix := w.action(protocol.CodeActionKindQuickFix, title, result)
		sameEdit := func(other *protocol.CodeAction) bool { return reflect.DeepEqual(other.Edit, fix.Edit) }
		if len(result.Changes) > 0 && !slices.ContainsFunc(fixes, sameEdit) {
			// An editor may apply a preferred fix without showing the choices.
			fix.IsPreferred = new(mode == localModes[0] && !options.Unsafe)
			fixes = append(fixes, fix)
		}
	}
	return fixes, nil
}

func (w workspace) action(kind protocol.CodeActionKind, title string, result *sorter.Result) *protocol.CodeAction {
	return &protocol.CodeAction{Title: title, Kind: &kind, Edit: w.edit(result.Changes)}
}
