package netsuite

import (
	"testing"

	"nsx/internal/guard"
	"nsx/internal/store"
	"nsx/internal/testkit/storetest"
)

func TestAPrefixOfAnyLengthIsRemembered(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open func() *store.Store) {
		request, err := guard.New(open()).NewRequest(guard.Call{Connector: "hub", Prefix: storetest.LongText()})
		if err == nil {
			err = remember(t.Context(), request)
		}
		if err != nil {
			t.Fatal(err)
		}
		if got, err := Connectors(t.Context(), request.Store, ""); err != nil || len(got) != 1 || got[0] != "hub" {
			t.Errorf("got %q, %v", got, err)
		}
	})
}
