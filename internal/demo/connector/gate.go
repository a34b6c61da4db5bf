package connector

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/demo/record"
	"nsx/internal/netsuite/tool"
)

// gate logs calls and brings about the faults that the options ask for, counting them down.
type gate struct {
	mu sync.Mutex
	Options
	inFlight int
	counts   Counts
	late     lateWrites
}

// Counts is what a connector has been asked so far.
type Counts struct {
	Calls int `json:"calls"`
	// MostInFlight is the most calls that were ever under way at once, with those refused as too many.
	MostInFlight int `json:"most_in_flight"`
	// Writes are those that were carried out.
	Writes int `json:"writes"`
}

// Counts returns the counts so far.
func (c *Connector) Counts() Counts {
	c.gate.mu.Lock()
	defer c.gate.mu.Unlock()
	return c.gate.counts
}

func (g *gate) countWrite() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.counts.Writes++
}

func (g *gate) log(name string, arguments jsontext.Value) error {
	if g.Log == nil {
		return nil
	}
	line, err := json.Marshal(object{[]string{"tool", "arguments"}, []any{name, arguments}},
		jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	_, err = g.Log.Write(append(line, '\n'))
	return err
}

func (g *gate) pass(ctx context.Context, t Tool, run func() (any, error)) (any, error) {
	defer g.enter(-1)
	if crowded := g.enter(1) > g.Concurrency && g.Concurrency > 0; g.due(&g.RateLimit) || crowded {
		if t.overREST {
			return nil, &record.Error{Status: http.StatusTooManyRequests, Code: "CONCURRENCY_LIMIT_EXCEEDED", Detail: "Concurrent request limit exceeded. Request blocked."}
		}
		return nil, errTooMany
	}
	select {
	case <-time.After(g.Latency):
	case <-ctx.Done():
		return nil, errTimedOut
	}
	if tool.Changes(t.Name) {
		return g.write(run)
	}
	if g.due(&g.TimeOuts) {
		return nil, errTimedOut
	}
	return run()
}

// write loses the outcome of a write that is to time out, whether that is success or a refusal.
func (g *gate) write(run func() (any, error)) (any, error) {
	if !g.due(&g.WriteTimeOuts) {
		return run()
	}
	commit := func() { _, _ = run() }
	if g.CommitAfter > 0 {
		g.late.add(g.CommitAfter, commit)
		return tooSlow(), nil
	}
	commit()
	return nil, errTimedOut
}

// enter changes the number of calls in flight and returns it.
func (g *gate) enter(calls int) int {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.inFlight += calls
	g.counts.Calls += max(calls, 0)
	g.counts.MostInFlight = max(g.counts.MostInFlight, g.inFlight)
	return g.inFlight
}

// due takes one from a count of faults to come, if any is left.
func (g *gate) due(left *int) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	*left--
	return *left >= 0
}

// errorPayload wraps an error as the connector does: a refusal by the REST
// service as JSON inside a string, and anything else as its bare text.
func errorPayload(err error) any {
	refusal, ok := errors.AsType[*record.Error](err)
	if !ok {
		return object{[]string{"error"}, []any{err.Error()}}
	}
	section := map[int]string{
		http.StatusBadRequest:      "rfc9110.html#section-15.5.1",
		http.StatusForbidden:       "rfc9110.html#section-15.5.4",
		http.StatusNotFound:        "rfc9110.html#section-15.5.5",
		http.StatusTooManyRequests: "rfc6585.html#section-4",
	}[refusal.Status]
	details := []object{{[]string{"detail", "o:errorCode"}, []any{refusal.Detail, refusal.Code}}}
	problem, _ := json.Marshal(object{ // strings and numbers always marshal
		[]string{"type", "title", "status", "o:errorDetails"},
		[]any{"https://www.rfc-editor.org/rfc/" + section, http.StatusText(refusal.Status), refusal.Status, details},
	}, jsontext.AllowInvalidUTF8(true))
	return object{[]string{"success", "error"}, []any{false, fmt.Sprintf("HTTP %d: %s", refusal.Status, problem)}}
}

func required(argument string) error {
	return errors.New("Invalid " + argument + ": Value is required.")
}
