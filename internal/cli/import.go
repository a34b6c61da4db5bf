package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"nsx/internal/ops"
	"nsx/internal/results"
	"nsx/internal/sheet"
	"nsx/internal/table"
)

func importCommand(e *env) *cobra.Command {
	var options sheet.Options
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Save a CSV or xlsx file as a result, and print its id",
		Long: `Save a CSV or xlsx file, such as a bank statement or a budget, as a result. "-" reads stdin.
Flags are needed only where a file can be read in two ways, and then the error names the one to use.`,
		Example: "  nsx results import statement.csv --dates day-first\n  nsx results import budget.xlsx --sheet 2026",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			data, err := readFile(cmd, args[0])
			if err != nil {
				return err
			}
			stop := showProgress(cmd, "Importing")
			saved, t, err := e.ops().Import(cmd.Context(), ops.ImportRequest{Name: filepath.Base(args[0]), Data: data, Options: options})
			stop()
			if err != nil {
				return err
			}
			return e.printImported(cmd, saved, t)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Sheet, "sheet", "", "the workbook's sheet, by name or place")
	flags.StringVar(&options.Encoding, "encoding", "", "the text's encoding, such as windows-1252 (default UTF-8)")
	flags.IntVar(&options.HeaderRow, "header-row", 0, "the row with the column names, from 1")
	flags.BoolVar(&options.NoHeader, "no-header", false, "the file has no column names")
	flags.BoolVar(&options.KeepTotals, "keep-totals", false, "keep rows that are totals of other rows")
	flags.Var(choice(&options.Delimiter, map[string]rune{"comma": ',', "semicolon": ';', "tab": '\t', "pipe": '|'}), "delimiter", "the separator")
	flags.Var(choice(&options.Decimal, map[string]rune{"point": '.', "comma": ','}), "decimal", "the decimal mark")
	flags.Var(choice(&options.Dates, map[string]table.DateOrder{"day-first": table.DayFirst, "month-first": table.MonthFirst}), "dates", "how to read 3/4/2026")
	cmd.MarkFlagsMutuallyExclusive("header-row", "no-header")
	return cmd
}

// readFile reads a file, or stdin for "-", up to the limit on imports.
func readFile(cmd *cobra.Command, path string) ([]byte, error) {
	from := cmd.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, fmt.Errorf("%w; check the path", err)
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil && info.Size() > sheet.MaxBytes {
			return nil, sheet.ErrTooLarge
		}
		from = file
	}
	return io.ReadAll(io.LimitReader(from, sheet.MaxBytes+1))
}

func (e *env) printImported(cmd *cobra.Command, saved results.Result, t *table.Table) error {
	if e.json {
		return printJSON(cmd.OutOrStdout(), struct {
			ID      string   `json:"id"`
			Count   int      `json:"row_count"`
			Columns []string `json:"columns"`
			Notes   []string `json:"notes"`
		}{saved.ID, t.Len(), t.Names(), t.AllNotes()})
	}
	const shownRows, listedColumns = 5, 40
	var kinds []string
	for _, c := range t.Columns[:min(len(t.Columns), listedColumns)] {
		kinds = append(kinds, fmt.Sprintf("%s (%s)", table.Cell(c.Name, listedColumns), c.Kind))
	}
	fmt.Fprintf(cmd.OutOrStdout(), "[nsx] Imported %s × %s (id %s): %s\n", table.Count(t.Len(), "row"), table.Count(len(t.Columns), "col"), saved.ID, strings.Join(kinds, ", "))
	bounds := table.ForAgent()
	bounds.Rows = shownRows
	return t.WriteText(cmd.OutOrStdout(), bounds)
}
