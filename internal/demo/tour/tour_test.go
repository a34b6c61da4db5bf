package tour

import (
	"os"
	"strings"
	"testing"

	"nsx/internal/guard"
	"nsx/internal/op"
	"nsx/internal/store"
)

func TestAGuardThatDoesNothingFailsTheTour(t *testing.T) {
	var dir string
	_, err := Run(t.Context(), func(s *store.Store) *guard.Guard {
		dir = s.Path()
		return guard.New(s)
	}, op.Set{}, nil)
	for _, want := range []string{"was not answered", "was not denied", "was not summarised", "was not refused"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := os.Stat(dir); !os.IsNotExist(err) {
		t.Errorf("the temporary folder is still there: %v", err)
	}
}
