package ops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"nsx/internal/analysis/matching"
	"nsx/internal/guard"
	"nsx/internal/netsuite/ledger"
	"nsx/internal/netsuite/reconcile"
	"nsx/internal/op"
	"nsx/internal/op/userfile"
	"nsx/internal/results"
	"nsx/internal/sheet/bank"
	"nsx/internal/table"
)

func init() {
	usual := reconcile.UsualWindow()
	declared.Add(op.Operation{
		Name: "reconcile", Args: "FILE:statement", Summary: "Reconcile a bank statement with the books",
		Help: `FILE is a statement as the bank saves it, or the id of a saved result. The answer is the statement to sign
and what is left unmatched; the matches and the journals to enter are saved results. Choices are kept, and
what is unmatched carries into the next period. The exit status is 1 while something needs a person.`,
		Example: `  nsx reconcile november.csv --account 1010 --subsidiary US --period 2026-11
  nsx reconcile november.csv --account 1010 --subsidiary US --pair b3f09a1,BP-04711 --offset fee=6900`,
		OnAccount: true,
		Func:      op.DoWith(ReconcileRequest{DaysAfter: usual.After, DaysBefore: usual.Before}, reconcileStatement),
		Tool:      &op.Tool{Name: "nsx_reconcile", Description: "Reconcile a bank statement with the books. Lists what is unmatched, which carries into the next month."},
	})
}

// ReconcileRequest says which account a statement is of, and what a person has decided about its lines.
type ReconcileRequest struct {
	Statement   string   `json:"statement,omitzero" help:"a result's id, or a file"`
	Account     string   `json:"account" help:"its {number} or name"`
	Subsidiary  string   `json:"subsidiary,omitzero" help:"whose it is"`
	Period      string   `json:"period,omitzero" help:"default: the statement's"`
	Closing     string   `json:"closing,omitzero" help:"the bank's {balance}, if not stated"`
	Opposite    bool     `json:"opposite,omitzero" help:"money out is positive"`
	DaysAfter   int      `json:"days_after,omitzero" help:"the bank's lag"`
	DaysBefore  int      `json:"days_before,omitzero" help:"the books' lag"`
	Pair        []string `json:"pair,omitzero" help:"{ids} of one match, as ID,ID"`
	Confirm     []string `json:"confirm,omitzero" help:"{ids} whose match is right"`
	Undo        []string `json:"undo,omitzero" help:"{ids} whose match is wrong"`
	Outstanding []string `json:"outstanding,omitzero" help:"earlier {documents} not cleared"`
	Offset      []string `json:"offset,omitzero" help:"the journals' other {account}, or WORD=ACCOUNT"`
	Fresh       bool     `json:"fresh,omitzero" help:"read the books again"`
	Part        string   `json:"part,omitzero" only:"command" help:"give only this table" enum:"matches|journals|unmatched"`
	userfile.Content
}

func reconcileStatement(ctx context.Context, env *op.Env, request ReconcileRequest) (op.Answer, error) {
	if !slices.Contains([]string{"", "matches", "journals", "unmatched"}, request.Part) {
		return nil, op.Usagef("part is matches, journals or unmatched")
	}
	statement, sources, err := ReadStatement(ctx, env, &request)
	if err != nil {
		return nil, err
	}
	account, note, err := Account(ctx, env)
	if err != nil {
		return nil, err
	}
	result, err := Reconcile(ctx, env, account, statement, request)
	if ledger.IsUsage(err) {
		return nil, op.Usage(err)
	}
	if err != nil {
		return nil, err
	}
	if note != "" {
		result.Notes = append(result.Notes, note)
	}
	origin := results.Origin{Scope: account.Scope, Sources: append(sources, result.Book.Sources...)}
	answer, err := saveReconciliation(ctx, env, origin, result, request)
	if err != nil {
		return nil, err
	}
	return answer, op.FailedIf(env.Shell != nil && result.Verdict() == reconcile.NotReconciled)
}

// ReadStatement returns the statement that a request names, and its id if it is a saved result.
func ReadStatement(ctx context.Context, env *op.Env, request *ReconcileRequest) (statement bank.Statement, sources []string, err error) {
	var t *table.Table
	if results.IsID(request.Statement) && request.Text == "" {
		sources = []string{request.Statement}
		_, t, err = env.Results().Load(ctx, request.Statement)
	} else {
		t, err = request.Read(env, &request.Statement)
	}
	if err != nil {
		return statement, nil, err
	}
	if statement, err = bank.Of(t); err != nil {
		return statement, nil, err
	}
	if request.Closing != "" {
		spelled, err := table.Number.Spell(request.Closing)
		closing, isNumber := table.ParseNumber(spelled)
		if err != nil || !isNumber {
			return statement, nil, op.Usagef("closing is an amount such as 1200.50, not %s", table.Quote(request.Closing, len("-1,000,000,000.00")))
		}
		statement.Closing = &closing
	}
	if request.Opposite {
		statement = reconcile.Reversed(statement)
	}
	return statement, sources, nil
}

// Reconcile sets a statement against the books, applies the request's choices, and keeps the outcome for the next period.
// A request that is made in Go sets its days from [reconcile.UsualWindow].
func Reconcile(ctx context.Context, env *op.Env, account *guard.Request, statement bank.Statement, request ReconcileRequest) (*reconcile.Result, error) {
	currency, err := reconcile.CurrencyOf(statement)
	if err != nil {
		return nil, err
	}
	asked := ledger.Request{View: "balance", Accounts: []string{request.Account}, Subsidiary: request.Subsidiary, Period: cmp.Or(request.Period, reconcile.PeriodOf(statement))}
	if strings.TrimSpace(request.Account) == "" || asked.Period == "" {
		return nil, op.Usagef("give the statement's account and, if it has no dated line, its period")
	}
	book, err := openCashBook(ctx, env, account, request.Fresh, &asked)
	if err != nil {
		return nil, err
	}
	history := reconcile.History{Store: account.Store, Scope: account.Scope.Key(), Book: book}
	previous, choices, err := history.Load(ctx)
	if err != nil {
		return nil, err
	}
	books, err := OpenLedger(ctx, env, account, request.Fresh, asked.Sections()...)
	if err != nil {
		return nil, err
	}
	if err := books.ReadCashBook(ctx, book, asked, reconcile.Since(book.From, previous), currency); err != nil {
		return nil, err
	}
	window := matching.Window{Before: request.DaysBefore, After: request.DaysAfter}
	result, err := request.reconcile(reconcile.Input{Statement: statement, Book: book, Window: window, Previous: previous, Choices: choices})
	if err != nil {
		return nil, op.Usage(err)
	}
	return result, history.Save(ctx, result, choices)
}

// openCashBook asks for the balance. If no subsidiary is named and only one has a balance on the account, it names that one.
func openCashBook(ctx context.Context, env *op.Env, account *guard.Request, fresh bool, asked *ledger.Request) (*ledger.CashBook, error) {
	answer := func(request ledger.Request) (*ledger.Answer, error) {
		outcomes, err := AnswerLedger(ctx, env, account, fresh, request)
		if err != nil {
			return nil, err
		}
		return outcomes[0].Answer, outcomes[0].Err
	}
	balance, err := answer(*asked)
	if err == nil && asked.Subsidiary == "" && balance.Scope.Company.Consolidated {
		each := *asked
		each.By = []string{"subsidiary"}
		var owners *ledger.Answer
		if owners, err = answer(each); err == nil && len(owners.Rows) == 1 {
			asked.Subsidiary = owners.Rows[0].Labels[0]
			balance, err = answer(*asked)
		}
	}
	if err != nil {
		return nil, err
	}
	return ledger.CashBookOf(balance)
}

// reconcile matches again after each kind of choice, so that the next is about what a person would then see.
func (r ReconcileRequest) reconcile(in reconcile.Input) (*reconcile.Result, error) {
	steps := []struct {
		kind  reconcile.ChoiceKind
		lists []string
	}{{reconcile.Undo, r.Undo}, {reconcile.StillOutstanding, r.Outstanding}, {reconcile.Confirm, r.Confirm}, {reconcile.Pair, r.Pair}}
	result, err := reconcile.Reconcile(in)
	for _, step := range steps {
		if err != nil || len(step.lists) == 0 {
			continue
		}
		for _, list := range step.lists {
			if in.Choices, err = result.Choose(in.Choices, step.kind, strings.Split(list, ",")); err != nil {
				return nil, fmt.Errorf("%w. No choice was kept", err)
			}
		}
		result, err = reconcile.Reconcile(in)
	}
	return result, err
}
