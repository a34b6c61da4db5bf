package e2e

import (
	"log"
	"os"
	"testing"

	// Imported so that a change to nsx makes cached test results stale.
	_ "nsx/internal/cli"
	"nsx/internal/testkit"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == fakeNotionFlag {
		if err := serveFakeNotion(os.Args[2]); err != nil {
			log.Fatal(err)
		}
		return
	}
	testkit.Main(m)
}
