package oauth

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"nsx/internal/demo/standin"
	"nsx/internal/gateway/serve"
	"nsx/internal/guard"
	"nsx/internal/store"
	"nsx/internal/testkit"
	"nsx/internal/testkit/storetest"
	"nsx/internal/testkit/teamkit"
)

func TestATokenNamesItsPersonAndIsStoredOnlyAsAHash(t *testing.T) {
	onEachDatabase(t, func(r *rig) {
		c := r.client()
		attempt := c.Begin()
		r.check(attempt.Consent(r.Browser(), standin.Rosa, standin.Auditor))
		tokens := must(c.Token(attempt.Exchange))(r)
		r.connect(c)

		caller := must(r.replicas[1].Authenticate(r.Context(), tokens.Access))(r)
		r.expect("the caller", caller.ID+" "+caller.Role, "0000001_SB1:3 1004")
		for name, want := range map[string]string{
			"sub": caller.ID, "account": "0000001_SB1", "entity": "3", "role": "1004",
			"client": c.ID, "client_host": "client.invalid", "name": "Rosa Example",
		} {
			r.expect("the claim "+name, guard.Args(caller.Claims.Public()).Text(name), want)
		}
		for _, secret := range []string{attempt.Exchange.Get("code"), tokens.Access, tokens.Refresh} {
			if r.count(grantSchema, `SELECT COUNT(*) FROM oauth_tokens WHERE hash = ?`, store.Digest(secret)) != 1 ||
				r.count(grantSchema, `SELECT COUNT(*) FROM oauth_tokens WHERE hash || grant_id || detail <> replace(hash || grant_id || detail, ?, '')`, secret[len(code):]) != 0 {
				r.Errorf("%s is not stored as a hash alone", secret)
			}
		}
		if r.accepts(tokens.Refresh) || r.accepts(attempt.Exchange.Get("code")) || r.accepts(tokens.Access+"A") || r.accepts(store.Digest(tokens.Access)) {
			r.Error("something else than the access token was accepted")
		}
		r.expect("an access token to refresh", codeOf(c.Refresh(tokens.Access)), "invalid_grant")
	})
}

func TestAWrongExchangeIsRefusedAndSpoilsNothing(t *testing.T) {
	onEachDatabase(t, func(r *rig) {
		c := r.client()
		attempt := r.consented(c)
		for _, wrong := range []struct{ name, value, want string }{
			{"resource", "https://other.invalid/mcp", "invalid_target"},
			{"resource", r.URL + "/other", "invalid_target"},
			{"redirect_uri", c.Redirect + "2", "invalid_grant"},
			{"redirect_uri", "", "invalid_request"},
			{"code_verifier", strings.Repeat("a", 43), "invalid_grant"},
			{"code_verifier", attempt.Authorize.Get("code_challenge"), "invalid_grant"},
			{"code_verifier", "", "invalid_request"},
			{"client_id", r.client().ID, "invalid_grant"},
			{"client_id", "nobody\x00\xff", "invalid_client"},
			{"code", "nsx_ac_\x00", "invalid_grant"},
			{"code", strings.Repeat("a", largestForm), "invalid_request"},
			{"grant_type", "password", "unsupported_grant_type"},
			{"grant_type", "client_credentials", "unauthorized_client"},
		} {
			form := maps.Clone(attempt.Exchange)
			form.Set(wrong.name, wrong.value)
			r.expect("a wrong "+wrong.name, codeOf(c.Token(form)), wrong.want)
		}
		if page := r.open(r.URL + tokenPath + "?client_id=" + c.ID + "&" + attempt.Exchange.Encode()); page.Status != http.StatusMethodNotAllowed {
			r.Errorf("a GET gave %d", page.Status)
		}
		tokens := must(c.Token(attempt.Exchange))(r)

		elsewhere := url.Values{"grant_type": {"refresh_token"}, "refresh_token": {tokens.Refresh}, "resource": {"https://other.invalid/mcp"}}
		r.expect("a refresh for another server", codeOf(c.Token(elsewhere)), "invalid_target")
		r.expect("another client's refresh", codeOf(r.client().Refresh(tokens.Refresh)), "invalid_grant")
		must(c.Refresh(tokens.Refresh))(r)

		neighbour := *r.replicas[0]
		neighbour.resource = "https://other.invalid/mcp"
		if _, err := neighbour.Authenticate(r.Context(), tokens.Access); !errors.Is(err, errBadToken) || !r.accepts(tokens.Access) {
			r.Errorf("another gateway on the same database says %v", err)
		}
	})
}

func TestAReplayEndsItsGrantAndNoOther(t *testing.T) {
	onEachDatabase(t, func(r *rig) {
		c := r.client()
		other := r.connect(c)

		attempt := r.consented(c)
		first := must(c.Token(attempt.Exchange))(r)
		r.wait(2 * codeLife)
		onlooker := maps.Clone(attempt.Exchange)
		onlooker.Set("code_verifier", strings.Repeat("a", 43))
		r.expect("the code without its verifier", codeOf(c.Token(onlooker)), "invalid_grant")
		second := must(c.Refresh(first.Refresh))(r)
		r.expect("a replayed code", codeOf(c.Token(attempt.Exchange)), "invalid_grant")
		r.expect("a refresh after that", codeOf(c.Refresh(second.Refresh)), "invalid_grant")
		if r.accepts(first.Access) || r.accepts(second.Access) {
			r.Error("a token outlived the replay of its code")
		}

		first = r.connect(c)
		second = must(c.Refresh(first.Refresh))(r)
		if second.Refresh == first.Refresh || !r.accepts(first.Access) || !r.accepts(second.Access) {
			r.Error("a refresh must replace its token, and leave calls under way alone")
		}
		r.expect("a replayed refresh token", codeOf(c.Refresh(first.Refresh)), "invalid_grant")
		r.expect("its successor", codeOf(c.Refresh(second.Refresh)), "invalid_grant")
		if r.accepts(second.Access) || !r.accepts(other.Access) {
			r.Error("the replay must end its own grant alone")
		}
	})
}

func TestOfExchangesOfACodeAtOnceOneGetsTokens(t *testing.T) {
	onEachDatabase(t, func(r *rig) {
		c := r.client()
		form := r.consented(c).Exchange
		var served atomic.Int32
		var all sync.WaitGroup
		for range 8 {
			all.Go(func() {
				if got := codeOf(c.Token(form)); got == "no error" {
					served.Add(1)
				} else {
					r.expect("a loser", got, "invalid_grant")
				}
			})
		}
		all.Wait()
		if served.Load() != 1 {
			r.Errorf("it was served %d times", served.Load())
		}
	})
}

func TestRefreshesAtOnceAreServedAndOneSuccessorGoesOn(t *testing.T) {
	onEachDatabase(t, func(r *rig) {
		c := r.client()
		held := r.connect(c)
		var twins [4]teamkit.Tokens
		var arrivals atomic.Int32
		allHere := make(chan struct{})
		for _, replica := range r.replicas {
			replica.awaitTwins = func(context.Context) error {
				if int(arrivals.Add(1)) == len(twins) {
					close(allHere)
				}
				<-allHere
				return nil
			}
		}
		var all sync.WaitGroup
		for i := range twins {
			all.Go(func() { twins[i], _ = c.Refresh(held.Refresh) })
		}
		all.Wait()
		for _, twin := range twins {
			if !r.accepts(twin.Access) {
				r.Fatalf("a twin got %+v", twin)
			}
		}
		next := must(c.Refresh(twins[2].Refresh))(r)
		r.expect("another twin's successor", codeOf(c.Refresh(twins[0].Refresh)), "invalid_grant")
		if r.accepts(next.Access) {
			r.Error("the grant went on with two holders")
		}
	})
}

func TestARefreshWhoseAnswerWasLostCanBeRepeated(t *testing.T) {
	onEachDatabase(t, func(r *rig) {
		for _, replica := range r.replicas {
			replica.deliveryWait = deliveryPoll
		}
		c := r.client()
		held := r.connect(c)
		for range 2 {
			r.loseAnswer.Store(true)
			if _, err := c.Refresh(held.Refresh); err == nil {
				r.Fatal("the answer arrived")
			}
		}
		next := must(c.Refresh(held.Refresh))(r)
		if n := r.count(grantSchema, `SELECT COUNT(*) FROM oauth_tokens WHERE kind = ? AND state = ?`, string(refreshToken), string(live)); n != 1 {
			r.Errorf("%d refresh tokens are live", n)
		}
		last := must(c.Refresh(next.Refresh))(r)
		r.expect("the first, once its successor was used", codeOf(c.Refresh(held.Refresh)), "invalid_grant")
		if r.accepts(last.Access) {
			r.Error("the grant outlived a replay")
		}
	})
}

func TestCodesAndTokensExpireAndAreSwept(t *testing.T) {
	onEachDatabase(t, func(r *rig) {
		c := r.client()
		attempt, tokens := r.consented(c), r.connect(c)
		r.wait(codeLife)
		r.expect("a late code", codeOf(c.Token(attempt.Exchange)), "invalid_grant")
		if !r.accepts(tokens.Access) {
			r.Error("the token ended early")
		}
		r.wait(accessLife)
		if r.accepts(tokens.Access) {
			r.Error("an expired token was accepted")
		}
		tokens = must(c.Refresh(tokens.Refresh))(r)
		r.wait(refreshLife)
		r.expect("a late refresh", codeOf(c.Refresh(tokens.Refresh)), "invalid_grant")
		r.connect(c)
		if n := r.count(grantSchema, `SELECT COUNT(DISTINCT grant_id) FROM oauth_tokens`); n != 1 {
			r.Errorf("%d grants are stored", n)
		}
	})
}

func TestARevocationIsFinal(t *testing.T) {
	onEachDatabase(t, func(r *rig) {
		c := r.client()
		isDead := func(why string, tokens teamkit.Tokens) {
			r.expect(why, codeOf(c.Refresh(tokens.Refresh)), "invalid_grant")
			if r.accepts(tokens.Access) {
				r.Errorf("%s: the access token still works", why)
			}
		}
		first, second, third := r.connect(c), r.connect(c), r.connect(c)
		if r.client().Revoke(first.Refresh) == nil || !r.accepts(first.Access) {
			r.Error("another client revoked a token")
		}
		r.check(errors.Join(c.Revoke(first.Access), c.Revoke(second.Refresh), c.Revoke("unknown")))
		isDead("revoked by its access token", first)
		isDead("revoked by its refresh token", second)

		waiting := r.consented(c)
		caller := must(r.replicas[0].Authenticate(r.Context(), third.Access))(r)
		must(r.replicas[0].people.Revoke(r.Context(), caller.SignIn, "test"))(r)
		if !r.accepts(r.connect(c).Access) {
			r.Error("the person cannot connect again")
		}
		isDead("revoked by an admin", third)
		r.expect("a code from before", codeOf(c.Token(waiting.Exchange)), "invalid_grant")
	})
}

func TestOtherTokensGoToTheOtherAuthenticator(t *testing.T) {
	r := onOneDatabase(t)
	for _, replica := range r.replicas {
		replica.others = must(serve.ParseTokens("robot 0123456789abcdef"))(r)
	}
	caller := must(r.replicas[0].Authenticate(t.Context(), "0123456789abcdef"))(r)
	if caller.ID != "token:robot" || caller.Server != nil || r.accepts("0123456789abcdeX") || !r.accepts(r.connect(r.client()).Access) {
		t.Errorf("the caller is %+v", caller)
	}
}

func TestWithTheDatabaseDownClientsKeepTheirTokens(t *testing.T) {
	t.Parallel()
	cluster := testkit.StartCluster(t)
	r := newRig(t, func() *store.Store { return storetest.At(t, cluster.URL) })
	c := r.client()
	attempt, tokens := r.consented(c), r.connect(c)

	cluster.Stop()
	if _, err := r.replicas[0].Authenticate(context.Background(), tokens.Access); !errors.Is(err, serve.ErrCannotVerify) {
		t.Errorf("a call gives %v", err)
	}
	_, exchanging := c.Token(attempt.Exchange)
	_, refreshing := c.Refresh(tokens.Refresh)
	_, registering := r.Register("Late")
	for _, err := range []error{exchanging, refreshing, registering, c.Revoke(tokens.Access)} {
		if refusal, ok := errors.AsType[*teamkit.Refusal](err); !ok || refusal.Status != http.StatusServiceUnavailable || strings.Contains(err.Error(), "127.0.0.1") {
			t.Errorf("got %v", err)
		}
	}
	if page := r.open(c.Begin().URL()); page.Status != http.StatusServiceUnavailable {
		t.Errorf("the page has the status %d", page.Status)
	}

	cluster.Start()
	must(c.Token(attempt.Exchange))(r)
	if !r.accepts(tokens.Access) || !r.accepts(must(c.Refresh(tokens.Refresh))(r).Access) {
		t.Error("the tokens did not outlast the outage")
	}
}
