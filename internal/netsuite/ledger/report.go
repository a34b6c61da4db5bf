package ledger

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/reports"
	"nsx/internal/table"
)

// standardReport is one of NetSuite's own. Customised copies share its title, so the id counts where it is known.
type standardReport struct{ id, title string }

var (
	incomeStatementReport = standardReport{"-200", "Income Statement"}
	balanceSheetReport    = standardReport{"-202", "Balance Sheet"}
	trialBalanceReport    = standardReport{title: "Trial Balance"}
)

// listed finds a report among the role's.
func (l *Ledger) listed(report standardReport) (catalog.Entry, bool) {
	if !l.Reports.Cached() {
		return catalog.Entry{ID: report.id, Name: report.title}, report.id != ""
	}
	if entry, found := l.Reports.Find(report.id); found {
		return entry, true
	}
	for _, entry := range l.Reports.Entries() {
		if strings.EqualFold(entry.Name, report.title) && (!l.hasSubsidiaries() || !entry.IsNot(catalog.HasSubsidiaryFilter)) {
			return entry, true
		}
	}
	return catalog.Entry{}, false
}

// reportRead is a report for a scope's company and book.
type reportRead struct {
	*read
	// name is how a proof cites it: "Income Statement (-200)".
	name string
	// otherViews are further consolidated views of the same parent.
	otherViews []string
}

// askReport adds a report to the next batch. With no first day, it is as of the last. If it cannot be run, its read has the reason.
func (l *Ledger) askReport(report standardReport, s Scope, from, to time.Time) *reportRead {
	unavailable := func(format string, args ...any) *reportRead {
		return &reportRead{name: report.title, read: &read{err: &RefusedError{fmt.Sprintf(format, args...)}}}
	}
	entry, found := l.listed(report)
	if !found {
		return unavailable("the role has no report %s", report.title)
	}
	r := &reportRead{name: fmt.Sprintf("%s (%s)", entry.Name, entry.ID)}
	run := ReportRun{ID: entry.ID, To: to.Format(time.DateOnly), Subsidiary: s.Company.Subsidiary.ID}
	if from.IsZero() && entry.IsNot(catalog.AsOf) {
		from = l.yearTo(Window{To: to, ByDate: true, Periods: l.periodsOver(Window{From: to, To: to})}).From
	}
	if !from.IsZero() {
		run.From = from.Format(time.DateOnly)
	}
	if s.Company.Consolidated {
		run.Subsidiary = s.Company.View
		if run.Subsidiary == "" {
			return unavailable("the connector lists no consolidated view of %s", s.Company.Subsidiary.Name)
		}
		r.otherViews = slices.DeleteFunc(slices.Clone(s.Company.Views), func(id string) bool { return id == run.Subsidiary })
	}
	if !s.Book.Primary {
		if entry.IsNot(catalog.SupportsBook) {
			return unavailable("%s runs for the primary book only", r.name)
		}
		run.Book = s.Book.ID
	}
	days := Window{From: from, To: to}
	days.Periods = l.periodsOver(days)
	r.read = l.add(&read{call: Call{For: strings.ToLower(report.title) + " report", Report: run, Closed: days.isClosed()}})
	return r
}

// reportRow is a row of a report, other than a detail.
type reportRow struct {
	kind, name, path string
	depth            int
	// number and account are the two parts of an account's name.
	number, account string
	// amount is the last figure of the row, or its debit less its credit.
	amount    udecimal.Decimal
	hasAmount bool
}

// reportRows reads a report. One consolidated view can be an empty shell beside another with the figures, so it tries each.
func (l *Ledger) reportRows(ctx context.Context, r *reportRead) ([]reportRow, error) {
	for {
		if r.err != nil {
			return nil, r.err
		}
		rows, err := rowsOfReport(r.replies[0].Rows)
		if err != nil || len(r.otherViews) == 0 || hasFigures(rows) {
			return rows, err
		}
		call := r.call
		call.Report.Subsidiary, r.otherViews = r.otherViews[0], r.otherViews[1:]
		r.read = l.add(&read{call: call})
		if err := l.fetch(ctx); err != nil {
			return nil, err
		}
	}
}

func hasFigures(rows []reportRow) bool {
	return slices.ContainsFunc(rows, func(row reportRow) bool { return !row.amount.IsZero() })
}

func rowsOfReport(flat *table.Table) (rows []reportRow, err error) {
	if flat.Len() == 0 {
		return nil, nil
	}
	var amounts []string
	for _, c := range flat.Columns {
		if c.Kind == table.Number && c.Meaning.Role == table.Money {
			amounts = append(amounts, strings.ToLower(c.Name))
		}
	}
	hasSides := slices.Contains(amounts, "debit") || slices.Contains(amounts, "credit")
	for row := range (&read{replies: []Reply{{Rows: flat}}}).records {
		r := reportRow{
			kind: row.text(reports.KindColumn), name: row.text(reports.NameColumn), path: row.text(reports.PathColumn),
			depth: row.count(reports.DepthColumn), number: row.text(reports.AccountNumberColumn), account: row.text(reports.AccountNameColumn),
		}
		switch {
		case r.kind == "":
			return nil, errors.New("the report has a layout that nsx cannot read")
		case r.kind == reports.Detail:
			continue
		case hasSides:
			debits, debitErr := row.money("debit")
			credits, creditErr := row.money("credit")
			r.amount, r.hasAmount, err = debits.Sub(credits), true, errors.Join(debitErr, creditErr)
		case amounts != nil:
			last := amounts[len(amounts)-1]
			r.amount, err = row.money(last)
			r.hasAmount = row.text(last) != ""
		}
		if err != nil {
			return nil, err
		}
		rows = append(rows, r)
	}
	return rows, nil
}
