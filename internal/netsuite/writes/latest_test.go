package writes

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestALostWriteCountsFromWhenItMayLastHaveCommitted(t *testing.T) {
	const found = `{"totalResults":1,"data":[{"id":7,"externalid":"a"}]}`
	for name, c := range map[string]struct {
		wait, want time.Duration
		lookUps    []string
	}{
		"seen soon":               {wait: time.Minute, lookUps: []string{found}, want: time.Minute},
		"seen long after":         {wait: time.Hour, lookUps: []string{found}, want: lateCommitWindow},
		"seen though given up on": {wait: time.Hour, lookUps: []string{noRows, found}, want: time.Hour},
		"never seen":              {wait: time.Hour, want: lateCommitWindow},
		"still awaited":           {wait: time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				a := newAccount(t)
				a.timeOut(a.create("invoice", `{"externalId":"a"}`))
				lost := time.Now()
				time.Sleep(c.wait)
				for _, rows := range c.lookUps {
					a.query(byIDQuery, answer(rows))
				}
				request := a.request("", nil)
				latest, err := LatestByKind(t.Context(), request.Store, request.Scope)
				a.check(err)
				if len(latest) != 1 || latest[0].Heard.Sub(lost) != c.want {
					t.Errorf("results are out of date until %v, want %v after %v", latest, c.want, lost)
				}
				_, final, err := LastChange(t.Context(), request)
				a.check(err)
				if final.Sub(lost) < c.want {
					t.Errorf("the ledger reuses reads from %v after the time-out, want %v", final.Sub(lost), c.want)
				}
			})
		})
	}
}
