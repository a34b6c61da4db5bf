package e2e

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/xuri/excelize/v2"

	"nsx/internal/config"
	"nsx/internal/demo/standin"
	"nsx/internal/store"
	"nsx/internal/testkit"
	"nsx/internal/testkit/browser"
	"nsx/internal/testkit/storetest"
)

// hostedClient connects as claude.ai does: it cannot show a form.
func (g teamGateway) hostedClient(token string) *sdkClient {
	g.t.Helper()
	transport := &mcp.StreamableClientTransport{Endpoint: g.URL + "/mcp", HTTPClient: &http.Client{Transport: withToken(token)}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "hosted"}, nil).Connect(g.t.Context(), transport, nil)
	if err != nil {
		g.t.Fatal(err)
	}
	g.t.Cleanup(func() { session.Close() })
	return &sdkClient{t: g.t, ClientSession: session}
}

// consentIn connects a client through a real browser, and returns its token.
func (g teamGateway) consentIn(tab *browser.Tab, person string) string {
	g.t.Helper()
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "connected") }))
	defer app.Close()
	client, err := g.RegisterAs(object("client_name", "Chat", "redirect_uris", []string{app.URL + "/callback"}))
	if err != nil {
		g.t.Fatal(err)
	}
	attempt := client.Begin()
	tab.Open(attempt.URL())
	tab.Look("consent")
	tab.Click("Allow")
	tab.Click(person)
	tab.Expect("connected")
	arrived, _ := url.Parse(tab.URL())
	attempt.Exchange.Set("code", arrived.Query().Get("code"))
	tokens, err := client.Token(attempt.Exchange)
	if err != nil {
		g.t.Fatal(err)
	}
	return tokens.Access
}

func (g teamGateway) linkIn(said string) string {
	g.t.Helper()
	link := regexp.MustCompile(regexp.QuoteMeta(g.URL) + `/[\w/]+`).FindString(said)
	if link == "" {
		g.t.Fatalf("no link in:\n%s", said)
	}
	return link
}

// postJournal previews a journal and sends it.
func postJournal(agent *sdkClient, externalID string) string {
	agent.t.Helper()
	input := object("recordType", "journalentry", "data", fmt.Sprintf(`{"externalId":%q,"subsidiary":{"id":"2"},"tranDate":"2026-12-31",
		"memo":"December <b>power</b> \u202e","line":{"items":[
		{"account":{"id":"34"},"debit":12500,"department":{"id":"3"},"memo":"כרטיס | 2"},{"account":{"id":"18"},"credit":12500}]}}`, externalID))
	agent.take(step{Tool: "nsx_preview", Input: `{"tool":"ns_createRecord","input":` + input + `}`})
	return agent.take(step{Tool: "ns_createRecord", Input: input}).Saw
}

// The pages are tested on both databases in their package. Here they are on two replicas, in a browser.
func TestThePagesInABrowser(t *testing.T) {
	t.Parallel()
	database := testkit.Database(t)
	g := startTeam(t, database, "--admin", fmt.Sprint(standin.Rosa))
	if err := storetest.At(t, database).WriteBlob(t.Context(), config.Blob, []byte("read_only = false\n")); err != nil {
		t.Fatal(err)
	}
	cora, rosa := browser.Start(t), browser.Start(t)
	agent := g.hostedClient(g.consentIn(cora, "Cora Example as Controller"))
	expectSent := func(want int) {
		t.Helper()
		if got := strings.Count(g.admin("audit", "export", "--jsonl", "--out", "-"), `"kind":"sent"`); got != want {
			t.Fatalf("%d writes were sent, want %d", got, want)
		}
	}

	// Another person is asked to sign in, and is then refused.
	link := g.linkIn(postJournal(agent, "accrual-1"))
	rosa.Open(link)
	if status := rosa.Click("Rosa Example as Accountant"); status != http.StatusNotFound || strings.Contains(rosa.Text(), "12,500") {
		t.Errorf("another's link gave %d:\n%s", status, rosa.Text())
	}
	rosa.Look("write-of-another")

	cora.Open(g.URL)
	cora.Expect("Cora Example", "Controller")
	cora.Look("home")
	cora.Click("1 write to approve")
	cora.Click("Create journalentry")
	cora.Expect("6200 Advertising", "12,500.00 GBP", `December <b>power</b> \u202e`, "כרטיס | 2")
	cora.Look("write")
	cora.Click("Approve")
	cora.Expect("Approved by Cora Example")
	cora.Look("write-approved")
	expectSent(0)
	postJournal(agent, "accrual-1")
	contains(t, "a second repeat", postJournal(agent, "accrual-1"), "Held")
	expectSent(1)
	contains(t, "an admin's list", g.admin("approve", "--list"), "accrual-1", "Cora Example")
	contains(t, "an admin's no", g.admin("approve", "--decline"), "Declined a_")

	cora.Open(g.linkIn(postJournal(agent, "accrual-2")))
	cora.Click("Decline")
	cora.Look("write-declined")
	contains(t, "the repeat after a no", postJournal(agent, "accrual-2"), "the user declined")

	// An uploaded sheet of journals needs a second person.
	g.admin("config", "set", "second_person=true")
	sheet := filepath.Join(t.TempDir(), "accruals.csv")
	const rows = "Date,Subsidiary,Debit account,Credit account,Amount,Memo\n01/12/2026,UK,6420,2300,1250.00,Power\n02/12/2026,UK,6200,2300,980.50,Posters\n"
	if err := os.WriteFile(sheet, []byte(rows), store.FileMode); err != nil {
		t.Fatal(err)
	}
	cora.Open(g.linkIn(agent.take(step{Tool: "nsx_journals", Input: `{"file":"accruals.csv"}`}).Saw))
	cora.Look("upload")
	cora.Attach("File", sheet)
	cora.Click("Upload this file")
	cora.Expect("The file was not saved", "--dates day-first")
	cora.Look("upload-refused")
	cora.Attach("File", sheet)
	cora.Fill("--dates", "day-first")
	cora.Click("Upload this file")
	cora.Look("uploaded")
	id := savedID.FindString(cora.Text())
	post := step{Tool: "nsx_journals", Input: object("file", id)}
	cora.Open(g.linkIn(agent.take(post).Saw))
	cora.Expect("Another person must approve")
	cora.Look("write-for-a-second-person")
	cora.Click("Writes")
	cora.Look("writes-own")
	rosa.Click("Writes")
	rosa.Look("writes-to-approve")
	rosa.Click("Post 2 journals")
	rosa.Choose("Each of the 2 writes")
	rosa.Look("journals")
	rosa.Click("Approve")
	contains(t, "the repeat after the second person's yes", agent.take(post).Saw, "2 sent now")
	expectSent(3)

	link = g.linkIn(agent.take(step{Tool: "nsx_export", Input: object("ids", []string{id}, "format", "xlsx")}).Saw)
	if status := rosa.Open(link + "/content"); status != http.StatusNotFound {
		t.Errorf("another's workbook gave %d", status)
	}
	cora.Open(link)
	cora.Look("workbook")
	name, content := cora.Download("Download")
	book, err := excelize.OpenReader(bytes.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	if memo, _ := book.GetCellValue(book.GetSheetName(0), "F3"); name != id+".xlsx" || memo != "Posters" {
		t.Errorf("downloaded %q, with the memo %q", name, memo)
	}
	cora.Open(g.linkIn(agent.take(step{Tool: "nsx_close", Input: `{"period":"2026-11"}`}).Saw))
	cora.Click("Workbooks")
	cora.Look("workbooks")

	agent.take(query("SELECT id FROM vendor ORDER BY id OFFSET 5 ROWS"))
	if status := cora.Open(g.URL + "/audit"); status != http.StatusForbidden {
		t.Errorf("the audit report gave %d to one who is no admin", status)
	}
	rosa.Click("Audit")
	rosa.Expect("chain holds", "held, not sent", "(Cora Example)", "by Rosa Example", "second_person: false → true")
	rosa.Look("audit")

	cora.Click("Home")
	cora.Click("Sign out")
	cora.Look("signed-out")
	cora.Open(link)
	cora.Expect("Cora Example as Controller") // NetSuite's page
}
