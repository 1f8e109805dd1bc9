package lsp

import (
	"context"
	"log/slog"
	"slices"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"tflint-ruleset-unordered/sorter"
)

// server handles messages one at a time, in order. Slow work goes on beside it, on a snapshot of
// the workspace.
type server struct {
	protocol.UnimplementedServer
	client    protocol.Client
	lifetime  context.Context
	exit      context.CancelFunc
	workspace workspace

	// stopCheck cancels the check that is under way.
	stopCheck context.CancelFunc
	// publishing keeps a cancelled check from overwriting the diagnostics of a later one.
	publishing sync.Mutex
}

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	folders, _ := params.WorkspaceFolders.Get()
	if root := params.RootURI; len(folders) == 0 && root != nil { //nolint:staticcheck // Some editors send nothing else.
		folders = []protocol.WorkspaceFolder{{URI: *root}}
	}
	s.workspace.folders = folders
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "unordered-fix", Version: protocol.NewOptional(sorter.Version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true),
				Change:    new(protocol.TextDocumentSyncKindFull),
				Save:      protocol.Boolean(true),
			},
			CodeActionProvider: &protocol.CodeActionOptions{
				CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, protocol.CodeActionKindSourceFixAll},
			},
			Workspace: &protocol.WorkspaceOptions{WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
				Supported:           new(true),
				ChangeNotifications: protocol.Boolean(true),
			}},
		},
	}, nil
}

func (s *server) Shutdown(context.Context) error {
	s.stopCheck()
	return nil
}

func (s *server) Exit(context.Context) error {
	s.exit()
	return nil
}

func (s *server) DidChangeWorkspaceFolders(_ context.Context, params *protocol.DidChangeWorkspaceFoldersParams) error {
	kept := slices.DeleteFunc(s.workspace.folders, func(folder protocol.WorkspaceFolder) bool {
		return slices.ContainsFunc(params.Event.Removed, func(gone protocol.WorkspaceFolder) bool { return gone.URI == folder.URI })
	})
	s.workspace.folders = slices.Concat(kept, params.Event.Added)
	s.startCheck("")
	return nil
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	s.update(params.TextDocument.URI, params.TextDocument.Version, params.TextDocument.Text)
	return nil
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	for _, change := range params.ContentChanges {
		whole, ok := change.(*protocol.TextDocumentContentChangeWholeDocument)
		if !ok {
			return jsonrpc2.NewError(jsonrpc2.InvalidParams, "only full document sync is supported")
		}
		s.update(params.TextDocument.URI, params.TextDocument.Version, whole.Text)
	}
	return nil
}

// DidSave checks again, since the configuration or a file that is not open may have changed too.
func (s *server) DidSave(_ context.Context, params *protocol.DidSaveTextDocumentParams) error {
	s.startCheck(params.TextDocument.URI.FsPath())
	return nil
}

func (s *server) DidClose(ctx context.Context, params *protocol.DidCloseTextDocumentParams) error {
	if !params.TextDocument.URI.IsFile() {
		return nil
	}
	file := params.TextDocument.URI.FsPath()
	delete(s.workspace.documents, file)
	s.startCheck(file)
	s.publish(ctx, &protocol.PublishDiagnosticsParams{URI: params.TextDocument.URI, Diagnostics: []protocol.Diagnostic{}})
	return nil
}

func (s *server) CodeAction(ctx context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	snapshot := s.workspace.snapshot()
	jsonrpc2.Async(ctx)
	actions, err := snapshot.codeActions(ctx, params)
	if ctx.Err() != nil {
		return nil, protocol.ErrRequestCancelled
	}
	if err != nil {
		// A diagnostic shows it. An error reply would interrupt the user at every cursor move.
		slog.Warn("no code actions", "error", err)
	}
	return actions, nil
}

// update stores a document's text. Documents that are not files belong to no module.
func (s *server) update(address uri.URI, version int32, text string) {
	if address.IsFile() {
		s.workspace.documents[address.FsPath()] = document{version, []byte(text)}
		s.startCheck(address.FsPath())
	}
}

// startCheck replaces the check under way by one of every open module, since one may call another.
// The module of the edited file goes first.
func (s *server) startCheck(edited string) {
	s.stopCheck()
	ctx, stop := context.WithCancel(s.lifetime)
	s.stopCheck = stop
	snapshot := s.workspace.snapshot()
	go func() {
		for _, files := range snapshot.openModules(edited) {
			for _, params := range snapshot.diagnose(ctx, files) {
				s.publish(ctx, params)
			}
			if ctx.Err() != nil {
				return
			}
		}
	}()
}

func (s *server) publish(ctx context.Context, params *protocol.PublishDiagnosticsParams) {
	s.publishing.Lock()
	defer s.publishing.Unlock()
	if ctx.Err() == nil {
		// A failed write ends the connection, and Serve returns the error.
		_ = s.client.PublishDiagnostics(context.WithoutCancel(ctx), params)
	}
}
