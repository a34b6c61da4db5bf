package ops

import (
	"context"
	"errors"
	"fmt"
	"time"

	"nsx/internal/advice"
	"nsx/internal/guard"
	"nsx/internal/netsuite/ledger"
	"nsx/internal/op"
	"nsx/internal/results"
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
		Tool: &op.Tool{Name: "nsx_ledger", Description: "Use this first for any accounting figure: one call, in people's words, with no ids or SQL. " +
			"It consolidates, translates, and ties the answer to NetSuite's own report. Views: activity (movement on accounts), balance, " +
			"income-statement, balance-sheet, trial-balance, receivables and payables (open items, aging), " +
			"documents (invoices, credits, bills, payments, open orders), lines (behind a figure). " +
			"It needs no look-up first. Quote its scope and proof with the figure."},
	})
}

type ledgerRequest struct {
	ledger.Request
	Fresh bool `json:"fresh,omitzero" help:"read again what was read a while ago"`
}

func askLedger(ctx context.Context, env *op.Env, request ledgerRequest) (op.Answer, error) {
	if err := request.Check(); err != nil {
		return nil, op.Usage(err)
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
		return nil, op.Usage(err)
	}
	if err != nil {
		return nil, err
	}
	rows := answer.Table()
	saved, err := env.Save(ctx, results.Origin{Scope: account.Scope, Title: answer.Headline(), Sources: answer.Sources, Caption: answer.Caption(), Outline: answer.Lines()}, rows)
	if err != nil {
		return nil, err
	}
	shown := &ledgerAnswer{answer: answer, rows: rows, id: saved.ID, age: answer.Age(time.Now())}
	if behind, has := answer.BridgeLines(); has {
		shown.bridge = new(advice.For("ledger", behind))
	}
	return shown, nil
}
