package engine

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"tflint-ruleset-unordered/sorter/internal/edit"
)

// Trial lets a test watch and disturb the checking of fixes.
type Trial struct {
	// Unverified switches the checking off.
	Unverified bool
	// Tamper, if set, replaces the text that a drafted edit writes.
	Tamper func(text string) string
	// Vetoes gathers the reasons of the vetoes.
	Vetoes []string
	mu     sync.Mutex
	// PartSize, if set, replaces the number of modules from which on a run is done in parts.
	PartSize int
}

type trialKey struct{}

// WithTrial returns a context in which Fix follows a trial.
func WithTrial(ctx context.Context, trial *Trial) context.Context {
	return context.WithValue(ctx, trialKey{}, trial)
}

func trialOf(ctx context.Context) *Trial {
	trial, _ := ctx.Value(trialKey{}).(*Trial)
	return cmp.Or(trial, &Trial{})
}

func (t *Trial) noteVeto(reason string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.Vetoes = append(t.Vetoes, reason)
}

func (t *Trial) tampered(edits []edit.Edit) []edit.Edit {
	if t.Tamper == nil {
		return edits
	}
	edits = slices.Clone(edits)
	for i := range edits {
		edits[i].Text = t.Tamper(edits[i].Text)
	}
	return edits
}
