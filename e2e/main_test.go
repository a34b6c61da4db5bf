package e2e

import (
	"testing"

	// Imported so that a change to nsx makes cached test results stale.
	_ "nsx/internal/cli"
	"nsx/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }
