package pages

import (
	"bytes"
	"context"
	_ "embed" // for the pages
	"errors"
	"mime"
	"net/http"
	"strings"
	"time"
	"unicode"

	"nsx/internal/gateway/downloads"
	"nsx/internal/team/people"
	"nsx/internal/team/web"
)

var (
	//go:embed files.html
	filesSource string
	//go:embed file.html
	fileSource string

	filesPage = web.Template{Source: filesSource}
	filePage  = web.Template{Source: fileSource}
)

func (p *pages) listFiles(v visit) error {
	const most = 200
	files, err := p.files.List(v.ctx, v.person.ID, most+1)
	if err != nil {
		return err
	}
	view := struct {
		Files   []downloads.File
		HasMore bool
	}{files[:min(len(files), most)], len(files) > most}
	p.show(v, web.Page{Title: "Your workbooks", Content: &filesPage, Data: view})
	return nil
}

// showFile is where the agent's link leads. Were that the file itself, a person
// who signs in on the way would be left on NetSuite's page.
func (p *pages) showFile(v visit) error {
	file, err := p.files.Find(v.ctx, v.person.ID, v.r.PathValue("id"))
	if err != nil {
		return p.unlessMissing(v, err)
	}
	p.renderFile(v, file, http.StatusOK)
	return nil
}

func (p *pages) renderFile(v visit, file downloads.File, status int) {
	view := struct {
		downloads.File
		MadeAs       string
		IsOtherRoles bool
	}{file, people.RoleLabel(file.Role, file.RoleName), file.Role != v.person.Role}
	p.show(v, web.Page{Status: status, Title: "Your workbook", Content: &filePage, Data: view})
}

func (p *pages) sendFile(v visit) error {
	file, err := p.files.Find(v.ctx, v.person.ID, v.r.PathValue("id"))
	if err != nil {
		return p.unlessMissing(v, err)
	}
	content, err := p.files.Content(v.ctx, file, v.person.Role)
	if errors.Is(err, downloads.ErrOtherRole) {
		p.renderFile(v, file, http.StatusForbidden)
		return nil
	}
	if err != nil {
		return p.unlessMissing(v, err)
	}
	v.w.Header().Set("Content-Type", downloads.MediaType(file.Name))
	v.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": plainFileName(file.Name)}))
	// The file stays in memory until it is sent. Every connection of net/http has deadlines.
	const patience = 10 * time.Minute
	_ = http.NewResponseController(v.w).SetWriteDeadline(time.Now().Add(patience))
	http.ServeContent(v.w, v.r, "", time.Time{}, bytes.NewReader(content))
	return nil
}

// plainFileName replaces what would make a name a path, or hide its real extension.
func plainFileName(name string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) || strings.ContainsRune(`/\:"`, r) {
			return '_'
		}
		return r
	}, name)
}

// unlessMissing answers the browser if the person has no such file, and returns any other error.
func (p *pages) unlessMissing(v visit, err error) error {
	if !errors.Is(err, downloads.ErrNotFound) {
		return err
	}
	p.show(v, web.Notice(http.StatusNotFound, "You have no such file", "It has expired, or is another person's. Ask your agent to export it again."))
	return nil
}

// sweep frees the space of expired files, which no page offers any more.
func (p *pages) sweep(ctx context.Context) {
	for {
		if err := p.files.Sweep(ctx); err != nil && ctx.Err() == nil {
			p.Log.Warn("expired downloads were not deleted", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Hour):
		}
	}
}
