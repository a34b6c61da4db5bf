package pages_test

import (
	"fmt"
	"mime"
	"net/http"
	"strings"
	"testing"

	"nsx/internal/gateway/downloads"
	"nsx/internal/guard"
	"nsx/internal/results"
	"nsx/internal/store"
	"nsx/internal/team/pages"
	"nsx/internal/team/people"
)

const statement = "Date,Description,Amount\n03/04/2026,Fee " + "<script>x</script>\u202e,-12.50\n05/04/2026,Interest,1.25\n"

func TestAnUploadBecomesItsOwnersResult(t *testing.T) {
	eachTeam(t, func(_ *testing.T, m *team) {
		const unreadable = http.StatusUnprocessableEntity
		text{m.t, fmt.Sprintf("%s", m.tools.List(true))}.find(`"nsx_reconcile","description":"[^"]*` + origin + "/upload")
		m.call(ann, "nsx_reconcile", arguments{"statement": "april.csv", "account": "1010"}).has(origin + "/upload")
		m.upload(ann, unreadable, "april.csv", statement).has("cannot import april.csv", "--dates day-first").
			source.find(`(?s)<select id="dates".*<details>.*<select id="decimal"`)
		m.upload(ann, unreadable, "april.csv", statement, "header_row=two").has("header_row as a number")
		m.upload(ann, unreadable, "april.csv", "").has("cannot import april.csv")
		m.upload(ann, unreadable, "april.pdf", "%PDF-1.7\n\x00\x01").has("cannot import april.pdf")
		m.upload(ann, http.StatusRequestEntityTooLarge, "april.csv", strings.Repeat("a", pages.MaxUploadBytes+1<<20)).has("16 MiB")
		m.upload(nobody, refused, "april.csv", statement)
		m.post(ann, http.StatusBadRequest, "/upload", "csrf=token").has("Choose a file")

		id := m.upload(ann, ok, "../<b>april\u202e.csv", statement, "dates=day-first").has(`<b>april\u202e.csv is saved`, "2 rows", "2026-04-03", "Fee <script>").find(`r_\w+`)
		m.call(ann, "nsx_results", arguments{"action": "list"}).has(id)
		m.call(ann, "nsx_reconcile", arguments{"statement": id, "account": "1010", "subsidiary": "US"}).has("Interest")
		m.call(bob, "nsx_results", arguments{"action": "head", "id": id}).lacks("Interest")
	})
}

func TestAWorkbookIsItsOwnersAlone(t *testing.T) {
	eachTeam(t, func(t *testing.T, m *team) {
		id := m.upload(ann, ok, "april.csv", statement, "dates=day-first").find(`r_\w+`)
		link := m.call(ann, "nsx_export", arguments{"ids": id, "format": "xlsx"}).has("0 attached").link()
		m.get(ann, ok, "/files").has(id + ".xlsx").source.has(link)
		m.get(ann, ok, link).has(id+".xlsx", "Download")
		file := m.get(ann, ok, link+"/content")
		file.source.has("PK", "xl/workbook.xml")
		text{t, file.header.Get("Content-Type") + file.header.Get("Cache-Control")}.has("spreadsheetml", "no-store")

		m.get(bob, ok, "/files").lacks(id)
		m.get(bob, missing, link).lacks(id)
		m.get(bob, missing, link+"/content")
		m.get(nobody, seeOther, link+"/content")

		// Time passes.
		db, err := m.guard.Store().Open(t.Context(), store.Schema{Database: store.State, Owner: "test"})
		m.check(err)
		_, err = db.ExecContext(t.Context(), `UPDATE downloads SET made = made - 3 * 86400000`)
		m.check(err)
		m.get(ann, ok, link)
		m.configure("results_retention_days = 2\n")
		m.get(ann, missing, link+"/content")
		m.get(ann, ok, "/files").lacks(id)
		m.check(downloads.Store{Guard: m.guard}.Sweep(t.Context()))
		if left, err := m.guard.Store().ListBlobs(t.Context(), "downloads/"); len(left) > 0 || err != nil {
			t.Errorf("left after the sweep: %v, %v", left, err)
		}
	})
}

func TestACallerWithATokenKeepsTheAttachment(t *testing.T) {
	eachTeam(t, func(t *testing.T, m *team) {
		call := func(tool, input string) guard.Result {
			result, err := m.tools.Call(t.Context(), guard.Call{Caller: "robot", Tool: tool, Input: []byte(input)}, m.runner())
			m.check(err)
			return result
		}
		id := text{t, call("nsx_results", `{"action":"import","text":"a,b\n1,2\n"}`).Text()}.find(`r_\w+`)
		if result := call("nsx_export", `{"format":"csv","ids":"`+id+`"}`); len(result.Media) != 1 || strings.Contains(result.Text(), origin) {
			t.Errorf("got %+v", result)
		}
	})
}

func TestAFilesNameStaysAName(t *testing.T) {
	eachTeam(t, func(t *testing.T, m *team) {
		file, err := downloads.Store{Guard: m.guard}.Save(t.Context(), guard.Call{Caller: ann.ID, Role: ann.Role}, "../Mär\"z;\r\nX: 1\u202e"+markup+".html", []byte(markup))
		m.check(err)
		m.get(ann, ok, "/files").has(markup)
		header := m.get(ann, ok, file.Path()+"/content").header
		kind, params, err := mime.ParseMediaType(header.Get("Content-Disposition"))
		if want := ".._Mär_z;__X_ 1_<script>_x_<_script>.html"; err != nil || kind != "attachment" || params["filename"] != want || header.Get("Content-Type") != "application/octet-stream" {
			t.Errorf("got %v, %v", header, err)
		}
	})
}

func TestTheAuditReportIsForAdmins(t *testing.T) {
	eachTeam(t, func(_ *testing.T, m *team) {
		link := m.create(ann, "Acme "+markup).link()
		m.post(ann, seeOther, link, m.formOf(ann, link)+"approve")
		m.call(ann, "ns_createRecord", arguments{"recordType": markup})
		m.get(bob, ok, "/audit").has("chain holds", "Create customer", "Approval: approved", "by Ann "+markup, "Denials by rule")
		m.get(bob, ok, "/audit?since=2020-01&until=2020-02").lacks("Create customer")
		m.get(bob, http.StatusBadRequest, "/audit?since=soon").has("is not a time")
		m.get(bob, http.StatusBadRequest, "/audit?since=2026-02&until=2026-01").has("swap")
		for _, who := range []people.Person{ann, cyd} {
			m.get(who, refused, "/audit").lacks("Create customer").source.lacks(`href="/audit"`)
		}
	})
}

func TestWhatOneRoleHasReadIsHiddenFromTheOthers(t *testing.T) {
	eachTeam(t, func(t *testing.T, m *team) {
		m.call(ann, "ns_runCustomSuiteQL", arguments{"sqlQuery": "SELECT id, entityid FROM employee", "description": "staff"})
		read := m.call(ann, "nsx_results", arguments{"action": "list"}).find(`r_\w+`)
		m.call(ann, "nsx_results", arguments{"action": "concat", "ids": []string{read, read}})
		derived := m.call(ann, "nsx_results", arguments{"action": "list"}).find(`r_\w+`)
		uploaded := m.upload(ann, ok, "april.csv", statement, "dates=day-first").find(`r_\w+`)
		m.call(annAuditor, "nsx_results", arguments{"action": "list"}).has(uploaded).lacks(read, derived)
		for _, id := range []string{read, derived} {
			m.call(ann, "nsx_results", arguments{"action": "head", "id": id}).has("Controller")
			m.call(annAuditor, "nsx_results", arguments{"action": "head", "id": id}).has("no saved result")
		}

		inspected, err := results.Inspect(t.Context(), m.guard.Store())
		m.check(err)
		text{t, fmt.Sprint(inspected)}.has(read, derived, uploaded)

		link := m.call(ann, "nsx_export", arguments{"ids": read, "format": "csv"}).link()
		m.get(ann, ok, link+"/content").has("Controller")
		m.get(annAuditor, refused, link+"/content").lacks("Controller")
		again := m.get(annAuditor, ok, link).has("Sign in as role 3").source.find(`href="(/sign-in[^"]*)"`)
		text{t, m.get(annAuditor, seeOther, again).header.Get("Location")}.has(link)
	})
}

func TestAnUploadOfJournalsIsReadAsItsFile(t *testing.T) {
	eachTeam(t, func(t *testing.T, m *team) {
		const sheet = "Accruals\nSubsidiary: UK\nDate: 01/12/2026\n\nAccount,Debit,Credit,Memo\n" +
			"6420,10,,a\n2300,,10,a\n6420,5,,b\n2300,,5,b\n\n6420,7,,c\n2300,,7,c\n"
		id := m.upload(ann, ok, "accruals.csv", sheet, "dates=day-first").find(`r_\w+`)
		link := m.call(ann, "nsx_journals", arguments{"text": sheet, "flags": arguments{"dates": "day-first"}}).link()
		m.call(ann, "nsx_journals", arguments{"file": id}).has(link, "Post 2 journals", "row 6-9, 2026-12-01", "UK Ltd")

		id = m.upload(ann, ok, "accruals.csv", sheet).find(`r_\w+`)
		m.call(ann, "nsx_journals", arguments{"file": id}).has("--dates day-first")
		m.call(ann, "nsx_journals", arguments{"file": id, "flags": arguments{"dates": "day-first"}}).has(link)

		m.check(m.guard.Store().WriteBlob(t.Context(), "results/"+id+".written", []byte("{}")))
		m.call(ann, "nsx_journals", arguments{"file": id}).has("was changed after it was saved")
	})
}
