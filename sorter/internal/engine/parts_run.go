package engine

// This file runs the parts two at a time. More would take more memory, and so would the two largest together.

import (
	"cmp"
	"slices"
	"sync"

	"tflint-ruleset-unordered/sorter/internal/parallel"
)

// runParts returns the joined results, and the number of parts that decode each data file.
func (c *checker) runParts(parts [][]string, run func(*checker) (*Result, error)) (*Result, map[string]int, error) {
	results, errs := make([]*Result, len(parts)), make([]error, len(parts))
	dataFiles := make([][]string, len(parts))
	progress := &tally{report: c.opts.Progress, total: len(c.modules), checked: map[int]int{}}
	lanes := c.lanes(parts)
	parallel.Each(len(lanes), func(lane int) {
		for _, i := range lanes[lane] {
			part := c.part(parts[i], i == 0)
			part.opts.Progress = progress.of(i)
			result, err := run(part)
			if errs[i] = err; err != nil {
				return
			}
			results[i], dataFiles[i] = result.detached(), slices.Collect(part.workspace.DataFiles())
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, nil, err
	}
	whole, readers := &Result{secrets: map[Location]bool{}}, map[string]int{}
	for _, result := range results {
		whole.add(result)
	}
	for _, path := range slices.Concat(dataFiles...) {
		readers[path]++
	}
	return whole, readers, nil
}

// lanes returns the indices of the large parts and those of the small ones, with about half the text in each.
// Both start with the middling parts, so that the largest meets the smallest.
func (c *checker) lanes(parts [][]string) [2][]int {
	indices, sizes, total := make([]int, len(parts)), make([]int, len(parts)), 0
	for i, modules := range parts {
		indices[i], sizes[i] = i, c.textSize(modules)
		total += sizes[i]
	}
	slices.SortStableFunc(indices, func(a, b int) int { return sizes[b] - sizes[a] })
	large, taken := 0, 0
	for large < len(indices) && taken+sizes[indices[large]]/2 <= total/2 {
		large, taken = large+1, taken+sizes[indices[large]]
	}
	slices.Reverse(indices[:large])
	return [2][]int{indices[:large], indices[large:]}
}

func (c *checker) textSize(modules []string) (size int) {
	for _, dir := range modules {
		for _, path := range c.store.List(dir).Files {
			size += len(c.text(path))
		}
	}
	return size
}

// tally adds up the progress of the parts.
type tally struct {
	mu          sync.Mutex
	report      func(done, total int)
	done, total int
	checked     map[int]int
}

// of returns the Progress of one part. It never counts back, although a part may start over.
func (t *tally) of(part int) func(done, total int) {
	if t.report == nil {
		return nil
	}
	return func(checked, _ int) {
		t.mu.Lock()
		defer t.mu.Unlock()
		if more := checked - t.checked[part]; more > 0 {
			t.done, t.checked[part] = t.done+more, checked
			t.report(t.done, t.total)
		}
	}
}
