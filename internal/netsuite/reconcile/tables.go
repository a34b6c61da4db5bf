package reconcile

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/quagmt/udecimal"

	"nsx/internal/table"
)

// rows collects a table whose columns are text, unless their names say otherwise.
type rows struct {
	names []string
	cells []table.Builder
}

func newRows(names ...string) *rows {
	return &rows{names: names, cells: make([]table.Builder, len(names))}
}

func (r *rows) add(cells ...string) {
	for i, cell := range cells {
		r.cells[i].Add(cell)
	}
}

func (r *Result) tableOf(collected *rows) *table.Table {
	money := table.Meaning{Role: table.Money}
	if r.Book.Currency != "" {
		money.Checks = []table.Check{{Hazard: table.Currencies, Pinned: r.Book.Currency}}
	}
	var columns []*table.Column
	for i, name := range collected.names {
		switch cells := &collected.cells[i]; {
		case strings.HasSuffix(name, "date"):
			columns = append(columns, cells.Build(name, table.Date))
		case strings.HasSuffix(name, "amount"), name == "debit", name == "credit":
			columns = append(columns, cells.Build(name, table.Number).Means(money))
		default:
			columns = append(columns, cells.Build(name, table.Text))
		}
	}
	t := table.New(columns...)
	t.Doubts = slices.Clone(r.Cautions)
	return t
}

func amountCell(amount udecimal.Decimal) string { return table.WithDecimals(amount.String(), 2) }

// cells are a line's id, date, amount, reference and description. A zero line has blanks.
func (l Line) cells() []string {
	if l.ID == "" {
		return []string{"", "", "", "", ""}
	}
	return []string{l.ID, l.Date.Format(time.DateOnly), amountCell(l.Amount), l.Reference, strings.TrimSpace(l.Party + " " + l.Text)}
}

// OpenTable has a row for each unmatched line.
func (r *Result) OpenTable() *table.Table {
	open := newRows("status", "id", "date", "bank_amount", "book_amount", "reference", "description", "note")
	for _, item := range r.Open {
		var amounts [2]string
		amounts[item.Side] = amountCell(item.Amount)
		open.add(string(item.Status), item.ID, item.Date.Format(time.DateOnly), amounts[Bank], amounts[Books],
			item.Reference, strings.TrimSpace(item.Party+" "+item.Text), item.Note)
	}
	return r.tableOf(open)
}

// MatchTable has each matched line once. The rows of one match share its first line's id.
// Where a match has several lines on both sides, two on one row are no pair.
func (r *Result) MatchTable() *table.Table {
	matches := newRows("match", "pass", "bank_id", "bank_date", "bank_amount", "bank_reference", "bank_description",
		"book_id", "book_date", "book_amount", "book_reference", "book_description")
	for _, match := range r.Matches {
		name := idsOf(match.Lines[Bank], match.Lines[Books])[0]
		for row := range max(len(match.Lines[Bank]), len(match.Lines[Books])) {
			var lines [2]Line
			for side := range lines {
				if row < len(match.Lines[side]) {
					lines[side] = match.Lines[side][row]
				}
			}
			matches.add(slices.Concat([]string{name, string(match.Pass)}, lines[Bank].cells(), lines[Books].cells())...)
		}
	}
	return r.tableOf(matches)
}

// JournalTable has a balanced journal of two rows for each item that is not in the books. An offset
// is ACCOUNT, or WORD=ACCOUNT for the items whose description has the word. Without one, the account is blank.
func (r *Result) JournalTable(offsets []string) *table.Table {
	journals := newRows("journal", "date", "account", "debit", "credit", "memo", "subsidiary", "currency")
	own := cmp.Or(r.Book.Account.Number, r.Book.Account.FullName)
	for _, item := range r.Open {
		if item.Status != NotInBooks {
			continue
		}
		// A carried item's own period may be closed by now.
		day := slices.MaxFunc([]time.Time{item.Date, r.Book.From}, time.Time.Compare).Format(time.DateOnly)
		amount, memo := amountCell(item.Amount.Abs()), strings.TrimSpace(item.Text+" "+item.Reference)
		debited, credited := own, offsetFor(memo, offsets)
		if item.Amount.IsNeg() {
			debited, credited = credited, debited
		}
		journals.add(item.ID, day, debited, amount, "", memo, r.Book.Subsidiary.Name, r.Book.Currency)
		journals.add(item.ID, day, credited, "", amount, memo, r.Book.Subsidiary.Name, r.Book.Currency)
	}
	return r.tableOf(journals)
}

func offsetFor(memo string, offsets []string) (fallback string) {
	for _, offset := range offsets {
		word, account, hasWord := strings.Cut(offset, "=")
		if !hasWord {
			fallback = offset
		} else if strings.Contains(strings.ToLower(memo), strings.ToLower(strings.TrimSpace(word))) {
			return strings.TrimSpace(account)
		}
	}
	return fallback
}

// StatementTable is the statement that is signed. Its last line is the one before it, less all above that.
func (r *Result) StatementTable() *table.Table {
	var labels, counts, amounts table.Builder
	add := func(label string, amount *udecimal.Decimal, statuses ...Status) {
		labels.Add(label)
		if statuses != nil {
			counts.AddInt(r.Count(statuses...))
		}
		counts.Pad(labels.Len())
		if amount == nil {
			amounts.AddRefused()
		} else {
			amounts.Add(amountCell(*amount))
		}
	}
	f := r.Figures
	add("Bank balance", f.BankBalance)
	add("Deposits in transit", &f.InTransit, InTransit)
	add("Outstanding payments", &f.Outstanding, Outstanding)
	add("Not yet in the books", &f.NotInBooks, NotInBooks)
	if r.Count(Ambiguous, Likely) > 0 {
		add("Not yet paired", &f.Unpaired, Ambiguous, Likely)
	}
	if !f.OtherPeriods.IsZero() {
		add("Dated in other periods", &f.OtherPeriods)
	}
	add("Book balance", &f.BookBalance)
	add("Unexplained difference", f.Unexplained, Differs, Duplicate)
	unsummable := table.Meaning{Role: table.Statistic}
	t := table.New(labels.Build("line", table.Text), counts.Build("items", table.Number), amounts.Build("amount", table.Number).Means(unsummable))
	t.Doubts = slices.Clone(r.Cautions)
	return t
}
