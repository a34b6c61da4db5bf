package ledger

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/model"
	"nsx/internal/table"
)

// CashBook is one account of one company as a bank would see it: by date, and in
// the account's own currency. All amounts are debit less credit.
type CashBook struct {
	Account    catalog.Account
	Subsidiary catalog.Subsidiary
	Period     string
	From, To   time.Time
	Currency   string
	// Lines are in order of date, and may begin before From.
	Lines []CashLine
	// Balance is the ledger's at the period's end, and Dated that of all that is dated up to To.
	Balance, Dated udecimal.Decimal
	// Proofs are those of the balance.
	Proofs                   []Proof
	Cautions, Notes, Sources []string
}

// CashLine is a posting to the account.
type CashLine struct {
	// Transaction and Line are NetSuite's ids.
	Transaction, Line           string
	Date                        time.Time
	Type, Document, Party, Memo string
	Amount                      udecimal.Decimal
	// IsCleared and Cleared are NetSuite's own mark, and the day that goes with it, if any.
	IsCleared bool
	Cleared   time.Time

	currency string
	foreign  udecimal.Decimal
}

// CashBookOf starts a cash book from the answer to a request for a balance. [Ledger.ReadCashBook] completes it.
func CashBookOf(balance *Answer) (*CashBook, error) {
	s := balance.Scope
	accounts := slices.DeleteFunc(slices.Clone(s.Accounts.Accounts), func(a catalog.Account) bool { return a.Summary })
	switch {
	case len(accounts) != 1:
		var labels []string
		for _, account := range accounts {
			labels = append(labels, account.Label())
		}
		return nil, usagef("a statement is of one account, and these words name %d; give one of %s", len(accounts), listOf(labels))
	case isProfitOrLoss(accounts[0]) || accounts[0].Type.Category() == model.Equity:
		return nil, usagef("%s is no bank or card account", table.Line(accounts[0].Label(), nameWidth))
	case s.Company.Consolidated:
		return nil, usagef("a statement is of one company; give its subsidiary, one of %s", listOf(companyNames(s.Company.Members)))
	}
	book := &CashBook{
		Account: accounts[0], Subsidiary: s.Company.Subsidiary, Period: s.Window.Label, From: s.Window.From, To: s.Window.To, Currency: s.Currency,
		Proofs: balance.Proofs, Cautions: slices.Clone(balance.Cautions), Sources: slices.Clone(balance.Sources),
	}
	if s.Window.OneDay {
		book.From = book.To
	}
	var err error
	book.Balance, err = debitBalance(balance, book.Account)
	return book, err
}

func companyNames(members catalog.Tree) (names []string) {
	for _, member := range members {
		names = append(names, shortName(member.Name))
	}
	return names
}

func debitBalance(answer *Answer, account catalog.Account) (udecimal.Decimal, error) {
	if len(answer.Summary) != 1 || !answer.Summary[0].Cells[0].IsNumber {
		return udecimal.Zero, &RefusedError{"The ledger gave no balance for " + table.Line(account.Label(), nameWidth) + "."}
	}
	return naturalSide(account).of(answer.Summary[0].Cells[0].Number), nil
}

// ReadCashBook adds the lines from a day on, and the balance by date. request is the one that
// gave the balance. currency is the statement's, or "" if it does not say.
func (l *Ledger) ReadCashBook(ctx context.Context, book *CashBook, request Request, since time.Time, currency string) error {
	request.Period = book.To.Format(time.DateOnly)
	lines := l.ask(l.cashLines(book, since, true))
	dated, err := l.Answer(ctx, request)
	if err != nil {
		return err
	}
	if book.Dated, err = debitBalance(dated, book.Account); err != nil {
		return err
	}
	if isRefused(lines.err) {
		lines = l.ask(l.cashLines(book, since, false))
	}
	if err := cmp.Or(l.fetch(ctx), lines.err); err != nil {
		return err
	}
	dated.restsOn(lines)
	book.Sources = table.AppendNew(book.Sources, dated.Sources...)
	for row := range lines.records {
		line, err := l.cashLineOf(row)
		if err != nil {
			return err
		}
		book.Lines = append(book.Lines, line)
	}
	slices.SortStableFunc(book.Lines, func(a, b CashLine) int { return a.Date.Compare(b.Date) })
	if err := l.keepInOwnCurrency(ctx, book, currency); err != nil {
		return err
	}
	book.Lines = slices.DeleteFunc(book.Lines, func(line CashLine) bool { return line.Amount.IsZero() })
	return nil
}

func (l *Ledger) cashPostings(purpose string, book *CashBook, days Window) query {
	primary := (&work{Ledger: l}).primaryBook()
	q := l.postings(purpose, []string{book.Subsidiary.ID}, l.booksOf(primary), nil, nil)
	q.joinLines()
	q.where = append(q.where, days.dateCondition(), oneOf("tal.account", []string{book.Account.ID}))
	q.cuts = []cut{cutOn("t.postingperiod", periodIDs(l.periodsOver(days)))}
	return q
}

// cashLines can leave out the columns that an account may lack.
func (l *Ledger) cashLines(book *CashBook, since time.Time, hasEveryColumn bool) query {
	q := l.cashPostings("lines of the bank account", book, Window{From: since, To: book.To})
	q.keys = []field{
		{"t.id", "id"}, {"tal.transactionline", "transactionline"}, {"TO_CHAR(t.trandate,'YYYY-MM-DD')", "day_of"}, {"t.type", "type"},
		{"NVL(t.tranid, t.transactionnumber)", "document"}, {"NVL(BUILTIN.DF(tl.entity), BUILTIN.DF(t.entity))", "party"},
		{"NVL(tl.memo, t.memo)", "line_memo"}, {"tal.amount", "amount"},
	}
	if len(l.Currencies) != 1 {
		q.keys = append(q.keys, field{"BUILTIN.DF(t.currency)", "currency_name"}, field{"tl.foreignamount", "foreignamount"})
	}
	if hasEveryColumn {
		q.keys = append(q.keys, field{"tl.cleared", "cleared"}, field{"TO_CHAR(tl.cleareddate,'YYYY-MM-DD')", "day_cleared"})
	}
	q.sortBy = "t.id, tal.transactionline"
	return q
}

func (l *Ledger) cashLineOf(row record) (line CashLine, err error) {
	line = CashLine{
		Transaction: row.text("id"), Line: row.text("transactionline"), Type: row.text("type"), Document: row.text("document"),
		Party: row.text("party"), Memo: row.text("line_memo"), currency: l.currencyCode(row.text("currency_name")),
		IsCleared: slices.Contains([]string{"T", "true"}, row.text("cleared")),
	}
	line.Cleared, _ = time.Parse(time.DateOnly, row.text("day_cleared")) // most lines have none
	if line.Date, err = time.Parse(time.DateOnly, row.text("day_of")); err != nil {
		return line, &RefusedError{"A line of the bank account has no date; a policy may have masked it."}
	}
	if line.Amount, err = row.money("amount"); err != nil {
		return line, err
	}
	line.foreign, err = row.money("foreignamount")
	return line, err
}

// keepInOwnCurrency restates the book if the account is kept in a foreign currency, which its documents show.
func (l *Ledger) keepInOwnCurrency(ctx context.Context, book *CashBook, stated string) error {
	counts, moving := map[string]int{}, 0
	for _, line := range book.Lines {
		if line.Type != revaluation {
			counts[line.currency]++
			moving++
		}
	}
	isCode := func(currency string) bool {
		return len(currency) == len("USD") && currency == strings.ToUpper(currency)
	}
	own := book.Currency
	for currency, count := range counts {
		if currency != "" && (count == moving || currency == stated && 2*count > moving) {
			own = currency
		}
	}
	switch {
	case stated == book.Currency || book.Currency == "":
		book.Currency = cmp.Or(book.Currency, stated)
		return nil
	case stated != "" && stated != own && isCode(own) && moving > 0:
		return usagef("the statement is in %s, but %s is kept in %s; check the account and the subsidiary",
			table.Line(stated, nameWidth), table.Line(book.Account.Label(), nameWidth), own)
	case own == book.Currency:
		return nil
	}
	return l.restate(ctx, book, own)
}

// restate puts the book into a foreign currency. No report shows that balance, so only the base one is tied.
func (l *Ledger) restate(ctx context.Context, book *CashBook, currency string) error {
	q := l.cashPostings("balance in the account's currency", book, Window{To: book.To})
	q.where = append(q.where, "t.type <> '"+revaluation+"'")
	q.keys = []field{{"t.currency", "currency"}, {"BUILTIN.DF(t.currency)", "currency_name"}}
	q.totals = []field{{"SUM(tl.foreignamount)", "total"}}
	sums := l.ask(q)
	if err := cmp.Or(l.fetch(ctx), sums.err); err != nil {
		return err
	}
	book.Notes = append(book.Notes, "The account is kept in "+table.Line(currency, nameWidth)+", so amounts are the documents' own, by date and without revaluations. "+
		"The ledger's balance is "+amountText(book.Balance)+" "+book.Currency+", and only that is compared with NetSuite's report.")
	book.Currency, book.Dated = currency, udecimal.Zero
	for row := range sums.records {
		total, err := row.money("total")
		if err != nil {
			return err
		}
		if other := l.currencyCode(row.text("currency_name")); other == currency {
			book.Dated = book.Dated.Add(total)
		} else {
			book.Cautions = table.AppendNew(book.Cautions, "Documents in "+table.Line(other, nameWidth)+" are left out, since the ledger does not give their amounts in the account's currency.")
		}
	}
	book.Balance, book.Sources = book.Dated, table.AppendNew(book.Sources, sums.replies[0].ResultID)
	book.Lines = slices.DeleteFunc(book.Lines, func(line CashLine) bool { return line.Type == revaluation || line.currency != currency })
	for i, line := range book.Lines {
		book.Lines[i].Amount = line.foreign
	}
	return nil
}

// AmountText writes an amount as the ledger's sentences do: -1,200.50.
func AmountText(amount udecimal.Decimal) string { return amountText(amount) }
