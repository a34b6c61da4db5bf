package audit

import (
	"fmt"
	"testing"

	"golang.org/x/sync/errgroup"

	"nsx/internal/store"
	"nsx/internal/testkit/storetest"
)

func TestReplicasAddToOneChain(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open func() *store.Store) {
		const calls, eventsEach = 120, 10 // more than two pages of a reader
		ctx, logs := t.Context(), []Log{New(open()), New(open()), New(open())}
		links := make([]Link, calls)
		var group errgroup.Group
		for i := range calls {
			group.Go(func() (err error) {
				events := make([]Event, eventsEach)
				for j := range events {
					events[j] = Event{Kind: After, Tool: fmt.Sprint(i), Arguments: []byte("\"\xff\\u0000\""), Saved: []Saved{{ID: fmt.Sprint(i, "/", j)}}}
				}
				links[i], err = logs[i%len(logs)].AppendLinked(ctx, events...)
				return err
			})
		}
		if err := logs[0].Append(ctx, Event{Kind: Before}, Event{Arguments: []byte("{")}); err == nil {
			t.Error("an event that is no JSON was taken")
		}
		check(t, group.Wait())

		reader := New(open()).Reader()
		chain, err := reader.Verify(ctx, links[0].Head())
		if err != nil || chain.Broken != nil || chain.Head.Seq != calls*eventsEach {
			t.Fatalf("%+v, %v", chain, err)
		}
		stored := map[Link]bool{}
		check(t, reader.LinksBack(ctx, func(link Link) bool {
			stored[link] = link.Holds()
			return true
		}))
		for i, link := range links {
			if !stored[link] || link.Entry().Tool != fmt.Sprint(i) {
				t.Errorf("call %d was told of %+v, which is not its last event in the log", i, link)
			}
		}
		saved, err := reader.SavedAs(ctx, map[string]bool{"0/0": true, "119/9": true, "none": true})
		if len(stored) != calls*eventsEach || err != nil || len(saved) != 2 {
			t.Errorf("%d events read backwards; saved: %v, %v", len(stored), saved, err)
		}
	})
}

func TestSingleEventsFollowAHeadThatOthersMoved(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open func() *store.Store) {
		const writers, eventsEach = 6, 40
		ctx, logs := t.Context(), []Log{New(open()), New(open())}
		var group errgroup.Group
		for i := range writers {
			group.Go(func() (err error) {
				for n := 0; n < eventsEach && err == nil; n++ {
					err = logs[i%len(logs)].Append(ctx, Event{Kind: Before})
				}
				return err
			})
		}
		check(t, group.Wait())
		check(t, logs[0].Append(ctx, Event{Kind: Before}))

		// Another writer puts a different event in the place of the last one that this log added.
		s := open()
		db, err := s.Open(ctx, schema)
		check(t, err)
		_, err = db.ExecContext(ctx, `DELETE FROM events WHERE seq > ?`, writers*eventsEach)
		check(t, err)
		check(t, New(s).Append(ctx, Event{Kind: After}))
		last, err := logs[0].AppendLinked(ctx, Event{Kind: Before})
		check(t, err)

		chain, err := New(s).Reader().Verify(ctx, last.Head())
		if err != nil || chain.Broken != nil || chain.Head.Seq != writers*eventsEach+2 {
			t.Errorf("%+v, %v", chain, err)
		}
	})
}
