package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"nsx/internal/guard"
	"nsx/internal/netsuite/tool"
)

// Source is a call whose answer fills a list.
type Source struct {
	Key
	call guard.Call
	// own is set if the call is a query of ours.
	own query
}

// SourceOf reports whether a call's answer belongs in the cache.
func SourceOf(call guard.Call) (Source, bool) {
	args, err := call.Args()
	if err != nil {
		return Source{}, false
	}
	source := Source{call: call}
	switch subject := clean(args.Text("recordType")); {
	case call.Tool == tool.SuiteQL:
		source.own, _ = ownQuery(args.Text("sqlQuery"))
		source.Section = source.own.section
	case call.Tool == tool.SuiteQLMetadata && subject != "":
		source.Key = Fields.Of(subject)
	case call.Tool == tool.RecordTypeMetadata && subject != "":
		source.Key = RecordFields.Of(subject)
	default:
		all := abouts()
		if at := slices.IndexFunc(all, func(a about) bool { return a.tool == call.Tool }); at >= 0 {
			source.Section = all[at].section
		}
	}
	return source, source.Section != ""
}

// Learned is what the cache took from an answer.
type Learned struct {
	// Count is the number of entries now cached.
	Count int
	// NextPage is the call for a page that is still missing. Until it has
	// passed too, the list is as it was.
	NextPage *guard.Call
	// OtherAccount is set if the answer names another account than before, so that the cache was emptied.
	OtherAccount bool
}

// Learn stores the answer to a call. If the answer is not fit to replace the
// list, the error is a [*Rejection].
func (c Cache) Learn(ctx context.Context, source Source, result guard.Result) (Learned, error) {
	args, _ := source.call.Args() // SourceOf has read them
	if source.Section == Searches && args.Text("query") != "" {
		return Learned{}, rejectf("it is filtered by `query`")
	}
	payload, err := payloadOf(result)
	if err != nil {
		return Learned{}, err
	}
	if source.own.name != "" {
		return c.learnPage(ctx, source, args, payload)
	}
	entries, err := parseAnswer(source.Section, payload)
	if err != nil {
		return Learned{}, err
	}
	learned := Learned{Count: len(entries)}
	if source.Section == Session {
		if learned.OtherAccount, err = c.forgetOtherAccount(ctx, entries[0]); err != nil {
			return Learned{}, err
		}
	}
	return learned, c.replace(ctx, source, entries)
}

func (c Cache) learnPage(ctx context.Context, source Source, args guard.Args, payload gjson.Result) (Learned, error) {
	page, err := parsePage(source.call, payload)
	if err != nil {
		return Learned{}, err
	}
	if !page.last && len(page.rows.Array()) == 0 {
		return Learned{}, rejectf("a page before the last is empty")
	}
	page.run += strings.Join(source.own.optional, "") // pages with other columns do not belong together
	rows, missing, err := c.assemble(ctx, source.own, page)
	if err != nil {
		return Learned{}, err
	}
	if missing >= 0 {
		next := source.call.With(args.WithInt("pageIndex", missing))
		return Learned{NextPage: &next}, nil
	}
	entries, err := source.own.parse(rows)
	if err != nil || slices.ContainsFunc(entries, func(e Entry) bool { return clean(e.ID) == "" }) {
		return Learned{}, errShape
	}
	return Learned{Count: len(entries)}, c.replace(ctx, source, entries)
}
