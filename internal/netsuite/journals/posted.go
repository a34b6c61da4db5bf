package journals

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger"
	"nsx/internal/suiteql"
	"nsx/internal/table"
)

// Posted is a journal that nsx made from a sheet, as the books have it now.
type Posted struct {
	Journal
	RecordID, Document string
	// IsPending is set if it does not post, as when it waits for approval in NetSuite.
	IsPending bool
}

// Name is how people find it in NetSuite.
func (p *Posted) Name() string { return cmp.Or(p.Document, "id "+p.RecordID) }

// PostedQuery selects the lines of every journal that a sheet has posted for the months
// of these. It names only columns that the sheet shows the account to have.
func PostedQuery(journals []Journal, facts ledger.Facts) string {
	columns := []string{"t.externalid", "t.id", "t.tranid", "TO_CHAR(t.trandate, 'YYYY-MM-DD') AS dated", "t.posting", "t.memo", "tal.account", "tl.foreignamount"}
	var months []string
	for _, j := range journals {
		months = table.AppendNew(months, "t.externalid LIKE "+suiteql.Quote(j.monthOpening()+"%"))
		for _, line := range j.Lines {
			for column, ref := range map[string]Ref{"tl.subsidiary": j.Subsidiary, "tl.department": line.Department, "tl.class": line.Class, "tl.location": line.Location} {
				if ref.ID != "" {
					columns = table.AppendNew(columns, column)
				}
			}
		}
	}
	if len(facts.Currencies) > 1 {
		columns = append(columns, "t.currency")
	}
	slices.Sort(columns)
	slices.Sort(months)
	book := "1"
	if at := slices.IndexFunc(facts.Books, func(b catalog.Book) bool { return b.Primary }); at >= 0 {
		book = facts.Books[at].ID
	}
	return fmt.Sprintf("SELECT %s FROM transaction t JOIN transactionline tl ON tl.transaction = t.id "+
		"JOIN transactionaccountingline tal ON tal.transaction = tl.transaction AND tal.transactionline = tl.id "+
		"WHERE t.type = 'Journal' AND tal.accountingbook = %s AND (%s) ORDER BY t.id, tl.id",
		strings.Join(columns, ", "), book, strings.Join(months, " OR "))
}

// LookUpQuery is the plain search by which writes with an unknown outcome are settled.
func LookUpQuery(externalIDs []string) string {
	quoted := make([]string, len(externalIDs))
	for i, id := range externalIDs {
		quoted[i] = suiteql.Quote(id)
	}
	return fmt.Sprintf("SELECT id, externalid, recordtype FROM transaction WHERE externalid IN (%s) ORDER BY id", strings.Join(quoted, ", "))
}

// ReadPosted reads the answer to [PostedQuery]. With any doubt of it, a journal could pass for missing, so that is an error.
func ReadPosted(t *table.Table, facts ledger.Facts) ([]*Posted, error) {
	if t.Len() > 0 && t.Completeness != table.Complete {
		return nil, errors.New("the answer is not known to be complete")
	}
	var all []*Posted
	for row := range t.Len() {
		cell := func(name string) string {
			if c, err := t.Column(name); err == nil {
				return c.Text(row)
			}
			return "" // NetSuite leaves out a column that is null in every row
		}
		day, err := time.Parse(time.DateOnly, cell("dated"))
		value, isNumber := table.ParseNumber(cmp.Or(cell("foreignamount"), "0"))
		if err != nil || !isNumber || !strings.HasPrefix(cell("externalid"), IDOpening) {
			return nil, fmt.Errorf("row %d of the answer lacks its date, amount or externalId, which a policy may have masked", row+1)
		}
		if all == nil || all[len(all)-1].RecordID != cell("id") {
			j := Journal{ExternalID: cell("externalid"), Date: day, Memo: cell("memo"), Subsidiary: Ref{ID: cell("subsidiary")}}
			j.IsReversal = strings.HasSuffix(j.ExternalID, reversalEnding)
			if at := slices.IndexFunc(facts.Currencies, func(c catalog.Currency) bool { return c.ID == cell("currency") }); at >= 0 {
				j.Currency.Name = cmp.Or(facts.Currencies[at].Code, facts.Currencies[at].Name)
			}
			all = append(all, &Posted{Journal: j, RecordID: cell("id"), Document: cell("tranid"), IsPending: cell("posting") == "F" || cell("posting") == "false"})
		}
		if last := all[len(all)-1]; !value.IsZero() {
			last.Lines = append(last.Lines, Line{
				Account: Ref{ID: cell("account")}, Amount: value,
				Department: Ref{ID: cell("department")}, Class: Ref{ID: cell("class")}, Location: Ref{ID: cell("location")},
			})
		}
	}
	return all, nil
}
