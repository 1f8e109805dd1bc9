package module

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"tflint-ruleset-unordered/sorter/internal/source"
)

// Prefetch reads and parses, on the other cores, what checking the folders in turn will need. It
// touches only the store, so it may run beside any other method.
func (w *Workspace) Prefetch(ctx context.Context, dirs []string) {
	if len(dirs) == 1 {
		if w.mayAskForCallers(dirs[0]) {
			w.indexed()
		}
		return
	}
	onOtherCores(ctx, dirs, w.prefetch)
}

// ReadAhead is Prefetch for the bytes alone, which the search for callers needs of every folder.
func (w *Workspace) ReadAhead(ctx context.Context, dirs []string) {
	onOtherCores(ctx, dirs, func(dir string) {
		for _, path := range w.Store.List(dir).Files {
			_, _ = w.Store.Read(path) // The check meets the same error, and reports it.
		}
	})
}

func onOtherCores(ctx context.Context, dirs []string, work func(dir string)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range max(1, runtime.GOMAXPROCS(0)-1) {
		workers.Go(func() {
			// From the end, so as not to wait for the files that the check is reading.
			for i := len(dirs) - int(next.Add(1)); i >= 0 && ctx.Err() == nil; i = len(dirs) - int(next.Add(1)) {
				work(dirs[i])
			}
		})
	}
	workers.Wait()
}

// mayAskForCallers guesses by the commonest reason: a set, whose elements callers may leave unknown.
func (w *Workspace) mayAskForCallers(dir string) bool {
	// The indent tells the for_each of a nested block from that of its resource. A wrong guess costs only time.
	iteratesSet := func(item *source.Item) bool {
		return holdsDynamic(item) && item.Mentions("    for_each = toset(")
	}
	return slices.ContainsFunc(w.Store.List(dir).Files, func(path string) bool {
		_, items, _ := w.items(path)
		return slices.ContainsFunc(items, iteratesSet)
	})
}

func (w *Workspace) prefetch(dir string) {
	// The check meets the same fault, and reports it.
	defer func() { _ = recover() }()
	var all []*source.Item
	for _, path := range w.Store.List(dir).Files {
		_, items, _ := w.items(path)
		all = append(all, items...)
	}
	for _, item := range slices.DeleteFunc(all, func(item *source.Item) bool { return !holdsDynamic(item) }) {
		item.Block()
	}
}
