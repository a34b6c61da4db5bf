package ops

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"strings"

	"nsx/internal/audit"
	"nsx/internal/audit/report"
	"nsx/internal/sheet"
)

// AuditLines streams the events that match as JSON lines, and returns how many.
func (o Ops) AuditLines(ctx context.Context, asked AuditRequest, out io.Writer) (int, error) {
	filter, err := o.AuditFilter(asked)
	if err != nil {
		return 0, err
	}
	return o.AuditLog(asked.File).WriteLines(ctx, out, filter)
}

// AuditSheet returns the events that match as CSV or as a workbook, which also
// says how they were picked and whether the chain holds.
func (o Ops) AuditSheet(ctx context.Context, asked AuditRequest, format Format) (File, error) {
	events, err := o.auditTable(ctx, asked)
	if err != nil {
		return File{}, err
	}
	file := File{Name: "nsx-audit." + string(format), Rows: events.Len()}
	if format == CSV {
		file.Data, err = sheet.CSV(events)
		return file, err
	}
	chain, err := o.AuditLog(asked.File).Verify(ctx, audit.Head{})
	if err != nil {
		return File{}, err
	}
	state := sheet.Fact{Label: "Chain", Text: "holds, up to the head " + cmp.Or(chain.Head.String(), "of an empty log")}
	if chain.Broken != nil {
		state.Text, state.Warning = "broken: "+chain.Broken.Problem, true
	}
	var picked []string
	for _, part := range [][2]string{{"since", asked.Since}, {"until", asked.Until}, {"connector", o.Connector}, {"tool", asked.Tool}, {"decision", asked.Decision}} {
		if part[1] != "" {
			picked = append(picked, part[0]+" "+part[1])
		}
	}
	about := []sheet.Fact{{Label: "Events", Text: cmp.Or(strings.Join(picked, ", "), "all")}, state}
	file.Data, err = sheet.XLSX(sheet.Sheet{Name: "Audit log", Table: events, About: about})
	return file, err
}

// AuditReport returns the page for a controller, and the state of the chain that it shows.
func (o Ops) AuditReport(ctx context.Context, asked AuditRequest, kept audit.Head) (File, audit.Chain, error) {
	filter, err := o.AuditFilter(asked)
	if err != nil {
		return File{}, audit.Chain{}, err
	}
	summary, err := report.Summarise(ctx, o.AuditLog(asked.File), filter, kept)
	if err != nil {
		return File{}, audit.Chain{}, err
	}
	var page bytes.Buffer
	err = summary.WriteHTML(&page)
	return File{Name: "nsx-audit.html", Data: page.Bytes(), Rows: summary.Calls.Total()}, summary.Chain, err
}
