package main

import "runtime/debug"

// heapFloor counts as live memory, so that a small run is not collected again and again while its heap
// grows. It is never touched, and so takes no memory itself: a run's peak is higher by at most its size.
var heapFloor []byte //nolint:unused // Only the collector looks at it.

// A large run leaves its garbage in bursts that outrun the collector, so that starts earlier than by default.
// A fix keeps more alive than a check, and so pays more for each collection.
const (
	gcPercentOfCheck = 80
	gcPercentOfFix   = 90
)

func init() {
	heapFloor = make([]byte, 44<<20)
	debug.SetGCPercent(gcPercentOfCheck)
}

func makeRoomForFix() { debug.SetGCPercent(gcPercentOfFix) }
