package pages

import (
	"cmp"
	_ "embed" // for the pages
	"errors"
	"net/http"
	"slices"
	"strings"

	"nsx/internal/config"
	"nsx/internal/gateway/approval"
	"nsx/internal/guard"
	"nsx/internal/team/people"
	"nsx/internal/team/web"
)

var (
	//go:embed writes.html
	writesSource string
	//go:embed write.html
	writeSource string

	writesPage = web.Template{Source: writesSource}
	writePage  = web.Template{Source: writeSource}
)

// heldWrite is a held write, as one person stands to it.
type heldWrite struct {
	Held              approval.Held
	Preview           preview
	IsOwn, MayApprove bool
}

// IsOpen reports whether it still takes an answer. On a page, a no is final.
func (h heldWrite) IsOpen() bool { return !h.Held.Granted && !h.Held.Declined }

// Asker names who asked.
func (h heldWrite) Asker() string { return cmp.Or(h.Held.Person.Name, h.Held.Person.ID) }

// Role names the role under which it would be sent.
func (h heldWrite) Role() string { return people.RoleLabel(h.Held.Role, h.Held.Person.RoleName) }

// viewer decides what one person may see of held writes, by one reading of the settings.
type viewer struct {
	request *guard.Request
	person  people.Person
}

func (p *pages) viewerOf(v visit) (viewer, error) {
	request, err := p.Guard.NewRequest(p.callOf(v.person))
	return viewer{request: request, person: v.person}, err
}

// isApprover reports whether others' writes may be put to the person. Unless an admin names the approvers, it takes a role that could write.
func (v viewer) isApprover() bool {
	if named := config.Approvers.In(v.request.Settings); len(named) > 0 {
		return v.request.NeedsSecondPerson() && slices.ContainsFunc(named, v.person.Is)
	}
	return v.request.NeedsSecondPerson() && !v.person.ReadOnly
}

// see shows a write to whoever asked for it, under any of their roles, and to whoever may be its second person.
func (v viewer) see(held approval.Held) (write heldWrite, isVisible bool) {
	if !config.SameConnector(held.Connector, v.request.Connector) || !strings.HasPrefix(held.Person.ID, v.person.Account+":") {
		return heldWrite{}, false
	}
	asked := *v.request
	asked.Person = held.Person
	isOwn := held.Person.ID == v.request.Person.ID
	mayApprove := isOwn
	if asked.NeedsSecondPerson() {
		mayApprove = v.isApprover() && asked.CheckApprover(v.request.Person.ID) == nil
	}
	if !isOwn && !mayApprove {
		return heldWrite{}, false
	}
	return heldWrite{Held: held, Preview: previewOf(held.Reason), IsOwn: isOwn, MayApprove: mayApprove}, true
}

type writesView struct {
	Own, Others []heldWrite
	ListsOthers bool
}

func (p *pages) writesOf(v visit) (writesView, error) {
	viewer, err := p.viewerOf(v)
	if err != nil {
		return writesView{}, err
	}
	view := writesView{ListsOthers: viewer.isApprover()}
	var all []approval.Held
	if view.ListsOthers {
		all, err = p.queue.All(v.ctx)
	} else {
		all, err = p.queue.AskedBy(v.ctx, v.person.ID)
	}
	for _, held := range all {
		switch write, isVisible := viewer.see(held); {
		case write.IsOwn:
			view.Own = append(view.Own, write)
		case isVisible && write.IsOpen():
			view.Others = append(view.Others, write)
		}
	}
	return view, err
}

func (p *pages) listWrites(v visit) error {
	view, err := p.writesOf(v)
	if err == nil {
		p.show(v, web.Page{Title: "Waiting writes", Content: &writesPage, Data: view})
	}
	return err
}

// findWrite answers the browser if the person has no such write. Another's looks like one that never was.
func (p *pages) findWrite(v visit) (write heldWrite, isFound bool, err error) {
	viewer, err := p.viewerOf(v)
	if err != nil {
		return write, false, err
	}
	held, err := p.queue.Find(v.ctx, v.r.PathValue("id"))
	if err != nil && !errors.Is(err, approval.ErrNotWaiting) {
		return write, false, err
	}
	write, isFound = viewer.see(held)
	if !isFound {
		p.show(v, web.Notice(http.StatusNotFound, "No write waits for you here",
			"It has expired, its answer has been used, or it is another person's.\nIf it was yours and is still needed, ask your agent whether it was sent, and for a new link."))
	}
	return write, isFound, nil
}

func (p *pages) showWrite(v visit) error {
	write, isFound, err := p.findWrite(v)
	if isFound {
		p.renderWrite(v, write, http.StatusOK)
	}
	return err
}

func (p *pages) renderWrite(v visit, write heldWrite, status int) {
	view := struct {
		heldWrite
		Parts                     []preview
		Values                    []value
		HasMoreValues, HasChanged bool
	}{heldWrite: write, HasChanged: status == http.StatusConflict}
	for _, part := range write.Held.Parts {
		view.Parts = append(view.Parts, previewOf(part))
	}
	// A batch's own arguments are only a digest of its parts.
	if view.Parts == nil {
		view.Values, view.HasMoreValues = valuesOf(write.Held.Arguments)
	}
	title := "Approve this write?"
	switch {
	case write.Held.Granted:
		title = "This write is approved"
	case write.Held.Declined:
		title = "This write is declined"
	case !write.MayApprove:
		title = "This write is waiting"
	}
	p.show(v, web.Page{Status: status, Title: title, Content: &writePage, Data: view})
}

func (p *pages) answerWrite(v visit) error {
	write, isFound, err := p.findWrite(v)
	if !isFound {
		return err
	}
	answer := guard.Answer{Means: approval.ByPage, By: v.person.String(), PersonID: v.person.ID}
	switch choice := v.r.PostFormValue("answer"); {
	case !write.IsOpen():
		// The page says what the answer was. Mostly this is a second click.
		http.Redirect(v.w, v.r, approval.Path(write.Held.ID), http.StatusSeeOther)
		return nil
	case choice == "decline":
		answer.Outcome = approval.Declined
	case choice != "approve":
		p.show(v, web.Notice(http.StatusBadRequest, "The form has no answer", "Go back, and choose Approve or Decline."))
		return nil
	case !write.MayApprove:
		p.renderWrite(v, write, http.StatusForbidden)
		return nil
	case v.r.PostFormValue("shown") != write.Held.Fingerprint():
		p.renderWrite(v, write, http.StatusConflict)
		return nil
	default:
		answer.Outcome = approval.Approved
	}
	// If it was answered or changed this very moment, the page shows how it stands now.
	if err := p.queue.Answer(v.ctx, write.Held, answer); err != nil && !errors.Is(err, approval.ErrNotWaiting) {
		return err
	}
	http.Redirect(v.w, v.r, approval.Path(write.Held.ID), http.StatusSeeOther)
	return nil
}
