package pages

import (
	"cmp"
	_ "embed" // for the page
	"errors"
	"html/template"
	"net/http"
	"time"

	"nsx/internal/audit"
	"nsx/internal/audit/report"
	"nsx/internal/team/web"
)

var (
	//go:embed audit.html
	auditSource string
	auditPage   = web.Template{Source: auditSource}
)

// What one view of the report may cost, however long the log is.
const (
	reportEvents = 250_000
	reportWrites = 200
)

type auditView struct {
	Since, Until, Problem string
	Summary               *report.Summary
	Report                template.HTML
}

func (p *pages) showAudit(v visit) error {
	if !p.isAdmin(v.person) {
		p.show(v, web.Notice(http.StatusForbidden, "The audit report is for admins", "Whoever runs the gateway names them with --admin. Your id is "+v.person.ID+"."))
		return nil
	}
	const usualDays = 30
	now, query := time.Now().UTC(), v.r.URL.Query()
	view := auditView{Since: query.Get("since"), Until: query.Get("until")}
	if !query.Has("since") {
		view.Since = now.AddDate(0, 0, 1-usualDays).Format(time.DateOnly)
	}
	page := web.Page{Title: "Agent activity", Content: &auditPage, Data: &view}
	filter, problem := periodOf(view.Since, view.Until, now)
	if problem != nil {
		view.Problem, page.Status = problem.Error(), http.StatusBadRequest
		p.show(v, page)
		return nil
	}
	done, ok := p.takeTurn(v, p.reports)
	if !ok {
		return nil
	}
	defer done()
	var err error
	bounds := report.Bounds{Events: reportEvents, Writes: reportWrites}
	if view.Summary, err = report.SummariseWithin(v.ctx, audit.New(p.Guard.Store()).Reader(), filter, bounds, p.AuditWords...); err != nil {
		return err
	}
	if view.Report, err = view.Summary.Sections(); err != nil {
		return err
	}
	p.show(v, page)
	return nil
}

func periodOf(from, to string, now time.Time) (audit.Filter, error) {
	since, _, sinceErr := audit.ParseSpan(from, now)
	_, until, untilErr := audit.ParseSpan(to, now)
	err := cmp.Or(sinceErr, untilErr)
	if err == nil && !until.IsZero() && !since.Before(until) {
		err = errors.New("the first day is after the last; swap the two")
	}
	return audit.Filter{Since: since, Until: until}, err
}
