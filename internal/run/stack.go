package run

// GrowStack gives a new goroutine the stack that a guarded call needs. Left to
// itself it doubles the stack several times, and moves a deep one each time.
//
//go:noinline
func GrowStack() {
	var room [40 << 10]byte
	keep(room[:])
}

//go:noinline
func keep([]byte) {}
