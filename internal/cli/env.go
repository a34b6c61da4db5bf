package cli

import (
	"fmt"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"nsx/internal/gateway/approval"
	"nsx/internal/guard"
	"nsx/internal/netsuite"
	netsuiteops "nsx/internal/netsuite/ops"
	"nsx/internal/notion"
	"nsx/internal/op"
	"nsx/internal/ops"
	"nsx/internal/policy"
	"nsx/internal/run"
	"nsx/internal/store"
)

// env is what every command shares: the data folder and the global flags.
type env struct {
	store     *store.Store
	json      bool
	connector string
	sample    sampleFlags
}

// newGuard wires the apps and the policies into a guard over a data folder.
func newGuard(s *store.Store) *guard.Guard {
	return guard.New(s, netsuite.App{}, notion.App{}).WithPolicies(policy.New(s.Path()))
}

var operations = sync.OnceValue(func() op.Set { return netsuiteops.All().And(ops.All()) })

// asker returns whoever typed a command, as an operation sees them. They can reach no connector yet.
func (e *env) asker(cmd *cobra.Command, spinner *progress) op.Env {
	return op.Env{
		Call:  guard.Call{Session: os.Getenv("CLAUDE_CODE_SESSION_ID"), Connector: e.connector, Wording: AsCommand},
		Store: e.store, Guard: newGuard(e.store),
		Connect: func(string) (*run.Runner, error) { return nil, nil },
		Shell: &op.Shell{
			Stdin: cmd.InOrStdin(), AtTerminal: isTerminal(cmd.InOrStdin()), User: approval.LocalUser,
			Confirm: func(change string) error {
				spinner.stop()
				return confirm(cmd, change)
			},
			Warn: func(note string) { fmt.Fprintln(cmd.ErrOrStderr(), guard.Say(note)) },
		},
	}
}
