package people

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"nsx/internal/audit"
	"nsx/internal/demo/standin"
	"nsx/internal/signin"
	"nsx/internal/store"
	"nsx/internal/testkit"
	"nsx/internal/testkit/storetest"
)

const secret = "the record's secret"

func TestManyCallsOnTwoReplicasRenewOnce(t *testing.T) {
	t.Parallel()
	for name, clientSecret := range map[string]string{"public": "", "confidential": secret} {
		t.Run(name, func(t *testing.T) {
			const people, rounds, callsEach = 3, 4, 16
			onEachDatabase(t, standin.Options{ExtraPeople: people, ClientSecret: clientSecret}, func(r *rig) {
				var ids []string
				for n := range people {
					ids = append(ids, r.browser().signIn(standin.ExtraPerson(n), standin.Accountant).ID)
				}
				for range rounds {
					r.netSuite.ExpireAccess()
					var calls errgroup.Group
					for i := range people * callsEach {
						calls.Go(func() error { return r.reach(r.Context(), r.replicas[i%2], ids[i%people]) })
					}
					r.must(calls.Wait())
				}
				r.expectRefreshes(people * rounds)
			})
		})
	}
}

func (r *rig) expectRefreshes(refreshes int) {
	r.Helper()
	if got := r.netSuite.Counts(); got.Refreshes != refreshes || got.Replays != 0 {
		r.Errorf("%d refreshes and %d replays, want %d and none", got.Refreshes, got.Replays, refreshes)
	}
}

func (r *rig) tokens(id string) signin.Tokens {
	r.Helper()
	tokens, _, err := keeper{r.replicas[0], id}.Load(r.Context())
	r.must(err)
	return tokens
}

// edit changes the stored tokens, as time would.
func (r *rig) edit(id string, change func(*signin.Tokens)) {
	r.Helper()
	old := r.tokens(id)
	next := old
	change(&next)
	_, err := keeper{r.replicas[0], id}.Swap(r.Context(), old, next, "")
	r.must(err)
}

// whileRenewing runs a function once NetSuite has replaced the tokens, and before nsx hears of it.
func (r *rig) whileRenewing(meanwhile func()) {
	r.atToken.Store(new(func(w http.ResponseWriter, request *http.Request) {
		r.atToken.Store(nil)
		answer := httptest.NewRecorder()
		r.netSuite.ServeHTTP(answer, request)
		meanwhile()
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, answer.Body)
	}))
	r.netSuite.ExpireAccess()
}

func (r *rig) expectSignedOut(id, why string) {
	r.Helper()
	for _, p := range r.replicas {
		err := r.reach(r.Context(), p, id)
		_, lookupErr := p.Lookup(r.Context(), id)
		if !errors.Is(err, ErrSignedOut) || !errors.Is(lookupErr, ErrSignedOut) || !strings.Contains(lookupErr.Error(), why) {
			r.Errorf("got %v and %v, want the end of the sign-in for %q", err, lookupErr, why)
		}
	}
}

func TestALostAnswerEndsAPublicRecordsSignIn(t *testing.T) {
	onEachDatabase(t, standin.Options{}, func(r *rig) {
		id := r.browser().signIn(standin.Amir, standin.Accountant).ID
		r.whileRenewing(func() { panic(http.ErrAbortHandler) })
		r.expectSignedOut(id, "no answer")
		r.expectRefreshes(1)
	})
}

func TestAConfidentialRecordsSignInOutlastsFaults(t *testing.T) {
	onEachDatabase(t, standin.Options{ClientSecret: secret}, func(r *rig) {
		id := r.browser().signIn(standin.Amir, standin.Accountant).ID
		r.whileRenewing(func() { panic(http.ErrAbortHandler) })
		wrong := r.options
		wrong.ClientSecret = "another"
		for _, p := range []*People{r.replicas[0], r.replica(wrong)} {
			if err := r.reach(r.Context(), p, id); err == nil || errors.Is(err, ErrSignedOut) {
				r.Errorf("got %v, want a passing fault", err)
			}
		}
		r.must(r.reach(r.Context(), r.replicas[1], id))
		r.netSuite.Withdraw(standin.Amir)
		r.expectSignedOut(id, "invalid_grant")
	})
}

// To the others, a replica that hangs for good is one that was killed.
func TestAReplicaThatDiesWhileRenewing(t *testing.T) {
	t.Parallel()
	for name, clientSecret := range map[string]string{"public": "", "confidential": secret} {
		t.Run(name, func(t *testing.T) {
			onEachDatabase(t, standin.Options{ClientSecret: clientSecret}, func(r *rig) {
				id := r.browser().signIn(standin.Amir, standin.Accountant).ID
				hung, wake := make(chan struct{}), make(chan struct{})
				r.whileRenewing(func() { close(hung); <-wake })
				var dead errgroup.Group
				dead.Go(func() error { return r.reach(r.Context(), r.replicas[0], id) })
				defer dead.Wait() //nolint:errcheck // it counts as dead
				defer close(wake)
				<-hung

				r.edit(id, func(tokens *signin.Tokens) { tokens.RenewalEnds = time.Now() })
				err := r.reach(r.Context(), r.replicas[1], id)
				if clientSecret != "" {
					r.must(err)
					r.expectRefreshes(2)
					return
				}
				r.expectSignedOut(id, "must not be sent twice")
				r.expectRefreshes(1)
			})
		})
	}
}

func TestARenewalOutlastsACrashOfTheDatabase(t *testing.T) {
	t.Parallel()
	cluster := testkit.StartCluster(t)
	r := newRig(t, standin.Options{}, func() *store.Store { return storetest.At(t, cluster.URL) })
	id := r.browser().signIn(standin.Amir, standin.Accountant).ID
	sent, crashed := make(chan struct{}), make(chan struct{})
	r.whileRenewing(func() { close(sent); <-crashed })
	var renewing errgroup.Group
	renewing.Go(func() error { return r.reach(r.Context(), r.replicas[0], id) })
	<-sent
	cluster.Crash()
	close(crashed)
	if _, err := r.replicas[1].Lookup(r.Context(), id); err == nil || errors.Is(err, ErrSignedOut) {
		t.Errorf("with no database, got %v", err)
	}
	cluster.Start()
	r.must(renewing.Wait())

	r.netSuite.ExpireAccess()
	r.must(r.reach(r.Context(), r.replicas[1], id))
	r.expectRefreshes(2)
}

func TestWhatHappensDuringARenewalStands(t *testing.T) {
	onEachDatabase(t, standin.Options{}, func(r *rig) {
		id := r.browser().signIn(standin.Amir, standin.Accountant).ID
		var newer atomic.Value
		r.whileRenewing(func() { newer.Store(r.tokens(r.browser().signIn(standin.Amir, standin.Accountant).ID)) })
		r.must(r.reach(r.Context(), r.replicas[0], id))
		if !r.tokens(id).Is(newer.Load().(signin.Tokens)) {
			r.Error("a renewal overwrote the tokens of a new sign-in")
		}

		r.whileRenewing(func() {
			if _, err := r.replicas[1].Revoke(r.Context(), id, "admin"); err != nil {
				r.Error(err)
			}
		})
		r.expectSignedOut(id, "revoked")
	})
}

func TestATokenIsRenewedAheadAndServesMeanwhile(t *testing.T) {
	onEachDatabase(t, standin.Options{}, func(r *rig) {
		id := r.browser().signIn(standin.Amir, standin.Accountant).ID
		r.edit(id, func(tokens *signin.Tokens) { tokens.RenewAt = time.Now() })
		// The caller gives up, and another calls, while NetSuite has the refresh token.
		ctx, giveUp := context.WithCancel(r.Context())
		defer giveUp()
		r.atToken.Store(new(func(w http.ResponseWriter, request *http.Request) {
			giveUp()
			if err := r.reach(r.Context(), r.replicas[1], id); err != nil {
				r.Error(err)
			}
			r.netSuite.ServeHTTP(w, request)
		}))
		if err := r.reach(ctx, r.replicas[0], id); !errors.Is(err, context.Canceled) {
			r.Errorf("got %v", err)
		}
		if tokens := r.tokens(id); !tokens.IsFresh() || tokens.Refresh == "" {
			r.Error("the answer was lost")
		}
		r.expectRefreshes(1)
	})
}

func TestARoleThatLosesTheConnectorIsSignedOut(t *testing.T) {
	onEachDatabase(t, standin.Options{}, func(r *rig) {
		id := r.browser().signIn(standin.Amir, standin.Accountant).ID
		r.whileRenewing(r.netSuite.ExpireAccess)
		r.expectSignedOut(id, signin.RefusedAnew)
	})
}

type roundTrip func(*http.Request) (*http.Response, error)

func (f roundTrip) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestNoTokenIsShown(t *testing.T) {
	onEachDatabase(t, standin.Options{}, func(r *rig) {
		signIn := r.browser().signIn(standin.Amir, standin.Accountant)
		tokens := r.tokens(signIn.ID)
		var shown strings.Builder
		stored, err := r.replicas[0].query(r.Context(), ``)
		r.must(err)
		fmt.Fprintf(&shown, "%s %v %+v", stored[0].sealed, tokens, r.options.Keys)

		// Both servers quote the request in their refusals.
		echo := roundTrip(func(request *http.Request) (*http.Response, error) {
			return &http.Response{StatusCode: http.StatusForbidden, Body: io.NopCloser(strings.NewReader(fmt.Sprint(request.Header)))}, nil
		})
		response, err := (&http.Client{Transport: r.replicas[0].Transport(signIn.ID, echo)}).Get(r.options.ConnectorURL)
		r.must(err)
		defer response.Body.Close()
		_, err = io.Copy(&shown, response.Body)
		r.must(err)
		r.atToken.Store(new(func(w http.ResponseWriter, request *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprintf(w, `{"error":%[1]q,"error_description":%[1]q}`, request.FormValue("refresh_token"))
		}))
		r.netSuite.ExpireAccess()
		fmt.Fprint(&shown, r.reach(r.Context(), r.replicas[0], signIn.ID), r.events(), &r.log.text)

		if !strings.Contains(shown.String(), "Bearer (token)") || !strings.Contains(shown.String(), "refused to renew") {
			r.Errorf("the refusals are missing from %s", &shown)
		}
		for _, secret := range []string{tokens.Access[len(tokens.Access)-20:], tokens.Refresh[:20], r.keyText[10:]} {
			if strings.Contains(shown.String(), secret) {
				r.Errorf("%s is in %s", secret, &shown)
			}
		}
	})
}

func (r *rig) events() []audit.Entry {
	entries, err := audit.New(r.replicas[0].store).Reader().Tail(r.Context(), audit.Filter{}, 100)
	r.must(err)
	return entries
}
