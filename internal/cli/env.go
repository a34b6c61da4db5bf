package cli

import (
	"fmt"
	"os"

	"nsx/internal/config"
	"nsx/internal/guard"
	"nsx/internal/netsuite"
	"nsx/internal/notion"
	"nsx/internal/ops"
	"nsx/internal/policy"
	"nsx/internal/store"
)

// env is what every command shares: the data folder and the global flags.
type env struct {
	store     *store.Store
	json      bool
	connector string
}

// newGuard wires the apps and the policies into a guard over a data folder.
func newGuard(s *store.Store) *guard.Guard {
	return guard.New(s, netsuite.App{}, notion.App{}).WithPolicies(policy.New(s.Path()))
}

// ops returns the operations, for this command's connector and session.
func (e *env) ops() ops.Ops {
	return ops.Ops{
		Store: e.store, Guard: newGuard(e.store), Connector: e.connector, Session: os.Getenv("CLAUDE_CODE_SESSION_ID"),
		Warn: func(note string) { fmt.Fprintln(os.Stderr, guard.Say(note)) },
	}
}

func (e *env) settings() (*config.File, error) { return config.Load(e.store.Path()) }
