package serve

import (
	"context"
	"slices"
	"sync"

	"nsx/internal/gateway/rpc"
	"nsx/internal/gateway/shared"
)

// longestBacklog is how many messages wait for a client that has no stream open.
const longestBacklog = 64

// standalone carries what belongs to no request, on the newest of the client's GET streams.
type standalone struct {
	// mail is set if the stream may be open on another replica, which then listens at address.
	mail    *shared.Mail
	address string

	mu      sync.Mutex
	streams []*reply
	backlog []rpc.Message
}

func (s *standalone) send(message rpc.Message) bool {
	if s.sendHere(message) {
		return true
	}
	if s.mail == nil {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), ioTimeout)
	defer cancel()
	return s.mail.Post(ctx, s.address, message) == nil
}

func (s *standalone) sendHere(message rpc.Message) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, stream := range slices.Backward(s.streams) {
		if stream.send(message) {
			return true
		}
	}
	if s.mail != nil || len(s.backlog) == longestBacklog {
		return false
	}
	s.backlog = append(s.backlog, message)
	return true
}

// collect passes on to a stream what other replicas have for the client, until ctx ends.
func (s *standalone) collect(ctx context.Context, stream *reply) {
	posted := make(chan rpc.Message, longestBacklog)
	defer s.mail.Listen(s.address, func(message rpc.Message) {
		select {
		case posted <- message:
		default: // as for a client with no stream
		}
	})()
	for {
		select {
		case message := <-posted:
			stream.send(message)
		case <-ctx.Done():
			return
		}
	}
}

func (s *standalone) attach(stream *reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.backlog = slices.DeleteFunc(s.backlog, stream.send)
	s.streams = append(s.streams, stream)
}

func (s *standalone) detach(stream *reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.streams = slices.DeleteFunc(s.streams, func(open *reply) bool { return open == stream })
}
