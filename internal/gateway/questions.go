package gateway

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/gateway/rpc"
	"nsx/internal/rawjson"
)

// questions are the requests that await the client's response: the server's,
// and the gateway's own. An id of the server never stands for one of the
// gateway's, so the server can neither answer nor pose as a request for approval.
type questions struct {
	standalone Sender
	// refuses is set for a request in whose course the client cannot be asked.
	refuses bool
	// mailbox, if set, ends in "-" and opens every id, so that an answer which reaches another replica finds its way here.
	mailbox string

	mu        sync.Mutex
	open      map[string]question
	abandoned bool
	// answeredAt is when the server last got an answer that it waited for.
	answeredAt time.Time
	// paused counts the calls that have given up their slot. Each open question of the server excuses one.
	paused int
}

// question has either a connection and the id that it was asked under there, or a channel.
type question struct {
	conn     *connection
	id       jsontext.Value
	response chan rpc.Message
	// excusesUntil is how long the question explains the server's silence.
	excusesUntil time.Time
}

// longestExcuse bounds the wait for a client that never answers.
const longestExcuse = 30 * time.Minute

var errNoClient = errors.New("the client cannot be reached")

func newQuestions(standalone Sender) *questions {
	return &questions{standalone: standalone, open: map[string]question{}}
}

// relay passes a message of the server on, with the request that it belongs to if it can.
func (q *questions) relay(conn *connection, message rpc.Message, related Sender) {
	switch {
	case message.IsRequest():
		asked := question{conn: conn, id: message.ID}
		if message.Method != rpc.Ping {
			asked.excusesUntil = time.Now().Add(longestExcuse)
		}
		id, ok := q.add(asked)
		if !ok {
			go asked.settle(context.Background(), failure(message, errNoClient))
			return
		}
		message = message.With("id", id)
	case message.Method == rpc.Cancelled:
		id := q.withdraw(conn, rawjson.Members(message.Params).Get("requestId"))
		if id == nil {
			return
		}
		message = aboutRequest(message, id)
	}
	if (related == nil || !related(message)) && !q.standalone(message) && message.IsRequest() {
		go q.answer(context.Background(), failure(message, errNoClient))
	}
}

// ask puts a request of the gateway's own to the client.
func (q *questions) ask(ctx context.Context, send Sender, method string, params jsontext.Value) (rpc.Message, error) {
	response := make(chan rpc.Message, 1)
	id, ok := q.add(question{response: response})
	if !ok {
		return rpc.Message{}, errNoClient
	}
	defer q.take(id)
	if !send(rpc.NewRequest(id, method, params)) {
		return rpc.Message{}, errNoClient
	}
	select {
	case message := <-response:
		return message, nil
	case <-ctx.Done():
		send(rpc.NewRequest(nil, rpc.Cancelled, rawjson.Object{{Name: "requestId", Value: id}}.JSON()))
		return rpc.Message{}, context.Cause(ctx)
	}
}

// add returns the id under which the client is to be asked.
func (q *questions) add(asked question) (jsontext.Value, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.abandoned || len(q.open) >= maxOpenRequests {
		return nil, false
	}
	id := asked.id
	if _, taken := q.open[rpc.Key(id)]; id == nil || taken || !canKeep(id) || q.mailbox != "" {
		id = rawjson.Encode(ownIDs + q.mailbox + rand.Text())
	}
	q.open[rpc.Key(id)] = asked
	return id, true
}

func (q *questions) take(id jsontext.Value) (question, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	asked, ok := q.open[rpc.Key(id)]
	delete(q.open, rpc.Key(id))
	if asked.excuses() {
		q.answeredAt = time.Now()
	}
	return asked, ok
}

// answer delivers the client's response, and reports whether anybody here waited for it.
func (q *questions) answer(ctx context.Context, response rpc.Message) bool {
	asked, ok := q.take(response.ID)
	if ok {
		asked.settle(ctx, response)
	}
	return ok
}

// mailboxIn returns the mailbox that the id of a question names, or "".
func mailboxIn(id jsontext.Value) string {
	rest, isOwn := strings.CutPrefix(rpc.Key(id), `"`+ownIDs)
	if mailbox, _, found := strings.Cut(rest, "-"); isOwn && found {
		return mailbox + "-"
	}
	return ""
}

func (asked question) settle(ctx context.Context, response rpc.Message) {
	if asked.conn == nil {
		asked.response <- response
		return
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	_ = asked.conn.Send(ctx, response.With("id", asked.id)) // the request that led to the question reports a lost server
}

// withdraw forgets a question that the server took back, and returns the id that the client knows it by.
func (q *questions) withdraw(conn *connection, id jsontext.Value) jsontext.Value {
	q.mu.Lock()
	defer q.mu.Unlock()
	for known, asked := range q.open {
		if asked.conn == conn && rpc.Key(asked.id) == rpc.Key(id) {
			delete(q.open, known)
			return jsontext.Value(known)
		}
	}
	return nil
}

// serverLastWaited returns the latest moment at which the server was waiting for the client.
func (q *questions) serverLastWaited() time.Time {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.awaited() > 0 {
		return time.Now()
	}
	return q.answeredAt
}

// pauseCall reports whether one more call can be taken to wait for the client, and counts it if so.
func (q *questions) pauseCall() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.paused >= q.awaited() {
		return false
	}
	q.paused++
	return true
}

// staysPaused reports whether there is still a question for each paused call.
func (q *questions) staysPaused() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.paused <= q.awaited()
}

func (q *questions) resumeCall() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.paused--
}

// awaited counts the answers that the server waits for.
func (q *questions) awaited() (count int) {
	for _, asked := range q.open {
		if asked.excuses() {
			count++
		}
	}
	return count
}

func (asked question) excuses() bool {
	return time.Now().Before(asked.excusesUntil) && !asked.conn.Lost()
}

// forget drops the questions of a connection that is closing.
func (q *questions) forget(conn *connection) {
	q.mu.Lock()
	defer q.mu.Unlock()
	maps.DeleteFunc(q.open, func(_ string, asked question) bool { return asked.conn == conn })
}

// abandon fails every question, now and from now on.
func (q *questions) abandon() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.abandoned = true
	for _, asked := range q.open {
		go asked.settle(context.Background(), rpc.NewError(nil, rpc.CodeInternal, "[nsx] "+errNoClient.Error()))
	}
	clear(q.open)
}
