package people

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"nsx/internal/demo/standin"
	"nsx/internal/signin/keys"
)

func TestARevocationIsFinal(t *testing.T) {
	onEachDatabase(t, standin.Options{}, func(r *rig) {
		first := r.browser().signIn(standin.Cora, standin.Controller)
		if again := r.browser().signIn(standin.Cora, standin.Controller); again.ID != first.ID {
			r.Errorf("signing in again made %s of %s", again.ID, first.ID)
		}
		admin := NewRegistry(r.open())
		for _, want := range []int{1, 0} {
			if revoked, err := admin.Revoke(r.Context(), first.ID, "root"); err != nil || len(revoked) != want {
				r.Errorf("revoked %v (%v), want %d", revoked, err, want)
			}
		}
		next := r.browser().signIn(standin.Cora, standin.Controller)
		r.must(r.reach(r.Context(), r.replicas[1], next.ID))
		r.expectSignedOut(first.ID, "revoked")

		var got []string
		for _, event := range r.events() {
			got = append(got, fmt.Sprint(event.Kind, " ", event.Outcome, " ", event.Scope.Caller, " ", event.Scope.Role, " ", event.By))
		}
		const signedIn = "sign-in signed-in 0000001_SB1:1 1001 "
		if want := []string{signedIn, signedIn, "sign-in revoked 0000001_SB1:1 1001 root", signedIn}; !slices.Equal(got, want) {
			r.Errorf("the log has %q", got)
		}
	})
}

func TestRotatingTheKey(t *testing.T) {
	onEachDatabase(t, standin.Options{}, func(r *rig) {
		id := r.browser().signIn(standin.Amir, standin.Accountant).ID
		newKey, admin := keys.New(), NewRegistry(r.open())
		onlyNew := r.options
		onlyNew.Keys, onlyNew.Store = r.ring(newKey), r.open()

		_, startErr := New(r.Context(), onlyNew)
		_, rotateErr := admin.Reencrypt(r.Context(), onlyNew.Keys, false, "root")
		for _, err := range []error{startErr, rotateErr} {
			if missing, ok := errors.AsType[*keys.MissingError](err); !ok || missing.Needed != r.options.Keys.ID() {
				r.Errorf("without the old key, got %v", err)
			}
		}
		for _, want := range []keys.Count{{Reencrypted: 1}, {Unchanged: 1}} {
			if got, err := admin.Reencrypt(r.Context(), r.ring(newKey, r.keyText), false, "root"); got != want || err != nil {
				r.Errorf("got %+v (%v), want %+v", got, err, want)
			}
		}

		// A replica that was left behind fails, and harms nothing.
		r.netSuite.ExpireAccess()
		if err := r.reach(r.Context(), r.replicas[1], id); err == nil || errors.Is(err, ErrSignedOut) {
			r.Errorf("with the old key alone, got %v", err)
		}
		r.must(r.reach(r.Context(), r.replica(onlyNew), id))

		if got, err := admin.Reencrypt(r.Context(), r.options.Keys, true, "root"); got.Unreadable != 1 || err != nil {
			r.Errorf("got %+v, %v", got, err)
		}
		r.expectSignedOut(id, "no key")
	})
}

func TestTokensOpenInTheirOwnRowOnly(t *testing.T) {
	onEachDatabase(t, standin.Options{}, func(r *rig) {
		controller := r.browser().signIn(standin.Cora, standin.Controller)
		clerk := r.browser().signIn(standin.Pavo, standin.PayablesClerk)
		r.exec(`UPDATE sign_ins SET tokens = (SELECT tokens FROM sign_ins WHERE id = ?) WHERE id = ?`, controller.ID, clerk.ID)
		if err := r.reach(r.Context(), r.replica(r.options), clerk.ID); !errors.Is(err, keys.ErrDamaged) {
			r.Errorf("got %v", err)
		}
		r.expectSignedOut(clerk.ID, "damaged")
		r.must(r.reach(r.Context(), r.replicas[1], r.browser().signIn(standin.Pavo, standin.PayablesClerk).ID))
	})
}

func TestOldRowsAreSwept(t *testing.T) {
	onEachDatabase(t, standin.Options{}, func(r *rig) {
		var ids []string
		for _, who := range [][2]int{{standin.Cora, standin.Controller}, {standin.Amir, standin.Accountant}, {standin.Rosa, standin.Auditor}, {standin.Pavo, standin.PayablesClerk}} {
			ids = append(ids, r.browser().signIn(who[0], who[1]).ID)
		}
		for _, id := range ids[1:3] {
			_, err := r.replicas[0].Revoke(r.Context(), id, "root")
			r.must(err)
		}
		r.browser().open("/start?to=/me")
		r.exec(`UPDATE sign_ins SET ended_at = 1 WHERE id = ?`, ids[2])
		r.exec(`UPDATE sign_ins SET renewed_at = 1 WHERE id = ?`, ids[3])
		r.exec(`UPDATE browser_sessions SET expires_at = 1 WHERE sign_in <> ?`, ids[0])
		r.exec(`UPDATE sign_in_attempts SET expires_at = 1`)
		r.replicas = [2]*People{r.replica(r.options), r.replica(r.options)}
		r.browser().open("/start?to=/me")

		db, err := r.open().Open(r.Context(), schema)
		r.must(err)
		for table, want := range map[string]int{"sign_ins": 2, "browser_sessions": 1, "sign_in_attempts": 1} {
			var got int
			r.must(db.QueryRowContext(r.Context(), `SELECT count(*) FROM `+table).Scan(&got))
			if got != want {
				r.Errorf("%s has %d rows, want %d", table, got, want)
			}
		}
		r.must(r.reach(r.Context(), r.replicas[0], ids[0]))
	})
}
