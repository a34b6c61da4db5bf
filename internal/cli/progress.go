package cli

import (
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"nsx/internal/guard"
	"nsx/internal/op"
	"nsx/internal/table"
)

// progress turns a spinner on a terminal once work has taken a noticeable time.
type progress struct {
	doing atomic.Pointer[string]
	// stop wipes the line. Call it before printing anything.
	stop func()
}

func (p *progress) follow(next guard.Next) { p.doing.Store(new(table.Line(next.Doing(), 0))) }

// stopBeforeUseOf keeps the spinner out of what a person types, and off the line of a question or a warning.
func (p *progress) stopBeforeUseOf(shell *op.Shell) {
	confirm, warn := shell.Confirm, shell.Warn
	shell.Confirm = func(change string) error {
		p.stop()
		return confirm(change)
	}
	shell.Warn = func(note string) {
		p.stop()
		warn(note)
	}
	if shell.AtTerminal {
		shell.Stdin = typedInput{Reader: shell.Stdin, beforeRead: p.stop}
	}
}

type typedInput struct {
	io.Reader
	beforeRead func()
}

func (t typedInput) Read(into []byte) (int, error) {
	t.beforeRead()
	return t.Reader.Read(into)
}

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
		spinner := progressbar.NewOptions(-1, progressbar.OptionSetWriter(unescaped(cmd.ErrOrStderr())),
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
