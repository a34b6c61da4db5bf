package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"nsx/internal/guard"
	"nsx/internal/ops"
	"nsx/internal/sheet"
	"nsx/internal/store"
	"nsx/internal/table"
)

func exportCommand(e *env) *cobra.Command {
	var asCSV, asXLSX, force bool
	var out string
	cmd := &cobra.Command{
		Use:   "export ID...",
		Short: "Write results to a workbook or a CSV file",
		Long: `Write results to a file for people: by default a workbook in this folder, named after the first id.
A workbook has a sheet for each result, and one that says where the rows came from.`,
		Example: "  nsx results export r_7f3a2c --xlsx\n  nsx results export r_7f3a2c r_91bc04 --out close.xlsx\n  nsx results export r_7f3a2c --csv --out -",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, ids []string) error {
			format, err := exportFormat(asCSV, asXLSX, out)
			if err != nil {
				return err
			}
			stop := showProgress(cmd, "Exporting")
			file, err := e.ops().Export(cmd.Context(), ops.ExportRequest{IDs: ids, Format: format})
			stop()
			if err != nil {
				return err
			}
			if out == "-" {
				if len(file.Notes) > 0 {
					fmt.Fprintln(cmd.ErrOrStderr(), guard.Say(file.Notes...))
				}
				_, err := cmd.OutOrStdout().Write(file.Data)
				return err
			}
			if format == ops.CSV {
				file.Data = sheet.ForExcel(file.Data)
			}
			path, err := e.writeOutput(cmp.Or(out, unusedName(file.Name)), file.Data, force)
			if err != nil {
				return err
			}
			if e.json {
				return printJSON(cmd.OutOrStdout(), struct {
					File  string   `json:"file"`
					Count int      `json:"row_count"`
					Notes []string `json:"notes"`
				}{path, file.Rows, file.Notes})
			}
			wrote := fmt.Sprintf("Wrote %s to %s", table.Count(file.Rows, "row"), path)
			_, err = fmt.Fprintln(cmd.OutOrStdout(), guard.Say(append([]string{wrote}, file.Notes...)...))
			return err
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&asCSV, "csv", false, "write CSV")
	flags.BoolVar(&asXLSX, "xlsx", false, "write a workbook")
	flags.StringVarP(&out, "out", "o", "", `the file to write, whose extension gives the format; "-" is stdout`)
	flags.BoolVar(&force, "force", false, "replace the file if it exists")
	cmd.MarkFlagsMutuallyExclusive("csv", "xlsx")
	return cmd
}

func exportFormat(asCSV, asXLSX bool, out string) (ops.Format, error) {
	named := ops.Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(out), ".")))
	switch {
	case asCSV && named == ops.XLSX, asXLSX && named == ops.CSV:
		return "", usagef("--out names a .%s file, but the other format was asked for", named)
	case asCSV, named == ops.CSV, out == "-" && !asXLSX:
		return ops.CSV, nil
	case asXLSX, named == ops.XLSX, out == "":
		return ops.XLSX, nil
	}
	return "", usagef("--out ends in neither .csv nor .xlsx; add one, or give --csv or --xlsx")
}

// unusedName numbers a file name until no file in this folder has it.
func unusedName(name string) string {
	extension := filepath.Ext(name)
	for n, candidate := 2, name; ; n++ {
		if _, err := os.Lstat(candidate); err != nil {
			return candidate
		}
		candidate = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, extension), n, extension)
	}
}

// writeOutput writes a file that a person asked for, and returns its full path.
// It replaces none unless forced: that may be a workbook with a day's work in it.
func (e *env) writeOutput(path string, data []byte, force bool) (string, error) {
	if err := e.store.CheckUserFile(path); err != nil {
		return "", err
	}
	if _, err := os.Lstat(path); !force && !errors.Is(err, os.ErrNotExist) {
		return "", fmt.Errorf("%s exists; pick another name, or replace it with --force", path)
	}
	if err := store.WriteFile(path, data); err != nil {
		return "", fmt.Errorf("cannot write %s: %w; close it if it is open, or pick another place with --out", path, err)
	}
	return filepath.Abs(path)
}
