package cli

import (
	"cmp"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nsx/internal/advice"
	"nsx/internal/config"
	"nsx/internal/demo/company"
	"nsx/internal/demo/connector"
	"nsx/internal/gateway"
	"nsx/internal/gateway/upstream"
	"nsx/internal/op"
	"nsx/internal/run"
	"nsx/internal/signin"
	"nsx/plugin"
)

// sampleFlags put a sample company in the place of a connector.
type sampleFlags struct{ connector.Options }

func (f *sampleFlags) declare(flags *pflag.FlagSet) {
	flags.StringVar(&f.Company, "sample", "", "ask a sample `company` in place of a connector: "+strings.Join(company.Names(), ", "))
	flags.Lookup("sample").NoOptDefVal = company.Halvermoor
	flags.Uint64Var(&f.Seed, "seed", 0, "with --sample, other books of the same shape, made from the number `N`")
}

func checkCompany(name string) error {
	if slices.Contains(company.Names(), name) {
		return nil
	}
	return op.Usagef("there is no sample company %q; the companies are %s", name, strings.Join(company.Names(), ", "))
}

// connect gives an operation its way to a sample company or to a connector
// that the user is signed in to. Nothing is opened until it makes a call.
func (e *env) connect(cmd *cobra.Command, asker *op.Env, spinner *progress) (disconnect func(), err error) {
	switch {
	case e.sample.Company == "" && cmd.Flags().Changed("seed"):
		return nil, op.Usagef("--seed needs --sample")
	case e.sample.Company == "":
		e.warnIfUnguarded(cmd)
		return e.connectSignedIn(asker, spinner), nil
	case e.connector != "":
		return nil, op.Usagef("give --sample or --connector, not both")
	}
	e.sample.Company = strings.ToLower(e.sample.Company)
	if err := checkCompany(e.sample.Company); err != nil {
		return nil, err
	}
	sample := connector.New(e.sample.Options)
	runner := sample.Runner(asker.Guard)
	runner.Progress = spinner.follow
	asker.Connector, asker.Sample = fmt.Sprintf("sample-%s-%d", e.sample.Company, cmp.Or(e.sample.Seed, company.Seed)), true
	asker.Wording = e.sample.wording
	asker.Connect = func(string) (*run.Runner, error) { return runner, nil }
	return func() { _ = sample.Close() }, nil
}

// wording keeps a suggestion on the sample company.
func (f *sampleFlags) wording(s advice.Suggestion) string {
	command := AsCommand(s)
	if operation, _ := operations().Find(s.Operation); !operation.OnAccount {
		return command
	}
	flags := " --sample=" + f.Company
	if f.Seed != 0 {
		flags += fmt.Sprint(" --seed ", f.Seed)
	}
	return strings.TrimSuffix(command, "`") + flags + "`"
}

func (e *env) connectSignedIn(asker *op.Env, spinner *progress) (disconnect func()) {
	var runner *run.Runner
	hangUp := func() {}
	asker.Connect = func(name string) (*run.Runner, error) {
		if runner != nil {
			return runner, nil
		}
		vault := signin.NewVault(e.store)
		all, err := vault.List()
		at := slices.IndexFunc(all, func(s signin.SignIn) bool { return config.SameConnector(s.Name, name) })
		if at < 0 {
			return nil, err
		}
		server := upstream.Endpoint{URL: all[at].URL, Transport: vault.Transport(all[at], upstream.NewTransport())}
		runner, hangUp = gateway.New(gateway.Options{Name: name, Server: server, Guard: asker.Guard, Log: slog.New(slog.DiscardHandler)}).Dial(plugin.Version())
		runner.Progress = spinner.follow
		return runner, nil
	}
	return func() { hangUp() }
}
