package lsp

import (
	"context"
	"path/filepath"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"tflint-ruleset-unordered/cmd/unordered-fix/internal/report"
	"tflint-ruleset-unordered/sorter"
)

var severities = map[sorter.Severity]protocol.DiagnosticSeverity{
	sorter.Notice:  protocol.DiagnosticSeverityInformation,
	sorter.Warning: protocol.DiagnosticSeverityWarning,
	sorter.Error:   protocol.DiagnosticSeverityError,
}

// diagnose checks the open files of one module, and returns the diagnostics of each.
func (w workspace) diagnose(ctx context.Context, files []string) []*protocol.PublishDiagnosticsParams {
	result, err := guard(func() (*sorter.Result, error) { return sorter.Check(ctx, w.folderOptions(files...)) })
	var published []*protocol.PublishDiagnosticsParams
	for _, file := range files {
		params := &protocol.PublishDiagnosticsParams{URI: uri.File(file), Version: protocol.NewOptional(w.documents[file].version)}
		if err != nil {
			params.Diagnostics = []protocol.Diagnostic{newDiagnostic(sorter.Error, "Not checked: "+err.Error())}
		} else {
			params.Diagnostics = w.fileDiagnostics(file, result)
		}
		published = append(published, params)
	}
	return published
}

func (w workspace) fileDiagnostics(file string, result *sorter.Result) []protocol.Diagnostic {
	diagnostics := []protocol.Diagnostic{}
	for _, f := range result.Findings {
		if f.Location.File == file {
			diagnostics = append(diagnostics, w.findingDiagnostic(f, result))
		}
	}
	for _, problem := range result.Problems {
		at := problem.Location
		if at.File == file {
			d := newDiagnostic(sorter.Error, problem.Message)
			d.Range = w.locate(at, result).Range
			diagnostics = append(diagnostics, d)
		} else if !w.checks(at.File) { // Otherwise nothing would say why findings are missing.
			d := newDiagnostic(sorter.Notice, "Cannot check "+filepath.Base(at.File)+": "+problem.Message)
			d.RelatedInformation = w.related(at, problem.Message, result)
			diagnostics = append(diagnostics, d)
		}
	}
	return diagnostics
}

func (w workspace) findingDiagnostic(f sorter.Finding, result *sorter.Result) protocol.Diagnostic {
	d := newDiagnostic(f.Severity, f.Message+" "+f.Advice)
	d.Range = w.locate(f.Location, result).Range
	d.Code = protocol.String(f.Rule)
	d.RelatedInformation = w.related(f.Origin, f.OriginNote, result)
	for _, rule := range sorter.Rules() {
		if rule.Name == f.Rule {
			d.CodeDescription.Href = uri.URI(rule.Link())
		}
	}
	return d
}

func (w workspace) related(at sorter.Location, note string, result *sorter.Result) []protocol.DiagnosticRelatedInformation {
	if at.Start.Line == 0 {
		return nil
	}
	return []protocol.DiagnosticRelatedInformation{{Location: w.locate(at, result), Message: report.Escape(note)}}
}

// newDiagnostic returns a diagnostic at the top of a file.
func newDiagnostic(severity sorter.Severity, message string) protocol.Diagnostic {
	return protocol.Diagnostic{
		Severity: severities[severity],
		Source:   protocol.NewOptional("unordered"),
		Message:  protocol.String(report.Escape(message)),
	}
}
