package results

import (
	"strings"
	"testing"
	"testing/cryptotest"

	"nsx/internal/testkit/storetest"
)

func TestSavingGivesUpOnceTheIDsAreTaken(t *testing.T) {
	kept := openFor(storetest.New(t), "")
	for saved := 0; saved <= mostIDTries; saved++ {
		// Each save then draws the same ids as those before it.
		cryptotest.SetGlobalRandom(t, 1)
		_, err := kept.Save(t.Context(), Draft{Raw: "{}"})
		if refused := err != nil && strings.Contains(err.Error(), "ids are taken"); refused != (saved == mostIDTries) {
			t.Fatalf("after %d results: %v", saved, err)
		}
	}
}
