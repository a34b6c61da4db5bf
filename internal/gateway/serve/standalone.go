package serve

import (
	"slices"
	"sync"

	"nsx/internal/gateway/rpc"
)

// longestBacklog is how many messages wait for a client that has no stream open.
const longestBacklog = 64

// standalone carries what belongs to no request, on the newest of the client's GET streams.
type standalone struct {
	mu      sync.Mutex
	streams []*reply
	backlog []rpc.Message
}

func (s *standalone) send(message rpc.Message) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, stream := range slices.Backward(s.streams) {
		if stream.send(message) {
			return true
		}
	}
	if len(s.backlog) == longestBacklog {
		return false
	}
	s.backlog = append(s.backlog, message)
	return true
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
