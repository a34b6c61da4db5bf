package netsuite

import (
	"context"

	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/rows"
)

// accountFacts returns what the cache knows that can clear a total. What is
// stale or unreadable counts as unknown, which only refuses more.
func accountFacts(ctx context.Context, request *guard.Request) rows.Account {
	cache := catalog.For(request)
	counts, _ := cache.FreshCounts(ctx, catalog.Books, catalog.Subsidiaries, catalog.Currencies, catalog.BudgetCategories)
	count := func(section catalog.Section) int {
		if count, isFresh := counts[section]; isFresh {
			return count
		}
		return -1
	}
	books, subsidiaries := count(catalog.Books), count(catalog.Subsidiaries)
	account := rows.Account{Directory: cache.Directory(ctx), OneCurrency: count(catalog.Currencies) == 1, OneBook: books == 0 || books == 1}
	categories := count(catalog.BudgetCategories)
	account.OneBudgetCategory = categories == 0 || categories == 1
	if subsidiaries < 0 {
		return account
	}
	all, err := cache.Subsidiaries(ctx)
	if err != nil {
		return account
	}
	account.BaseCurrency = map[string]string{}
	bases := map[string]bool{}
	for _, s := range all {
		if s.Kind == catalog.Consolidated {
			continue
		}
		if s.Currency == "" {
			bases["of "+s.ID] = true
			continue
		}
		bases[s.Currency], account.BaseCurrency[s.ID], account.BaseCurrency[s.Name] = true, s.Currency, s.Currency
	}
	account.OneBaseCurrency = len(bases) <= 1
	return account
}
