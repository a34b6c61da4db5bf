package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nsx/internal/audit"
	"nsx/internal/ops"
	"nsx/internal/sheet"
	"nsx/internal/table"
)

// destination is where a command puts the file that it makes.
type destination struct {
	path  string
	force bool
}

func (d *destination) addFlags(cmd *cobra.Command, usage string) {
	cmd.Flags().StringVarP(&d.path, "out", "o", "", usage)
	cmd.Flags().BoolVar(&d.force, "force", false, "replace the file if it exists")
}

// deliver writes a file, and says how many of noun it holds and where it is.
func (d *destination) deliver(e *env, cmd *cobra.Command, file ops.File, noun string) error {
	if d.path == "-" {
		_, err := cmd.OutOrStdout().Write(file.Data)
		return err
	}
	path, err := e.writeOutput(cmp.Or(d.path, unusedName(file.Name)), file.Data, d.force)
	if err != nil {
		return err
	}
	if e.json {
		return printJSON(cmd.OutOrStdout(), map[string]any{"file": path, noun + "_count": file.Rows})
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "[nsx] Wrote %s to %s\n", table.Count(file.Rows, noun), path)
	return err
}

func auditExportCommand(e *env) *cobra.Command {
	var request ops.AuditRequest
	var to destination
	var asLines, asCSV, asXLSX bool
	cmd := &cobra.Command{
		Use:     "export",
		Short:   "Export events as JSON lines, CSV or a workbook",
		Long:    "Export events. JSON lines (the default) and CSV go to stdout unless --out names a file; a workbook goes to nsx-audit.xlsx.",
		Example: "  nsx audit export --since 2026-12 --until 2026-12 --out december.xlsx\n  nsx audit export --decision deny --csv",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			extension := strings.ToLower(filepath.Ext(to.path))
			namesSheet := slices.Contains([]string{".csv", ".xlsx"}, extension)
			if asLines && namesSheet || (asCSV || asXLSX) && extension == ".jsonl" {
				return usagef("--out names a %s file, but another format was asked for", extension)
			}
			if !asCSV && !asXLSX && !namesSheet {
				return exportLines(e, cmd, request, to)
			}
			format, err := exportFormat(asCSV, asXLSX, to.path)
			if err != nil {
				return err
			}
			file, err := e.ops().AuditSheet(cmd.Context(), request, format)
			if err != nil {
				return err
			}
			if format == ops.CSV {
				if to.path = cmp.Or(to.path, "-"); to.path != "-" {
					file.Data = sheet.ForExcel(file.Data)
				}
			}
			return to.deliver(e, cmd, file, "event")
		},
	}
	auditFilterFlags(e, cmd, &request)
	to.addFlags(cmd, `the file to write, whose extension gives the format; "-" is stdout`)
	cmd.Flags().BoolVar(&asLines, "jsonl", false, "write JSON lines")
	cmd.Flags().BoolVar(&asCSV, "csv", false, "write CSV")
	cmd.Flags().BoolVar(&asXLSX, "xlsx", false, "write a workbook")
	cmd.MarkFlagsMutuallyExclusive("jsonl", "csv", "xlsx")
	return cmd
}

func exportLines(e *env, cmd *cobra.Command, request ops.AuditRequest, to destination) error {
	if to.path == "" || to.path == "-" {
		out := bufio.NewWriter(cmd.OutOrStdout())
		_, err := e.ops().AuditLines(cmd.Context(), request, out)
		return errors.Join(err, out.Flush())
	}
	var lines bytes.Buffer
	count, err := e.ops().AuditLines(cmd.Context(), request, &lines)
	if err != nil {
		return err
	}
	return to.deliver(e, cmd, ops.File{Data: lines.Bytes(), Rows: count}, "event")
}

func auditReportCommand(e *env) *cobra.Command {
	var request ops.AuditRequest
	var to destination
	var head string
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Write one HTML page that tells a controller what the agent did",
		Long: `Write one self-contained HTML page: calls by day, denials by rule, every write with its changes
and outcome, overrides, context saved and the state of the chain. The exit status is 1 if the chain is broken.`,
		Example: "  nsx audit report --since 2026-12 --until 2026-12 --out december.html",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			kept, err := keptHead(cmd, head)
			if err != nil {
				return err
			}
			page, chain, err := e.ops().AuditReport(cmd.Context(), request, kept)
			if err != nil {
				return err
			}
			return errors.Join(to.deliver(e, cmd, page, "call"), brokenChain(chain))
		},
	}
	auditSpanFlags(e, cmd, &request)
	to.addFlags(cmd, `the file to write (default nsx-audit.html); "-" is stdout`)
	cmd.Flags().StringVar(&head, "head", "", "a head that an earlier check printed; the chain must pass through it")
	return cmd
}

func brokenChain(chain audit.Chain) error {
	if chain.Broken == nil {
		return nil
	}
	return fmt.Errorf("the chain is broken, and the page says so: %s", chain.Broken.Problem)
}
