//go:build unix

package e2e

import (
	"bytes"
	"context"
	"encoding/base64"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"nsx/internal/demo/standin"
)

// moment is when a fault strikes.
type moment string

const (
	anyMoment moment = "at any moment"
	inWrite   moment = "while NetSuite's answer to a write is on its way"
	inRenewal moment = "while NetSuite's new tokens are on their way"
)

// watchedNetSuite is the stand-in, with a record of what reaches it. Like the
// real one, it finishes a call whether or not anybody still waits.
type watchedNetSuite struct {
	*standin.NetSuite
	run *loadRun

	mu sync.Mutex
	// secrets has the random part of each token that was issued.
	secrets map[string]bool
	// calls and writes count what arrived under each mark.
	calls, writes map[string]int
	// unanswered has the marks of the writes whose answer is to be lost.
	unanswered map[string]bool
	// all counts the calls in flight, and calm those that no fault can have touched.
	all, calm gauge
	trap      *trap
}

type gauge struct{ now, most int }

func (g *gauge) add(n int) {
	g.now += n
	g.most = max(g.most, g.now)
}

// trap holds back one answer, so that a fault can strike at a bad moment.
type trap struct {
	at moment
	// sprung gets the name of the replica that waits, if that is known.
	sprung  chan string
	release chan struct{}
}

func (n *watchedNetSuite) setTrap(at moment) *trap {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.trap = &trap{at: at, sprung: make(chan string, 1), release: make(chan struct{})}
	return n.trap
}

func (n *watchedNetSuite) pass(at moment, r *http.Request) {
	n.mu.Lock()
	set := n.trap
	if set == nil || set.at != at {
		n.mu.Unlock()
		return
	}
	n.trap = nil
	n.mu.Unlock()
	set.sprung <- r.Header.Get(replicaHeader)
	<-set.release
}

func (n *watchedNetSuite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	// A count must fall before the answer leaves, or the next call could arrive first.
	held := httptest.NewRecorder()
	switch {
	case r.URL.Path == standin.TokenPath:
		n.NetSuite.ServeHTTP(held, r)
		n.noteSecrets(held.Body.String())
		if bytes.Contains(body, []byte("grant_type=refresh_token")) {
			n.pass(inRenewal, r)
		}
	case gjson.GetBytes(body, "method").Str == "tools/call":
		n.serveCall(held, r.WithContext(context.WithoutCancel(r.Context())), string(body))
	default:
		n.NetSuite.ServeHTTP(w, r)
		return
	}
	maps.Copy(w.Header(), held.Header())
	w.WriteHeader(held.Code)
	_, _ = held.Body.WriteTo(w) // the replica may be dead
}

func (n *watchedNetSuite) serveCall(w *httptest.ResponseRecorder, r *http.Request, body string) {
	mark := markPattern.FindString(body)
	if person := personOfToken(r.Header.Get("Authorization")); mark != "" && ownerOf(mark) != person {
		n.run.violation("isolation", "%s came to NetSuite with the token of person %d", mark, person)
	}
	isCalm := n.run.isUntouched(mark)
	n.count(1, isCalm)
	defer n.count(-1, isCalm)
	time.Sleep(*loadLatency)
	n.NetSuite.ServeHTTP(w, r)
	if w.Code != http.StatusOK || mark == "" {
		return
	}
	isWrite := gjson.Get(body, "params.name").Str == "ns_createRecord"
	n.mu.Lock()
	n.calls[mark]++
	if isWrite {
		n.writes[mark]++
	}
	isLost := isWrite && n.unanswered[mark]
	n.mu.Unlock()
	if isWrite {
		n.pass(inWrite, r)
	}
	if isLost {
		panic(http.ErrAbortHandler)
	}
}

func (n *watchedNetSuite) count(calls int, isCalm bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.all.add(calls)
	if isCalm {
		n.calm.add(calls)
	}
}

func (n *watchedNetSuite) loseAnswerTo(mark string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.unanswered[mark] = true
}

func (n *watchedNetSuite) writesOf(mark string) int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.writes[mark]
}

// personOfToken reads the subject of an access token, which is ROLE;ENTITY.
func personOfToken(header string) int {
	_, rest, _ := strings.Cut(header, ".")
	encoded, _, _ := strings.Cut(rest, ".")
	claims, _ := base64.RawURLEncoding.DecodeString(encoded) // what cannot be read is nobody's
	_, subject, _ := strings.Cut(gjson.GetBytes(claims, "sub").Str, ";")
	entity, _ := strconv.Atoi(subject)
	return entity - standin.ExtraPerson(0)
}

func (n *watchedNetSuite) noteSecrets(answer string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, name := range []string{"access_token", "refresh_token"} {
		if token := gjson.Get(answer, name).Str; token != "" {
			n.secrets[token[strings.LastIndex(token, ".")+1:]] = true
		}
	}
}

// checkNoToken looks for any token that was ever issued.
func (n *watchedNetSuite) checkNoToken(where, text string) {
	isBreak := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '-' && r != '_'
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	for word := range strings.FieldsFuncSeq(text, isBreak) {
		if n.secrets[word] {
			n.run.violation("tokens", "%s has one of NetSuite's tokens", where)
			return
		}
	}
}
