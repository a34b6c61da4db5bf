// Package ledger answers questions in accounting terms. A request in people's
// words becomes a scope; a view turns the scope into queries and reports; their
// rows become typed figures, which are tied to NetSuite's own. Words come last.
package ledger

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
	"nsx/internal/table"
)

// Facts are what the catalog knows of the account. A list that the role cannot read is empty.
type Facts struct {
	catalog.Profile
	Chart           catalog.Chart
	Reports, Tables catalog.List
	Segments        map[resolve.Dimension]catalog.Segments
	Today           time.Time
	// Budget is the category that the settings choose, in people's words.
	Budget string
}

// FactsOf reads the catalog. It leaves Today and Budget to the caller.
func FactsOf(ctx context.Context, cache catalog.Cache) (facts Facts, err error) {
	if facts.Profile, err = cache.Profile(ctx); err != nil {
		return facts, err
	}
	if facts.Chart, err = cache.Chart(ctx); err != nil {
		return facts, err
	}
	if facts.Reports, err = cache.Load(ctx, catalog.Reports); err != nil {
		return facts, err
	}
	facts.Segments = map[resolve.Dimension]catalog.Segments{}
	sections := map[resolve.Dimension]catalog.Section{resolve.Department: catalog.Departments, resolve.Class: catalog.Classes, resolve.Location: catalog.Locations}
	for dimension, section := range sections {
		if facts.Segments[dimension], err = cache.Segments(ctx, section); err != nil {
			return facts, err
		}
	}
	facts.Tables, err = cache.Load(ctx, catalog.Tables)
	return facts, err
}

// Ledger answers requests on one account. It makes no read twice, so it is for one task, and one goroutine.
type Ledger struct {
	Facts
	// TriesEveryBasis has a proof go on after it ties, to show how the account's reports are made.
	TriesEveryBasis bool
	// calendar is set to the fiscal year of the scope in hand.
	calendar resolve.Calendar
	// accounts has the chart by id, with the lines that are worked out, and order their places.
	accounts                                map[string]catalog.Account
	order                                   map[string]int
	retainedEarnings, translationAdjustment string

	source  Source
	reads   map[Call]*read
	pending []*read
	// stopped is the source's error, after which nothing more is read.
	stopped error
	// Until the next batch, more requests can add to these.
	unasked   []*sums
	nextRates *rates
	// isSharing is set while several requests are planned together.
	isSharing bool
}

// New returns a ledger that reads from a source.
func New(facts Facts, source Source) *Ledger {
	l := &Ledger{Facts: facts, calendar: resolve.NewCalendar(facts.Calendar, facts.Today), source: source, reads: map[Call]*read{}}
	l.indexAccounts()
	return l
}

// view is one kind of question.
type view struct {
	name, title string
	// periods are tried in turn where the request has none.
	periods []string
	// by and where are the dimensions that it takes.
	by, where []resolve.Dimension
	compare   []Comparison
	// takes lists its other arguments, besides period, subsidiary and book.
	takes []string
	// plan asks for the view's reads. They have been made when finish runs, which may ask and fetch again.
	plan func(l *Ledger, s Scope) (finish, error)
}

type finish func(ctx context.Context) (*Answer, error)

func views() []view {
	return []view{
		activityView(), balanceView(), incomeStatementView(), balanceSheetView(), trialBalanceView(),
		receivablesView(), payablesView(), documentsView(), linesView(),
	}
}

// Views names the views.
func Views() []string {
	var names []string
	for _, v := range views() {
		names = append(names, v.name)
	}
	return names
}

// Outcome is what came of one request of several.
type Outcome struct {
	Answer *Answer
	Err    error
}

// Answer answers one request.
func (l *Ledger) Answer(ctx context.Context, request Request) (*Answer, error) {
	outcomes, err := l.AnswerAll(ctx, request)
	if err != nil {
		return nil, err
	}
	return outcomes[0].Answer, outcomes[0].Err
}

// AnswerAll answers several requests from one batch of reads, which they share.
// Its error is the source's. A request that fails does not stop the others.
func (l *Ledger) AnswerAll(ctx context.Context, requests ...Request) ([]Outcome, error) {
	outcomes := make([]Outcome, len(requests))
	scopes, finishes := make([]Scope, len(requests)), make([]finish, len(requests))
	// Finding a name is a batch of its own, so all scopes come before any plan.
	for i, request := range requests {
		scopes[i], outcomes[i].Err = l.scopeOf(ctx, request)
	}
	l.isSharing = len(requests) > 1
	for i, scope := range scopes {
		if outcomes[i].Err == nil && l.stopped == nil {
			l.calendar.FirstMonth = scope.firstMonth
			finishes[i], outcomes[i].Err = scope.view.plan(l, scope)
		}
	}
	if err := l.fetch(ctx); err != nil {
		return nil, err
	}
	for i, finish := range finishes {
		if outcomes[i].Err != nil {
			continue
		}
		l.calendar.FirstMonth = scopes[i].firstMonth
		answer, err := finish(ctx)
		if err == nil {
			answer.Notes = table.AppendNew(slices.Clone(scopes[i].Notes), answer.Notes...)
		}
		outcomes[i] = Outcome{answer, err}
	}
	return outcomes, l.stopped
}

// UsageError is a request that is outside the views, or that needs a choice.
type UsageError struct{ Message string }

func (e *UsageError) Error() string { return e.Message }

// IsUsage reports whether an error is the request's fault, and not the account's.
func IsUsage(err error) bool {
	_, isOutside := errors.AsType[*UsageError](err)
	_, isUnresolved := errors.AsType[*resolve.Error](err)
	return isOutside || isUnresolved
}

func usagef(format string, args ...any) error { return &UsageError{fmt.Sprintf(format, args...)} }

func (l *Ledger) hasSubsidiaries() bool { return len(l.Subsidiaries) > 0 }

// booksOf returns the books whose lines make a book's statements.
func (l *Ledger) booksOf(book catalog.Book) []string {
	if book.AdjustmentOnly && book.Base != "" {
		return []string{book.ID, book.Base}
	}
	return []string{book.ID}
}

// currencyCode prefers the ISO code to the account's own name for a currency.
func (l *Ledger) currencyCode(name string) string {
	for _, currency := range l.Currencies {
		if currency.Name == name && currency.Code != "" {
			return currency.Code
		}
	}
	return name
}

func accountIDs(accounts []catalog.Account) []string {
	ids := make([]string, len(accounts))
	for i, account := range accounts {
		ids[i] = account.ID
	}
	return ids
}

// shortName drops the parents from "Group : Europe : Germany".
func shortName(fullName string) string {
	levels := strings.Split(fullName, " : ")
	return levels[len(levels)-1]
}

func listOf(names []string) string {
	const most = 3
	return table.List(names, most)
}
