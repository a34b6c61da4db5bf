package connector

import (
	"sync"
	"time"
)

// lateWrites holds the writes that were reported as failed and are yet to be committed.
type lateWrites struct {
	mu      sync.Mutex
	waiting []lateWrite
}

type lateWrite struct {
	timer *time.Timer
	// commit does its work once, however often it is called.
	commit func()
}

func (l *lateWrites) add(delay time.Duration, write func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	commit := sync.OnceFunc(write)
	l.waiting = append(l.waiting, lateWrite{time.AfterFunc(delay, commit), commit})
}

// flush commits all that still waits, in the order in which it came.
func (l *lateWrites) flush() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, write := range l.waiting {
		write.timer.Stop()
		write.commit()
	}
	l.waiting = nil
}

// CommitLateWrites commits the writes that wait for Options.CommitAfter, and returns when they can be read.
func (c *Connector) CommitLateWrites() { c.gate.late.flush() }

// tooSlow is NetSuite's answer to a write that it may yet commit.
func tooSlow() object {
	const message = "The host you are trying to connect to has exceeded the maximum allowed response time."
	return object{[]string{"success", "error"}, []any{false, message}}
}
