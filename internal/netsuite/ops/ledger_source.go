package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"nsx/internal/guard"
	"nsx/internal/netsuite"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/faults"
	"nsx/internal/netsuite/ledger"
	"nsx/internal/netsuite/tool"
	"nsx/internal/netsuite/writes"
	"nsx/internal/op"
	"nsx/internal/run"
)

// AnswerLedger answers some requests from reads that they share. It fills the catalog
// first, and again if the ledger shows a list to be out of date. With fresh, no earlier read is reused.
func AnswerLedger(ctx context.Context, env *op.Env, account *guard.Request, fresh bool, requests ...ledger.Request) ([]ledger.Outcome, error) {
	var sections, doubted []catalog.Section
	for _, request := range requests {
		sections = append(sections, request.Sections()...)
	}
	for {
		books, err := OpenLedger(ctx, env, account, fresh, sections...)
		if err != nil {
			return nil, err
		}
		outcomes, err := books.AnswerAll(ctx, requests...)
		if err != nil {
			return nil, err
		}
		known := len(doubted)
		for _, outcome := range outcomes {
			if stale, isStale := errors.AsType[*ledger.StaleError](outcome.Err); isStale && !slices.Contains(doubted, stale.Section) {
				doubted = append(doubted, stale.Section)
				if _, err := catalog.For(account).Doubt(ctx, catalog.Key{Section: stale.Section}); err != nil {
					return nil, err
				}
			}
		}
		if !fresh && slices.ContainsFunc(outcomes, differsOnOldReads) {
			fresh = true
		} else if len(doubted) == known {
			return outcomes, nil
		}
	}
}

// differsOnOldReads reports whether a difference may come only from a posting between two reads.
func differsOnOldReads(outcome ledger.Outcome) bool {
	return outcome.Err == nil && outcome.Answer.Verdict() == ledger.Differs && time.Since(outcome.Answer.Fetched) > openReuse
}

// OpenLedger returns the account's ledger, once some sections of the catalog are up to date.
func OpenLedger(ctx context.Context, env *op.Env, account *guard.Request, fresh bool, sections ...catalog.Section) (*ledger.Ledger, error) {
	failures, err := Fill(ctx, env, account, sections...)
	if err != nil {
		return nil, err
	}
	cache := catalog.For(account)
	facts, err := ledger.FactsOf(ctx, cache)
	if err != nil {
		return nil, err
	}
	// Without these lists, an account with subsidiaries could pass for one company.
	due, err := cache.Due(ctx, catalog.Subsidiaries, catalog.BaseCurrencies, catalog.BookDetails, catalog.Periods, catalog.Accounts)
	if slices.ContainsFunc(due, func(list catalog.Standing) bool { return !list.Cached() }) {
		return nil, errors.New(strings.Join(failures, "\n"))
	}
	if err != nil {
		return nil, err
	}
	facts.Today, facts.Budget = env.Now(), netsuite.BudgetCategory.In(account.Settings)
	source, err := newLedgerSource(ctx, env, account, fresh)
	return ledger.New(facts, source), err
}

func newLedgerSource(ctx context.Context, env *op.Env, account *guard.Request, fresh bool) (*ledgerSource, error) {
	source := &ledgerSource{env: env, account: account, fresh: fresh}
	heard, final, err := writes.LastChange(ctx, account)
	source.notBefore = final
	if final.After(time.Now()) {
		source.notBefore, source.fresh = heard, true
	}
	return source, err
}

// How long a read is reused. A closed period changes only if someone opens it again.
const (
	openReuse   = 5 * time.Minute
	closedReuse = 12 * time.Hour
)

// ledgerSource makes the ledger's reads as guarded calls, and loads their saved results.
type ledgerSource struct {
	env       *op.Env
	account   *guard.Request
	fresh     bool
	notBefore time.Time
}

func (s *ledgerSource) Fetch(ctx context.Context, calls []ledger.Call) ([]ledger.Reply, error) {
	needs := make([]run.Need, len(calls))
	for i, call := range calls {
		needs[i] = run.Need{Call: connectorCall(call), For: call.For, MaxAge: openReuse, NotBefore: s.notBefore, Optional: call.SQL == ""}
		if s.fresh {
			needs[i].MaxAge = time.Nanosecond // unlike none, this lets the new result replace the old
		} else if call.Closed {
			needs[i].MaxAge = closedReuse
		}
	}
	fetched, err := s.env.Fetch(ctx, s.account, needs...)
	if err != nil {
		return nil, err
	}
	replies := make([]ledger.Reply, len(calls))
	for i, f := range fetched {
		replies[i] = ledger.Reply{ResultID: f.ResultID, Time: f.Time}
		switch {
		case f.Failure != "":
			replies[i].Fault = faultOf(f.Failure)
		case f.ResultID == "":
			replies[i].Fault = &faults.Fault{Class: faults.Unknown, Message: "the answer had no rows that nsx can read"}
		default:
			if _, replies[i].Rows, err = s.env.Results().Load(ctx, f.ResultID); err != nil {
				replies[i].Fault = &faults.Fault{Class: faults.Unknown, Message: fmt.Sprint(err)}
			}
		}
	}
	return replies, nil
}

func connectorCall(call ledger.Call) guard.Call {
	const largestPage = 1000
	if call.SQL != "" {
		return guard.Call{Tool: tool.SuiteQL}.With(guard.Args{}.WithText("sqlQuery", call.SQL).WithInt("pageSize", largestPage).WithInt("pageIndex", 0))
	}
	args := guard.Args{}.WithText("dateTo", call.Report.To)
	if call.Report.From != "" {
		args = args.WithText("dateFrom", call.Report.From)
	}
	for name, id := range map[string]string{"reportId": call.Report.ID, "subsidiaryId": call.Report.Subsidiary, "book": call.Report.Book} {
		if number, err := strconv.Atoi(id); err == nil {
			args = args.WithInt(name, number)
		}
	}
	return guard.Call{Tool: tool.Report}.With(args)
}

// faultOf reads a failure as the app worded it: its class, then the server's message.
func faultOf(failure string) *faults.Fault {
	class, message, _ := strings.Cut(failure, ": ")
	if fault := faults.Classify(message, nil); string(fault.Class) == class {
		return &fault
	}
	for _, known := range []faults.Class{faults.TooHeavy, faults.TooLarge, faults.Permission, faults.HiddenTable} {
		if class == string(known) {
			return &faults.Fault{Class: known, Message: message}
		}
	}
	return &faults.Fault{Class: faults.Unknown, Message: failure}
}
