package pages_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"nsx/internal/gateway/approval"
	"nsx/internal/guard"
	"nsx/internal/team/people"
)

const (
	ok       = http.StatusOK
	seeOther = http.StatusSeeOther
	refused  = http.StatusForbidden
	missing  = http.StatusNotFound
)

func TestAYesOnThePageSendsTheWriteOnce(t *testing.T) {
	eachTeam(t, func(_ *testing.T, m *team) {
		name := "Acme " + markup + "\u202e\n- forged | line"
		link := m.create(ann, name).has("Held").lacks("nsx approve").link()
		m.get(ann, ok, link).has("Create customer", `Acme <script>\"x\"</script>\u202e\n- forged | line`, "data.subsidiary.id")
		m.get(ann, ok, "/writes").has("Create customer", "waits for you")
		m.get(ann, ok, "/").has("1 write to approve")

		form := m.formOf(ann, link)
		m.get(ann, ok, link+"?"+form+"approve")
		m.post(ann, refused, link, strings.Replace(form, "csrf=token", "csrf=other", 1)+"approve")
		m.post(ann, http.StatusBadRequest, link, form+"maybe")
		m.create(ann, name).has("Held", link)

		m.post(ann, seeOther, link, m.formOf(ann, link)+"approve")
		m.get(ann, ok, link).has("Approved by Ann").source.lacks("<button")
		m.expectWrites(0)
		m.create(ann, "Another name").has("Held").lacks(link)
		m.create(bob, name).has("Held").lacks(link)

		var repeats sync.WaitGroup
		for range 4 {
			repeats.Go(func() { m.create(ann, name) })
		}
		repeats.Wait()
		m.expectWrites(1)
		m.get(ann, missing, link)
		m.answers().has("approved on the gateway's page by " + ann.String())
	})
}

func TestALinkGrantsNothing(t *testing.T) {
	eachTeam(t, func(t *testing.T, m *team) {
		link := m.create(ann, "Secret Ltd").link()
		form := m.formOf(ann, link)
		if got, want := m.get(bob, missing, link).Text, m.get(bob, missing, "/writes/a_%00%ff").Text; got != want {
			t.Errorf("another's write does not look like none:\n%s", got)
		}
		m.get(bob, ok, "/writes").lacks("Create", "Ann")
		for _, answer := range []string{"approve", "decline"} {
			m.post(bob, missing, link, form+answer).lacks("Secret", "Ann")
			m.post(nobody, refused, link, form+answer).lacks("Secret", "Ann")
		}
		text{t, m.get(nobody, seeOther, link).header.Get("Location")}.has("netsuite.example", link)
		m.create(ann, "Secret Ltd").has("Held")
		m.expectWrites(0)
	})
}

func TestANoOnThePageIsFinal(t *testing.T) {
	eachTeam(t, func(_ *testing.T, m *team) {
		link := m.create(ann, "Acme").link()
		form := m.formOf(ann, link)
		m.post(ann, seeOther, link, form+"decline")
		m.post(ann, seeOther, link, form+"approve")
		m.get(ann, ok, link).has("Declined by Ann")
		m.create(ann, "Acme").has("the user declined")
		m.expectWrites(0)
		m.answers().has("declined on the gateway's page by Ann").lacks("approved")
	})
}

func TestAYesToAPageThatIsOutOfDateIsNotTaken(t *testing.T) {
	eachTeam(t, func(_ *testing.T, m *team) {
		link := m.create(ann, "Acme").link()
		earlier := m.formOf(ann, link)
		m.configure("[connectors.netsuite]\nenvironment = \"sandbox\"\n")
		m.create(ann, "Acme").has(link)
		m.post(ann, http.StatusConflict, link, earlier+"approve").has("changed while this page was open", "sandbox")
		m.create(ann, "Acme").has("Held")
		m.expectWrites(0)
	})
}

func TestAnAnswerInTheClientTakesTheWriteOffThePage(t *testing.T) {
	eachTeam(t, func(_ *testing.T, m *team) {
		link := m.create(ann, "Acme").link()
		m.form = func() guard.Answer { return guard.Answer{Outcome: approval.Approved} }
		m.create(ann, "Acme").has("sent")
		m.get(ann, missing, link)
	})
}

func TestOnlyASecondPersonApproves(t *testing.T) {
	eachTeam(t, func(t *testing.T, m *team) {
		m.configure("second_person = true\napprovers = [\"1\", \"123:2\"]\n")
		m.form = func() guard.Answer { return guard.Answer{Outcome: approval.Approved} }
		link := m.create(ann, "Acme").has("Another person").link()
		form := m.formOf(bob, link)
		m.get(ann, ok, link).has("Another person must approve", "Decline").source.lacks(`value="approve"`)
		m.post(ann, refused, link, form+"approve")
		m.post(annAuditor, refused, link, form+"approve")
		m.post(cyd, missing, link, form+"approve")
		m.get(cyd, ok, "/writes").lacks("Create")

		queue := approval.Queue{Guard: m.guard}
		held, err := queue.Unapproved(t.Context())
		m.check(err)
		if queue.Answer(t.Context(), held[0], guard.Answer{Outcome: approval.Approved, Means: approval.ByCommand, By: "root"}) == nil {
			t.Error("a terminal gave the second person's yes")
		}
		m.create(ann, "Acme").has("Held")
		m.expectWrites(0)

		m.get(bob, ok, "/writes").has("Create customer", "Asked by Ann", "waits for you")
		m.post(bob, seeOther, link, m.formOf(bob, link)+"approve")
		m.create(ann, "Acme").has("sent")
		m.expectWrites(1)
		m.answers().has("approved on the gateway's page by Bob (123:2) as role 3 for 123:1")

		link = m.create(ann, "Other").link()
		m.post(annAuditor, seeOther, link, m.formOf(annAuditor, link)+"decline")
		m.post(bob, seeOther, link, form+"approve")
		m.create(ann, "Other").has("declined")
	})
}

func TestAnEarlierYesDoesNotOutlastTheSetting(t *testing.T) {
	eachTeam(t, func(_ *testing.T, m *team) {
		link := m.create(ann, "Acme").link()
		m.post(ann, seeOther, link, m.formOf(ann, link)+"approve")
		m.configure("second_person = true\n")
		link = m.create(ann, "Acme").has("Another person").link()

		m.post(cyd, seeOther, link, m.formOf(cyd, link)+"approve")
		m.configure("second_person = true\napprovers = [\"2\"]\n")
		m.create(ann, "Acme").has("Another person")

		m.configure("")
		m.form = func() guard.Answer {
			m.configure("second_person = true\n")
			return guard.Answer{Outcome: approval.Approved}
		}
		m.create(ann, "Acme").has("checked again", "second_person")
		m.create(nobody, "Acme").has("Denied", "can tell two people apart only")
		m.expectWrites(0)
	})
}

func TestASheetOfJournalsIsUploadedAndApprovedOnce(t *testing.T) {
	eachTeam(t, func(_ *testing.T, m *team) {
		m.configure("second_person = true\n")
		sheet := []byte("Date,Subsidiary,Debit account,Credit account,Amount,Memo\n")
		for row := range 26 {
			sheet = fmt.Appendf(sheet, "2026-12-31,UK,6420,2300,%d.25,Power <b>%d\n", 100+row*7, row)
		}
		id := m.upload(ann, ok, "accruals.csv", string(sheet)).find(`r_\w+`)
		post := arguments{"file": id}
		link := m.call(ann, "nsx_journals", post).has("Another person").link()
		// The question lists only the 24 largest.
		m.get(bob, ok, link).has("Post 26 journals", "Each of the 26 writes in full", "Power <b>0", "100.25 GBP")
		m.post(ann, refused, link, m.formOf(bob, link)+"approve")
		m.post(bob, seeOther, link, m.formOf(bob, link)+"approve")
		m.call(ann, "nsx_journals", post)
		m.call(ann, "nsx_journals", post).lacks("Held")
		m.expectWrites(26)
	})
}

func TestAYesDoesNotCoverAnotherOldValue(t *testing.T) {
	eachTeam(t, func(_ *testing.T, m *team) {
		m.approve(ann, m.create(ann, "Acme").link())
		id := m.create(ann, "Acme").find(`"recordId": ?"(\d+)"`)
		read := func(who people.Person) {
			m.call(who, "ns_getRecord", arguments{"recordType": "customer", "recordId": id})
		}
		set := func(who people.Person, field, value string) text {
			read(who)
			return m.write(who, "ns_updateRecord", arguments{"recordType": "customer", "recordId": id, "data": fmt.Sprintf(`{%q:%q}`, field, value)})
		}
		m.approve(ann, set(ann, "companyName", "Acme Ltd").link())
		m.approve(ann, set(ann, "comments", "Pays late").link())
		m.approve(bob, set(bob, "companyName", "Apex").link())
		set(bob, "companyName", "Apex").has("sent:")

		set(ann, "comments", "Pays late").has("sent:")
		m.approve(ann, set(ann, "companyName", "Acme Ltd").has("Held", "earlier yes does not count", `"Apex"`).link())
		set(ann, "companyName", "Acme Ltd").has("sent:")
		m.expectWrites(4)
	})
}

func TestARoleThatOnlyReadsApprovesOnlyIfNamed(t *testing.T) {
	eachTeam(t, func(_ *testing.T, m *team) {
		m.configure("second_person = true\n")
		link := m.create(ann, "Acme").link()
		m.get(dee, ok, "/writes").lacks("Create")
		m.post(dee, missing, link, m.formOf(bob, link)+"approve")
		m.configure("second_person = true\napprovers = [\"4\"]\n")
		m.approve(dee, link)
		m.create(ann, "Acme").has("sent:")
	})
}

func TestARevocationTakesWaitingWritesAndUnusedYeses(t *testing.T) {
	eachTeam(t, func(t *testing.T, m *team) {
		m.configure("second_person = true\n")
		asked, otherRoles, answered := m.create(ann, "Acme").link(), m.create(annAuditor, "Brill").link(), m.create(bob, "Corvo").link()
		m.approve(bob, asked)
		m.approve(ann, answered)
		m.check(approval.Queue{Guard: m.guard}.Revoke(t.Context(), ann.ID, ann.Role))
		m.get(bob, missing, asked)
		m.get(bob, ok, otherRoles)
		m.create(ann, "Acme").has("Held")
		m.create(bob, "Corvo").has("Held", answered)
		m.expectWrites(0)
	})
}

func TestOnePersonCannotFillTheQueue(t *testing.T) {
	eachTeam(t, func(t *testing.T, m *team) {
		link := m.create(ann, "Acme").link()
		for n := range 99 {
			_, err := approval.Queue{Guard: m.guard}.Hold(t.Context(), approval.Question{Tool: fmt.Sprint(n), Person: guard.Person{ID: ann.ID}}, nil)
			m.check(err)
		}
		m.create(ann, "Brill").has("Denied", "100 of their calls are waiting")
		m.create(ann, "Acme").has(link)
		m.create(bob, "Brill").has("Held")
	})
}
