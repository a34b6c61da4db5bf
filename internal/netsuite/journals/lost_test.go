package journals_test

import (
	"testing"

	"nsx/internal/demo/company"
	"nsx/internal/guard"
)

// A person who reads "not posted" may enter the journal by hand, and NetSuite then commits the first.
func TestAJournalWhoseAnswerWasLostIsNotCalledUnposted(t *testing.T) {
	const sheet = "Date,Subsidiary,Debit account,Credit account,Amount,Memo\n2026-12-15,UK,6420,2300,1000,Power\n2026-12-15,UK,6500,2300,70,Licence\n"
	a := newAccount(t, company.Halvermoor)
	a.write = func(_ func() (guard.Result, error), release func() error) (guard.Result, error) {
		return guard.Failure("The host you are trying to connect to has exceeded the maximum allowed response time."), release()
	}
	for range 2 {
		a.expect(sheet, 0, "row 2: outcome unknown", "row 3: not posted")
	}
}
