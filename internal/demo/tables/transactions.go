package tables

import (
	"fmt"
	"strings"
	"time"

	"nsx/internal/demo/company"
)

// The hidden columns that say which currency an amount is in.
const (
	inForeign = " currency"
	inBase    = " base currency"
)

// The hidden columns that say whose an amount is. Every table with money has the first.
const (
	OfSubsidiary = " subsidiary"
	OfAccount    = " account"
)

func transactionTables(c *company.Company) Schema {
	settled := settlementsOf(c)
	return Schema{
		headers(c, settled), lines(c), accountingLines(c, settled), periodActivity(c), systemNotes(c),
		aging(c, settled, "AccountsReceivableAging", 1), aging(c, settled, "AccountsPayableAging", -1),
	}
}

func transactionType[R any](name string, get func(R) company.Type) field[R] {
	code := text(name, func(r R) string { return string(get(r)) })
	return shown(code, func(code string) string { return company.Type(code).Kind().Title })
}

func headers(c *company.Company, settled settlements) *Table {
	type row = *company.Transaction
	isJournal := func(t row) bool { return t.Type.IsJournal() }
	noCredit := func(t row) bool {
		return t.Type != company.CreditMemo && t.Type != company.CustomerPayment && t.Type != company.BillPayment
	}
	notPayable := func(t row) bool { return !t.Payable() }
	status := text("status", func(t row) string { letter, _ := t.Status(); return letter })
	status.DisplayIn, status.FilterIn = " status name", " status code"

	headers := table("Transaction", all(c.Transactions),
		integer("id", func(t row) int { return t.ID }),
		transactionType("type", func(t row) company.Type { return t.Type }),
		text("recordType", func(t row) string { return t.Type.Kind().RecordType }),
		text("tranId", func(t row) string { return t.Number }),
		text("externalId", func(t row) string { return t.ExternalID }),
		date("tranDate", func(t row) time.Time { return t.Date }),
		date("dueDate", func(t row) time.Time { return t.Due }),
		ref("postingPeriod", "accountingperiod", func(t row) int { return t.Period }),
		ref("entity", "entity", func(t row) int { return t.Entity }),
		text("memo", func(t row) string { return t.Memo }),
		status,
		shown(integer("approvalStatus", func(t row) int { return int(t.Approval) }), func(id int64) string {
			return map[int64]string{1: company.Pending.String(), 2: company.Approved.String()}[id]
		}).unless(func(t row) bool { return t.Approval == company.NoApproval }),
		flag("posting", func(t row) bool { return t.Posting }),
		never[row]("voided"),
		ref("currency", "currency", func(t row) int { return t.Currency }),
		number("exchangeRate", func(t row) float64 { return t.Rate.Float() }),
		money("foreignTotal", inForeign, row.ForeignTotal).unless(isJournal),
		money("foreignAmountPaid", inForeign, func(t row) company.Cents { return t.Paid }).unless(notPayable),
		money("foreignAmountUnpaid", inForeign, row.Unpaid).unless(notPayable),
		money("total", inBase, row.Total).unless(isJournal),
		moment("createdDate", func(t row) time.Time { return t.Created }),
		moment("lastModifiedDate", func(t row) time.Time { return t.Modified }),
		text("transactionNumber", func(t row) string { return fmt.Sprint(strings.ToUpper(string(t.Type)), t.ID) }),
		ref("createdBy", "employee", func(t row) int { return t.CreatedBy }),
		ref("lastModifiedBy", "employee", func(t row) int { return t.ModifiedBy }),
		date("closeDate", settled.closeDate),
		money("foreignPaymentAmountUnused", inForeign, settled.unused).unless(noCredit),
		ref("reversal", "transaction", func(t row) int { return t.Reversal }),
		date("reversalDate", func(t row) time.Time { return t.ReversalDate }),
		flag("isReversal", func(t row) bool { return t.IsReversal }),
		ref("toSubsidiary", "subsidiary", func(t row) int { return t.ToSubsidiary }),
		ref("intercoTransaction", "transaction", func(t row) int { return t.Counterpart }),
		coded("intercoStatus", nil, func(row) string { return "Linked" }).unless(func(t row) bool { return t.Counterpart == 0 }),

		integer(OfSubsidiary, func(t row) int { return t.Subsidiary }),
		integer(inForeign, func(t row) int { return t.Currency }),
		integer(inBase, func(t row) int { return c.BaseCurrency(t.Subsidiary) }),
		text(status.DisplayIn, func(t row) string { _, name := t.Status(); return t.Type.Kind().Title + " : " + name }),
		text(status.FilterIn, func(t row) string { letter, _ := t.Status(); return string(t.Type) + ":" + letter }),
	)
	headers.Undescribed = true
	return headers
}

// line is a transaction line, in one book if it is an accounting line.
type line struct {
	*company.Line
	of   *company.Transaction
	book int
}

func bookIDs(c *company.Company) []int {
	var ids []int
	for _, book := range c.Books {
		ids = append(ids, book.ID)
	}
	return ids
}

// linesIn lists every line once for each of the books that has it.
func linesIn(c *company.Company, books ...int) func() []line {
	return func() []line {
		rows := make([]line, 0, 4*len(books)*len(c.Transactions))
		for _, t := range c.Transactions {
			for i := range t.Lines {
				for _, book := range books {
					if book == 0 || t.InBook(book) {
						rows = append(rows, line{Line: &t.Lines[i], of: t, book: book})
					}
				}
			}
		}
		return rows
	}
}

func lines(c *company.Company) *Table {
	foreign := func(l line) company.Cents { return l.Foreign }
	noItem := func(l line) bool { return l.Item == 0 }
	amount := money("amount", inBase, func(l line) company.Cents { return l.Base })
	amount.Unlisted = true
	return table("TransactionLine", linesIn(c, 0),
		ref("transaction", "transaction", func(l line) int { return l.of.ID }),
		integer("id", func(l line) int { return l.ID }),
		integer("lineSequenceNumber", func(l line) int { return l.ID }),
		integer("uniqueKey", func(l line) int { return l.of.ID*10_000 + l.ID }),
		flag("mainLine", func(l line) bool { return l.Main }),
		flag("taxLine", func(l line) bool { return l.Tax }),
		never[line]("isCogs"),
		never[line]("isClosed"),
		ref("subsidiary", "subsidiary", func(l line) int { return l.Subsidiary }),
		ref("entity", "entity", func(l line) int { return l.Entity }),
		ref("department", "department", func(l line) int { return l.Department }),
		ref("item", "item", func(l line) int { return l.Item }),
		itemType(func(l line) string { return company.Find(c.Items, l.Item).Type }).unless(noItem),
		ref("expenseAccount", "account", func(l line) int { return l.Account }),
		ref("createdFrom", "transaction", func(l line) int { return l.of.CreatedFrom }),
		text("memo", func(l line) string { return l.Memo }),
		integer("quantity", func(l line) int { return l.Quantity }).unless(noItem),
		money("rate", inForeign, func(l line) company.Cents { return l.Price }).unless(noItem),
		money("foreignAmount", inForeign, foreign),
		money("netAmount", inForeign, foreign),
		money("debitForeignAmount", inForeign, foreign).unless(func(l line) bool { return l.Foreign <= 0 }),
		money("creditForeignAmount", inForeign, func(l line) company.Cents { return -l.Foreign }).unless(func(l line) bool { return l.Foreign >= 0 }),
		amount,
		ref("class", "classification", func(l line) int { return l.Class }),
		ref("location", "location", func(l line) int { return l.Location }),
		flag("eliminate", func(l line) bool { return l.Eliminate }),
		flag("cleared", func(l line) bool { return !l.Cleared.IsZero() }),
		date("clearedDate", func(l line) time.Time { return l.Cleared }),

		integer(inForeign, func(l line) int { return l.of.Currency }),
		integer(inBase, func(l line) int { return c.BaseCurrency(l.Subsidiary) }),
		integer(OfSubsidiary, func(l line) int { return l.Subsidiary }),
		integer(OfAccount, func(l line) int { return l.Account }),
	)
}

func accountingLines(c *company.Company, settled settlements) *Table {
	noDebt := func(l line) bool { return debt(c, l) <= 0 }
	noCredit := func(l line) bool { return debt(c, l) >= 0 }
	base := func(l line) company.Cents { return l.Base }
	return table("TransactionAccountingLine", linesIn(c, bookIDs(c)...),
		ref("transaction", "transaction", func(l line) int { return l.of.ID }),
		integer("transactionLine", func(l line) int { return l.ID }),
		ref("accountingBook", "accountingbook", func(l line) int { return l.book }),
		ref("account", "account", func(l line) int { return l.Account }),
		flag("posting", func(l line) bool { return l.of.Posting }),
		money("amount", inBase, base),
		money("debit", inBase, base).unless(func(l line) bool { return l.Base <= 0 }),
		money("credit", inBase, func(l line) company.Cents { return -l.Base }).unless(func(l line) bool { return l.Base >= 0 }),
		number("exchangeRate", func(l line) float64 { return l.Rate.Float() }),
		money("netAmount", inBase, base),
		accountType("accountType", func(l line) string { return company.Find(c.Accounts, l.Account).Type }),
		money("amountUnpaid", inBase, settled.openBase).unless(noDebt),
		money("amountPaid", inBase, settled.settledBase).unless(noDebt),
		money("paymentAmountUnused", inBase, settled.openBase).unless(noCredit),
		money("paymentAmountUsed", inBase, settled.settledBase).unless(noCredit),

		integer(inBase, func(l line) int { return c.BaseCurrency(l.Subsidiary) }),
		integer(OfSubsidiary, func(l line) int { return l.Subsidiary }),
		integer(OfAccount, func(l line) int { return l.Account }),
	)
}
