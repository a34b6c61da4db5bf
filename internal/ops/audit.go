package ops

import (
	"cmp"
	"context"
	"strings"
	"time"

	"nsx/internal/audit"
	"nsx/internal/op"
	"nsx/internal/table"
)

func init() {
	declared.Add(op.Operation{
		Name: "audit tail", Summary: "Show the latest events; --json gives every field",
		Example:  "  nsx audit tail --decision deny --since 7d",
		ReadOnly: true, NoTool: forAdmins, Func: op.DoWith(tailRequest{Limit: 20}, tail),
	})
}

// Log is the part of a request that picks an audit log.
type Log struct {
	File string `json:"file,omitzero" help:"read this copy of audit.db in place of the data folder's"`
}

func (l Log) reader(env *op.Env) audit.Reader {
	if l.File != "" {
		return audit.Copy(l.File)
	}
	return audit.New(env.Guard.Store()).Reader()
}

// Events is the part of a request that picks events. A field that is empty picks all.
type Events struct {
	Log
	Since    string `json:"since,omitzero" help:"from this month, day or time (UTC), or an age such as 24h or 7d"`
	Until    string `json:"until,omitzero" help:"up to and including this month, day or time"`
	Tool     string `json:"tool,omitzero" help:"only events of this tool"`
	Decision string `json:"decision,omitzero" help:"only calls with this decision" enum:"pass|ask|deny"`
}

func (e Events) filter(env *op.Env) (audit.Filter, error) {
	now := time.Now()
	since, _, sinceErr := audit.ParseSpan(e.Since, now)
	_, until, untilErr := audit.ParseSpan(e.Until, now)
	decision, decisionErr := audit.ParseDecision(e.Decision)
	filter := audit.Filter{Connector: env.Connector, Tool: strings.TrimSpace(e.Tool), Since: since, Until: until, Decision: decision}
	if err := cmp.Or(sinceErr, untilErr, decisionErr); err != nil {
		return filter, op.Usage(err)
	}
	if !until.IsZero() && !since.Before(until) {
		return filter, op.Usagef("%q is after %q, so no event lies between them; swap the two", e.Since, e.Until)
	}
	return filter, nil
}

type tailRequest struct {
	Events
	Limit int `json:"limit,omitzero" short:"n" help:"how many events to show"`
}

func tail(ctx context.Context, env *op.Env, request tailRequest) (op.Answer, error) {
	if request.Limit < 1 || request.Limit > table.MaxRows {
		return nil, op.Usagef("--limit must be from 1 to %d", table.MaxRows)
	}
	filter, err := request.filter(env)
	if err != nil {
		return nil, err
	}
	entries, err := request.reader(env).Tail(ctx, filter, request.Limit)
	if err != nil {
		return nil, err
	}
	collected := newEventTable()
	for _, entry := range entries {
		collected.add(entry)
	}
	events := collected.build()
	// The limit bounds the text already, and any other would cut the latest events.
	return op.Report(events, func(d op.Display) error { return atAGlance(events).WriteText(d.Out, table.ForTerminal()) }), nil
}

// Kept is the part of a request that holds a head of the chain.
type Kept struct {
	Head *string `json:"head,omitzero" help:"a {head} that an earlier check printed; the chain must pass through it"`
}

// head refuses an empty --head, which an unset variable in a script would give.
func (k Kept) head() (audit.Head, error) {
	if k.Head == nil {
		return audit.Head{}, nil
	}
	head, err := audit.ParseHead(*k.Head)
	return head, op.Usage(err)
}
