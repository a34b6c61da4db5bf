package cli

import (
	"fmt"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"nsx/internal/apps"
	"nsx/internal/gateway/approval"
	"nsx/internal/guard"
	netsuite "nsx/internal/netsuite/app"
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

// Apps returns the apps of nsx, with every operation.
var Apps = sync.OnceValue(func() *apps.Set {
	return apps.NewSet(ops.All,
		netsuite.Declaration(),
		notion.Declaration(),
	)
})

func operations() op.Set { return Apps().Operations }

// newGuard wires the apps and the policies into a guard over a data folder.
func newGuard(s *store.Store) *guard.Guard { return Apps().Guard(s).WithPolicies(policy.New(s.Path())) }

// asker returns whoever typed a command, as an operation sees them. They can reach no connector yet.
func (e *env) asker(cmd *cobra.Command) op.Env {
	return op.Env{
		Call:       guard.Call{Session: os.Getenv("CLAUDE_CODE_SESSION_ID"), Connector: e.connector, Wording: AsCommand},
		Guard:      newGuard(e.store),
		Operations: operations(),
		Connect:    func(string) (*run.Runner, error) { return nil, nil },
		Shell: &op.Shell{
			Stdin: cmd.InOrStdin(), AtTerminal: isTerminal(cmd.InOrStdin()), User: approval.LocalUser,
			Confirm: func(change string) error { return confirm(cmd, change) },
			Warn:    func(note string) { fmt.Fprintln(cmd.ErrOrStderr(), guard.Say(note)) },
		},
	}
}
