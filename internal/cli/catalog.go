package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/ops"
)

// catalogCommands returns the commands that answer from the account's cache.
func catalogCommands(e *env) []*cobra.Command {
	return []*cobra.Command{
		group("reports", "Find a report in the cache", searchCommand(e, catalog.Reports, "reports", `"AR aging"`)),
		group("searches", "Find a saved search in the cache", searchCommand(e, catalog.Searches, "saved searches", "unpaid bills")),
		group("tables", "Find a SuiteQL table in the cache", searchCommand(e, catalog.Tables, "tables", "ledger lines")),
		fieldsCommand(e),
		wordsCommand(e, &ops.LookupRequest{What: string(catalog.Subsidiaries)}, "subsidiaries", "List the subsidiaries with their currencies"),
		periodsCommand(e),
		accountsCommand(e),
		plainCommand(e, "profile", "Show the subsidiaries, books, fiscal year, open periods and approvals"),
		group("cache", "Check, fill and clear what nsx remembers of the account",
			plainCommand(e, "status", "Show what is cached, and how old it is"), planCommand(e), cacheShowCommand(e), cacheClearCommand(e)),
	}
}

func (e *env) lookUp(cmd *cobra.Command, request ops.LookupRequest) error {
	if request.Limit < 0 {
		return usagef("--limit cannot be negative")
	}
	deferCollection()
	answer, err := e.ops().Lookup(cmd.Context(), request)
	if err != nil {
		return err
	}
	return e.printTable(cmd, answer)
}

func plainCommand(e *env, what, short string) *cobra.Command {
	return &cobra.Command{
		Use:   what,
		Short: short,
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return e.lookUp(cmd, ops.LookupRequest{What: what}) },
	}
}

// wordsCommand returns a command whose arguments are the words to search for.
func wordsCommand(e *env, request *ops.LookupRequest, use, short string) *cobra.Command {
	cmd := &cobra.Command{
		Use:               use + " [WORDS...]",
		Short:             short,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			request.Words = strings.Join(words, " ")
			return e.lookUp(cmd, *request)
		},
	}
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return fmt.Errorf("%w; put -- before a word that starts with a dash, such as the id -200", err)
	})
	cmd.Flags().IntVarP(&request.Limit, "limit", "n", 0, "the most rows to show (default: 10 hits, or all of a listing)")
	return cmd
}

// withSubject hands a words command's first argument to take.
func withSubject(cmd *cobra.Command, take func(string) error) *cobra.Command {
	search := cmd.RunE
	cmd.Args = cobra.MinimumNArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := take(args[0]); err != nil {
			return usageError{err}
		}
		return search(cmd, args[1:])
	}
	return cmd
}

func searchCommand(e *env, section catalog.Section, noun, example string) *cobra.Command {
	cmd := wordsCommand(e, &ops.LookupRequest{What: string(section)}, "search", "Rank the cached "+noun+" by some words, or list them all")
	cmd.Example = fmt.Sprintf("  nsx %s search %s", section, example)
	return cmd
}

func fieldsCommand(e *env) *cobra.Command {
	var request ops.LookupRequest
	var record bool
	cmd := withSubject(wordsCommand(e, &request, "fields TABLE", "List or search a table's cached fields"), func(name string) error {
		if request.What, request.Table = string(catalog.Fields), name; record {
			request.What = string(catalog.RecordFields)
		}
		return nil
	})
	cmd.Example = "  nsx fields customer credit limit\n  nsx fields --record vendorbill"
	cmd.Flags().BoolVar(&record, "record", false, "the fields of the record type, as the record tools name them")
	return cmd
}

func periodsCommand(e *env) *cobra.Command {
	request := ops.LookupRequest{What: string(catalog.Periods)}
	cmd := wordsCommand(e, &request, "periods", "List the accounting periods, latest first")
	cmd.Flags().BoolVar(&request.Open, "open", false, "only the open posting periods, earliest first")
	return cmd
}

func accountsCommand(e *env) *cobra.Command {
	cmd := wordsCommand(e, &ops.LookupRequest{What: string(catalog.Accounts)}, "accounts", "Search the chart of accounts by name, number or type, or list it")
	cmd.Example = "  nsx accounts accrued payroll\n  nsx accounts 6000-6999\n  nsx accounts bank\n  nsx accounts id 212"
	return cmd
}

func cacheShowCommand(e *env) *cobra.Command {
	var request ops.LookupRequest
	cmd := withSubject(wordsCommand(e, &request, "show SECTION", "List or search any section, such as books, departments or budget_categories"), func(name string) error {
		section, err := catalog.ParseSection(name)
		request.What = string(section)
		return err
	})
	cmd.ValidArgsFunction = completeSections
	return cmd
}

func planCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "plan [SECTION [TABLE]]",
		Short: "Print the connector calls that would bring the cache up to date",
		Long: `Print the calls for what is stale or missing. With a section, "profile" or "all", print
those calls even if the cache is fresh. An agent makes them; nsx itself never calls NetSuite.`,
		Args:              cobra.MaximumNArgs(2),
		ValidArgsFunction: completeSections,
		RunE: func(cmd *cobra.Command, args []string) error {
			request, err := sectionRequest("plan", args, "all", "profile")
			if err != nil {
				return err
			}
			if e.json {
				return e.lookUp(cmd, request)
			}
			plan, err := e.ops().Lookup(cmd.Context(), request)
			if err == nil {
				_, err = fmt.Fprint(cmd.OutOrStdout(), request.Text(plan))
			}
			return err
		},
	}
}

func cacheClearCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:               "clear [SECTION [TABLE]]",
		Short:             "Forget a section, or all of the connector's cache",
		Args:              cobra.MaximumNArgs(2),
		ValidArgsFunction: completeSections,
		RunE: func(cmd *cobra.Command, args []string) error {
			request, err := sectionRequest("clear", args, "all")
			if err != nil {
				return err
			}
			return e.lookUp(cmd, request)
		},
	}
}

// sectionRequest reads [SECTION [TABLE]], where some other words may stand for the section.
func sectionRequest(what string, args []string, others ...string) (ops.LookupRequest, error) {
	args = append(args, "", "")
	request := ops.LookupRequest{What: what, Section: args[0], Table: args[1]}
	if _, err := catalog.ParseSection(args[0]); err != nil && !slices.Contains(append(others, ""), catalog.Fold(args[0])) {
		return request, usageError{err}
	}
	return request, nil
}

func completeSections(_ *cobra.Command, args []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, section := range catalog.Sections() {
		if len(args) == 0 {
			names = append(names, string(section))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
