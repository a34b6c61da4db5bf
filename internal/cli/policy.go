package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nsx/internal/ops"
	"nsx/internal/policy"
)

func policyCommand(e *env) *cobra.Command {
	return group("policy", "Run Rego policies on the calls and results of any server",
		policyAddCommand(e), policyEnableCommand(e), policyListCommand(e), policyRemoveCommand(e),
		policyEvalCommand(e), policyTestCommand(e))
}

const serverFlagHelp = "a server to cover, as in mcp__NAME__tool; repeat for more (default: all)"

// servers takes --connector for --server, as every other command does.
func (e *env) servers(given []string) []string {
	return slices.DeleteFunc(append(given, e.connector), func(name string) bool { return strings.TrimSpace(name) == "" })
}

func approveAt(cmd *cobra.Command) ops.Approve {
	return func(loosened []string) error { return confirm(cmd, strings.Join(loosened, " and ")) }
}

func policyAddCommand(e *env) *cobra.Command {
	var template policy.Entry
	var direction string
	cmd := &cobra.Command{
		Use:   "add FILE|DIR",
		Short: "Put a .rego file, a policy.md or a folder of them in force",
		Long: `Compile a policy and put a copy of it in force. It is named after its file, or the folder of a policy.md.
Replacing a policy of the same name needs a person at a terminal.`,
		Example: `  nsx policy add no-deletes.rego --direction ingress --server crm
  nsx policy add policies/notion`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if template.Direction, err = policy.ParseDirection(direction); err != nil {
				return usageError{err}
			}
			template.Servers = e.servers(template.Servers)
			change, err := e.ops().AddPolicies(cmd.Context(), args[0], template, approveAt(cmd))
			return e.printPolicyChange(cmd, "Added", change, err)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&direction, "direction", "", "ingress for calls, egress for results (default: as the policy declares)")
	flags.StringSliceVar(&template.Servers, "server", nil, serverFlagHelp)
	flags.StringVar(&template.Name, "name", "", "another name for the policy")
	flags.StringVar(&template.ServerAlias, "server-alias", "", "the server's name as the policy expects it in tool names")
	flags.BoolVar(&template.Hyphenate, "hyphenate", false, "give the policy tool names in lower case, with - for _")
	return cmd
}

func policyEnableCommand(e *env) *cobra.Command {
	var name string
	var servers, assignments []string
	cmd := &cobra.Command{
		Use:   "enable NAME",
		Short: "Put a bundled policy in force, or change its lists",
		Example: `  nsx policy enable redact-pii
  nsx policy enable allow-known-tools --server notion --set tools=notion-search,notion-fetch
  nsx policy enable fence-data-sources --set sources=employee,paycheck --set groups=hr`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			bundle, err := policy.FindBundle(args[0])
			if err != nil {
				return usageError{err}
			}
			change, err := e.ops().EnablePolicy(cmd.Context(), bundle, name, e.servers(servers), assignments, approveAt(cmd))
			return e.printPolicyChange(cmd, "Enabled", change, err)
		},
	}
	cmd.Long = "Put a bundled policy in force. Lists and servers that you leave out stay as they are.\nA change that lets more through needs a person at a terminal.\n"
	for _, bundle := range policy.Bundles() {
		cmd.ValidArgs = append(cmd.ValidArgs, bundle.Name)
		cmd.Long += "\n" + bundle.Name + ": " + bundle.Summary + ".\n    " + bundle.Usage()
	}
	cmd.Flags().StringSliceVar(&servers, "server", nil, serverFlagHelp)
	cmd.Flags().StringArrayVar(&assignments, "set", nil, "one of the policy's lists, as KEY=A,B; an empty value resets it")
	cmd.Flags().StringVar(&name, "name", "", "another name, to run the policy a second time with other lists")
	return cmd
}

func policyRemoveCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:     "remove NAME",
		Aliases: []string{"disable"},
		Short:   "Take a policy out of force; needs a person at a terminal",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			change, err := e.ops().RemovePolicy(cmd.Context(), args[0], approveAt(cmd))
			return e.printPolicyChange(cmd, "Removed", change, err)
		},
	}
}

func (e *env) printPolicyChange(cmd *cobra.Command, verb string, change ops.PolicyChange, err error) error {
	out := cmd.OutOrStdout()
	if _, isChoice := errors.AsType[policy.ChoiceError](err); isChoice {
		return usageError{err}
	}
	switch {
	case err != nil:
		return err
	case e.json:
		return printJSON(out, change)
	}
	for _, entry := range change.Policies {
		fmt.Fprintln(out, strings.TrimSpace(fmt.Sprintf("%s %s (%s, servers: %s) %s", verb, entry.Name, entry.Direction, entry.Scope(), entry.Lists())))
	}
	for _, note := range change.Notes {
		fmt.Fprintln(out, "Note:", note)
	}
	return nil
}

func policyListCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the policies in force, in their order, and the bundled ones that are off",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			listing, err := e.ops().Policies()
			if err != nil {
				return err
			}
			return e.printTable(cmd, listing)
		},
	}
}
