package gateway

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"
)

var errSilent = errors.New("the server timed out")

// watchdog ends a request about which the server stays silent for too long.
type watchdog struct{ reset, stop func() }

func (l *link) watch(ctx context.Context) (context.Context, watchdog) {
	ctx, cancel := context.WithCancelCause(ctx)
	timeout := l.gateway.Timeout
	// The timer resets itself, so it is stored before it is given its real time.
	var timer atomic.Pointer[time.Timer]
	reset := func() { timer.Load().Reset(timeout) }
	timer.Store(time.AfterFunc(time.Hour, func() {
		// A server that waits for the user is not hanging, and has its full time once they have answered.
		if left := timeout - time.Since(l.audience.serverLastWaited()); left > 0 && ctx.Err() == nil {
			timer.Load().Reset(left)
			return
		}
		cancel(fmt.Errorf("%w after %v", errSilent, timeout))
	}))
	reset()
	return ctx, watchdog{reset, func() {
		timer.Load().Stop()
		cancel(nil)
	}}
}
