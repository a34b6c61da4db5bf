package report

import (
	"crypto/sha256"
	"database/sql"
	"flag"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"nsx/internal/audit"
	"nsx/internal/config"
	"nsx/internal/testkit"
)

var screenshot = flag.String("screenshot", "", "save a picture of a month's report to this file")

func december(day int) time.Time { return time.Date(2026, 12, day, 9, 30+day, 0, 0, time.UTC) }

// logOf stores events with their own times, chained by the recipe in the docs.
func logOf(t *testing.T, events []audit.Event) audit.Reader {
	t.Helper()
	path := filepath.Join(t.TempDir(), "audit.db")
	db, err := sql.Open("sqlite", path)
	check(t, err)
	defer db.Close()
	tx, err := db.Begin()
	check(t, err)
	_, err = tx.Exec(`CREATE TABLE migrations (owner, version); CREATE TABLE events (seq INTEGER PRIMARY KEY, event, hash)`)
	check(t, err)
	hash := ""
	for i, event := range events {
		if event.Scope.Connector == "" {
			event.Scope = config.Scope{Connector: "netsuite", Environment: "production"}
		}
		body, err := json.Marshal(event)
		check(t, err)
		hash = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%s\n%d\n%s", hash, i+1, body)))
		_, err = tx.Exec(`INSERT INTO events VALUES (?, ?, ?)`, i+1, string(body), hash)
		check(t, err)
	}
	check(t, tx.Commit())
	return audit.Copy(path)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// month has reads on weekdays, two kinds of denial, an override and three writes.
func month() (events []audit.Event) {
	journal := &audit.Write{ID: "w_4be1a0", RecordType: "journalentry", Changes: []audit.Change{
		{Field: "externalId", New: "accrual-2026-12"}, {Field: "line[1].account", New: `{id: "36"}`}, {Field: "line[1].debit", New: "1200.00"},
		{Field: "line[2].account", New: `{id: "11"}`}, {Field: "line[2].credit", New: "1200.00"},
	}}
	customer := &audit.Write{ID: "w_90c2d7", RecordType: "customer", RecordID: "412", Changes: []audit.Change{
		{Field: "creditLimit", Old: "5000", New: "7500"}, {Field: "phone", Old: "0123", New: "null", Note: "null clears this field"}, {Field: "emial", Old: "(empty)", New: "ap@acme.example"},
	}}
	vendor := &audit.Write{ID: "w_1f77b3", RecordType: "vendor", Changes: []audit.Change{{Field: "companyName", New: "Brook Freight"}}}
	special := map[int][]audit.Event{
		2: {{Kind: audit.Settings, Message: "read_only: true → false"}},
		9: {{Kind: audit.Before, Tool: "ns_runCustomSuiteQL", Decision: "pass", Overrides: []string{"rownum-order"}, Arguments: []byte(`{"sqlQuery":"SELECT id FROM customer WHERE ROWNUM < 9 ORDER BY id"}`)}},
		15: {
			{Kind: audit.Before, Tool: "ns_updateRecord", Decision: "ask", Write: customer, Message: "Update customer 412.\nWarning: 1 unknown field: emial."},
			{Kind: audit.After, Outcome: "done", Write: customer},
			{Kind: audit.ReadBack, Outcome: "differs", Message: "the record differs from what was sent: emial was dropped.", Write: customer},
		},
		21: {{Kind: audit.Before, Tool: "ns_createRecord", Decision: "ask", Write: journal}, {Kind: audit.After, Outcome: "unknown", Message: "timed out after 60s", Write: journal}},
		22: {{Kind: audit.Settled, Outcome: "done", Message: "a look-up found the record", Write: &audit.Write{ID: journal.ID, RecordID: "9318"}}},
		23: {{Kind: audit.Before, Tool: "ns_createRecord", Decision: "ask", Write: vendor}, {Kind: audit.After, Outcome: "unknown", Message: "Connection closed", Write: vendor}},
	}
	for day := 1; day <= 23; day++ {
		today := special[day]
		for call := range (10 + day*7%23) * min(int(december(day).Weekday())%6, 1) {
			switch call {
			case 3, 24:
				today = append(today, audit.Event{Kind: audit.Before, Decision: "deny", Rules: []string{"offset"}, Message: "NetSuite ignores OFFSET and returns the first rows again."})
			case 29:
				today = append(today, audit.Event{Kind: audit.Before, Decision: "deny", Rules: []string{"unbalanced-journal"}, Message: "The journal does not balance."})
			default:
				today = append(today, audit.Event{Kind: audit.Before, Decision: "pass"}, audit.Event{Kind: audit.After, CharsReceived: 20000, CharsShown: 1000})
			}
		}
		for _, event := range today {
			event.Time = december(day)
			events = append(events, event)
		}
	}
	return events
}

func TestAWriteInThePeriodHasItsLatestOutcome(t *testing.T) {
	s, err := Summarise(t.Context(), logOf(t, month()), audit.Filter{Since: december(21), Until: december(22)}, audit.Head{}, words)
	check(t, err)
	if len(s.Writes()) != 1 || s.Writes()[0].State != "done" || s.Writes()[0].Title() != "Create journalentry 9318" {
		t.Errorf("writes: %+v", s.Writes())
	}
	if want := (Counts{Passed: 18, Asked: 1, Denied: 1}); s.Calls != want || s.CharsSaved() != 18*19000 {
		t.Errorf("calls %+v, want %+v; saved %d", s.Calls, want, s.CharsSaved())
	}
}

func TestChartKeepsEmptyDaysAndStaysInItsFrame(t *testing.T) {
	s, err := Summarise(t.Context(), logOf(t, month()), audit.Filter{}, audit.Head{}, words)
	check(t, err)
	chart := s.Chart()
	if len(chart.Days) != 23 || chart.Days[4].Total() != 0 {
		t.Fatalf("days: %+v", chart.Days)
	}
	for _, day := range chart.Days {
		for _, segment := range day.Segments {
			if segment.Y < 0 || day.X < plotLeft || day.X+day.Width > plotLeft+plotWidth {
				t.Errorf("outside the frame: %+v", day)
			}
		}
	}
}

func TestABoundedReportSaysWhatItLeavesOut(t *testing.T) {
	events := month()
	// The journal's prompt is then just out of reach.
	first := slices.IndexFunc(events, func(e audit.Event) bool { return e.Message == "timed out after 60s" })
	big := &audit.Write{ID: "w_big", Changes: slices.Repeat([]audit.Change{{Field: "memo", New: strings.Repeat("x", 9000)}}, 500)}
	events = append(events, audit.Event{Time: december(24), Kind: audit.Before, Decision: "ask", Write: big})
	s, err := SummariseWithin(t.Context(), logOf(t, events), audit.Filter{}, Bounds{Events: len(events) - first, Writes: 2}, words)
	check(t, err)
	page, err := s.Sections()
	check(t, err)
	for _, want := range []string{fmt.Sprint("only from event ", first+1), "From there its chain holds", "These are 2 of 3", "Brook Freight", "Some of it is left out"} {
		if !strings.Contains(string(page), want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	if len(page) > 40_000 || s.Writes()[0].Concern() != "" || s.Chain.Head.Seq != int64(len(events)) {
		t.Errorf("%d bytes, concern %q, chain %+v", len(page), s.Writes()[0].Concern(), s.Chain)
	}
}

// browse returns the page as Chromium has built it.
func browse(t *testing.T, events []audit.Event, flags ...string) string {
	t.Helper()
	chromium := testkit.SystemTool(t, "chromium")
	s, err := Summarise(t.Context(), logOf(t, events), audit.Filter{}, audit.Head{}, words)
	check(t, err)
	var page strings.Builder
	check(t, s.WriteHTML(&page))
	dir := t.TempDir()
	path := filepath.Join(dir, "report.html")
	check(t, os.WriteFile(path, []byte(page.String()), 0o600))

	flags = append(flags, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir="+filepath.Join(dir, "profile"), "--dump-dom")
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	cmd := exec.CommandContext(t.Context(), chromium, append(flags, (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String())...)
	cmd.Env = []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH")}
	dom, err := cmd.Output()
	check(t, err)
	return string(dom)
}

func TestPageInABrowser(t *testing.T) {
	t.Parallel()
	var flags []string
	if *screenshot != "" {
		flags = []string{"--screenshot=" + *screenshot, "--window-size=1100,2750", "--hide-scrollbars"}
	}
	dom := browse(t, month(), flags...)
	for _, want := range []string{
		"1 December 2026 to 23 December 2026", "chain holds", `<rect class="denied"`, "unbalanced-journal", "rownum-order", "read_only: true → false",
		"Create journalentry 9318", "<td>7500</td>", "emial was dropped", "The outcome is unknown", "95%",
	} {
		if !strings.Contains(dom, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestLoggedTextStaysText(t *testing.T) {
	t.Parallel()
	const markup = `"'></title></style></td><script>document.title="ran"</script><img src=x><marquee>` + "\u202e"
	arguments, err := json.Marshal(map[string]string{markup: markup})
	check(t, err)
	var events []audit.Event
	for _, kind := range []audit.Kind{audit.Before, audit.Approval, audit.After, audit.Settled, audit.ReadBack, audit.Settings} {
		events = append(events, audit.Event{
			Time: december(1), Kind: kind, Session: markup, Agent: markup, Tool: markup, Arguments: arguments, Decision: "deny", Outcome: markup,
			Scope: config.Scope{Connector: markup, Environment: markup, Caller: markup}, Rules: []string{markup}, Overrides: []string{markup}, Message: "Warning: " + markup,
			Write: &audit.Write{ID: markup, RecordType: markup, RecordID: markup, Changes: []audit.Change{{Field: markup, Old: markup, New: markup, Note: markup}}},
		})
	}
	dom := browse(t, events)
	if !strings.Contains(dom, `&lt;script&gt;document.title="ran"&lt;/script&gt;`) {
		t.Error("the logged text is not on the page")
	}
	for _, element := range []string{"<script", "<img", "<marquee", "\u202e", "<title>ran"} {
		if strings.Contains(dom, element) {
			t.Errorf("logged text became %q", element)
		}
	}
}

var words = Words{System: "NetSuite", Verbs: map[string]string{"ns_createRecord": "Create", "ns_updateRecord": "Update"}}
