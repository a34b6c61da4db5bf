package ops

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"nsx/internal/guard"
	"nsx/internal/netsuite/journals"
	"nsx/internal/netsuite/writes"
	"nsx/internal/op"
	"nsx/internal/results"
	"nsx/internal/run"
	"nsx/internal/table"
)

// An agent gets this many lines of a list, and a line at most this wide.
const listedJournals, journalLineWidth = 40, 600

func notesAnswer(notes ...string) op.Answer {
	return op.Text(map[string][]string{"notes": notes}, "%s\n", guard.Say(notes...))
}

// writeList gives a person every line, and an agent the first.
func writeList(d op.Display, lines []string) {
	shown := len(lines)
	if !d.Terminal {
		shown = min(shown, listedJournals)
	}
	for _, line := range lines[:shown] {
		fmt.Fprintln(d.Out, table.Line(line, journalLineWidth))
	}
	if shown < len(lines) {
		fmt.Fprintf(d.Out, "and %d more\n", len(lines)-shown)
	}
}

func problemLines(problems journals.Problems) (lines []string) {
	t := problems.Table()
	for row := range t.Len() {
		lines = append(lines, fmt.Sprintf("row %s: %s", table.Line(t.Columns[0].Text(row), 100), t.Columns[1].Text(row)))
	}
	return lines
}

func badRowsAnswer(problems journals.Problems) op.Answer {
	t := problems.Table()
	addNotes(t, fmt.Sprintf("Nothing was sent, because of %s.", table.Count(len(problems), "problem")))
	return op.Report(t, func(d op.Display) error {
		writeList(d, problemLines(problems))
		_, err := fmt.Fprintln(d.Out, guard.Say(t.Notes...))
		return err
	})
}

// notSent says what else the sheet has than the journals in a question.
func notSent(standings journals.Standings) (notes []string) {
	if posted := standings.In(journals.InBooks); len(posted) > 0 {
		notes = append(notes, fmt.Sprintf("Already posted, and not sent again: %s.", posted.Count()))
	}
	if changed := standings.In(journals.Changed, journals.Withheld); len(changed) > 0 {
		notes = append(notes, fmt.Sprintf("Changed since they were posted, and not sent: %s.", changed.Count()))
	}
	return notes
}

func stoppedAt(one journals.Standing, said []string) string {
	return fmt.Sprintf("Sending stopped at %s: %s", one.Label(), table.Line(strings.TrimSpace(strings.Join(said, " ")), journalLineWidth))
}

func (t *journalsTask) previewAnswer(standings journals.Standings, denials journals.Problems) op.Answer {
	missing := standings.In(journals.Missing)
	lines := missing.LineTable()
	addNotes(lines, slices.Concat(missing.ControlTotals(), notSent(standings), t.notes)...)
	for _, denial := range problemLines(denials) {
		addNotes(lines, "This would be denied, for "+denial)
	}
	addNotes(lines, fmt.Sprintf("A preview of %s; nothing was sent.", missing.Count()))
	return op.Table{Table: lines}
}

func handOverAnswer(missing journals.Standings, calls []guard.Call) op.Answer {
	var needs []run.Need
	for at, call := range calls[:min(len(calls), listedJournals)] {
		needs = append(needs, run.Need{Call: call, For: missing[at].Label()})
	}
	return op.Calls(needs, "The user has approved these calls, once each, for 15 minutes. Make them in this order with exactly these arguments, "+
		"and stop at the first that fails. Then run the same command again: it reads the journals back, and lists any that are still to send.")
}

// tie holds the sheet against what was read back. An agent is shown only the journals that do not tie.
func (t *journalsTask) tie(ctx context.Context, standings journals.Standings) (op.Answer, error) {
	for at, one := range standings {
		if slices.ContainsFunc(t.inFlight, func(w *writes.Write) bool { return w.ExternalID == one.ExternalID }) {
			standings[at].State = journals.InDoubt
		}
	}
	rows := standings.Table()
	saved, err := t.env.Save(ctx, results.Origin{Scope: t.account.Scope, Title: "Journals of " + t.file}, rows)
	if err != nil {
		return nil, err
	}
	untied := standings.In(journals.Missing, journals.InDoubt, journals.Changed, journals.Withheld)
	var lines []string
	for _, one := range untied {
		line := fmt.Sprintf("%s: %s", one.Label(), one.State)
		if one.Posted != nil {
			line += " since " + table.Quote(one.Posted.Name(), 60)
		}
		lines = append(lines, strings.TrimSuffix(line+"; "+one.Remark, "; "))
	}
	addNotes(rows, t.verdict(standings)...)
	return op.Shown(func(d op.Display) error {
		if d.JSON || d.Terminal {
			return op.Table{Table: rows, ID: saved.ID}.Show(d)
		}
		writeList(d, lines)
		_, err := fmt.Fprintln(d.Out, guard.Say(append(rows.Notes, "Each journal, with its number in NetSuite: "+saved.ID+".")...))
		return err
	}), op.FailedIf(len(untied) > 0 || t.faults != nil)
}

func (t *journalsTask) verdict(standings journals.Standings) []string {
	posted := standings.In(journals.InBooks)
	headline := fmt.Sprintf("The sheet ties to the books: %s read back with the same dates, accounts and amounts", posted.Count())
	if len(posted) < len(standings) {
		headline = fmt.Sprintf("The sheet does not tie to the books: %d of %d read back as the sheet has them", len(posted), len(standings))
	}
	notes := slices.Concat([]string{fmt.Sprintf("%s; %d sent now.", headline, t.sent)}, posted.ControlTotals(), t.faults)
	if pending := slices.DeleteFunc(posted, func(one journals.Standing) bool { return !one.Posted.IsPending }); len(pending) > 0 {
		notes = append(notes, fmt.Sprintf("Not in the ledger yet, as when NetSuite waits for an approval of its own: %s.", pending.Count()))
	}
	if changed := standings.In(journals.Changed); len(changed) > 0 {
		notes = append(notes, "A changed row is never posted again: correct its journal in NetSuite, or put the row back. "+
			"If it is another journal, the user can post it with `nsx journals FILE --as-new ROW`.")
	}
	switch {
	case t.inFlight != nil:
		notes = append(notes, fmt.Sprintf("The answer to write %s was lost, and NetSuite may still commit it. No journal is sent until that is known: run this again in 5 minutes.", t.inFlight[0].ID))
	case len(standings.In(journals.Missing)) > 0:
		notes = append(notes, "Running this again posts only what is missing, after a new approval.")
	}
	return append(notes, t.notes...)
}
