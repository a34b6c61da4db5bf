// Package connector answers the tools of NetSuite's AI Connector from the
// sample company, with the real connector's envelopes, errors and silent traps.
package connector

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/demo/company"
	"nsx/internal/demo/query"
	"nsx/internal/netsuite/tool"
)

// Options switch on what tests need. The zero value is a healthy connector.
type Options struct {
	// Company is one of company.Names, and Halvermoor if empty.
	Company string
	// Seed chooses among the company's possible books. 0 stands for company.Seed.
	Seed uint64
	// RateLimit is how many calls, from the first, are refused as too many.
	RateLimit int
	// Concurrency, unless 0, is how many calls may be in flight before more are refused.
	Concurrency int
	// Latency is added to every call that is let in.
	Latency time.Duration
	// TimeOuts is how many reads, from the first, time out.
	TimeOuts int
	// WriteTimeOuts is how many writes, from the first, are carried out and then time out.
	WriteTimeOuts int
	// CommitAfter, unless 0, makes those writes fail first, in NetSuite's words, and be carried out
	// this much later. A test can give an hour and call CommitLateWrites when it is ready.
	CommitAfter time.Duration
	// UnstablePages makes the pages of a query without ORDER BY overlap and skip rows, as they may in NetSuite.
	UnstablePages bool
	// HiddenTables are the tables that the role cannot see.
	HiddenTables []string
	// Falsify names the assumptions of nsx that are untrue here, from among [Falsifiable].
	Falsify []string
	// Log gets one line of JSON, {"tool", "arguments"}, for each call received.
	Log io.Writer
}

// Connector is one account. It is safe for concurrent use, and keeps what is written in memory.
type Connector struct {
	options Options
	gate    gate
	// Company returns the books, which the first call generates. Writes change them.
	Company func() *company.Company

	// working makes calls take turns, and guards the rest.
	working sync.Mutex
	// user is who makes the call whose turn it is, and engine has the tables of their role.
	user    User
	engine  *query.Engine
	engines map[int]*query.Engine
}

// New returns a connector. Using it panics if the options name a company that does not exist.
func New(options Options) *Connector {
	generate := func() *company.Company {
		books, err := company.New(cmp.Or(options.Company, company.Halvermoor), cmp.Or(options.Seed, company.Seed))
		if err != nil {
			panic(err)
		}
		options.alterCompany(books)
		return books
	}
	return &Connector{options: options, gate: gate{Options: options}, engines: map[int]*query.Engine{}, Company: sync.OnceValue(generate)}
}

// Close releases the connector's database.
func (c *Connector) Close() error {
	c.CommitLateWrites() // so that none opens the database again
	c.working.Lock()
	defer c.working.Unlock()
	var err error
	for _, engine := range c.engines {
		err = errors.Join(err, engine.Close())
	}
	clear(c.engines)
	return err
}

// failure is a call that fails, as opposed to a result that holds an error.
type failure string

func (f failure) Error() string { return string(f) }

const (
	// errOpaque is all that the connector says of an argument of the wrong type.
	errOpaque   failure = "Tool execution failed"
	errTimedOut failure = "The request timed out."
	errTooMany  failure = "The connector's server is rate-limiting requests. You can try again."
)

// Call runs a tool on a JSON object of arguments and returns the payload. As
// with NetSuite, most errors come inside a payload; an error here is a call that failed.
func (c *Connector) Call(ctx context.Context, name string, arguments []byte) (string, error) {
	return c.CallAs(ctx, User{}, name, arguments)
}

// CallAs is [Connector.Call] under a user's role. All users share the books.
func (c *Connector) CallAs(ctx context.Context, user User, name string, arguments []byte) (string, error) {
	if len(arguments) == 0 {
		arguments = []byte("{}")
	}
	if err := c.gate.log(name, arguments); err != nil {
		return "", fmt.Errorf("logging the call: %w", err)
	}
	tools := user.Role.Tools()
	at := slices.IndexFunc(tools, func(t Tool) bool { return t.Name == name })
	if at < 0 {
		return "", failure("Unknown tool: " + name)
	}
	payload, err := c.gate.pass(ctx, tools[at], func() (any, error) { return c.run(ctx, user, tools[at], arguments) })
	if _, failed := errors.AsType[failure](err); failed || ctx.Err() != nil {
		return "", errors.Join(err, ctx.Err())
	}
	if err != nil {
		payload = errorPayload(err)
	}
	text, err := json.Marshal(payload, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	return string(text), err
}

func (c *Connector) run(ctx context.Context, user User, t Tool, arguments []byte) (payload any, err error) {
	c.working.Lock()
	defer c.working.Unlock()
	c.user, c.engine = user, c.engines[user.Role.ID]
	if c.engine == nil {
		if c.engine, err = query.Open(c.Company(), slices.Concat(c.options.hiddenTables(), user.Role.HiddenTables)); err != nil {
			return nil, failure(err.Error())
		}
		if len(c.options.Falsify) > 0 {
			c.engine.Alter(c.options.alterColumns)
		}
		c.engines[user.Role.ID] = c.engine
	}
	payload, err = t.run(ctx, c, arguments)
	if tool.Changes(t.Name) {
		for _, engine := range c.engines {
			engine.Refresh()
		}
		if err == nil {
			c.gate.countWrite()
		}
	}
	return payload, err
}

// decoded makes a tool's handler from one that takes its arguments as a struct.
func decoded[A any](run func(*Connector, context.Context, A) (any, error)) handler {
	return func(ctx context.Context, c *Connector, arguments []byte) (any, error) {
		var args A
		if json.Unmarshal(arguments, &args) != nil {
			return nil, errOpaque
		}
		return run(c, ctx, args)
	}
}

// object is a JSON object whose keys stay in order.
type object struct {
	keys   []string
	values []any
}

// MarshalJSONTo writes the object.
func (o object) MarshalJSONTo(out *jsontext.Encoder) error {
	if err := out.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for i, key := range o.keys {
		if err := errors.Join(out.WriteToken(jsontext.String(key)), json.MarshalEncode(out, o.values[i])); err != nil {
			return err
		}
	}
	return out.WriteToken(jsontext.EndObject)
}

// withoutNulls leaves out the keys that have no value, as SuiteQL's rows do.
func (o object) withoutNulls() object {
	if !slices.Contains(o.values, nil) {
		return o
	}
	var kept object
	for i, value := range o.values {
		if value != nil {
			kept.keys = append(kept.keys, o.keys[i])
			kept.values = append(kept.values, value)
		}
	}
	return kept
}

// objects returns rows from start up to end, or as many of them as there are.
func objects(keys []string, rows [][]any, start, end int) []object {
	rows = rows[min(start, len(rows)):min(end, len(rows))]
	list := make([]object, len(rows))
	for i, row := range rows {
		list[i] = object{keys, row}
	}
	return list
}
