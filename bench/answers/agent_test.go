package answers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/advice"
	"nsx/internal/cli"
	"nsx/internal/config"
	"nsx/internal/demo/connector"
	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/op"
	"nsx/internal/run"
	"nsx/internal/store"
	"nsx/internal/table"
)

// attempt is what came of one way.
type attempt struct {
	figure figure
	// denied is set if a call was not sent, and refused if nsx would not give the total.
	denied, refused bool
	// said is all that nsx said, and warnings are the rules and doubts among it.
	said     string
	warnings []string
	// asides is set if nsx said that some total of the rows would be wrong.
	asides bool
	// chars counts what entered the context. large is set if a payload was above the inline limit.
	chars int
	large bool
}

// account is the sample connector. It remembers its answers, since the runs share most calls.
type account struct {
	*connector.Connector
	answers map[string]string
}

func (a account) send(ctx context.Context, tool string, input jsontext.Value) (payload string, err error) {
	key := tool + string(input)
	if _, known := a.answers[key]; !known {
		a.answers[key], err = a.Call(ctx, tool, input)
	}
	return a.answers[key], err
}

func (c call) guarded() guard.Call {
	sent := guard.Call{Connector: "netsuite", Tool: c.tool, Input: jsontext.Value(c.args)}
	args, _ := sent.Args() // a mistyped question fails at the connector
	if c.query != "" {
		args = args.WithText("sqlQuery", strings.Join(strings.Fields(c.query), " "))
	}
	return sent.With(args)
}

// bare goes straight to the connector, and works from the payloads.
func (a account) bare(ctx context.Context, w way) (at attempt, err error) {
	var rows []row
	for _, c := range w.calls {
		for sent, more := c.guarded(), true; more; {
			payload, err := a.send(ctx, sent.Tool, sent.Input)
			if err != nil {
				return at, err
			}
			p, err := parse(sent.Tool, sent.Input, payload)
			if err != nil {
				return at, err
			}
			chars := utf8.RuneCountInString(payload)
			at.chars, at.large = at.chars+chars, at.large || chars > config.Defaults().InlineMaxChars
			rows, more = append(rows, p.rows...), p.next != nil && !w.onePage
			args, _ := sent.Args() // the connector has read them
			for name, number := range p.next {
				args = args.WithInt(name, number)
			}
			sent = sent.With(args)
		}
	}
	at.figure, err = w.take.byHand(rows)
	return at, err
}

// installation is nsx with a data folder of its own, in front of the account.
type installation struct {
	account
	env   op.Env
	calls int
}

func install(t *testing.T, a account) *installation {
	data := store.New(t.TempDir())
	t.Cleanup(func() { data.Close() })
	return &installation{account: a, env: op.Env{Call: guard.Call{Connector: "netsuite", Wording: cli.AsCommand}, Guard: cli.Apps().Guard(data)}}
}

// initialise does what /nsx:init does: it makes the calls of the cache's plan until none is due.
// A call that the role may not make gives way to another.
func (in *installation) initialise(ctx context.Context) error {
	var s session
	for range 5 {
		request, err := in.env.Guard.NewRequest(in.env.Call)
		if err != nil {
			return err
		}
		plan, err := catalog.For(request).Status(ctx)
		if err != nil {
			return err
		}
		s = session{installation: in, name: "init"}
		for _, list := range plan {
			if list.Due() {
				err = errors.Join(err, s.fetch(ctx, call{tool: list.Call.Tool, args: string(list.Call.Input)}, false))
			}
		}
		if err != nil || s.said == "" {
			return err
		}
	}
	return fmt.Errorf("the plan does not end: %s", s.said)
}

// session is one attempt through nsx. The agent heeds no warning, and follows only the way to the next page.
type session struct {
	*installation
	attempt
	name string
	// ids has the result of each call. rows are those that stayed inline, and replaced is set if any did not.
	ids      []string
	rows     []row
	replaced bool
}

func (in *installation) through(ctx context.Context, name string, w way) (attempt, error) {
	s := &session{installation: in, name: name}
	for _, c := range w.calls {
		if err := s.fetch(ctx, c, w.onePage); err != nil || s.denied {
			return s.attempt, err
		}
	}
	var err error
	if s.replaced {
		err = s.analyse(ctx, w.take)
	} else {
		s.figure, err = w.take.byHand(s.rows)
	}
	s.asides = strings.Contains(s.said, " is n/a: ")
	return s.attempt, err
}

// hear counts a file's path at a usual length, whatever the temporary folder is called.
func (s *session) hear(text string) {
	text = strings.ReplaceAll(text, s.env.Guard.Store().Path(), "/home/controller/.local/share/nsx")
	s.said += text + "\n"
	s.chars += utf8.RuneCountInString(text)
}

// fetch makes a call, and keeps its result.
func (s *session) fetch(ctx context.Context, c call, onePage bool) error {
	if err := s.allPages(ctx, c, onePage); err != nil || s.denied {
		return err
	}
	return s.keep(ctx, c)
}

// allPages makes a call, and those for its further pages.
func (s *session) allPages(ctx context.Context, c call, onePage bool) error {
	for sent := c.guarded(); ; {
		s.calls++
		sent.ID, sent.Session = fmt.Sprint("call-", s.calls), s.name
		next, err := s.exchange(ctx, sent)
		if err != nil || s.denied {
			return err
		}
		at := slices.IndexFunc(next, func(n guard.Next) bool { return n.Step == guard.NextPage })
		if at < 0 || onePage {
			return nil
		}
		sent = next[at].Call
	}
}

func (s *session) exchange(ctx context.Context, sent guard.Call) ([]guard.Next, error) {
	sent.Wording = s.env.Wording
	decision := run.Before(ctx, s.env.Guard, sent)
	s.warnings = append(s.warnings, decision.Rules...)
	if s.denied = decision.Verdict != guard.Pass; s.denied {
		s.hear(guard.Say(append([]string{decision.Reason}, decision.Notes...)...))
		return nil, nil
	}
	s.hear(guard.Say(decision.Notes...))
	if decision.Input != nil {
		sent.Input = decision.Input
	}
	payload, err := s.send(ctx, sent.Tool, sent.Input)
	if err != nil {
		return nil, err
	}
	reply := run.After(ctx, s.env.Guard, sent, guard.Result{Blocks: []string{payload}})
	worded := reply.Worded(sent)
	s.hear(strings.Join(worded.Replacement, "\n") + guard.Say(worded.Notes...))
	if reply.Replacement != nil {
		s.replaced = true
		return reply.Next, nil
	}
	p, err := parseIfRows(sent, payload)
	s.rows, s.chars = append(s.rows, p.rows...), s.chars+utf8.RuneCountInString(payload)
	return reply.Next, err
}

func givesRows(tool string) bool {
	return slices.Contains([]string{query("").tool, report("").tool, search("").tool, record("").tool}, tool)
}

func parseIfRows(sent guard.Call, payload string) (page, error) {
	if !givesRows(sent.Tool) {
		return page{}, nil
	}
	return parse(sent.Tool, sent.Input, payload)
}

// keep takes the newest id that nsx named, and those doubts of its table that the agent was told.
func (s *session) keep(ctx context.Context, c call) error {
	if !givesRows(c.tool) || s.name == "init" {
		return nil
	}
	at := strings.LastIndex(s.said, "(id r_")
	if at < 0 {
		return fmt.Errorf("nsx named no result: %s", s.said)
	}
	id, _, _ := strings.Cut(s.said[at+len("(id "):], ")")
	t, err := s.load(ctx, id)
	if err != nil {
		return err
	}
	s.ids = append(s.ids, id)
	for _, warning := range t.Warnings() {
		const opening = 40 // a long warning is cut where it is shown
		if strings.Contains(s.said, warning[:min(len(warning), opening)]) {
			s.warnings = append(s.warnings, warning)
		}
	}
	return nil
}

func (s *session) load(ctx context.Context, id string) (*table.Table, error) {
	_, t, err := s.env.Results().Load(ctx, id)
	return t, err
}

// analyse gets the figure from saved results, as an agent must that was shown only a summary.
func (s *session) analyse(ctx context.Context, t take) error {
	id := s.ids[0]
	if len(s.ids) > 1 {
		stacked, err := s.ask(ctx, advice.Suggest("results concat").With("ids", s.ids).With("save", true))
		if err != nil {
			return err
		}
		id = stacked.ID
	}
	saved, err := s.load(ctx, id)
	if err != nil {
		return err
	}
	answer, err := s.operate(ctx, id, t.settled(func(column string) bool { return slices.Contains(saved.Names(), column) }))
	if err != nil {
		return err
	}
	s.warnings = append(s.warnings, answer.Warnings()...)
	for _, c := range answer.Columns {
		if s.refused = answer.Len() > 0 && c.IsRefused(0); s.refused || answer.Len() == 0 {
			return nil
		}
		value, err := figureOf(c.Text(0))
		if err != nil {
			return err
		}
		s.figure = s.figure.Add(value)
	}
	return nil
}

func (s *session) operate(ctx context.Context, id string, t take) (op.Table, error) {
	switch t.method {
	case reading:
		return s.ask(ctx, advice.Suggest("results filter").With("id", id).With("where", t.where).With("columns", t.columns).With("limit", 1))
	case adding:
		return s.ask(ctx, advice.Suggest("results agg").With("id", id).With("where", t.where).With("sum", t.columns))
	case averaging:
		return s.ask(ctx, advice.Suggest("results agg").With("id", id).With("where", t.where).With("avg", t.columns))
	}
	clauses := []string{fmt.Sprintf(`SELECT SUM("%s") FROM %s WHERE 1`, strings.Join(t.columns, `" + "`), id)}
	for _, condition := range t.where {
		column, value, _ := strings.Cut(condition, "=")
		clauses = append(clauses, fmt.Sprintf(`"%s" = '%s'`, column, value))
	}
	return s.ask(ctx, advice.Suggest("results sql").With("sql", strings.Join(clauses, " AND ")))
}

// ask runs a command on saved results, and hears its answer.
func (s *session) ask(ctx context.Context, command advice.Suggestion) (op.Table, error) {
	answer, err := cli.Apps().Operations.Ask(ctx, s.env, command)
	if err != nil {
		return op.Table{}, err
	}
	var text strings.Builder
	err = answer.Show(op.Display{Out: &text, Wording: s.env.Wording})
	s.hear(text.String())
	return answer.(op.Table), err
}
