package cli

import (
	"io"

	"github.com/spf13/cobra"

	"nsx/internal/ops"
)

const conditionHelp = `A condition is COLUMN OPERATOR VALUE, in quotes for the shell:

  amount >= 1,000.50         currency in (USD, EUR)      memo contains rent
  trandate = 2026-03         due between 2026-01-01 and 2026-03-31
  memo is not blank          debit > credit or (type = Journal and memo like 'FX%')

Text is compared without regard to case. A date may be a day, a month, 2026-Q1 or a year.`

func whereFlag(cmd *cobra.Command, where *[]string) {
	cmd.Flags().StringArrayVar(where, "where", nil, "keep the rows that meet a `condition`; may be repeated")
}

func finishFlags(cmd *cobra.Command, finish *ops.Finish) {
	flags := cmd.Flags()
	flags.StringArrayVar(&finish.Columns, "columns", nil, "the `columns` to keep, with commas between them")
	flags.StringArrayVar(&finish.Sort, "sort", nil, "`columns` to sort by; -amount sorts from the largest")
	flags.IntVarP(&finish.Limit, "limit", "n", 0, "keep only so many rows")
	flags.BoolVar(&finish.Save, "save", false, "save the table under a new id")
}

func measureFlags(cmd *cobra.Command, measures *ops.Measures) {
	flags := cmd.Flags()
	flags.StringArrayVar(&measures.Sum, "sum", nil, "a `column` to total")
	flags.StringArrayVar(&measures.Avg, "avg", nil, "a `column` to average")
	flags.StringArrayVar(&measures.Min, "min", nil, "a `column` to take the least value of")
	flags.StringArrayVar(&measures.Max, "max", nil, "a `column` to take the greatest value of")
	flags.BoolVar(&measures.Count, "count", false, "count the rows (the default)")
	flags.BoolVar(&measures.Once, "once", false, "count an amount that is repeated on each line of a document only once")
}

func filterCommand(e *env) *cobra.Command {
	var request ops.FilterRequest
	cmd := &cobra.Command{
		Use:     "filter ID [CONDITION...]",
		Short:   "Pick rows and columns, and sort them",
		Long:    "Pick rows and columns, and sort them.\n\n" + conditionHelp,
		Example: "  nsx results filter r_7f3a2c --where 'amount > 1000' --columns customer,amount --sort -amount --limit 10",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.ID, request.Where = args[0], append(request.Where, args[1:]...)
			return answer(e, cmd, ops.Ops.Filter, request)
		},
	}
	whereFlag(cmd, &request.Where)
	finishFlags(cmd, &request.Finish)
	return cmd
}

func aggCommand(e *env) *cobra.Command {
	var request ops.AggRequest
	cmd := &cobra.Command{
		Use:     "agg ID",
		Short:   "Total, average or count by group",
		Long:    "Total, average or count by group. A total that would be wrong is n/a, with the command that gives the right one.",
		Example: "  nsx results agg r_7f3a2c --by currency --by trandate:month --sum amount --count",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.ID = args[0]
			return answer(e, cmd, ops.Ops.Agg, request)
		},
	}
	cmd.Flags().StringArrayVar(&request.By, "by", nil, "a `column` to group by; a date may be DATE:month, :quarter or :year")
	whereFlag(cmd, &request.Where)
	measureFlags(cmd, &request.Measures)
	finishFlags(cmd, &request.Finish)
	return cmd
}

func pivotCommand(e *env) *cobra.Command {
	var request ops.PivotRequest
	cmd := &cobra.Command{
		Use:     "pivot ID --by COLUMN --across COLUMN",
		Short:   "Cross-tabulate one figure",
		Example: "  nsx results pivot r_7f3a2c --by account --across trandate:quarter --sum amount",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if request.ID = args[0]; request.Across == "" {
				return usagef("say which column goes across, such as --across trandate:month")
			}
			return answer(e, cmd, ops.Ops.Pivot, request)
		},
	}
	cmd.Flags().StringArrayVar(&request.By, "by", nil, "a `column` whose values become rows")
	cmd.Flags().StringVar(&request.Across, "across", "", "the `column` whose values become columns")
	whereFlag(cmd, &request.Where)
	measureFlags(cmd, &request.Measures)
	finishFlags(cmd, &request.Finish)
	return cmd
}

func concatCommand(e *env) *cobra.Command {
	var request ops.ConcatRequest
	cmd := &cobra.Command{
		Use:   "concat ID ID...",
		Short: "Stack results, matching their columns by name",
		Args:  cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.IDs = args
			return answer(e, cmd, ops.Ops.Concat, request)
		},
	}
	cmd.Flags().StringVar(&request.Label, "label", "", "add a column of this `name` with the id that each row came from")
	finishFlags(cmd, &request.Finish)
	return cmd
}

func diffCommand(e *env) *cobra.Command {
	var request ops.DiffRequest
	cmd := &cobra.Command{
		Use:   "diff BEFORE_ID AFTER_ID --key COLUMN",
		Short: "Show what was added, removed or changed, with variances",
		Long:  "Show what was added, removed or changed, with variances.\nA column that has another name on each side is written BEFORE=AFTER.",
		Example: `  nsx results diff r_7f3a2c r_91bd04 --key account
  nsx results diff r_7f3a2c r_91bd04 --key account=Account --value budget=amount`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if request.Before, request.After = args[0], args[1]; len(request.Key) == 0 {
				return usagef("say which columns identify a row, such as --key account")
			}
			return answer(e, cmd, ops.Ops.Diff, request)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&request.Key, "key", nil, "a `column` that identifies a row")
	flags.StringArrayVar(&request.Value, "value", nil, "a `column` to compare (default all that both have)")
	flags.StringArrayVar(&request.BeforeWhere, "before-where", nil, "a `condition` on the first result alone")
	flags.StringArrayVar(&request.AfterWhere, "after-where", nil, "a `condition` on the second result alone")
	flags.BoolVar(&request.All, "all", false, "keep the keys that did not change")
	whereFlag(cmd, &request.Where)
	finishFlags(cmd, &request.Finish)
	return cmd
}

func matchCommand(e *env) *cobra.Command {
	var request ops.MatchRequest
	cmd := &cobra.Command{
		Use:   "match LEFT_ID RIGHT_ID",
		Short: "Reconcile two results, one row to one row",
		Long: `Reconcile two results, one row to one row. Every row ends up matched, ambiguous or left over.
A column that has another name on each side is written LEFT=RIGHT.`,
		Example: "  nsx results match r_7f3a2c r_91bd04 --key Reference=tranid --amount Amount=amount --date Date=trandate --days 3",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if request.Left, request.Right = args[0], args[1]; len(request.Key) == 0 && request.Amount == "" {
				return usagef("say what to match on, with --key, --amount or both")
			}
			return answer(e, cmd, ops.Ops.Match, request)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&request.Key, "key", nil, "a `column` that must be equal")
	flags.StringVar(&request.Amount, "amount", "", "the `column` of amounts")
	flags.StringVar(&request.Tolerance, "tolerance", "", "the `amount` by which two may differ")
	flags.BoolVar(&request.Opposite, "opposite", false, "the right side has the amounts with the other sign")
	flags.StringVar(&request.Date, "date", "", "the `column` of dates")
	flags.IntVar(&request.Days, "days", 0, "how many days two dates may be apart")
	flags.BoolVar(&request.AnyCurrency, "any-currency", false, "match rows whose currencies are named differently")
	flags.StringArrayVar(&request.LeftWhere, "left-where", nil, "a `condition` on the left rows")
	flags.StringArrayVar(&request.RightWhere, "right-where", nil, "a `condition` on the right rows")
	flags.BoolVar(&request.Summary, "summary", false, "show counts and totals by status in place of the rows")
	finishFlags(cmd, &request.Finish)
	return cmd
}

func resultsSQLCommand(e *env) *cobra.Command {
	var request ops.SQLRequest
	cmd := &cobra.Command{
		Use:     "sql STATEMENT",
		Short:   "Run one SQLite SELECT over saved results",
		Long:    "Run one SQLite SELECT over saved results, with exact decimals. Each id is a table.\nWith - for the statement, it is read from standard input.",
		Example: `  nsx results sql "SELECT currency, SUM(debit - credit) FROM r_7f3a2c GROUP BY currency"`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if request.SQL = args[0]; request.SQL == "-" {
				const pastTheLimit = 2 << 20
				text, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), pastTheLimit))
				if err != nil {
					return err
				}
				request.SQL = string(text)
			}
			return answer(e, cmd, ops.Ops.SQL, request)
		},
	}
	cmd.Flags().IntVar(&request.Timeout, "timeout", ops.DefaultSQLSeconds, "the most `seconds` that it may run")
	cmd.Flags().BoolVar(&request.Save, "save", false, "save the table under a new id")
	return cmd
}
