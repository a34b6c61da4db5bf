package ops

import (
	"context"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/op"
)

var lookupTool = &op.Tool{
	Name: "nsx_lookup", Description: "Look up an id or a column before you guess one. nsx_ledger needs none.",
	Hints: map[string]string{
		"what": "reports, searches, tables, fields, record_fields, record_types, subsidiaries, periods, accounts, departments, classes, locations, " +
			"budget_categories, customers, vendors, items, books, contexts, nexuses, currencies, approvals, profile; for the cache: status, fill, plan, clear",
		"words": "to search for, even misspelt", "table": "for fields, record_fields", "section": "of the cache", "open": "periods only",
	},
}

// Each command is the look-up with its "what" filled in.
func init() {
	declare := func(what string, o op.Operation) {
		o.Flags = append([]string{}, o.Flags...)
		o.ReadOnly, o.OnAccount, o.Tool = what != "clear", true, lookupTool
		o.Func = op.DoWith(lookupRequest{What: what}, lookUp)
		declared.Add(o)
	}
	search := func(what string, o op.Operation) {
		o.Args += " [WORDS...]"
		o.Flags = append(o.Flags, "limit")
		declare(what, o)
	}
	search("", op.Operation{
		Name: "cache show", Args: "SECTION:what", Summary: "List or search any section, such as books, departments or budget_categories",
		Complete: completeSections,
	})
	search("reports", op.Operation{
		Name: "reports search", Summary: "Rank the cached reports by some words, or list them all",
		Example: `  nsx reports search "AR aging"`,
	})
	search("searches", op.Operation{
		Name: "searches search", Summary: "Rank the cached saved searches by some words, or list them all",
		Example: "  nsx searches search unpaid bills",
	})
	search("tables", op.Operation{
		Name: "tables search", Summary: "Rank the cached tables by some words, or list them all",
		Example: "  nsx tables search ledger lines",
	})
	search("fields", op.Operation{
		Name: "fields", Args: "TABLE", Flags: []string{"record"}, Summary: "List or search a table's cached fields",
		Example: "  nsx fields customer credit limit\n  nsx fields --record vendorbill",
	})
	search("accounts", op.Operation{
		Name: "accounts", Summary: "Search the chart of accounts by name, number or type, or list it",
		Example: "  nsx accounts accrued payroll\n  nsx accounts 6000-6999\n  nsx accounts bank\n  nsx accounts id 212",
	})
	declare(anyRecord, op.Operation{
		Name: "find", Args: "WORDS...", Flags: []string{"kind", "limit"}, Summary: "Find a customer, vendor or item by its name, even misspelt",
		Help:    "NetSuite ranks the names, so a search takes one small query for each kind, however many records there are.",
		Example: "  nsx find dunerholt suply --sample\n  nsx find --kind item tent",
	})
	search("subsidiaries", op.Operation{Name: "subsidiaries", Summary: "List the subsidiaries with their currencies"})
	search("periods", op.Operation{Name: "periods", Flags: []string{"open"}, Summary: "List the accounting periods, latest first"})
	declare("profile", op.Operation{Name: "profile", Summary: "Show the subsidiaries, books, fiscal year, open periods and approvals"})
	declare("status", op.Operation{Name: "cache status", Summary: "Show what is cached, and how old it is"})
	declare("plan", op.Operation{
		Name: "cache plan", Args: "[SECTION] [TABLE]", Summary: "Print the connector calls that would bring the cache up to date",
		Help:     `With a section, "profile" or "all", it prints those calls even if the cache is fresh.`,
		Complete: completeSections,
	})
	declare("fill", op.Operation{
		Name: "cache fill", Args: "[SECTION] [TABLE]", Summary: "Fetch what is stale or missing in the cache",
		Help: `With a section, "profile" or "all", it fetches those even if they are fresh. nsx makes the calls itself
where it is signed in, and with --sample. Otherwise it prints them for the agent to make.`,
		Example:  "  nsx cache fill --connector netsuite\n  nsx cache fill --sample=group",
		Complete: completeSections,
	})
	declare("clear", op.Operation{
		Name: "cache clear", Args: "[SECTION] [TABLE]", Summary: "Forget a section, or all of the connector's cache",
		Complete: completeSections,
	})
}

func completeSections(_ context.Context, _ *op.Env, args []string) (names []string) {
	for _, section := range catalog.Sections() {
		if len(args) == 0 {
			names = append(names, string(section))
		}
	}
	return names
}
