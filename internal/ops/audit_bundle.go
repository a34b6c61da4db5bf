package ops

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"nsx/internal/evidence"
	"nsx/internal/op"
	"nsx/internal/table"
)

func verifyBundle(ctx context.Context, env *op.Env, request verifyRequest, rerun evidence.Rerun) (op.Answer, error) {
	kept, err := request.head()
	switch {
	case err != nil:
		return nil, err
	case request.File != "":
		return nil, op.Usagef("give --bundle or --file, not both")
	case *request.Bundle == "":
		return nil, op.Usagef("--bundle needs the name of a file")
	}
	packed, err := env.ReadFile(*request.Bundle, evidence.MaxBytes)
	if errors.Is(err, op.ErrTooLarge) {
		return nil, evidence.ErrTooLarge
	} else if err != nil {
		return nil, err
	}
	report, err := evidence.Verify(ctx, env, packed, kept, rerun)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s as evidence: %w; give the zip file as --evidence wrote it", table.Line(*request.Bundle, 0), err)
	}
	return op.Text(report, "%s", describeBundle(report, request.Head != nil)), op.FailedIf(!report.OK)
}

func describeBundle(report evidence.Report, isKept bool) string {
	if !report.OK {
		return "The bundle does not hold:\n- " + strings.Join(report.Problems, "\n- ") + "\nDo not rely on its workbook. Ask for the file as it was made.\n"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "The bundle holds: recipe %s, run %s by nsx %s.\n", report.Recipe, report.Began.UTC().Format(time.DateTime+" MST"), report.Version)
	fmt.Fprintf(&text, "%s and %s match their hashes. Run again on %s, the recipe gives the same %s on %s.\n",
		table.Count(report.Files, "file"), table.Count(report.Events, "event"), table.Count(report.Payloads, "payload"),
		table.Count(report.Cells, "cell"), table.Count(report.Sheets, "sheet"))
	if report.FailedChecks > 0 {
		fmt.Fprintf(&text, "As the workbook says, %s failed.\n", table.Count(report.FailedChecks, "check"))
	}
	fmt.Fprintf(&text, "Workbook SHA-256: %s\nHead: %s\n", report.Workbook, report.Head)
	text.WriteString("This does not prove that the server sent these payloads, or that the books or the recipe are right.\n")
	if isKept {
		return text.String() + "The head is the one that was kept.\n"
	}
	return text.String() + "A bundle can be forged whole. Only the head that was kept when it was made shows that: give it with --head.\n"
}
