package catalog_test

import (
	"testing"

	"nsx/internal/config"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/table"
	"nsx/internal/testkit/storetest"
)

func TestThePeopleOfARoleShareItsListsButNotTheirDateFormat(t *testing.T) {
	s := storetest.New(t)
	t.Cleanup(func() { s.Close() })
	cacheOf := func(role, caller string, ownRole bool) catalog.Cache {
		return catalog.Of(s.ForApps(), config.Scope{Connector: "netsuite", Role: role, Caller: caller, OwnRole: ownRole})
	}
	first := cacheOf("3", "ann", true)
	if _, err := learn(t, first, pageCall(t, first, 0, 10), periodPage(0, 10, 4, true)); err != nil {
		t.Fatal(err)
	}
	if err := first.LearnDateOrder(t.Context(), table.DayFirst); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		cache   catalog.Cache
		periods int
		order   table.DateOrder
	}{
		"the same person":       {cacheOf("3", "ann", true), 4, table.DayFirst},
		"another of the role":   {cacheOf("3", "bob", true), 4, ""},
		"under another role":    {cacheOf("4", "ann", true), 0, ""},
		"a caller with a token": {cacheOf("3", "token:bob", false), 0, ""},
	} {
		list, err := c.cache.Load(t.Context(), catalog.Periods)
		order, _ := c.cache.DateOrder(t.Context())
		if err != nil || list.Count != c.periods || order != c.order {
			t.Errorf("%s has %d periods and the date order %q (%v)", name, list.Count, order, err)
		}
	}
}
