package cli

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"nsx/internal/demo/company"
	"nsx/internal/demo/statement"
	"nsx/internal/op"
)

type demoStatement struct {
	op.Destination
	company, subsidiary, period, format, truth string
	seed, booksSeed                            uint64
}

func demoStatementCommand(e *env) *cobra.Command {
	var request demoStatement
	cmd := &cobra.Command{
		Use:   "statement",
		Short: "Write a bank statement of the sample company",
		Long: `Write the bank's view of a month of account 1010, with lags, batches, fees, mangled references,
equal amounts and one real error. Each month opens where the last one closed.`,
		Example: `  nsx demo statement --subsidiary US --period 2026-11 --out november.ofx
  nsx reconcile november.ofx --account 1010 --subsidiary US --sample`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return request.write(e.display(cmd)) },
	}
	flags := cmd.Flags()
	flags.StringVar(&request.company, "company", company.Halvermoor, "the company, by `name`: "+strings.Join(company.Names(), ", "))
	flags.StringVar(&request.subsidiary, "subsidiary", "", "whose account, by `name` (default the parent's)")
	flags.StringVar(&request.period, "period", "2026-11", "the `month`")
	flags.StringVar(&request.format, "format", "", "csv, ofx or camt (default by the file's extension, else csv)")
	flags.Uint64Var(&request.seed, "seed", 1, "generate another statement of the same books from the number `N`")
	flags.Uint64Var(&request.booksSeed, "books-seed", company.Seed, "use the books that \"demo serve\" has with the seed `N`")
	flags.StringVar(&request.truth, "truth", "", "also write each line's true documents to this CSV `file`")
	flags.StringVarP(&request.Out, "out", "o", "-", "the `file` to write; \"-\" is stdout")
	flags.BoolVar(&request.Force, "force", false, "replace the file if it exists")
	return cmd
}

func (r demoStatement) write(d op.Display) error {
	if err := checkCompany(r.company); err != nil {
		return err
	}
	books, err := company.New(r.company, r.booksSeed)
	if err != nil {
		return err
	}
	month, err := time.Parse("2006-01", r.period)
	if err != nil || month.Year() < company.FirstYear || month.After(books.Today) {
		return op.Usagef("--period is a month from %d-01 to %s", company.FirstYear, books.Today.Format("2006-01"))
	}
	var names []string
	for _, s := range books.Subsidiaries {
		names = append(names, s.Name)
	}
	at := slices.IndexFunc(names, func(name string) bool {
		return strings.Contains(strings.ToLower(name)+" ", strings.ToLower(r.subsidiary)+" ")
	})
	if at < 0 {
		return op.Usagef("--subsidiary is one of %s", strings.Join(names, ", "))
	}
	made := statement.Generate(books, books.Subsidiaries[at].ID, month, r.seed)
	byExtension := map[string]string{".ofx": "ofx", ".qfx": "ofx", ".xml": "camt", ".camt": "camt"}[strings.ToLower(filepath.Ext(r.Out))]
	file := op.File{Destination: r.Destination, Data: made.Write(cmp.Or(strings.ToLower(r.format), byExtension, "csv")), Count: len(made.Lines), Noun: "line"}
	if file.Data == nil {
		return op.Usagef("--format is one of %s", strings.Join(statement.Formats(), ", "))
	}
	if err := file.Show(d); err != nil || r.truth == "" {
		return err
	}
	d.Out, file.Out, file.Data = d.Aside, r.truth, made.Truth()
	return file.Show(d)
}
