package writes

import (
	"strings"
	"testing"

	"nsx/internal/guard"
)

func TestARepeatOfSomeoneElsesWriteIsWarnedOf(t *testing.T) {
	accrual := func(externalID, memo string) func(*account) *guard.Request {
		return func(a *account) *guard.Request {
			return a.create("journalentry", `{"externalId":"`+externalID+`","memo":"`+memo+`","line":{"items":[{"account":{"id":1},"debit":70},{"account":{"id":2},"credit":70}]}}`)
		}
	}
	appended := func(a *account) *guard.Request {
		return a.update(`{"item":{"items":[{"item":{"id":9},"quantity":1}]}}`)
	}
	done := func(a *account, request *guard.Request) {
		a.submit(request)
		Finish(t.Context(), request, answer(`{"success":true,"recordId":"5"}`), nil)
	}
	for name, c := range map[string]struct {
		end           func(*account, *guard.Request)
		first, second func(*account) *guard.Request
	}{
		"the same journal":               {done, accrual("ann-1", "rent"), accrual("bob-1", "rent")},
		"the same externalId":            {done, accrual("rent", "rent"), accrual("rent", "office")},
		"a journal whose answer is lost": {(*account).timeOut, accrual("ann-1", "rent"), accrual("bob-1", "rent")},
		"the same lines":                 {done, appended, appended},
		"lines whose answer is lost":     {(*account).timeOut, appended, appended},
	} {
		a := newAccount(t)
		a.caller = "ann"
		c.end(a, c.first(a))
		a.caller = "bob"
		if decision := a.submit(c.second(a)); decision.Verdict != guard.Ask || !strings.Contains(decision.Reason, "someone else's write w_") {
			t.Errorf("%s: %v: %s", name, decision.Verdict, decision.Reason)
		}
	}
}
