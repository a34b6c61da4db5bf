// Package serve offers a gateway to clients: to one on stdio, or to many over
// streamable HTTP.
package serve

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"math"
	"slices"
	"sync"
	"time"

	"nsx/internal/gateway"
	"nsx/internal/gateway/rpc"
	"nsx/internal/rawjson"
)

// stdioGrace is how long open requests have to finish after a signal. It is
// short, because the client kills next, and a call cut off should still be audited.
const stdioGrace = time.Second

// stdioLinks is how many connections a stateless client may have, one for each set of capabilities that it declares.
const stdioLinks = 4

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
	pool := g.NewPool(stdioLinks, math.MaxInt64)
	c := &client{database: databaseOf(g), session: g.Open(gateway.Caller{}, send), pool: pool, bridge: pool.NewBridge(rand.Text()), send: send, open: map[string]context.CancelFunc{}}
	patience, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(stdioGrace, giveUp) })()
	defer pool.Close()
	defer c.bridge.Close(patience)
	defer c.session.Close(patience)

	ended := make(chan error, 1)
	go func() { ended <- c.readMessages(in) }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return nil
	}
}

// client is the one on stdio. Each of its messages says whether it belongs to the session or is stateless.
type client struct {
	database *database
	session  *gateway.Session
	pool     *gateway.Pool
	bridge   *gateway.Bridge
	send     gateway.Sender
	// stateless is set while the client has made such a request and has begun no session.
	stateless, initialized bool

	mu sync.Mutex
	// open has the stateless requests, which a cancellation can name.
	open map[string]context.CancelFunc
}

func (c *client) readMessages(in io.Reader) error {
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
			c.send(rpc.Refusal(message, err))
			continue
		}
		c.receive(message)
	}
}

func (c *client) receive(message rpc.Message) {
	// A client whose handshake fails does not try again once the database is back.
	greets := message.Method == rpc.Initialize || message.Method == rpc.Discover
	switch {
	case message.IsRequest() && !greets && !c.database.isReady(context.Background()):
		c.send(rpc.NewError(message.ID, rpc.CodeInternal, "[nsx] "+databaseDown))
	case message.IsStateless() && (!c.initialized || message.Meta().Get(rpc.MetaCapabilities) != nil):
		c.stateless = !c.initialized
		c.request(message)
	case message.Method == rpc.Initialize:
		// The client has fallen back, and its server may not bear a second process.
		c.stateless, c.initialized = false, true
		c.pool.CloseIdle()
		c.session.Receive(message, gateway.Caller{}, c.send)
	case message.Method == rpc.Cancelled && c.withdraw(message):
	case !c.stateless:
		c.session.Receive(message, gateway.Caller{}, c.send)
	case message.IsRequest():
		c.request(message)
	default:
		go c.bridge.Notify(context.Background(), message, gateway.Caller{})
	}
}

func (c *client) request(request rpc.Message) {
	id := string(request.ID)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.open[id] != nil {
		go c.send(rpc.Refusal(request, gateway.ErrIDInUse))
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	c.open[id] = cancel
	// The id is free before the client hears the response, and so may use it again.
	free := sync.OnceFunc(func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.open, id)
	})
	answer := c.bridge.Begin(request, gateway.Caller{}, func(message rpc.Message) bool {
		if message.IsResponse() {
			free()
		}
		return c.send(message)
	})
	go func() {
		defer cancel()
		err := answer(ctx)
		free()
		if err != nil {
			c.send(rpc.Refusal(request, err))
		}
	}()
}

func (c *client) withdraw(notice rpc.Message) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	cancel := c.open[string(rawjson.Members(notice.Params).Get("requestId"))]
	if cancel != nil {
		cancel()
	}
	return cancel != nil
}
