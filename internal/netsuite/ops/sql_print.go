package ops

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"nsx/internal/netsuite/rules"
	"nsx/internal/op"
	"nsx/internal/suiteql"
	"nsx/internal/table"
)

// excerptReach is how many bytes of a long line are shown on each side of a finding's start.
const excerptReach = 70

func printSQLFindings(d op.Display, query checkedQuery) {
	for _, f := range query.Findings {
		fmt.Fprintf(d.Out, "%s:%d:%d: ", table.Line(query.input.name, 0), f.Line, f.Column)
		printInColourOf(d, f.Action, string(f.Action))
		fmt.Fprintf(d.Out, " %s\n", f.Rule)
		if line, indent, width := excerpt(query.input.text, f.Span); strings.TrimSpace(line) != "" {
			fmt.Fprintf(d.Out, "    %s\n    %s", line, strings.Repeat(" ", indent))
			printInColourOf(d, f.Action, strings.Repeat("^", width))
			fmt.Fprintln(d.Out)
		}
		fmt.Fprintf(d.Out, "  %s\n\n", f.Message)
	}
}

func printSQLVerdict(d op.Display, query checkedQuery) {
	report := query.Report
	fmt.Fprintf(d.Out, "%s: ", table.Line(query.input.name, 0))
	printInColourOf(d, report.Verdict, string(report.Verdict))
	if report.Overridden != nil {
		fmt.Fprint(d.Out, "; [nolint] lifted ", strings.Join(report.Overridden, ", "))
	}
	fmt.Fprintln(d.Out)
	if report.Fixed != "" {
		fmt.Fprintln(d.Out, "Corrected query:")
		for line := range strings.Lines(report.Fixed) {
			fmt.Fprintf(d.Out, "    %s\n", printable(strings.TrimRight(line, "\r\n")))
		}
	}
}

// excerpt returns the line that a span starts on, and the columns of the screen that the span covers in it.
func excerpt(text string, at suiteql.Span) (line string, indent, width int) {
	before := text[strings.LastIndexAny(text[:at.Start], "\r\n")+1 : at.Start]
	after := text[at.Start:]
	if end := strings.IndexAny(after, "\r\n"); end >= 0 {
		after = after[:end]
	}
	if len(before) > excerptReach {
		before = "…" + before[len(before)-excerptReach:]
	}
	if len(after) > excerptReach {
		after = after[:excerptReach] + "…"
	}
	marked := after[:min(len(after), at.End-at.Start)]
	return printable(before + after), uniseg.StringWidth(printable(before)), max(1, uniseg.StringWidth(printable(marked)))
}

// printable keeps a query's text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, strings.ToValidUTF8(text, ""))
}

func printInColourOf(d op.Display, action rules.Action, text string) {
	if d.Paint == nil {
		fmt.Fprint(d.Out, text)
		return
	}
	d.Paint(d.Out, map[rules.Action]op.Colour{rules.Deny: op.Red, rules.Warn: op.Yellow, rules.Allow: op.Green}[action], text)
}
