package ops

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"nsx/internal/advice"
	"nsx/internal/guard"
	"nsx/internal/netsuite/ledger"
	"nsx/internal/netsuite/ledger/resolve"
	"nsx/internal/op"
)

func init() {
	declared.Add(op.Operation{
		Name: "ledger", Args: "VIEW", Summary: "Ask in accounting terms, and get figures tied to NetSuite's own reports",
		Help: `VIEW is one of:

  activity          movement on accounts over a period
  balance           balances at a period's end or on a day; by month, a roll-forward
  income-statement, balance-sheet, trial-balance
  receivables, payables
                    open items and aging on any day
  documents         count, quantity and amount of invoices, credits, bills, payments or open orders
  lines             the ledger lines behind a figure, largest first

The month-end review has more: performance, movements, intercompany, unapproved, misdated, duplicates,
wrong-sign and missing-costs.

nsx writes the queries, does the accounting and compares the result with NetSuite's report. It makes the
calls itself where it is signed in, and with --sample. Otherwise it prints them for the agent to make.`,
		Example: `  nsx ledger activity --accounts revenue --period "Q4 2026" --subsidiary UK --by month --compare budget
  nsx ledger balance-sheet --period "last closed" --sample=group`,
		Complete: func(_ context.Context, _ *op.Env, args []string) []string {
			if len(args) > 0 {
				return nil
			}
			return ledger.Views()
		},
		ReadOnly: true, OnAccount: true, Func: op.Do(askLedger), Together: askLedgerTogether,
		Tool: &op.Tool{
			Name: "nsx_ledger", Description: "Use this first for any accounting figure, in people's words. It ties to NetSuite's reports. " +
				"For one figure, ask activity or balance, not a statement. Quote its scope and proof.",
			Hints: map[string]string{
				"view":       "activity, balance, income-statement, balance-sheet, trial-balance, receivables, payables, documents, lines",
				"period":     "2026-11, Q3, FY2026, ytd, last closed, a day, 2026-01..2026-06",
				"accounts":   "numbers, ranges, names, or revenue, opex, gross profit, net income, cash, assets, equity",
				"subsidiary": "NAME (alone), NAME consolidated; default the group",
				"by":         "month, quarter, account, subsidiary, department, class, location, customer, vendor, item, currency, document, type, bucket, status",
				"where":      "department=Sales; customer!=Acme; bucket=overdue",
				"compare":    "budget, prior, prior-year", "budget": "its name", "limit": "largest rows",
				"of": "documents: invoices, credit memos, bills, payments, open sales orders…; lines: balance, bridge",
			},
		},
	})
}

type ledgerRequest struct {
	ledger.Request
	Fresh bool `json:"fresh,omitzero" help:"read again what was read a while ago"`
}

func askLedger(ctx context.Context, env *op.Env, request ledgerRequest) (op.Answer, error) {
	if err := request.Check(); err != nil {
		return nil, refusal(err)
	}
	account, note, err := Account(ctx, env)
	if err != nil {
		return nil, err
	}
	outcomes, err := AnswerLedger(ctx, env, account, request.Fresh, request.Request)
	if err != nil {
		return nil, err
	}
	shown, err := saveLedger(ctx, env, account, outcomes[0])
	if err != nil {
		return nil, err
	}
	shown.note = note
	return shown, op.FailedIf(env.Shell != nil && shown.answer.Verdict() == ledger.Differs)
}

func askLedgerTogether(ctx context.Context, env *op.Env, asked []any) ([]op.Outcome, error) {
	account, _, err := Account(ctx, env)
	if err != nil {
		return nil, err
	}
	requests, fresh := make([]ledger.Request, len(asked)), false
	for i, request := range asked {
		requests[i], fresh = request.(*ledgerRequest).Request, fresh || request.(*ledgerRequest).Fresh
	}
	answered, err := AnswerLedger(ctx, env, account, fresh, requests...)
	outcomes := make([]op.Outcome, len(answered))
	for i, outcome := range answered {
		env.Restate(asked[i])
		if shown, err := saveLedger(ctx, env, account, outcome); err != nil {
			outcomes[i].Err = err
		} else {
			outcomes[i].Kept = shown.Kept()
		}
	}
	return outcomes, err
}

func saveLedger(ctx context.Context, env *op.Env, account *guard.Request, outcome ledger.Outcome) (*ledgerAnswer, error) {
	answer, err := outcome.Answer, outcome.Err
	if _, isRivalry := errors.AsType[*ledger.RivalBudgetsError](err); isRivalry {
		return nil, op.Usage(fmt.Errorf("%w; the setting budget_category keeps the choice", err))
	}
	if ledger.IsUsage(err) {
		return nil, refusal(err)
	}
	if err != nil {
		return nil, err
	}
	rows := answer.Table()
	origin := answer.Origin()
	origin.Scope = account.Scope
	saved, err := env.Save(ctx, origin, rows)
	if err != nil {
		return nil, err
	}
	shown := &ledgerAnswer{answer: answer, rows: rows, id: saved.ID, age: answer.Age(time.Now())}
	if behind, has := answer.BridgeLines(); has {
		shown.bridge = new(advice.For("ledger", behind))
	}
	return shown, nil
}

// refusal gives a start to whoever is sent to SuiteQL.
func refusal(err error) error {
	if said := err.Error(); strings.Contains(said, "SuiteQL") && !strings.Contains(said, resolve.LedgerLines) {
		return op.Usagef("%w. Ledger lines are tal.amount FROM %s WHERE t.posting = 'T', in one tal.accountingbook and tl.subsidiary", err, resolve.LedgerLines)
	}
	return op.Usage(err)
}
