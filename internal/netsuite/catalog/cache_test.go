package catalog_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/store"
	_ "nsx/internal/testkit/seeded"
	"nsx/internal/testkit/storetest"
)

func newCache(t *testing.T) catalog.Cache {
	s := storetest.New(t)
	t.Cleanup(func() { s.Close() })
	request, err := guard.New(s).NewRequest(guard.Call{Connector: "netsuite"})
	if err != nil {
		t.Fatal(err)
	}
	return catalog.For(request)
}

func standing(t *testing.T, cache catalog.Cache, key catalog.Key) catalog.Standing {
	t.Helper()
	found, err := cache.Standing(t.Context(), key)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func learn(t *testing.T, cache catalog.Cache, call guard.Call, blocks ...string) (catalog.Learned, error) {
	t.Helper()
	source, ok := catalog.SourceOf(call)
	if !ok {
		t.Fatalf("%s %s is no source", call.Tool, call.Input)
	}
	return cache.Learn(t.Context(), source, guard.Result{Blocks: blocks})
}

func periodPage(page, size, total int, withTotal bool) string {
	var rows []string
	for id := page * size; id < min((page+1)*size, total); id++ {
		rows = append(rows, fmt.Sprintf(`{"id":%d,"periodname":"P%[1]d","closed":"F","day_from":"2026-01-01","day_to":"2026-01-31"}`, id))
	}
	count := fmt.Sprintf(`"hasNextPage":%t`, (page+1)*size < total)
	if withTotal {
		count = fmt.Sprintf(`"totalResults":%d`, total)
	}
	return fmt.Sprintf(`{%s,"data":[%s]}`, count, strings.Join(rows, ","))
}

func pageCall(t *testing.T, cache catalog.Cache, page, size int) guard.Call {
	call := standing(t, cache, catalog.Key{Section: catalog.Periods}).Call
	args, _ := call.Args()
	return call.With(args.WithInt("pageIndex", page).WithInt("pageSize", size))
}

func TestEachSectionGoesStaleOnItsDay(t *testing.T) {
	const list = `[{"id":1,"name":"x"}]`
	for _, c := range []struct {
		key    catalog.Key
		days   time.Duration
		answer string
	}{
		{catalog.Searches.Of(""), 1, list}, {catalog.Periods.Of(""), 1, periodPage(0, 5, 1, true)},
		{catalog.Reports.Of(""), 7, list}, {catalog.Subsidiaries.Of(""), 7, list}, {catalog.Books.Of(""), 7, list},
		{catalog.Contexts.Of(""), 7, list}, {catalog.Nexuses.Of(""), 7, list},
		{catalog.Tables.Of(""), 30, list}, {catalog.RecordTypes.Of(""), 30, `["customer"]`},
		{catalog.Fields.Of("x"), 30, `{"metadata":{}}`}, {catalog.RecordFields.Of("x"), 30, `{"metadata":{}}`},
	} {
		synctest.Test(t, func(t *testing.T) {
			cache := newCache(t)
			if _, err := learn(t, cache, standing(t, cache, c.key).Call, c.answer); err != nil {
				t.Fatalf("%v: %v", c.key, err)
			}
			time.Sleep(c.days*24*time.Hour - time.Second)
			before := standing(t, cache, c.key).State
			time.Sleep(time.Second)
			if after := standing(t, cache, c.key).State; before != catalog.Fresh || after != catalog.Stale {
				t.Errorf("%v went from %s to %s", c.key, before, after)
			}
		})
	}
}

func TestPagesInAnyOrderAreCachedWithTheLastToArrive(t *testing.T) {
	cache := newCache(t)
	rapid.Check(t, func(r *rapid.T) {
		if _, err := cache.Clear(t.Context(), catalog.Key{}); err != nil {
			r.Fatal(err)
		}
		total, size, withTotal := rapid.IntRange(1, 30).Draw(r, "total"), rapid.IntRange(5, 12).Draw(r, "size"), rapid.Bool().Draw(r, "withTotal")
		var pages []int
		for page := range (total + size - 1) / size {
			pages = append(pages, page)
		}
		for i, page := range rapid.Permutation(pages).Draw(r, "order") {
			learned, err := learn(t, cache, pageCall(t, cache, page, size), periodPage(page, size, total, withTotal))
			list, last := standing(t, cache, catalog.Periods.Of("")), i == len(pages)-1
			if err != nil || list.Cached() != last || (learned.NextPage == nil) != last || last && list.Count != total {
				r.Fatalf("after page %d: %+v, %d cached, %v", page, learned, list.Count, err)
			}
		}
	})
}

func TestAnOldPageCompletesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache := newCache(t)
		for page := range 2 {
			if learned, err := learn(t, cache, pageCall(t, cache, page, 5), periodPage(page, 5, 8, true)); err != nil || learned.NextPage == nil {
				t.Errorf("page %d: %+v, %v", page, learned, err)
			}
			time.Sleep(time.Hour)
		}
	})
}

func TestOverlappingPagesAreRejected(t *testing.T) {
	cache := newCache(t)
	var err error
	for page := range 2 {
		_, err = learn(t, cache, pageCall(t, cache, page, 5), periodPage(0, 5, 10, true))
	}
	if _, ok := errors.AsType[*catalog.Rejection](err); !ok {
		t.Errorf("got %v", err)
	}
}

func TestAnAnswerIsReadInAnyEnvelope(t *testing.T) {
	const list = `[{"id":1,"name":"A"},{"id":"2","name":"B"}]`
	for _, blocks := range [][]string{
		{list}, {"\n" + list + "\n"}, {`{"success":true,"data":` + list + `}`}, {`{"links":[],"books":` + list + `}`},
		{"Here are the books:", list}, {list[:9], list[9:]},
	} {
		cache := newCache(t)
		key := catalog.Books.Of("")
		_, err := learn(t, cache, standing(t, cache, key).Call, blocks...)
		if got := standing(t, cache, key).IDs(); err != nil || !slices.Equal(got, []string{"1", "2"}) {
			t.Errorf("%q gave %q, %v", blocks, got, err)
		}
	}
}

func TestSectionsAreNamedAsPeopleTypeThem(t *testing.T) {
	for name, want := range map[string]catalog.Section{
		"Saved Searches": catalog.Searches, "search": catalog.Searches, "subsidiary": catalog.Subsidiaries,
		"record-types": catalog.RecordTypes, "recordtypes": catalog.RecordTypes, "nexus": catalog.Nexuses,
		"Chart of Accounts": catalog.Accounts, "class": catalog.Classes, "": "", "s": "",
	} {
		if got, _ := catalog.ParseSection(name); got != want {
			t.Errorf("%q is %q, want %q", name, got, want)
		}
	}
}

func TestANameOfAnyLengthIsKept(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open func() *store.Store) {
		request, err := guard.New(open()).NewRequest(guard.Call{Connector: "netsuite"})
		if err != nil {
			t.Fatal(err)
		}
		cache, name := catalog.For(request), storetest.LongText()
		call := guard.Call{Tool: "ns_getSuiteQLMetadata", Input: guard.Args{}.WithText("recordType", name).JSON()}
		_, err = learn(t, cache, call, `{"success":true,"metadata":{"type":"object","properties":{"id":{"type":"string"}}}}`)
		if err := errors.Join(err, cache.Suggested(t.Context(), []string{name})); err != nil {
			t.Fatal(err)
		}
		if got := standing(t, cache, catalog.Fields.Of(name)).Count; got != 1 {
			t.Errorf("it has %d fields", got)
		}
	})
}
