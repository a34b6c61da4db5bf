package ops

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"nsx/internal/netsuite"
	"nsx/internal/netsuite/rules"
	"nsx/internal/op"
	"nsx/internal/table"
)

const guardChecks = "the guard checks each query that a client sends, and a denial has the correction"

func init() {
	declared.Add(op.Operation{
		Name: "sql lint", Args: "[SQL|FILE:queries...]", Summary: "Check queries as the guard would",
		Help: `It takes a query, files of one query each, or standard input. The exit status is 1 if any is denied.
With --json, each query gets one line, which names its file if there are several.`,
		Example:  "  nsx sql lint \"SELECT id FROM customer LIMIT 5\"\n  nsx sql lint queries/*.sql",
		ReadOnly: true, OnAccount: true, NoTool: guardChecks, Func: op.Do(lint),
	}, op.Operation{
		Name: "sql fix", Args: "[SQL|FILE:query]", Summary: "Print a query with every certain correction made",
		Help:     "Its comments and layout are kept. If it is denied and cannot be corrected, the findings are printed instead and the exit status is 1.",
		Example:  `  nsx sql fix "SELECT id FROM transaction WHERE type = 'invoice' LIMIT 5"`,
		ReadOnly: true, OnAccount: true, NoTool: guardChecks, Func: op.Do(fix),
	}, op.Operation{
		Name: "sql rules", Summary: "List the rules, with the action of each under the settings",
		ReadOnly: true, NoTool: guardChecks, Func: op.Do(listRules),
	}, op.Operation{
		Name: "sql explain", Args: "RULE", Summary: "Show a rule's wrong query, the right one and the evidence",
		Example:  "  nsx sql explain header-amount-fanout",
		ReadOnly: true, NoTool: guardChecks, Complete: completeRules, Func: op.Do(explainRule),
	})
}

// checkedQuery is a query with its report. File is set in JSON only where there are several.
type checkedQuery struct {
	File string `json:"file,omitempty"`
	rules.Report
	input sqlInput
}

// failure returns the error that ends a command, after a denial or a query past the limits.
func (c checkedQuery) failure() error {
	if syntax := c.Syntax; syntax != nil && syntax.OverLimit {
		return fmt.Errorf("%s was not checked: %s; split it into smaller queries", c.input.name, syntax.Reason)
	}
	if c.Verdict == rules.Deny {
		return op.ErrFailed
	}
	return nil
}

func checkSQL(ctx context.Context, env *op.Env, args []string, options rules.Options) ([]checkedQuery, error) {
	inputs, err := readQueries(env.Shell, args)
	if err != nil {
		return nil, err
	}
	request, note, err := Account(ctx, env)
	if err != nil {
		return nil, err
	}
	if note != "" {
		env.Shell.Warn(note)
	}
	checked := make([]checkedQuery, len(inputs))
	for i, input := range inputs {
		checked[i] = checkedQuery{Report: netsuite.CheckSQL(ctx, request, input.text, options), input: input}
		if len(inputs) > 1 {
			checked[i].File = input.name
		}
	}
	return checked, nil
}

type lintRequest struct {
	Queries   []string `json:"queries" help:"a query, or files"`
	PageIndex int      `json:"page_index,omitzero" help:"check as a call for this page"`
}

func lint(ctx context.Context, env *op.Env, request lintRequest) (op.Answer, error) {
	checked, err := checkSQL(ctx, env, request.Queries, rules.Options{PageIndex: request.PageIndex})
	if err != nil {
		return nil, err
	}
	var failure error
	for _, query := range checked {
		failure = cmp.Or(failure, query.failure())
	}
	return op.Shown(func(d op.Display) error {
		for _, query := range checked {
			if !d.JSON {
				printSQLFindings(d, query)
				printSQLVerdict(d, query)
			} else if err := d.WriteJSON(query); err != nil {
				return err
			}
		}
		return nil
	}), failure
}

type fixRequest struct {
	Queries []string `json:"query" help:"a query, or a file"`
}

func fix(ctx context.Context, env *op.Env, request fixRequest) (op.Answer, error) {
	checked, err := checkSQL(ctx, env, request.Queries, rules.Options{})
	if err != nil {
		return nil, err
	}
	query := checked[0]
	var failure error
	if query.Fixed == "" {
		failure = query.failure()
	}
	return op.Report(query, func(d op.Display) (err error) {
		if failure == nil {
			_, err = fmt.Fprintln(d.Exact, strings.TrimSuffix(cmp.Or(query.Fixed, query.input.text), "\n"))
		}
		if query.Fixed == "" && len(query.Findings) > 0 {
			d.Out = d.Aside
			printSQLFindings(d, query)
			fmt.Fprintln(d.Out, "No correction is certain; change the query as advised.")
		}
		return err
	}), failure
}

func listRules(ctx context.Context, env *op.Env, _ struct{}) (op.Answer, error) {
	account, note, err := Account(ctx, env)
	if err != nil {
		return nil, err
	}
	list := listing(rules.All(), func(rule *rules.Rule) []string {
		return []string{rule.Name, string(rule.ActionUnder(netsuite.RuleActions.In(account.Settings))), rule.Qualifier(), rule.Summary}
	}, "rule", "action", "kind", "finds")
	addNotes(list, note)
	return op.Within(list, table.ForTerminal()), nil
}

func completeRules(context.Context, *op.Env, []string) (names []string) {
	for _, rule := range rules.All() {
		names = append(names, rule.Name+"\t"+rule.Summary)
	}
	return names
}

type explainRequest struct {
	Rule string `json:"rule" help:"the rule's name"`
}

func explainRule(_ context.Context, _ *op.Env, request explainRequest) (op.Answer, error) {
	rule, err := rules.Find(request.Rule)
	if err != nil {
		return nil, op.Usage(err)
	}
	return op.Text(rule, "%s: %s\n%s. %s\n\nWrong:\n  %s\n\nRight:\n  %s\n\n%s\nEvidence: %s\n",
		rule.Name, rule.Standing(), rule.Summary, rule.Effect, rule.Wrong, rule.Right, rule.Advice, rule.Evidence), nil
}
