package upstream_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"testing"
	"time"

	"nsx/internal/gateway/rpc"
	"nsx/internal/gateway/upstream"
	"nsx/internal/rawjson"
)

const roleVariable = "NSX_TEST_SERVER"

// TestMain doubles as the server.
func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "answers once":
		input := bufio.NewScanner(os.Stdin)
		input.Scan()
		fmt.Print("starting\r\n" + `{"jsonrpc":"2.0","id":1,"result":{}}` + "\r\n")
		input.Scan()
		os.Exit(3)
	case "deaf":
		signal.Ignore(syscall.SIGTERM)
		fmt.Println(`{"jsonrpc":"2.0","method":"ready"}`)
		time.Sleep(time.Hour)
	default:
		m.Run()
	}
}

func start(t *testing.T, role string, listen upstream.Listener) upstream.Conn {
	command := upstream.Command{Args: os.Args[:1], Env: append(os.Environ(), roleVariable+"="+role)}
	conn, err := command.Connect(listen, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Close)
	return conn
}

func TestAProcessThatEndsSaysHow(t *testing.T) {
	conn := start(t, "answers once", nil)
	request := rpc.NewRequest([]byte("1"), "ping", []byte("{}"))
	if response, err := conn.Start(t.Context(), request, nil)(); err != nil || response.Result == nil {
		t.Fatalf("got %s, %v", response.Raw, err)
	}
	_, err := conn.Start(t.Context(), request, nil)()
	if !strings.Contains(fmt.Sprint(err), "connection closed: the server ended (exit status 3)") || !conn.Lost() {
		t.Errorf("got %v", err)
	}
}

func TestAProcessThatNeitherReadsNorEndsHoldsNobodyUp(t *testing.T) {
	ready := make(chan rpc.Message, 1)
	conn := start(t, "deaf", func(message rpc.Message) { ready <- message })
	<-ready
	ctx, cancel := context.WithCancel(t.Context())
	moreThanAPipeHolds := rawjson.Encode([]string{strings.Repeat("x", 4<<20)})
	wait := conn.Start(ctx, rpc.NewRequest([]byte("1"), "ping", moreThanAPipeHolds), nil)
	cancel()
	if _, err := wait(); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	conn.Close()
}
