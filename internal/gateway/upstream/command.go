package upstream

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/gateway/rpc"
	"nsx/internal/rawjson"
)

// Command is a server that speaks on stdio. Each connection is a process.
type Command struct {
	Args   []string
	Env    []string
	Stderr io.Writer
}

// exitGrace is how long a process has to end after its input does, and again after SIGTERM.
const exitGrace = time.Second

// Connect starts the process.
func (c Command) Connect(listen Listener, log *slog.Logger) (Conn, error) {
	running, terminate := context.WithCancel(context.Background())
	cmd := exec.CommandContext(running, c.Args[0], c.Args[1:]...)
	setApart(cmd)
	cmd.Cancel = func() error { return signalAll(cmd.Process, syscall.SIGTERM) }
	// Wait also gives up on the output after this long, which a grandchild may hold open.
	cmd.WaitDelay = exitGrace
	output, stdout := io.Pipe()
	cmd.Env, cmd.Stdout, cmd.Stderr = c.Env, stdout, c.Stderr
	input, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		terminate()
		return nil, fmt.Errorf("could not reach the MCP server: %w; check the command after -- in the gateway's entry", err)
	}
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = cmd.Wait() // the state says how it ended
		if running.Err() != nil {
			_ = signalAll(cmd.Process, syscall.SIGKILL) // this fails if no child process is left, which is usual
		}
		stdout.CloseWithError(fmt.Errorf("the server ended (%v)", cmd.ProcessState))
	}()
	return NewStream(output, input, listen, log, func() {
		defer terminate()
		defer time.AfterFunc(exitGrace, terminate).Stop()
		input.Close()
		<-exited
	}), nil
}

// stream is a connection on which each message is a line.
type stream struct {
	listen Listener
	outbox chan []byte
	stop   func()
	alive  context.Context
	lose   context.CancelCauseFunc

	mu      sync.Mutex
	waiting []*waiter
}

type waiter struct {
	key      string
	request  rpc.Message
	related  Listener
	response chan rpc.Message
}

// NewStream returns a connection over a pair of pipes. Close calls stop, which must end both.
func NewStream(output io.ReadCloser, input io.Writer, listen Listener, log *slog.Logger, stop func()) Conn {
	s := &stream{listen: listen, outbox: make(chan []byte), stop: sync.OnceFunc(stop)}
	s.alive, s.lose = context.WithCancelCause(context.Background())
	go s.read(output, log)
	go s.write(input)
	return s
}

func (s *stream) read(output io.ReadCloser, log *slog.Logger) {
	defer s.stop()
	defer output.Close()
	reader := bufio.NewReaderSize(output, 64<<10)
	for {
		line, err := rpc.ReadLine(reader, maxMessageBytes)
		if errors.Is(err, rpc.ErrTooLong) {
			err = errTooLarge
		}
		if err != nil {
			s.lose(closed(err))
			return
		}
		each(line, log, s.route)
	}
}

// write has a goroutine of its own, so that a server that stops reading blocks no caller for good.
func (s *stream) write(input io.Writer) {
	for {
		select {
		case line := <-s.outbox:
			if _, err := input.Write(append(slices.Clip(line), '\n')); err != nil {
				s.stop() // the reader then reports how the server ended
			}
		case <-s.alive.Done():
			return
		}
	}
}

func (s *stream) route(message rpc.Message) {
	to := s.addressee(message)
	switch {
	case to != nil && message.IsResponse():
		s.forget(to)
		to.response <- message
	case to != nil:
		to.related(message)
	case !message.IsResponse():
		s.listen(message)
	}
}

// addressee finds the request that a message belongs to. Only responses and
// progress say so; the rest goes with the latest, to arrive before its response.
func (s *stream) addressee(message rpc.Message) *waiter {
	matches := func(*waiter) bool { return true }
	switch {
	case message.IsResponse():
		key := rpc.Key(message.ID)
		matches = func(w *waiter) bool { return w.key == key }
	case message.Method == rpc.Progress:
		key := rpc.Key(progressToken(message))
		matches = func(w *waiter) bool { return rpc.Key(w.request.ProgressToken()) == key }
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range slices.Backward(s.waiting) {
		if matches(w) {
			return w
		}
	}
	return nil
}

func progressToken(notification rpc.Message) jsontext.Value {
	return rawjson.Members(notification.Params).Get("progressToken")
}

func (s *stream) forget(done *waiter) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waiting = slices.DeleteFunc(s.waiting, func(w *waiter) bool { return w == done })
}

func (s *stream) Start(ctx context.Context, request rpc.Message, related Listener) func() (rpc.Message, error) {
	w := &waiter{key: rpc.Key(request.ID), request: request, related: related, response: make(chan rpc.Message, 1)}
	s.mu.Lock()
	s.waiting = append(s.waiting, w)
	s.mu.Unlock()
	_ = s.Send(ctx, request) // whatever stops the send also ends the wait below
	return func() (rpc.Message, error) {
		defer s.forget(w)
		select {
		case response := <-w.response:
			return response, nil
		case <-ctx.Done():
			return rpc.Message{}, context.Cause(ctx)
		case <-s.alive.Done():
		}
		// A server may have answered just before it ended.
		if len(w.response) > 0 {
			return <-w.response, nil
		}
		return rpc.Message{}, context.Cause(s.alive)
	}
}

func (s *stream) Send(ctx context.Context, message rpc.Message) error {
	select {
	case s.outbox <- message.Raw:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-s.alive.Done():
		return context.Cause(s.alive)
	}
}

func (s *stream) Lost() bool { return s.alive.Err() != nil }

func (s *stream) Close() {
	s.stop()
	s.lose(closed(errors.New("the gateway let go of it")))
}
