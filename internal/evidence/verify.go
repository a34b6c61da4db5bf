package evidence

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"nsx/internal/audit"
	"nsx/internal/op"
	"nsx/internal/table"
	"nsx/plugin"
)

// Report is what was found of a bundle. All its text is safe to print.
type Report struct {
	OK       bool     `json:"ok"`
	Problems []string `json:"problems"`
	// Head is that of the audit log at the run's event.
	Head    string    `json:"head"`
	Recipe  string    `json:"recipe"`
	Began   time.Time `json:"began"`
	Version string    `json:"nsx_version"`
	// Workbook is that file's SHA-256, to compare with a copy that was sent.
	Workbook string `json:"workbook_sha256"`
	Files    int    `json:"files"`
	Events   int    `json:"events"`
	Payloads int    `json:"payloads"`
	Sheets   int    `json:"sheets"`
	Cells    int    `json:"cells"`
	// FailedChecks counts the recipe's own checks that failed, which is no fault of the bundle.
	FailedChecks int `json:"failed_checks"`
}

func (r *Report) add(format string, args ...any) {
	const width = 400
	r.Problems = table.AppendNew(r.Problems, table.Line(fmt.Sprintf(format, args...), width))
}

// isFull stops a search through a bundle that is wrong throughout.
func (r *Report) isFull() bool {
	const mostProblems = 20
	return len(r.Problems) >= mostProblems
}

// Verify checks a bundle, with no network and none of the data folder. If kept is
// not the zero Head, it must be the bundle's. The error is for a file that is no bundle.
func Verify(ctx context.Context, env *op.Env, packed []byte, kept audit.Head, rerun Rerun) (Report, error) {
	b, err := unpack(packed)
	if err != nil {
		return Report{}, err
	}
	if b[sealFile] == nil && b[runFile] == nil {
		return Report{}, errors.New("it has neither " + sealFile + " nor " + runFile + " at its top")
	}
	report := Report{Files: len(b), Workbook: audit.FileOf("", b[workbookFile]).SHA256}
	report.checkSeal(b, kept)
	report.examine(ctx, env, b, rerun)
	report.OK = len(report.Problems) == 0
	return report, context.Cause(ctx)
}

// checkSeal holds every file to the hash in the run's event, and the event to its own.
func (r *Report) checkSeal(b bundle, kept audit.Head) {
	var seal audit.Link
	if err := b.readJSON(sealFile, &seal); err != nil {
		r.add("%v", err)
		return
	}
	r.Head = table.Line(seal.Head().String(), nameWidth+nameWidth)
	event, asWritten := seal.Entry(), bundle{}
	if asWritten.putJSON(sealFile, seal) != nil || !bytes.Equal(asWritten[sealFile], b[sealFile]) || !seal.Holds() || event.Kind != audit.Run {
		r.add("%s, the run's event, was edited", sealFile)
	}
	if kept != (audit.Head{}) && (kept.Hash != seal.Hash || kept.Seq != 0 && kept.Seq != seal.Seq) {
		r.add("its head is not the one that was kept: it was sealed again, or is another run's")
	}
	sealed := map[string]bool{sealFile: true}
	for _, want := range event.Files {
		sealed[want.Name] = true
		if r.isFull() {
			return
		}
		if data, err := b.file(want.Name); err != nil {
			r.add("%v", err)
		} else if audit.FileOf(want.Name, data) != want {
			r.add("%s was edited", want.Name)
		}
	}
	for _, name := range b.names() {
		if !sealed[name] && !r.isFull() {
			r.add("%s was added", name)
		}
	}
}

// examine checks what holds of a bundle whatever its seal says.
func (r *Report) examine(ctx context.Context, env *op.Env, b bundle, rerun Rerun) {
	var ran record
	if err := b.readJSON(runFile, &ran); err != nil {
		r.add("%v", err)
		return
	}
	r.Recipe, r.Began, r.Version = table.Line(ran.Recipe, nameWidth), ran.Began, table.Line(ran.Version, nameWidth)
	if ran.Format != format {
		r.add("it has format %d, and this nsx reads format %d; verify it with nsx %s", ran.Format, format, r.Version)
		return
	}
	r.checkPayloads(b, ran, r.checkEvents(b))
	before := len(r.Problems)
	if err := r.recompute(ctx, env, b, ran, rerun); err != nil {
		r.add("the workbook cannot be recomputed: %v", err)
	}
	if before == 0 && len(r.Problems) > 0 && ran.Version != plugin.Version() {
		r.add("nsx %s made it, and %s may compute or lay out otherwise; verify it with that release", r.Version, plugin.Version())
	}
}

// checkEvents holds each event to its hash, and returns the hashes of the payloads that they record.
func (r *Report) checkEvents(b bundle) map[string]string {
	payloads := map[string]string{}
	var before audit.Link
	for line := range bytes.Lines(b[eventsFile]) {
		r.Events++
		var link audit.Link
		switch err := json.Unmarshal(line, &link); {
		case r.isFull():
			return payloads
		case err != nil:
			r.add("line %d of %s holds no event", r.Events, eventsFile)
		case !link.Holds():
			r.add("event %d does not match its hash", link.Seq)
		case link.Seq <= before.Seq || link.Seq == before.Seq+1 && link.Previous != before.Hash:
			r.add("event %d does not follow from the one before it", link.Seq)
		}
		for _, saved := range link.Entry().Saved {
			payloads[saved.ID] = saved.Payload
		}
		before = link
	}
	return payloads
}

// checkPayloads holds each payload to the hash that was logged when it arrived.
func (r *Report) checkPayloads(b bundle, ran record, logged map[string]string) {
	seen := map[string]bool{}
	for _, call := range ran.Calls {
		for _, page := range call.Pages {
			if seen[page.ID] || r.isFull() {
				continue
			}
			seen[page.ID] = true
			name := payloadFile(page.ID)
			switch data, err := b.file(name); {
			case err != nil:
				r.add("%v", err)
			case logged[page.ID] == "":
				r.add("no event records %s", name)
			case logged[page.ID] != audit.FileOf(name, data).SHA256:
				r.add("%s is not the payload that was logged when it arrived", name)
			}
		}
	}
	r.Payloads = len(seen)
}
