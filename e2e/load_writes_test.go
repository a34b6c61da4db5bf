//go:build unix

package e2e

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"nsx/internal/testkit/teamkit"
)

// trackedWrite is a new customer. Its person approves it at most once, however often their agent asks.
type trackedWrite struct {
	mark, input string
	// isClicked is set before a yes is sent, isApproved once the page has confirmed it, and isDone once the agent has heard so.
	isClicked, isApproved, isDone bool
}

// propose previews a write and sends it, as an agent does.
func (w *worker) propose(write *trackedWrite, phrases ...string) (mcpAnswer, error) {
	if _, err := w.expect("nsx_preview", `{"tool":"ns_createRecord","input":`+write.input+`}`, "Previewed"); err != nil {
		return mcpAnswer{}, err
	}
	return w.expect("ns_createRecord", write.input, phrases...)
}

// hold returns a new write, and the page on which it waits.
func (w *worker) hold() (*trackedWrite, teamkit.Page, error) {
	write := &trackedWrite{mark: w.newMark()}
	write.input = fmt.Sprintf(`{"recordType":"customer","data":%q}`, fmt.Sprintf(`{"externalId":%q,"companyName":%[1]q,"subsidiary":{"id":"1"}}`, write.mark))
	share(w.run, &w.run.writes, write)
	held, err := w.propose(write, "Held", "/writes/")
	if err != nil {
		return nil, teamkit.Page{}, err
	}
	page, err := w.open(pageLink.FindString(held.text), http.StatusOK, write.mark)
	return write, page, err
}

func (w *worker) approved() (*trackedWrite, error) {
	write, page, err := w.hold()
	if err != nil {
		return nil, err
	}
	write.isClicked = true
	err = w.persist(func() error {
		answered, err := w.browser.Submit(page, url.Values{"answer": {"approve"}})
		return w.expectPage(answered, err, http.StatusOK, "This write is approved")
	})
	write.isApproved = err == nil
	return write, err
}

var shownField = regexp.MustCompile(`name="shown" value="(\w+)"`)

func (w *worker) leaveWaiting() error {
	write, page, err := w.hold()
	if err != nil {
		return err
	}
	shown := shownField.FindStringSubmatch(page.Body)
	if shown == nil {
		return fmt.Errorf("the page has no form: %s", page.Body)
	}
	share(w.run, &w.run.waiting, ownedLink{person: w.person, link: page.URL, form: url.Values{"shown": {shown[1]}, "answer": {"approve"}}})
	_, err = w.propose(write, "Held")
	return err
}

// writeIsDone is in the answer to a write that went through.
const writeIsDone = " is done: "

func (w *worker) writeOnce() error {
	write, err := w.approved()
	if err != nil {
		return err
	}
	_, err = w.expect("ns_createRecord", write.input, writeIsDone)
	write.isDone = err == nil
	return cmp.Or(w.retry(write), err)
}

func (w *worker) writeTwiceAtOnce() error {
	write, err := w.approved()
	if err != nil {
		return err
	}
	var both sync.WaitGroup
	var answers [2]mcpAnswer
	var errs [2]error
	for i := range answers {
		both.Go(func() { answers[i], errs[i] = w.expect("ns_createRecord", write.input) })
	}
	both.Wait()
	write.isDone = strings.Contains(answers[0].text+answers[1].text, writeIsDone)
	if err = cmp.Or(errs[:]...); err == nil && !write.isDone {
		err = fmt.Errorf("neither call went through: %s%s", answers[0].text, answers[1].text)
	}
	return cmp.Or(w.retry(write), err)
}

func (w *worker) writeUnanswered() error {
	write, err := w.approved()
	if err != nil {
		return err
	}
	w.run.netSuite.loseAnswerTo(write.mark)
	_, err = w.expect("ns_createRecord", write.input, "unknown outcome")
	return cmp.Or(w.retry(write), err)
}

// retry is an agent that never got its answer, and sends the write again: as it was, and then after a new preview.
// If the first did arrive, whoever is asked to approve this one must be warned.
func (w *worker) retry(write *trackedWrite) error {
	return w.persist(func() error {
		hadArrived := w.run.netSuite.writesOf(write.mark) > 0
		if _, err := w.expect("ns_createRecord", write.input); err != nil {
			return err
		}
		got, err := w.propose(write)
		if err == nil && hadArrived && strings.Contains(got.text, "Held") && !strings.Contains(got.text, "already sent") {
			w.run.violation("writes", "%s reached NetSuite, and its retry has no warning: %s", write.mark, got.text)
		}
		return err
	})
}
