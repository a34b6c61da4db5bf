package netsuite

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/model"
	"nsx/internal/netsuite/rules"
)

// known is the cache as the SuiteQL rules see it during one check. It reads a
// list when a rule first asks for it. One that cannot be read counts as not
// cached, so that the other rules still run.
type known struct {
	model.Directory
	ctx   context.Context
	cache catalog.Cache
	lists map[catalog.Key]catalog.List
	// ownQuery is set for a query of the plan, which needs no fields fetched.
	ownQuery bool
	// hidden are the tables that the role lacks.
	hidden []string
	// unfetched are the tables whose fields are worth fetching.
	unfetched []string
}

func knownTo(ctx context.Context, request *guard.Request, query string) *known {
	return &known{Directory: catalog.For(request).Directory(ctx), ctx: ctx, cache: catalog.For(request), lists: map[catalog.Key]catalog.List{}, ownQuery: catalog.IsOwnQuery(query)}
}

func (k *known) list(key catalog.Key) catalog.List {
	list, read := k.lists[key]
	if !read {
		list, _ = k.cache.Get(k.ctx, key) // unreadable counts as not cached
		k.lists[key] = list
	}
	return list
}

func answer(list catalog.List, yes bool) rules.Answer {
	switch {
	case !list.Cached():
		return rules.Unknown
	case yes:
		return rules.Yes
	case list.Stale:
		return rules.StaleNo
	}
	return rules.No
}

func (k *known) has(section catalog.Section, id string) rules.Answer {
	list := k.list(catalog.Key{Section: section})
	_, listed := list.Find(id)
	return answer(list, listed)
}

func (k *known) HasTable(table string) rules.Answer {
	has := k.has(catalog.Tables, table)
	if has == rules.No && !slices.Contains(k.hidden, table) {
		k.hidden = append(k.hidden, table)
	}
	return has
}

func (k *known) HasRecordType(id string) rules.Answer { return k.has(catalog.RecordTypes, id) }

// UsesApprovals knows nothing of a type that had no document in the past year.
func (k *known) UsesApprovals(code string) rules.Answer {
	list := k.list(catalog.Key{Section: catalog.Approvals})
	entry, listed := list.Find(code)
	if !listed {
		return rules.Unknown
	}
	return answer(list, entry.Is(catalog.Approved))
}

func (k *known) Columns(table string) []string {
	if k.ownQuery {
		return nil
	}
	return k.list(catalog.Fields.Of(table)).IDs()
}

func (k *known) IsText(table, column string) bool {
	fields := k.list(catalog.Fields.Of(table))
	field, _ := fields.Find(column)
	return fields.Fresh() && field.Type == "string"
}

func (k *known) ShouldFetch(table string) bool {
	if k.ownQuery || k.list(catalog.Fields.Of(table)).Cached() {
		return false
	}
	worth, _ := k.cache.WorthSuggesting(k.ctx, table) // an unreadable cache could not store them
	if worth {
		k.unfetched = append(k.unfetched, table)
	}
	return worth
}

func (k *known) Books() int { return k.list(catalog.Key{Section: catalog.Books}).Count }

func (k *known) BudgetCategories() int {
	return k.list(catalog.Key{Section: catalog.BudgetCategories}).Count
}

func (k *known) BaseCurrencies() int {
	var names []string
	for _, base := range k.list(catalog.Key{Section: catalog.BaseCurrencies}).Entries() {
		if base.Name != "" && !slices.Contains(names, base.Name) {
			names = append(names, base.Name)
		}
	}
	return len(names)
}

// settle adds the cache's own advice to a denial, or else remembers what the agent has now been told.
func (k *known) settle(call guard.Call, decision guard.Decision, cache catalog.Cache) (guard.Decision, error) {
	if decision.Verdict != guard.Deny && k.unfetched != nil {
		return decision, k.cache.Suggested(k.ctx, k.unfetched)
	}
	if decision.Verdict != guard.Deny || k.hidden == nil {
		return decision, nil
	}
	if source, planned := catalog.SourceOf(call); planned {
		decision.Reason = planDenial(k.ctx, k.cache, source, call)
		return decision, nil
	}
	tables := k.list(catalog.Key{Section: catalog.Tables})
	var advice []string
	for _, table := range k.hidden {
		find := fmt.Sprintf("Find the table with %s%s.", cache.HowToLookUp(tables.Key), didYouMean(table, tables))
		advice = append(advice, cmp.Or(withoutTable(k.ctx, k.cache, table), find))
	}
	decision.Reason += fmt.Sprintf("\n%s If the table is new or the role has changed, %s first.", strings.Join(slices.Compact(advice), " "), cache.HowToFetch(tables.Key))
	return decision, nil
}
