package cli

import (
	"sync"
	"sync/atomic"
	"time"

	"nsx/internal/guard"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
)

// progress turns a spinner on a terminal once work has taken a noticeable time.
type progress struct {
	doing atomic.Pointer[string]
	// stop wipes the line. Call it before printing anything.
	stop func()
}

func (p *progress) follow(next guard.Next) { p.doing.Store(new(next.Doing())) }

func startProgress(cmd *cobra.Command) *progress {
	p := &progress{stop: func() {}}
	if !isTerminal(cmd.ErrOrStderr()) {
		return p
	}
	const patience, frame = 500 * time.Millisecond, 100 * time.Millisecond
	p.doing.Store(new("Working"))
	done := make(chan struct{})
	var spinning sync.WaitGroup
	spinning.Go(func() {
		select {
		case <-done:
			return
		case <-time.After(patience):
		}
		spinner := progressbar.NewOptions(-1, progressbar.OptionSetWriter(cmd.ErrOrStderr()),
			progressbar.OptionSpinnerType(9), progressbar.OptionSetSpinnerChangeInterval(0))
		for {
			spinner.Describe(*p.doing.Load())
			_ = spinner.Add(1) // a spinner that cannot be drawn must not stop the work
			select {
			case <-done:
				_ = spinner.Clear()
				return
			case <-time.After(frame):
			}
		}
	})
	p.stop = sync.OnceFunc(func() {
		close(done)
		spinning.Wait()
	})
	return p
}
