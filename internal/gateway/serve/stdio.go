// Package serve offers a gateway to clients: to one on stdio, or to many over
// streamable HTTP.
package serve

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"nsx/internal/gateway"
	"nsx/internal/gateway/rpc"
)

// stdioGrace is how long open requests have to finish after a signal. It is
// short, because the client kills next, and a call cut off should still be audited.
const stdioGrace = time.Second

var errTooLong = errors.New("it is larger than 16 MB")

// Stdio serves one client until its input or ctx ends. What it asked before is still answered.
func Stdio(ctx context.Context, g *gateway.Gateway, in io.Reader, out io.Writer) error {
	var writing sync.Mutex
	send := func(message rpc.Message) bool {
		writing.Lock()
		defer writing.Unlock()
		_, err := out.Write(append(slices.Clip(message.Raw), '\n'))
		return err == nil
	}
	session := g.Open(gateway.Caller{}, send)
	patience, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(stdioGrace, giveUp) })()
	defer session.Close(patience)

	ended := make(chan error, 1)
	go func() { ended <- readMessages(in, session, send) }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return nil
	}
}

func readMessages(in io.Reader, session *gateway.Session, send gateway.Sender) error {
	reader := bufio.NewReaderSize(in, 64<<10)
	for {
		line, err := rpc.ReadLine(reader, gateway.MaxRequestBytes)
		tooLong := errors.Is(err, rpc.ErrTooLong)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !tooLong:
			return err
		case len(bytes.TrimSpace(line)) == 0:
			continue
		}
		message, err := rpc.ParseStrict(line)
		if tooLong {
			err = errTooLong
		}
		if err != nil {
			send(rpc.Refusal(message, err))
			continue
		}
		session.Receive(message, gateway.Caller{}, send)
	}
}
