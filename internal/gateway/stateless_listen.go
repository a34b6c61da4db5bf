package gateway

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"nsx/internal/gateway/rpc"
	"nsx/internal/rawjson"
)

// changes are those that a client asks to hear of, or that the server can tell.
type changes struct {
	Tools     bool     `json:"toolsListChanged,omitzero"`
	Prompts   bool     `json:"promptsListChanged,omitzero"`
	Resources bool     `json:"resourcesListChanged,omitzero"`
	URIs      []string `json:"resourceSubscriptions,omitempty"`
}

func (c changes) include(message rpc.Message) bool {
	switch message.Method {
	case rpc.ToolsChanged:
		return c.Tools
	case rpc.PromptsChanged:
		return c.Prompts
	case rpc.ResourcesChanged:
		return c.Resources
	}
	return message.Method == rpc.ResourceUpdated && slices.Contains(c.URIs, rawjson.Members(message.Params).Text("uri"))
}

// listen answers subscriptions/listen, which stays open and carries changes. It takes over a link that has been taken.
func (b *Bridge) listen(ctx context.Context, link *pooledLink, request rpc.Message, send Sender) rpc.Message {
	defer b.pool.giveBack(link)
	var wanted changes
	if json.Unmarshal(rawjson.Members(request.Params).Get("notifications"), &wanted) != nil || len(wanted.URIs) > maxOpenRequests {
		return rpc.NewError(request.ID, rpc.CodeInvalidParams, "[nsx] The request needs the object notifications, with at most 1,024 resources.")
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(b.stopping, cancel)()
	if _, err := link.greet(ctx); err != nil {
		return failure(request, err)
	}
	offers := func(kind, what string) bool {
		return rawjson.Members(rawjson.Members(link.serverSaid("capabilities")).Get(kind)).Get(what).Kind() == 't'
	}
	agreed := changes{
		Tools:     wanted.Tools && offers("tools", "listChanged"),
		Prompts:   wanted.Prompts && offers("prompts", "listChanged"),
		Resources: wanted.Resources && offers("resources", "listChanged"),
	}
	if offers("resources", "subscribe") {
		agreed.URIs = wanted.URIs
	}

	// Changes are heard from before the server is asked for them, and passed on after the acknowledgement.
	heard := make(chan rpc.Message, maxOpenRequests)
	offered := agreed
	listener := newQuestions(func(message rpc.Message) bool {
		if offered.include(message) {
			select {
			case heard <- message:
			default: // a client that has stopped reading must not hold up the server
			}
		}
		return true
	})
	listener.refuses = true
	link.audience.join(listener)
	defer link.audience.leave(listener)
	agreed.URIs = link.subscriptions.add(ctx, link.link, agreed.URIs)
	defer link.subscriptions.remove(b.stopping, link.link, agreed.URIs)

	pass := func(message rpc.Message) { send(message.WithMeta(rpc.MetaSubscription, request.ID)) }
	pass(rpc.NewRequest(nil, rpc.Listening, rawjson.Object{}.With("notifications", rawjson.Encode(agreed)).JSON()))
	for open := agreed.Tools || agreed.Prompts || agreed.Resources || len(agreed.URIs) > 0; open; {
		select {
		case message := <-heard:
			pass(message)
		case <-ctx.Done():
			open = false
		}
	}
	ended := rawjson.Object{}.With("_meta", rawjson.Object{}.With(rpc.MetaSubscription, request.ID).JSON())
	return asStateless(request.Method, rpc.NewResult(request.ID, ended.JSON()), link.link)
}

// subscriptions counts the listeners of each resource on a link, so that one who leaves ends nobody else's.
type subscriptions struct {
	mu        sync.Mutex
	listeners map[string]int
}

// add returns the resources that the server agreed to.
func (s *subscriptions) add(ctx context.Context, link *link, uris []string) (agreed []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.listeners == nil {
		s.listeners = map[string]int{}
	}
	for _, uri := range uris {
		if response, err := link.request(ctx, aboutResource(rpc.Subscribe, uri)); err == nil && !response.Failed() {
			s.listeners[uri]++
			agreed = append(agreed, uri)
		}
	}
	return agreed
}

func (s *subscriptions) remove(ctx context.Context, link *link, uris []string) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, uri := range uris {
		if s.listeners[uri]--; s.listeners[uri] == 0 {
			delete(s.listeners, uri)
			_, _ = link.request(ctx, aboutResource(rpc.Unsubscribe, uri)) // changes that still come reach nobody
		}
	}
}

func aboutResource(method, uri string) outgoing {
	return outgoing{request: rpc.NewRequest(nil, method, rawjson.Object{}.With("uri", rawjson.Encode(uri)).JSON())}
}
