package ops

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/op"
	"nsx/internal/table"
)

func (l lookup) status(ctx context.Context) (*table.Table, error) {
	status, err := l.cache.Status(ctx)
	answer := listing(status, func(s catalog.Standing) []string {
		var count, fetched string
		if s.Cached() {
			count, fetched = strconv.Itoa(s.Count), s.Fetched.UTC().Format(time.RFC3339)
		}
		return []string{string(s.Section), s.Subject, string(s.State), count, fetched, strconv.Itoa(s.Days)}
	}, "section", "table", "state", "entries", "fetched", "ttl_days")
	if slices.ContainsFunc(status, catalog.Standing.Due) {
		answer.Notes = []string{fmt.Sprintf("%s gives the calls that are still to make.", l.cache.HowToPlan())}
	}
	answer.Notes = append(answer.Notes, l.limits(status)...)
	for _, name := range slices.Sorted(maps.Keys(l.overrides)) {
		if _, unknown := catalog.ParseSection(name); unknown != nil {
			answer.Notes = append(answer.Notes, fmt.Sprintf("ttl_overrides has an entry without effect: %v.", unknown))
		}
	}
	return answer, err
}

// key returns what the request's section and table name. The zero key is the whole cache.
func (l lookup) key() (catalog.Key, error) {
	if l.Section == "" && l.Table == "" || catalog.Fold(l.Section) == "all" {
		return catalog.Key{}, nil
	}
	section, err := catalog.ParseSection(l.Section)
	if err != nil {
		return catalog.Key{}, op.Usage(err)
	}
	if l.Table != "" && !section.PerSubject() {
		err = fmt.Errorf("only fields and record_fields are kept by table; name %s alone", section)
	}
	return section.Of(l.Table), err
}

// plan lists the calls for what is stale or missing, or for all that the request names.
func (l lookup) plan(ctx context.Context) (*table.Table, error) {
	named, err := l.named(ctx)
	if err != nil {
		return nil, err
	}
	steps := slices.DeleteFunc(slices.Clone(named), func(s catalog.Standing) bool { return s.Call.Tool == "" || l.Section == "" && !s.Due() })
	limits := l.limits(named)
	answer := listing(steps, func(s catalog.Standing) []string {
		return []string{string(s.Section), string(s.State), s.Call.Name(), string(s.Call.Input)}
	}, "section", "state", "tool", "arguments")
	switch {
	case len(steps) > 0:
		answer.Notes = []string{"Make each call once, one at a time, with exactly these arguments. Skip a tool that the connector lacks. nsx caches the answers as they pass."}
	case limits != nil:
		answer.Notes = []string{"Nothing to fetch: the rest cannot be had."}
	case l.Section == "":
		answer.Notes = []string{"Nothing to fetch: the cache is fresh."}
	default:
		answer.Notes = []string{"Nothing to fetch: none of it is cached by table yet."}
	}
	answer.Notes = append(answer.Notes, limits...)
	return answer, nil
}

// planText is not laid out as a table, whose cells are cut and escaped: its calls must be copied exactly.
func planText(answer *table.Table) string {
	var text strings.Builder
	for row := range answer.Len() {
		cell := func(column int) string { return answer.Columns[column].Text(row) }
		fmt.Fprintf(&text, "%s (%s): %s %s\n", cell(0), cell(1), cell(2), cell(3))
	}
	return text.String() + guard.Say(answer.Notes...) + "\n"
}

// named returns the standing of the lists that the request's section and table name.
func (l lookup) named(ctx context.Context) ([]catalog.Standing, error) {
	sections := profileSections()
	if catalog.Fold(l.Section) != "profile" {
		key, err := l.key()
		switch {
		case err != nil:
			return nil, err
		case key.Subject != "":
			standing, err := l.cache.Standing(ctx, key)
			return []catalog.Standing{standing}, err
		case key.Section == "":
			return l.cache.Status(ctx)
		}
		sections = []catalog.Section{key.Section}
	}
	status, err := l.cache.Status(ctx)
	return slices.DeleteFunc(status, func(s catalog.Standing) bool { return !slices.Contains(sections, s.Section) }), err
}

func (l lookup) clear(ctx context.Context) (*table.Table, error) {
	key, err := l.key()
	if err != nil {
		return nil, err
	}
	cleared, err := l.cache.Clear(ctx, key)
	answer := table.OfText([]string{"lists_cleared"}, []string{strconv.FormatInt(cleared, 10)})
	answer.Notes = []string{fmt.Sprintf("The next answers are cached whatever their size. %s gives the calls.", l.cache.HowToPlan())}
	return answer, err
}
