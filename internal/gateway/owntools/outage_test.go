package owntools

import (
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"nsx/internal/guard"
	"nsx/internal/op"
	"nsx/internal/store"
	"nsx/internal/testkit/storetest"
)

func TestNoFileIsHandedOverThatATeamsLogCouldNotRecord(t *testing.T) {
	// It takes connections, and is no database.
	notADatabase := httptest.NewServer(http.NotFoundHandler())
	defer notADatabase.Close()
	down := storetest.At(t, "postgres://nsx@"+notADatabase.Listener.Addr().String()+"/nsx?sslmode=disable&connect_timeout=1")
	tools := Tools{Guard: guard.New(down), ExportDir: t.TempDir()}
	for _, call := range []guard.Call{{}, {Caller: "ann"}} {
		env := op.Env{Call: call, Guard: tools.Guard}
		said, attached, err := tools.deliver(t.Context(), call, env.Audited(t.Context(), op.File{Name: "a.csv", Data: []byte("a\n1\n")}))
		if left, _ := os.ReadDir(tools.ExportDir); !store.IsDown(err) || len(attached) > 0 || len(left) > 0 {
			t.Errorf("caller %q got %q, %d attached, %d saved and the error %v", call.Caller, said, len(attached), len(left), err)
		}
	}
}
