// Package parallel spreads independent work over the cores.
package parallel

import (
	"runtime"
	"sync"
)

// Each does work for each index below count, on all cores. A panic reaches the caller, who may
// recover from it.
func Each(count int, work func(i int)) {
	var workers sync.WaitGroup
	running, panics := make(chan struct{}, runtime.GOMAXPROCS(0)), make(chan any, count)
	for i := range count {
		running <- struct{}{}
		workers.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					panics <- cause
				}
				<-running
			}()
			work(i)
		})
	}
	if workers.Wait(); len(panics) > 0 {
		panic(<-panics)
	}
}
