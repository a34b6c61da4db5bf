package people

import (
	"context"
	"database/sql"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"nsx/internal/demo/standin"
)

func TestEachPersonWorksUnderTheirOwnRole(t *testing.T) {
	onEachDatabase(t, standin.Options{}, func(r *rig) {
		controller := r.browser().signIn(standin.Cora, standin.Controller)
		auditor := r.browser().signIn(standin.Cora, standin.Auditor)
		clerk := r.browser().signIn(standin.Pavo, standin.PayablesClerk)
		want := Person{ID: "0000001_SB1:1", Account: "0000001_SB1", Entity: "1", Role: "1001", Name: "Cora Example", RoleName: "Controller"}
		if controller.Person != want {
			r.Errorf("got %#v", controller.Person)
		}
		if auditor.Person.ID != want.ID || auditor.ID == controller.ID || clerk.Person.ID == want.ID {
			r.Errorf("one human is not one id: %v, %v, %v", controller, auditor, clerk)
		}

		name := "Made in " + controller.ID
		customer := map[string]string{"recordType": "customer", "data": `{"companyName":"` + name + `","subsidiary":{"id":"1"}}`}
		employees := map[string]string{"sqlQuery": "SELECT id FROM employee"}
		for _, step := range []struct {
			as         SignIn
			tool, want string
			arguments  map[string]string
		}{
			{auditor, "ns_runCustomSuiteQL", `"resultCount":6`, employees},
			{clerk, "ns_runCustomSuiteQL", "was not found", employees},
			{auditor, "ns_createRecord", "unknown tool", customer},
			{clerk, "ns_createRecord", "Permission Violation", customer},
			{controller, "ns_createRecord", `"success":true`, customer},
			{auditor, "ns_runCustomSuiteQL", `"resultCount":1`, map[string]string{"sqlQuery": "SELECT id FROM customer WHERE companyname = '" + name + "'"}},
		} {
			got, err := r.call(r.replicas[1], step.as.ID, step.tool, step.arguments)
			if err != nil {
				got = err.Error()
			}
			if !strings.Contains(got, step.want) {
				r.Errorf("%s, %s: got %s, want %s", step.as.Person, step.tool, got, step.want)
			}
		}
	})
}

func TestIdentityComesFromTheToken(t *testing.T) {
	onEachDatabase(t, standin.Options{}, func(r *rig) {
		b := r.browser()
		edited := strings.NewReplacer("entity=4", "entity=1", "role=1003", "role=1001", "company=0000001_SB1", "company=7").Replace(b.callback(standin.Pavo, standin.PayablesClerk))
		b.open(edited)
		signIn, err := r.replicas[0].Lookup(r.Context(), b.open("/me").text)
		if who := signIn.Person; err != nil || who.ID != "0000001_SB1:4" || who.Role != "1003" {
			r.Errorf("got %v, %v", who, err)
		}
	})
}

func TestACallbackThatSavesNothing(t *testing.T) {
	onEachDatabase(t, standin.Options{}, func(r *rig) {
		b := r.browser()
		expect := func(got page, status int, text string) {
			r.Helper()
			all, err := r.replicas[0].List(r.Context())
			if got.status != status || !strings.Contains(got.text, text) || len(all) > 0 || err != nil || b.open("/me").status != http.StatusUnauthorized {
				r.Errorf("got %+v and the sign-ins %v (%v), want %d and %q", got, all, err, status, text)
			}
		}
		refused := b.callback(standin.Cora, standin.Administrator)
		expect(b.open(refused), http.StatusForbidden, "another role")
		expect(b.open(refused), http.StatusBadRequest, "used already")
		expect(b.open(b.open(standin.Decline(b.open("/start?to=/me").location)).location), http.StatusForbidden, "access_denied")
		expect(b.open(CallbackPath), http.StatusBadRequest, "start again")
		expect(b.open(strings.Replace(b.callback(standin.Amir, standin.Accountant), "code=", "code=X", 1)), http.StatusBadGateway, "no token")
		r.busy.Store(true)
		expect(b.open(b.callback(standin.Amir, standin.Accountant)), http.StatusBadGateway, "busy")
		r.busy.Store(false)

		mine := b.callback(standin.Amir, standin.Accountant)
		other := r.browser()
		expect(other.open(mine), http.StatusBadRequest, "another browser")
		other.open("/start?to=/me")
		expect(other.open(mine), http.StatusBadRequest, "another browser")
		r.exec(`UPDATE sign_in_attempts SET expires_at = 1`)
		expect(b.open(mine), http.StatusBadRequest, "10 minutes")
	})
}

func (r *rig) exec(statement string, args ...any) {
	r.Helper()
	r.must(r.replicas[0].store.Update(r.Context(), schema, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(r.Context(), statement, args...)
		return err
	}))
}

func TestASignInReturnsOnlyToThisGateway(t *testing.T) {
	onEachDatabase(t, standin.Options{}, func(r *rig) {
		b := r.browser()
		for _, to := range []string{"", "me", "//other.example", `/\other.example`, "/\t/other.example", "https://other.example/", "/a\r\nb", "/\x00", "/\xff", "/" + strings.Repeat("a", longestReturnTo)} {
			if got := b.open("/start?to=" + url.QueryEscape(to)); got.status != http.StatusBadRequest {
				r.Errorf("%q: got %+v", to, got)
			}
		}
		// Two tabs at once, finished in the other order.
		const to = "/oauth/continue?id=a%2Fb&c=https://d"
		first, second := b.open("/start?to="+url.QueryEscape(to)), b.open("/start?to=/me")
		b.open(b.open(standin.Choose(second.location, standin.Amir, standin.Accountant)).location)
		if got := b.open(b.open(standin.Choose(first.location, standin.Amir, standin.Accountant)).location); got.location != to {
			r.Errorf("got %+v", got)
		}
	})
}

func TestASessionEnds(t *testing.T) {
	onEachDatabase(t, standin.Options{}, func(r *rig) {
		gateway, err := url.Parse(r.gateway.URL)
		r.must(err)
		for name, end := range map[string]func(*browser, SignIn){
			"signing out":      func(b *browser, _ SignIn) { b.open("/out") },
			"signing in again": func(b *browser, _ SignIn) { b.signIn(standin.Rosa, standin.Auditor) },
			"age":              func(*browser, SignIn) { r.exec(`UPDATE browser_sessions SET expires_at = 1`) },
			"a revocation": func(_ *browser, s SignIn) {
				_, err := r.replicas[0].Revoke(r.Context(), s.ID, "admin")
				r.must(err)
				r.browser().signIn(standin.Amir, standin.Accountant)
			},
		} {
			b, copied := r.browser(), r.browser()
			signIn := b.signIn(standin.Amir, standin.Accountant)
			copied.Jar.SetCookies(gateway, b.Jar.Cookies(gateway))
			before := copied.open("/me")
			end(b, signIn)
			if after := copied.open("/me"); before.text != signIn.ID || after.status != http.StatusUnauthorized {
				r.Errorf("%s: the cookie gave %+v, and then %+v", name, before, after)
			}
		}
	})
}

func TestCookiesUnderHTTPS(t *testing.T) {
	onEachDatabase(t, standin.Options{}, func(r *rig) {
		options := r.options
		options.PublicURL = "https://nsx.example.com/mcp"
		p := r.replica(options)
		started, finished := httptest.NewRecorder(), httptest.NewRecorder()
		p.Start(started, httptest.NewRequest(http.MethodGet, "/", nil), "/me")
		back := r.browser().open(standin.Choose(started.Header().Get("Location"), standin.Amir, standin.Accountant)).location
		if !strings.HasPrefix(back, "https://nsx.example.com/oauth/callback?") {
			r.Fatalf("NetSuite returns to %s", back)
		}
		request := httptest.NewRequest(http.MethodGet, back, nil)
		request.AddCookie(started.Result().Cookies()[0])
		p.Callback(finished, request)
		for _, cookie := range []*http.Cookie{started.Result().Cookies()[0], finished.Result().Cookies()[0]} {
			if !strings.HasPrefix(cookie.Name, "__Host-") || !cookie.Secure || !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || cookie.Path != "/" || cookie.MaxAge <= 0 {
				r.Errorf("got %v", cookie)
			}
		}
	})
}

func TestASignInServesItsOwnAccountOnly(t *testing.T) {
	onEachDatabase(t, standin.Options{}, func(r *rig) {
		signIn := r.browser().signIn(standin.Amir, standin.Accountant)
		elsewhere := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
			if request.Header.Get("Authorization") != "" {
				r.Errorf("%s got a token", request.URL)
			}
		}))
		defer elsewhere.Close()
		options := r.options
		options.ConnectorURL = elsewhere.URL + standin.ConnectorPath
		if _, err := r.replica(options).Lookup(r.Context(), signIn.ID); !errors.Is(err, ErrSignedOut) {
			r.Errorf("another account's gateway got %v", err)
		}

		r.atToken.Store(new(elsewhere.Config.Handler.ServeHTTP))
		client := http.Client{Transport: r.replicas[0].Transport(signIn.ID, http.DefaultTransport)}
		for _, address := range []string{options.ConnectorURL, r.replicas[0].netSuite.Client().TokenURL} {
			response, err := client.Get(address)
			r.must(err)
			response.Body.Close()
		}
	})
}

func TestWhoAnAdminsWordNames(t *testing.T) {
	who := Person{ID: "123_SB1:42", Account: "123_SB1", Entity: "42", Role: "7", Name: "Ann"}
	for word, want := range map[string]bool{"123_SB1:42": true, "123-sb1:42": true, "42": true, "123:42": false, "7": false, "Ann": false, "": false, ":": false} {
		if who.Is(word) != want || (Person{}).Is(word) {
			t.Errorf("%q: want %v", word, want)
		}
	}
}

func TestATokenThatNamesNobody(t *testing.T) {
	// The payloads are {"sub":"3"}, {"sub":"3;4;5"} and {"sub":"3;4:5"}.
	for _, access := range []string{"opaque", "a.b.c", "a.eyJzdWIiOiIzIn0.c", "a.eyJzdWIiOiIzOzQ7NSJ9.c", "a.eyJzdWIiOiIzOzQ6NSJ9.c"} {
		if role, entity, err := subject(access); err == nil {
			t.Errorf("%s: got %q and %q", access, role, entity)
		}
	}
}

func TestASignInMakesNoCallWithoutASlot(t *testing.T) {
	onEachDatabase(t, standin.Options{}, func(r *rig) {
		var full atomic.Bool
		var held atomic.Int32
		options := r.options
		options.TakeSlot = func(context.Context) (func(), error) {
			if full.Load() {
				return nil, context.DeadlineExceeded
			}
			held.Add(1)
			return func() { held.Add(-1) }, nil
		}
		p := r.replica(options)
		r.replicas = [2]*People{p, p}
		named := r.browser().signIn(standin.Amir, standin.Accountant).Person
		full.Store(true)
		nameless := r.browser().signIn(standin.Rosa, standin.Auditor).Person
		if named.Name == "" || nameless.Name != "" || nameless.ID != "0000001_SB1:3" || held.Load() != 0 {
			r.Errorf("got %v and %v, with %d slots still held", named, nameless, held.Load())
		}
	})
}
