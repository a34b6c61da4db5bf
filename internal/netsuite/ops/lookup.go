package ops

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/op"
	"nsx/internal/table"
)

// lookupRequest asks the account's cache a question.
type lookupRequest struct {
	What    string `json:"what" help:"reports, searches, tables, fields, record_fields, record_types, subsidiaries, periods, accounts, departments, classes, locations, budget_categories, customers, vendors or items (each by a name, even misspelt), books, contexts, nexuses, currencies, approvals or profile; status for the cache's ages; fill to fetch what is missing, or plan for just its calls; clear to forget a section"`
	Words   string `json:"words,omitzero" help:"what to search for, in plain words; without them, everything is listed"`
	Table   string `json:"table,omitzero" help:"the table or record type, for fields and record_fields"`
	Section string `json:"section,omitzero" help:"for fill, plan and clear: just this section"`
	Open    bool   `json:"open,omitzero" help:"for periods: only the open ones, earliest first"`
	Record  bool   `json:"record,omitzero" only:"command" help:"the fields of the record type, as the record tools name them"`
	Kind    string `json:"kind,omitzero" only:"command" enum:"customer|vendor|item" help:"search only this kind of record"`
	Limit   int    `json:"limit,omitzero" short:"n" help:"the most rows to show; 10 hits, or all of a listing, if left out"`
}

// lookup is one request against one account's cache.
type lookup struct {
	lookupRequest
	cache     catalog.Cache
	overrides map[string]int
	// prefix is what an aggregator puts before the connector's tools.
	prefix string
}

// lookUp answers from the cache, after fetching what is due if nsx can. Stale data is served, and labelled.
func lookUp(ctx context.Context, env *op.Env, request lookupRequest) (op.Answer, error) {
	if request.Record {
		request.What = string(catalog.RecordFields)
	}
	account, note, err := Account(ctx, env)
	if err != nil {
		return nil, err
	}
	if kinds := recordKinds(request); kinds != nil {
		return findRecords(ctx, env, account, request, kinds, note)
	}
	l := lookup{lookupRequest: request, cache: catalog.For(account), overrides: catalog.TTLOverrides.In(account.Settings), prefix: account.Prefix}
	failures, err := l.fetch(ctx, env, account)
	if err != nil {
		return nil, err
	}
	answer, err := l.answer(ctx)
	remarks := slices.DeleteFunc(append(failures, note), func(remark string) bool { return remark == "" })
	switch {
	case err != nil && len(remarks) > 0:
		return nil, fmt.Errorf("%w. %s", err, strings.Join(remarks, " "))
	case err != nil:
		return nil, err
	}
	answer.Notes = append(answer.Notes, remarks...)
	switch catalog.Fold(l.What) {
	case "plan":
		return op.Text(answer, "%s", planText(answer)), nil
	case "fill":
		return op.Table{Table: answer}, op.FailedIf(len(failures) > 0)
	}
	return op.Table{Table: answer}, nil
}

func (l lookup) answer(ctx context.Context) (*table.Table, error) {
	switch catalog.Fold(l.What) {
	case "profile":
		return l.profile(ctx)
	case "status", "fill":
		return l.status(ctx)
	case "plan":
		return l.plan(ctx)
	case "clear":
		return l.clear(ctx)
	}
	section, err := catalog.ParseSection(l.What)
	if err != nil {
		return nil, op.Usage(err)
	}
	section = shownAs(section)
	list, err := l.list(ctx, section)
	if err != nil {
		return nil, err
	}
	hits, notes := l.search(list)
	answer, err := l.show(ctx, list, hits)
	if err != nil {
		return nil, err
	}
	standing, err := l.cache.Standing(ctx, list.Key)
	answer.Notes = slices.Concat(notes, answer.Notes, l.caveats(standing))
	return answer, err
}

// shownAs returns the section whose listing has another's details.
func shownAs(section catalog.Section) catalog.Section {
	for _, main := range catalog.Sections() {
		if details, _ := main.Details(); details == section {
			return main
		}
	}
	return section
}

// list returns the list that the request is about, or says how to get it cached.
func (l lookup) list(ctx context.Context, section catalog.Section) (catalog.List, error) {
	key := catalog.Key{Section: section}
	if section.PerSubject() {
		key = section.Of(l.Table)
		if key.Subject == "" {
			return catalog.List{}, fmt.Errorf("name the table or record type whose fields you want")
		}
	}
	list, err := l.cache.Searchable(ctx, key)
	if err == nil && !list.Cached() && section == catalog.Fields {
		list, err = l.fieldsOtherwise(ctx, key)
	}
	if err == nil && !list.Cached() {
		err = l.notCached(ctx, key)
	}
	return list, err
}

func (l lookup) notCached(ctx context.Context, key catalog.Key) error {
	standing, err := l.cache.Standing(ctx, key)
	switch {
	case err != nil:
		return err
	case !standing.Due():
		return fmt.Errorf("the %s cannot be fetched. %s", key.Noun(), strings.Join(l.caveats(standing), " "))
	case standing.Limit != "":
		return fmt.Errorf("the %s are not cached yet. %s To cache what can be had without that, %s, then look again", key.Noun(), standing.Limit, l.cache.HowToFetch(key))
	}
	return fmt.Errorf("the %s are not cached yet; to cache them, %s, then look again", key.Noun(), l.cache.HowToFetch(key))
}

// fieldsOtherwise stands in for a table's missing fields: with those of the
// record type of that name, or with the news that there is no such table.
func (l lookup) fieldsOtherwise(ctx context.Context, key catalog.Key) (catalog.List, error) {
	list, err := l.cache.Get(ctx, catalog.RecordFields.Of(key.Subject))
	if err != nil || list.Cached() {
		return list, err
	}
	tables, err := l.cache.Load(ctx, catalog.Tables)
	if _, listed := tables.Find(key.Subject); listed || !tables.Fresh() {
		return list, err
	}
	next := "find it with " + l.cache.HowToLookUp(tables.Key)
	if near := tables.Search(key.Subject, 1).Best; len(near) > 0 {
		next = fmt.Sprintf("did you mean %s?", table.Quote(near[0].ID, citedWidth))
	}
	return list, fmt.Errorf("the role has no table %s; %s", table.Quote(key.Subject, citedWidth), next)
}

// citedWidth is the most characters of a name or a query in a note.
const citedWidth = 60

func (l lookup) search(list catalog.List) (hits []catalog.Entry, notes []string) {
	const listed = 5
	matches := list.Search(l.Words, l.most(list))
	hits = matches.Best
	if len(hits) < matches.Count {
		notes = append(notes, fmt.Sprintf("Showing %d of %s. Add words, or raise the limit.", len(hits), humanize.Comma(int64(matches.Count))))
	}
	switch {
	case list.Count == 0 && list.Section == catalog.Fields:
		notes = append(notes, fmt.Sprintf("NetSuite lists no %s, which is normal for some tables. SELECT * with FETCH FIRST 1 ROWS ONLY shows the columns that one row uses.", list.Noun()))
	case list.Count == 0:
		notes = append(notes, fmt.Sprintf("NetSuite lists no %s.", list.Noun()))
	case len(hits) == 0:
		notes = append(notes, fmt.Sprintf("No match for %s among %s %s. Try other words.", table.Quote(l.Words, citedWidth), humanize.Comma(int64(list.Count)), list.Noun()))
	case matches.Unmatched != nil:
		notes = append(notes, fmt.Sprintf("The first hit does not match %s: check that it is what you want.", table.List(matches.Unmatched, listed)))
	}
	return hits, notes
}

// most is how many entries are shown: of a search its best few, of a listing
// all. Periods are limited later, once they are in order.
func (l lookup) most(list catalog.List) int {
	const best = 10
	switch {
	case list.Section == catalog.Periods:
		return list.Count
	case l.Limit > 0:
		return l.Limit
	case strings.TrimSpace(l.Words) == "":
		return list.Count
	}
	return best
}

// caveats say why a list may be out of date or not the whole truth.
func (l lookup) caveats(standing catalog.Standing) []string {
	return slices.Concat(l.staleness(standing), l.limits([]catalog.Standing{standing}))
}

func (l lookup) staleness(standing catalog.Standing) []string {
	if standing.State != catalog.Stale {
		return nil
	}
	note := fmt.Sprintf("These %s are stale (fetched %s).", standing.Noun(), humanize.Time(standing.Fetched))
	if standing.Due() {
		note += fmt.Sprintf(" To refresh them, %s.", l.cache.HowToFetch(standing.Key))
	}
	return []string{note}
}

// limits say what the role lacks for some lists, and what to do once it is granted.
func (l lookup) limits(status []catalog.Standing) (notes []string) {
	var retry string
	for _, standing := range status {
		if standing.Limit == "" {
			continue
		}
		notes = append(notes, standing.Limit)
		if retry == "" && standing.Limit != catalog.NoOneWorld {
			retry = l.cache.HowToRetry(standing.Key)
		}
	}
	if retry != "" {
		notes = append(notes, fmt.Sprintf("If a NetSuite admin changes that, %s.", retry))
	}
	return notes
}
