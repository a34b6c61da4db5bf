package writes

import (
	"cmp"
	"fmt"
	"strings"

	"nsx/internal/guard"
	"nsx/internal/netsuite/names"
	"nsx/internal/netsuite/tool"
)

// refIn returns the record that a field's value points at, if it points at one by its id.
func (d *draft) refIn(field string, value *node) (names.Ref, bool) {
	id := strings.TrimSpace(value.id())
	switch {
	case !tool.Changes(d.tool):
		// An "account" of a tool that nsx does not know may be anything.
		return names.Ref{ID: id}, value.isReference() && id != ""
	case value.isReference():
		return names.Ref{Kind: names.OfReference(d.recordType, field), ID: id}, id != ""
	}
	kind := names.OfField(d.recordType, field)
	return names.Ref{Kind: kind, ID: id}, kind != "" && value.isScalar() && names.IsID(id)
}

// labelChanges names the records that the changes point at.
func (p *plan) labelChanges() {
	for i, c := range p.changes {
		if ref, ok := p.refIn(c.field, c.new); ok {
			if record, named := p.directory.Find(ref); named {
				p.changes[i].label = "is " + recordName(record)
			}
		}
	}
}

// doubts collects one kind of fault in a write's references, each record once.
type doubts struct {
	sure, unsure []string
	met          map[string]bool
}

func (d *doubts) add(sure bool, path, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if d.met[text] {
		return
	}
	if d.met == nil {
		d.met = map[string]bool{}
	}
	d.met[text] = true
	if sure {
		d.sure = append(d.sure, path+" "+text)
	} else {
		d.unsure = append(d.unsure, path+" "+text)
	}
}

// report denies the write for what is sure, and warns of the rest.
func (d *doubts) report(p *plan, rule, wayOut string) {
	if len(d.sure) > 0 {
		p.refuse(deny(rule, "%s. %s", listed(d.sure, "; ", mostListed), wayOut))
	}
	if len(d.unsure) > 0 {
		p.warn(rule, "%s.", listed(d.unsure, "; ", mostListed))
	}
}

// checkReferences holds each id against the catalog, and each refName against its id.
func (p *plan) checkReferences() {
	var unknown, misnamed, unusable doubts
	refresh := ""
	for _, c := range p.changes {
		ref, ok := p.referenceOf(c)
		if !ok {
			continue
		}
		listing := p.directory.Listing(ref.Kind)
		record, _ := p.directory.Find(ref)
		sentName := c.new.get("refName")
		// A line that already has this value can keep it, whatever has become of the record.
		isNew := c.old.id() != ref.ID
		sure, when := listing != names.StaleList, ""
		if !sure {
			when = " when the list was last read"
		}
		switch {
		case listing != names.Unlisted && !p.directory.Lists(ref) && isNew:
			unknown.add(sure, c.path, "is id %s, which no %s had when the list was last read%s", plain(ref.ID), ref.Kind, p.likelyMeant(ref, sentName.word()))
			if refresh == "" {
				refresh = p.howToRefresh(ref.Kind)
			}
		case sentName.word() != "" && !isMasked(sentName) && p.directory.Contradicts(ref, sentName.word()):
			misnamed.add(sure, c.path, "is sent as %s, but id %s was %s%s%s", sentName.show(), plain(ref.ID), recordName(record), cmp.Or(when, " when it was read"), p.likelyMeant(names.Ref{Kind: ref.Kind}, sentName.word()))
		case record.Summary && isNew:
			unusable.add(sure, c.path, "is %s, a summary account%s, which takes no postings", recordName(record), when)
		case record.Inactive && isNew:
			unusable.add(sure && ref.Kind == names.Account, c.path, "is %s, an inactive %s%s", recordName(record), ref.Kind, when)
		}
	}
	unknown.report(p, "unknown-id", "Correct it, and preview that."+refresh)
	misnamed.report(p, "name-mismatch", "NetSuite goes by the id. Send the id of the record that is meant, and preview that.")
	unusable.report(p, "unusable-reference", "Ask the user which account to use.")
}

// referenceOf returns the record that a change points at, by its id or else by its name.
func (p *plan) referenceOf(c change) (names.Ref, bool) {
	ref, ok := p.refIn(c.field, c.new)
	if !ok && c.new.isReference() {
		record, found := p.directory.Called(ref.Kind, c.new.get("refName").word())
		return names.Ref{Kind: ref.Kind, ID: record.ID}, found
	}
	return ref, ok && !isMasked(c.new.get("id"))
}

// likelyMeant finds the record whose number or name was sent in place of its id, or beside a wrong one.
func (p *plan) likelyMeant(ref names.Ref, sentName string) string {
	if record, found := p.directory.Called(ref.Kind, ref.ID); found {
		what := "name"
		if record.Code == ref.ID {
			what = "number"
		}
		return fmt.Sprintf(" (%s is the %s of %s, whose id is %s)", plain(ref.ID), what, recordName(record), plain(record.ID))
	}
	if record, found := p.directory.Called(ref.Kind, sentName); found {
		return fmt.Sprintf(" (the id of %s is %s)", recordName(record), plain(record.ID))
	}
	return ""
}

func (p *plan) howToRefresh(kind names.Kind) string {
	for _, next := range p.directory.Fetch(kind) {
		next.Why = fmt.Sprintf(" If the %s is new", kind)
		return next.Words(guard.Call{})
	}
	return ""
}
