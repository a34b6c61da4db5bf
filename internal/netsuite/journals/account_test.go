package journals_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"nsx/internal/advice"
	"nsx/internal/apps"
	"nsx/internal/demo/company"
	"nsx/internal/demo/connector"
	"nsx/internal/gateway/approval"
	"nsx/internal/guard"
	netsuite "nsx/internal/netsuite/app"
	"nsx/internal/netsuite/journals"
	"nsx/internal/netsuite/tool"
	"nsx/internal/op"
	"nsx/internal/ops"
	"nsx/internal/policy"
	"nsx/internal/run"
	"nsx/internal/testkit/storetest"
)

// account is a sample company that keeps what is written, with nsx and a person before it.
type account struct {
	t      *testing.T
	apps   *apps.Set
	guard  *guard.Guard
	sample *connector.Connector
	// prompts has each question. answer is the person's outcome, and onAsk runs while they think.
	prompts []string
	answer  string
	onAsk   func()
	// write takes the place of delivering a create, if it is set.
	write      func(deliver func() (guard.Result, error), release func() error) (guard.Result, error)
	underHooks bool
}

func newAccount(t *testing.T, name string) *account {
	s := storetest.New(t)
	a := &account{t: t, apps: apps.NewSet(ops.All, netsuite.Declaration()), sample: connector.New(connector.Options{Company: name}), answer: approval.Approved}
	a.guard = a.apps.Guard(s).WithPolicies(policy.New(s))
	t.Cleanup(func() {
		s.Close()
		a.sample.Close()
	})
	a.configure("read_only = false\n")
	return a
}

func (a *account) configure(settings string) {
	if err := a.guard.Store().WriteBlob(context.Background(), "config.toml", []byte(settings)); err != nil {
		a.t.Error(err)
	}
}

func (a *account) approve(ctx context.Context, call guard.Call, asked guard.Decision) guard.Decision {
	return approval.Queue{Guard: a.guard}.Decide(ctx, call, asked, approval.Person{Ask: func(question approval.Question) guard.Answer {
		a.prompts = append(a.prompts, question.Words())
		if a.onAsk != nil {
			a.onAsk()
		}
		return guard.Answer{Outcome: a.answer}
	}})
}

func (a *account) connect(string) (*run.Runner, error) {
	if a.underHooks {
		return nil, nil
	}
	runner := a.sample.Runner(a.guard)
	send := runner.Send
	runner.Send = func(ctx context.Context, call guard.Call, release func() error) (guard.Result, error) {
		if a.write == nil || call.Tool != tool.CreateRecord {
			return send(ctx, call, release)
		}
		return a.write(func() (guard.Result, error) { return send(ctx, call, nil) }, release)
	}
	return runner, nil
}

// post runs nsx journals on a sheet, and returns what an agent reads.
func (a *account) post(sheet string, asNew ...string) (text string, ok bool) {
	env := op.Env{
		Call: guard.Call{Connector: "netsuite"}, Guard: a.guard, Connect: a.connect,
		Shell: &op.Shell{Stdin: strings.NewReader(sheet), Approve: a.approve},
	}
	answer, err := a.apps.Operations.Ask(a.t.Context(), env, advice.Suggest("journals").With("file", "-").With("as_new", asNew))
	if err != nil && !errors.Is(err, op.ErrFailed) {
		return err.Error(), false
	}
	var out strings.Builder
	if err := answer.Show(op.Display{Out: &out, JSON: a.underHooks}); err != nil {
		a.t.Error(err)
	}
	return out.String(), err == nil
}

// expect posts a sheet, and checks the answer and how many journals the books then have from nsx.
func (a *account) expect(sheet string, inBooks int, phrases ...string) {
	a.t.Helper()
	text, _ := a.post(sheet)
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			a.t.Errorf("the answer lacks %q:\n%s", phrase, text)
		}
	}
	if got := len(a.posted()); got != inBooks {
		a.t.Fatalf("the books have %d journals, want %d:\n%s", got, inBooks, text)
	}
}

func (a *account) posted() (posted []*company.Transaction) {
	for _, transaction := range a.sample.Company().Transactions {
		if strings.HasPrefix(transaction.ExternalID, journals.IDOpening) {
			posted = append(posted, transaction)
		}
	}
	return posted
}
