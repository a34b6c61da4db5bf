package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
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
	database  string
	sample    sampleFlags
}

// chooseStore moves to the team's database, if one is named. Hooks use no network,
// and the commands that set them up or need no state keep to the folder too.
func (e *env) chooseStore(cmd *cobra.Command) error {
	url := cmp.Or(e.database, os.Getenv(store.DatabaseVariable))
	// It may hold a password, which no server or browser that nsx starts should inherit.
	os.Unsetenv(store.DatabaseVariable)
	path := strings.Fields(cmd.CommandPath())
	if url == "" || len(path) < 2 || slices.Contains([]string{"hook", "install", "uninstall", "version", "help", "completion"}, path[1]) {
		return nil
	}
	shared, err := store.NewShared(e.store.Path(), url)
	if err != nil {
		return op.Usage(err)
	}
	e.store = shared
	return nil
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
func newGuard(s *store.Store) *guard.Guard { return Apps().Guard(s).WithPolicies(policy.New(s)) }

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
