package gateway

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/gateway/rpc"
	"nsx/internal/rawjson"
)

// statelessCall is a stateless request at the server. If the server asks the client
// something meanwhile, the client gets that as input_required, and the call waits for its next try.
type statelessCall struct {
	bridge  *Bridge
	link    *pooledLink
	session *Session
	request rpc.Message
	// begin sends the request on, and end closes the session. Each acts once.
	begin, end func()
	// news is signalled when the response or a question has come.
	news chan struct{}

	mu       sync.Mutex
	response rpc.Message
	// asked are the server's questions that the client has yet to be shown.
	asked []rpc.Message
	// try is the client's request that is now open, and send its way back. It is nil between tries.
	try  rpc.Message
	send Sender
}

// newCall takes over a link that has been taken.
func (b *Bridge) newCall(link *pooledLink, request rpc.Message, caller Caller, round *round) *statelessCall {
	c := &statelessCall{bridge: b, link: link, request: inSession(request), news: make(chan struct{}, 1)}
	questions := newQuestions(c.hear)
	questions.refuses = !mayAsk(request)
	c.session = b.pool.join(link, sessionID(b.realm, link.key), questions)
	c.session.round = round
	c.begin = sync.OnceFunc(func() { c.session.Receive(c.request, caller, c.hear) })
	b.work.Add(1) // the request that leads here is counted already, so Close is still waiting
	unwatch := context.AfterFunc(b.stopped, func() { c.session.stop(ErrStopped) })
	c.end = sync.OnceFunc(func() {
		defer b.work.Done()
		defer unwatch()
		c.session.Close(b.stopped)
	})
	return c
}

// hear takes what the session has for the client.
func (c *statelessCall) hear(message rpc.Message) bool {
	c.mu.Lock()
	try, send := c.try, c.send
	switch {
	case message.IsResponse():
		c.response = message
	case message.IsRequest():
		c.asked = append(c.asked, message)
	case message.Method == rpc.Cancelled:
		key := rpc.Key(rawjson.Members(message.Params).Get("requestId"))
		c.asked = slices.DeleteFunc(c.asked, func(asked rpc.Message) bool { return rpc.Key(asked.ID) == key })
	default:
		c.mu.Unlock()
		if send != nil {
			c.notify(message, try, send)
		}
		return true
	}
	c.mu.Unlock()
	select {
	case c.news <- struct{}{}:
	default:
	}
	return true
}

// notify passes on a notification that this try has asked for. Changes go to subscriptions.
func (c *statelessCall) notify(message, try rpc.Message, send Sender) {
	switch {
	case isChange(message):
	case message.Method == rpc.Log && !c.link.logs.wants(try, message):
	case message.Method != rpc.Progress:
		send(message)
	case try.ProgressToken() != nil:
		send(underToken(message, try.ProgressToken()))
	}
}

func (c *statelessCall) attend(try rpc.Message, send Sender) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.try, c.send = try, send
}

// await serves one try of the client: it returns the response, or the server's questions.
func (c *statelessCall) await(ctx context.Context, try rpc.Message, send Sender) rpc.Message {
	c.attend(try, send)
	if try.Meta().Get(rpc.MetaLogLevel) != nil {
		c.link.logs.ask(ctx, c.link.link)
	}
	for {
		c.mu.Lock()
		response, asked := c.response, c.asked
		c.asked = nil
		c.mu.Unlock()
		if response.Raw != nil {
			c.attend(rpc.Message{}, nil)
			c.end()
			return asStateless(c.request.Method, response, c.link.link)
		}
		// What the server asked before this request, such as for the roots, is answered before it leaves.
		if len(asked) > 0 {
			c.attend(rpc.Message{}, nil)
			return asStateless("", c.wait(asked), c.link.link)
		}
		c.begin()
		select {
		case <-c.news:
		case <-ctx.Done():
			c.withdraw()
			return failure(try, context.Cause(ctx))
		}
	}
}

func (c *statelessCall) withdraw() {
	c.attend(rpc.Message{}, nil)
	c.session.withdraw(rpc.NewRequest(nil, rpc.Cancelled, rawjson.Object{{Name: "requestId", Value: c.request.ID}}.JSON()))
	go c.end() // the guard may still have to record what became of the call
}

// wait returns the server's questions, and has the call go on when a try brings their answers.
func (c *statelessCall) wait(asked []rpc.Message) rpc.Message {
	state, requests := waitingState+rand.Text(), rawjson.Object{}
	for _, question := range asked {
		requests = append(requests, inputRequest(inputName(question), question.Method, question.Params))
	}
	tries := make(chan rpc.Message, 1)
	stop := c.bridge.pool.mail.Listen(waitingAddress(state, c.session.round.binding), func(try rpc.Message) {
		select {
		case tries <- try:
		default:
		}
	})
	go func() {
		select {
		case try := <-tries:
			stop()
			c.resume(try, asked)
		case <-time.After(longestExcuse):
			stop()
			c.withdraw()
		case <-c.bridge.stopping.Done():
			stop()
			c.end()
		}
	}()
	return inputRequired(jsontext.Value("null"), state, requests)
}

// inputName is a question's key in inputRequests and in inputResponses.
func inputName(question rpc.Message) string { return "server-" + digest(rpc.Key(question.ID))[:12] }

// resume gives the server its answers, and serves the try that brought them.
func (c *statelessCall) resume(try rpc.Message, asked []rpc.Message) {
	c.bridge.serveForwarded(try, func(ctx context.Context, send Sender) rpc.Message {
		c.attend(try, send)
		answers := rawjson.Members(rawjson.Members(try.Params).Get("inputResponses"))
		for _, question := range asked {
			response := failure(question, errNoClient)
			if answer := answers.Get(inputName(question)); answer != nil {
				response = rpc.NewResult(question.ID, answer)
			}
			c.session.questions.answer(ctx, response)
		}
		return c.await(ctx, try, send)
	})
}
