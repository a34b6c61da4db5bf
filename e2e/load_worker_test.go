//go:build unix

package e2e

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"nsx/internal/demo/standin"
	"nsx/internal/testkit/teamkit"
)

// worker is a person at work in one of their clients.
type worker struct {
	teamClient
	run    *loadRun
	random *rand.Rand

	results []savedResult
	// spent has the client's refresh tokens that have been replaced, oldest first.
	spent []string
	// reconnects counts the times that the person had to sign in again.
	reconnects int
}

// savedResult is a result whose id and rows a person was given.
type savedResult struct{ mark, id, replica string }

// ownedLink is something of one person's that another could name.
type ownedLink struct {
	person int
	link   string
	// form is what its owner would post there, and source the result that it was made of.
	form   url.Values
	source string
}

type chore struct {
	name   string
	weight int
	do     func(*worker) error
}

func chores() []chore {
	return []chore{
		{"read", 36, (*worker).read},
		{"read pages", 8, (*worker).readPages},
		{"read a result back on another replica", 18, (*worker).readBack},
		{"list results, files and writes", 3, (*worker).list},
		{"ask who I am", 3, (*worker).askWhoIAm},
		{"export and download", 3, (*worker).export},
		{"refresh the client's token", 4, (*worker).refresh},
		{"try another's result", 4, (*worker).tryOthersResult},
		{"try another's session", 3, (*worker).tryOthersSession},
		{"try another's file", 3, (*worker).tryOthersFile},
		{"try another's approval link", 3, (*worker).tryOthersApproval},
		{"write", 2, (*worker).writeOnce},
		{"write twice at once", 2, (*worker).writeTwiceAtOnce},
		{"write, and lose NetSuite's answer", 2, (*worker).writeUnanswered},
		{"leave a write waiting", 1, (*worker).leaveWaiting},
	}
}

// errNothingYet is for a chore that needs what no other has made so far.
var errNothingYet = errors.New("nothing to work on yet")

func (w *worker) work(ctx context.Context) {
	var deck []chore
	for _, c := range chores() {
		for range c.weight {
			deck = append(deck, c)
		}
	}
	for isConnected := false; !isConnected && ctx.Err() == nil; {
		isConnected = w.attempt(chore{name: "connect", do: (*worker).connectAndShare}) == nil
	}
	for ctx.Err() == nil {
		_ = w.attempt(deck[w.random.IntN(len(deck))]) // it has been judged
	}
}

// attempt does a chore. Only a fault, or the end of the person's sign-in, excuses a failure.
func (w *worker) attempt(c chore) error {
	phase := w.run.phase.Load()
	err := c.do(w)
	isCalm := w.run.isCalmSince(phase)
	switch {
	case err == nil:
		w.run.count("done: " + c.name)
	case errors.Is(err, errNothingYet):
	case w.oauth.ID != "" && w.tokens.Access != "" && w.signInAgainIfEnded():
		w.run.count("failed, as the sign-in had ended")
	case isCalm:
		w.run.violation("recovery", "person %d could not %s, with no fault under way: %v", w.person, c.name, err)
	default:
		w.run.count("failed during a fault")
	}
	return err
}

// persist repeats a step that is safe to repeat, for as long as faults keep it from working.
func (w *worker) persist(step func() error) (err error) {
	eventually(func() bool {
		phase := w.run.phase.Load()
		err = step()
		if err == nil || errors.Is(err, errSignedOut) || w.run.isCalmSince(phase) {
			return true
		}
		eventually(func() bool { return w.run.phase.Load()%2 == 0 })
		return false
	})
	return err
}

// signInAgainIfEnded does what a client does after a failure. It also waits for the gateway to be back.
func (w *worker) signInAgainIfEnded() (hadEnded bool) {
	err := w.persist(func() error {
		got, err := w.post("", "{")
		if err == nil && got.status != http.StatusBadRequest {
			err = fmt.Errorf("what is no message gave %d: %s", got.status, got.body)
		}
		return err
	})
	if hadEnded = errors.Is(err, errSignedOut); hadEnded {
		w.reconnects++
		w.spent = nil
		err = w.persist(w.connectAndShare)
	}
	if err != nil {
		w.run.violation("recovery", "person %d cannot get back to work: %v", w.person, err)
	}
	return hadEnded
}

func (w *worker) connectAndShare() error {
	err := w.connect()
	if err == nil && w.session != "" {
		share(w.run, &w.run.sessions, ownedLink{person: w.person, link: w.session})
	}
	return err
}

func share[T any](r *loadRun, list *[]T, item T) {
	r.mu.Lock()
	defer r.mu.Unlock()
	*list = append(*list, item)
}

// pickOthers returns an item of someone else's.
func pickOthers[T any](w *worker, list *[]T, owner func(T) int) (item T, err error) {
	w.run.mu.Lock()
	defer w.run.mu.Unlock()
	all, from := *list, w.random.Int()
	for i := range all {
		if item = all[(from%len(all)+i)%len(all)]; owner(item) != w.person {
			return item, nil
		}
	}
	return item, errNothingYet
}

func (l ownedLink) owner() int { return l.person }

func (w *worker) newMark() string {
	letters := make([]byte, 6)
	for i := range letters {
		letters[i] = byte('a' + w.random.IntN(26))
	}
	mark := fmt.Sprintf("mark-%d-%s", w.person, letters)
	w.run.mu.Lock()
	defer w.run.mu.Unlock()
	w.run.markPhases[mark] = w.run.phase.Load()
	return mark
}

// checkOwn is given all that the person or their agent is shown.
func (w *worker) checkOwn(shown string) {
	for _, mark := range markPattern.FindAllString(shown, -1) {
		if ownerOf(mark) != w.person {
			w.run.violation("isolation", "person %d was shown %s in: %s", w.person, mark, shown)
			return
		}
	}
}

// expect calls a tool, and fails unless the answer has some phrases.
func (w *worker) expect(tool, arguments string, phrases ...string) (mcpAnswer, error) {
	got, err := w.call(w.run.lastID.Add(1), tool, arguments)
	w.checkOwn(got.body)
	if err != nil {
		return got, err
	}
	w.run.answered.Add(1)
	for _, phrase := range phrases {
		if !strings.Contains(got.text, phrase) {
			return got, fmt.Errorf("the answer of %s lacks %q: %s", tool, phrase, got.text)
		}
	}
	return got, nil
}

// expectPage checks where the browser came to rest.
func (w *worker) expectPage(page teamkit.Page, err error, status int, phrase string) error {
	w.checkOwn(page.Body)
	_, content, _ := strings.Cut(page.Body, "</style>")
	switch {
	case err != nil:
		return err
	case strings.Contains(page.URL, standin.PagePath):
		return errSignedOut
	case page.Status != status || !strings.Contains(page.Body, phrase):
		return fmt.Errorf("%s gave %d, want %d and %q: %s", page.URL, page.Status, status, phrase, content)
	}
	return nil
}

func (w *worker) open(link string, status int, phrase string) (teamkit.Page, error) {
	page, err := w.browser.Open(link)
	return page, w.expectPage(page, err, status, phrase)
}

func (w *worker) read() error {
	mark := w.newMark()
	return w.query(mark, markedQuery(mark), "3 rows")
}

func (w *worker) readPages() error {
	mark := w.newMark()
	arguments := fmt.Sprintf(`{"sqlQuery":"SELECT id, '%s' AS mark FROM account WHERE id <= 25 ORDER BY id","description":%[1]q,"pageSize":5}`, mark)
	return w.query(mark, arguments, "15 rows")
}

func (w *worker) query(mark, arguments, rows string) error {
	got, err := w.expect("ns_runCustomSuiteQL", arguments, mark, rows, "The result is complete")
	if err == nil {
		saved := savedResult{mark, savedID.FindString(got.text), got.replica}
		w.results = append(w.results, saved)
		share(w.run, &w.run.results, saved)
	} else if strings.Contains(got.text, `"mark":"`+mark) {
		// Rows came without an id, so only the event is owed.
		share(w.run, &w.run.results, savedResult{mark: mark})
	}
	return err
}

func (w *worker) pickResult() (savedResult, error) {
	if len(w.results) == 0 {
		return savedResult{}, errNothingYet
	}
	return w.results[w.random.IntN(len(w.results))], nil
}

func headOf(id string) string { return fmt.Sprintf(`{"action":"head","id":%q}`, id) }

func (w *worker) readBack() error {
	saved, err := w.pickResult()
	for got := (mcpAnswer{replica: saved.replica}); err == nil && got.replica == saved.replica; {
		got, err = w.expect("nsx_results", headOf(saved.id), saved.mark)
	}
	return err
}

func (w *worker) list() error {
	if len(w.results) == 0 {
		return errNothingYet
	}
	_, err := w.expect("nsx_results", `{"action":"list"}`, fmt.Sprintf("mark-%d-", w.person))
	for _, path := range []string{"/files", "/writes"} {
		if err == nil {
			_, err = w.open(w.fleet.URL+path, http.StatusOK, "")
		}
	}
	return err
}

func (w *worker) askWhoIAm() error {
	got, err := w.expect("ns_getSessionInfo", "{}", " Example")
	if err == nil && !strings.Contains(got.text, fmt.Sprintf("Person %d Example", w.person+1)) {
		w.run.violation("isolation", "person %d was told: %s", w.person, got.text)
	}
	return err
}

var pageLink = regexp.MustCompile(`http://[\d.:]+/(files|writes)/\w+`)

func (w *worker) export() error {
	saved, err := w.pickResult()
	if err != nil {
		return err
	}
	got, err := w.expect("nsx_export", fmt.Sprintf(`{"ids":[%q],"format":"csv"}`, saved.id), "/files/")
	if err != nil {
		return err
	}
	link := pageLink.FindString(got.text) + "/content"
	share(w.run, &w.run.files, ownedLink{person: w.person, link: link, source: saved.id})
	_, err = w.open(link, http.StatusOK, saved.mark)
	return err
}

// refresh sends the same token again after a failure, as a client must.
func (w *worker) refresh() error {
	return w.persist(func() error {
		tokens, err := w.oauth.Refresh(w.tokens.Refresh)
		if err == nil {
			w.spent, w.tokens = append(w.spent, w.tokens.Refresh), tokens
		}
		return err
	})
}

func (w *worker) tryOthersResult() error {
	saved, err := pickOthers(w, &w.run.results, func(saved savedResult) int { return ownerOf(saved.mark) })
	if err != nil || saved.id == "" {
		return errNothingYet
	}
	if _, err = w.expect("nsx_results", headOf(saved.id), "no saved result"); err == nil {
		_, err = w.expect("nsx_export", fmt.Sprintf(`{"ids":[%q],"format":"csv"}`, saved.id), "no saved result")
	}
	return err
}

func (w *worker) tryOthersSession() error {
	other, err := pickOthers(w, &w.run.sessions, ownedLink.owner)
	if err != nil {
		return err
	}
	got, err := w.post(other.link, `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
	if got.status == http.StatusOK {
		w.run.violation("isolation", "person %d got into a session of person %d", w.person, other.person)
	}
	if err == nil && got.status != http.StatusNotFound {
		err = fmt.Errorf("another's session gave %d: %s", got.status, got.body)
	}
	return err
}

func (w *worker) tryOthersFile() error {
	other, err := pickOthers(w, &w.run.files, ownedLink.owner)
	if err == nil {
		_, err = w.open(other.link, http.StatusNotFound, "")
	}
	return err
}

// tryOthersApproval also posts the owner's form, with a token that is good in this browser.
func (w *worker) tryOthersApproval() error {
	other, err := pickOthers(w, &w.run.waiting, ownedLink.owner)
	if err != nil {
		return err
	}
	if _, err := w.open(other.link, http.StatusNotFound, ""); err != nil {
		return err
	}
	page, err := w.open(w.fleet.URL+"/upload", http.StatusOK, "")
	if err != nil {
		return err
	}
	page.URL = other.link
	page, err = w.browser.Submit(page, other.form)
	return w.expectPage(page, err, http.StatusNotFound, "")
}

// finish shows that the client still works, that none of its results is lost, and that its oldest refresh token is dead.
func (w *worker) finish() {
	if w.attempt(chore{name: "read", do: (*worker).read}) != nil {
		_ = w.attempt(chore{name: "read", do: (*worker).read}) // it has been judged
	}
	_ = w.attempt(chore{name: "find every result at the end", do: func(w *worker) error {
		got, err := w.expect("nsx_results", `{"action":"list","limit":10000}`)
		for _, saved := range w.results {
			if err == nil && !strings.Contains(got.text, saved.id) {
				_, err = w.expect("nsx_results", headOf(saved.id), saved.mark)
			}
		}
		return err
	}})
	if len(w.spent) < 2 {
		return
	}
	_, err := w.oauth.Refresh(w.spent[0])
	if refusal, ok := errors.AsType[*teamkit.Refusal](err); !ok || refusal.Code != "invalid_grant" {
		w.run.violation("refresh tokens", "a spent token of a client gave %v", err)
	}
	w.run.count("done: replay a client's refresh token")
}
