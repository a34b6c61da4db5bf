package cli

import (
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
)

// showProgress turns a spinner on a terminal once work has taken a noticeable
// time. Call stop before printing anything: it wipes the line.
func showProgress(cmd *cobra.Command, doing string) (stop func()) {
	if !isTerminal(cmd.ErrOrStderr()) {
		return func() {}
	}
	const patience, frame = 500 * time.Millisecond, 100 * time.Millisecond
	done := make(chan struct{})
	var spinning sync.WaitGroup
	spinning.Go(func() {
		select {
		case <-done:
			return
		case <-time.After(patience):
		}
		spinner := progressbar.NewOptions(-1, progressbar.OptionSetWriter(cmd.ErrOrStderr()), progressbar.OptionSetDescription(doing),
			progressbar.OptionSpinnerType(9), progressbar.OptionSetSpinnerChangeInterval(0))
		for {
			_ = spinner.Add(1) // a spinner that cannot be drawn must not stop the work
			select {
			case <-done:
				_ = spinner.Clear()
				return
			case <-time.After(frame):
			}
		}
	})
	return func() {
		close(done)
		spinning.Wait()
	}
}
