package cli

import (
	"runtime"
	"runtime/debug"
)

// deferCollection puts off the first garbage collection until the heap is 32 MB.
// Most hooks end before that, and collecting would cost as much as their work.
func deferCollection() {
	const eightfold = 800 // of the 4 MB at which Go first collects
	usual := debug.SetGCPercent(eightfold)
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

// collectLessOften has a gateway's small heap count as 10 MB larger, until stop is called. Go would
// otherwise collect every few calls. A higher GOGC would do that too, but multiply a large heap.
func collectLessOften() (stop func()) {
	neverTouched := make([]byte, 10<<20)
	return func() { runtime.KeepAlive(neverTouched) }
}
