package main

import "runtime/debug"

// heapFloor counts as live memory, so that a small run is not collected again and again while its heap
// grows. It is never touched, and so takes no memory itself: a run's peak is higher by at most its size.
var heapFloor []byte //nolint:unused // Only the collector looks at it.

func init() {
	heapFloor = make([]byte, 44<<20)
	// A large run leaves its garbage in bursts that outrun the collector, so that starts earlier than by default.
	debug.SetGCPercent(90)
}
