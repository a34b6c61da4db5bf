package ops

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"nsx/internal/apps"
	"nsx/internal/audit"
	"nsx/internal/audit/report"
	"nsx/internal/op"
	"nsx/internal/sheet"
	"nsx/internal/table"
)

func init() {
	declared.Add(op.Operation{
		Name: "audit export", Summary: "Export events as JSON lines, CSV or a workbook",
		Help:    "JSON lines (the default) and CSV go to stdout unless --out names a file; a workbook goes to nsx-audit.xlsx.",
		Example: "  nsx audit export --since 2026-12 --until 2026-12 --out december.xlsx\n  nsx audit export --decision deny --csv",
		NoTool:  forAdmins, Func: op.Do(exportEvents),
	})
}

func auditReportOperation(set *apps.Set) op.Operation {
	return op.Operation{
		Name: "audit report", Summary: "Write one HTML page that tells a controller what the agent did",
		Help: `The page, nsx-audit.html by default, is self-contained: calls by day, denials by rule, every write with its
changes and outcome, overrides, context saved and the state of the chain. The exit status is 1 if the chain is broken.`,
		Example: "  nsx audit report --since 2026-12 --until 2026-12 --out december.html",
		Flags:   []string{"file", "since", "until", "head", "out", "force"},
		NoTool:  forAdmins,
		Func: op.Do(func(ctx context.Context, env *op.Env, request reportRequest) (op.Answer, error) {
			return reportEvents(ctx, env, request, set)
		}),
	}
}

type exportEventsRequest struct {
	Events
	JSONL bool `json:"jsonl,omitzero" help:"write JSON lines"`
	SheetFile
}

func exportEvents(ctx context.Context, env *op.Env, request exportEventsRequest) (op.Answer, error) {
	filter, err := request.filter(env)
	if err != nil {
		return nil, err
	}
	extension := request.extension()
	asSheet := request.CSV || request.XLSX || extension == csv || extension == xlsx
	if asSheet && (request.JSONL || extension == "jsonl") {
		return nil, op.Usagef("both JSON lines and another format were asked for, by a flag or by --out; choose one")
	}
	log := request.reader(env)
	file := op.File{Destination: request.Destination, Noun: "event"}
	switch {
	case asSheet:
		err = request.fillSheet(ctx, &file, log, filter)
	case file.Out == "" || file.Out == "-":
		return op.Shown(func(d op.Display) error {
			out := bufio.NewWriter(d.Exact)
			_, err := log.WriteLines(ctx, out, filter)
			return errors.Join(err, out.Flush())
		}), nil
	default:
		var lines bytes.Buffer
		file.Count, err = log.WriteLines(ctx, &lines, filter)
		file.Data = lines.Bytes()
	}
	if err != nil {
		return nil, err
	}
	return file, nil
}

// fillSheet makes a CSV, or a workbook that also says how the events were picked and whether the chain holds.
func (r exportEventsRequest) fillSheet(ctx context.Context, file *op.File, log audit.Reader, filter audit.Filter) error {
	format, err := r.format()
	if err != nil {
		return err
	}
	events, err := allEvents(ctx, log, filter)
	if err != nil {
		return err
	}
	file.Name, file.Count = "nsx-audit."+format, events.Len()
	if format == csv {
		file.Out = cmp.Or(file.Out, "-")
		file.Data, err = sheet.CSV(events)
		return err
	}
	chain, err := log.Verify(ctx, audit.Head{})
	if err != nil {
		return err
	}
	state := sheet.Fact{Label: "Chain", Text: "holds, up to the head " + cmp.Or(chain.Head.String(), "of an empty log")}
	if chain.Broken != nil {
		state.Text, state.Warning = "broken: "+chain.Broken.Problem, true
	}
	var picked []string
	for _, part := range []sheet.Fact{
		{Label: "since", Text: r.Since}, {Label: "until", Text: r.Until}, {Label: "connector", Text: filter.Connector},
		{Label: "tool", Text: r.Tool}, {Label: "decision", Text: r.Decision},
	} {
		if part.Text != "" {
			picked = append(picked, part.Label+" "+part.Text)
		}
	}
	about := []sheet.Fact{{Label: "Events", Text: cmp.Or(strings.Join(picked, ", "), "all")}, state}
	file.Data, err = sheet.XLSX(sheet.Sheet{Name: "Audit log", Table: events, About: about})
	return err
}

func allEvents(ctx context.Context, log audit.Reader, filter audit.Filter) (*table.Table, error) {
	const mostBytes = 1 << 30
	events := newEventTable()
	for entry, err := range log.Entries(ctx, filter) {
		if err != nil {
			return nil, err
		}
		events.add(entry)
		if events.cells[0].Len() > table.MaxRows || events.bytes > mostBytes {
			return nil, fmt.Errorf("these events are %w as one table; narrow them with --since and --until, or export JSON lines", table.ErrTooLarge)
		}
	}
	return events.build(), nil
}

type reportRequest struct {
	Events
	Kept
	op.Destination
}

func reportEvents(ctx context.Context, env *op.Env, request reportRequest, set *apps.Set) (op.Answer, error) {
	filter, filterErr := request.filter(env)
	kept, headErr := request.head()
	if err := cmp.Or(filterErr, headErr); err != nil {
		return nil, err
	}
	summary, err := report.Summarise(ctx, request.reader(env), filter, kept, set.AuditWords()...)
	if err != nil {
		return nil, err
	}
	var page bytes.Buffer
	if err := summary.WriteHTML(&page); err != nil {
		return nil, err
	}
	if broken := summary.Chain.Broken; broken != nil {
		err = fmt.Errorf("the chain is broken, and the page says so: %s", broken.Problem)
	}
	return op.File{Destination: request.Destination, Name: "nsx-audit.html", Data: page.Bytes(), Count: summary.Calls.Total(), Noun: "call"}, err
}
