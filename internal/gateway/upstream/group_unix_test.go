//go:build unix

package upstream_test

import (
	"io"
	"log/slog"
	"os"
	"testing"

	"nsx/internal/gateway/rpc"
	"nsx/internal/gateway/upstream"
)

func TestAHungServerEndsWithItsLauncher(t *testing.T) {
	stillRunning, stderr, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer stillRunning.Close()
	ready := make(chan rpc.Message, 1)
	launcher := upstream.Command{Args: []string{"/bin/sh", "-c", `"$0"; exit`, os.Args[0]}, Env: []string{roleVariable + "=deaf"}, Stderr: stderr}
	conn, err := launcher.Connect(func(message rpc.Message) { ready <- message }, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	stderr.Close()
	<-ready
	conn.Close()
	// The pipe ends only when the last process that holds it has.
	if _, err := io.ReadAll(stillRunning); err != nil {
		t.Error(err)
	}
}
