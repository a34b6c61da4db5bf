package tour

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/mitchellh/go-wordwrap"
	"github.com/quagmt/udecimal"
)

// width is where long lines are folded.
const width = 92

// The terminal's codes for the styles in use.
const (
	bold  = "1"
	dim   = "2"
	red   = "31"
	green = "32"
	cyan  = "36"
)

// page is the tour's text, being written.
type page struct {
	strings.Builder
	colour bool
}

// WriteText tells the tour to a person.
func (t *Tour) WriteText(out io.Writer, colour bool) error {
	p := &page{colour: colour}
	p.linef("An agent asks NetSuite about Halvermoor, a sample company with %s transactions.", comma(t.Transactions))

	p.heading(`1. "How did UK revenue do against budget in Q4?" One call gives the answer and its proof.`)
	p.linef("     %s", p.styled(cyan, t.ProvedAnswer.Command)) // unfolded, so that it can be copied
	p.quote("", "│", t.ProvedAnswer.Answer)

	p.heading(`2. "What have we invoiced?" The agent's own query runs without an error, and is wrong.`)
	p.quote(cyan, " ", t.WrongTotal.Query)
	p.linef("")
	p.totals(t.WrongTotal.Totals)
	p.linef("\n   With nsx the query never leaves. The agent gets this, and sends the corrected one:")
	p.quote("", "│", t.WrongTotal.Denial)

	large := t.LargeResult
	p.heading(fmt.Sprintf(`3. "List this year's invoices." %s rows (%s characters) become a summary (%s).`,
		comma(large.Rows), comma(large.Chars), comma(utf8.RuneCountInString(large.Summary))))
	p.quote("", "│", large.Summary)

	p.heading(fmt.Sprintf(`4. "Accrue %s for advertising." Nothing is posted until you allow writes.`, money(t.RefusedWrite.Amount)))
	p.quote("", "│", t.RefusedWrite.Denial)

	p.heading("Next")
	p.linef("   %-50s %s", "nsx ledger balance-sheet --sample", p.styled(dim, "ask a question of your own"))
	p.linef("   %-50s %s", "nsx install", p.styled(dim, "guard Claude Code"))
	p.linef("   %-50s %s", "claude mcp add netsuite-sample -- nsx demo serve", p.styled(dim, "ask Claude about this company"))
	_, err := io.WriteString(out, p.String())
	return err
}

func (p *page) linef(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *page) styled(style, text string) string {
	if !p.colour || style == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (p *page) heading(text string) { p.linef("\n%s", p.styled(bold, text)) }

// quote sets text behind a margin, folding its long lines.
func (p *page) quote(style, margin, text string) {
	const indent = 5
	for line := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
		for folded := range strings.SplitSeq(fold(line, width-indent), "\n") {
			p.linef("%s", strings.TrimRight("   "+p.styled(dim, margin)+" "+p.styled(style, folded), " "))
		}
	}
}

// fold breaks a line between words, but not inside a `command`.
func fold(line string, limit uint) string {
	const noBreak = "\u00a0"
	parts := strings.Split(line, "`")
	for i := 1; i < len(parts); i += 2 {
		parts[i] = strings.ReplaceAll(parts[i], " ", noBreak)
	}
	return strings.ReplaceAll(wordwrap.WrapString(strings.Join(parts, "`"), limit), noBreak, " ")
}

func (p *page) totals(totals []Total) {
	cell := func(text string) string { return fmt.Sprintf("%16s", text) }
	p.linef("        %s", p.styled(dim, cell("without nsx")+cell("with nsx")+cell("in the books")))
	for _, t := range totals {
		p.linef("     %s%s%s%s", t.Currency, p.styled(red, cell(money(t.Unguarded))), p.styled(green, cell(money(t.Guarded))), cell(money(t.Books)))
	}
}

func comma(number int) string { return humanize.Comma(int64(number)) }

func money(amount udecimal.Decimal) string {
	return humanize.FormatFloat("#,###.##", amount.InexactFloat64())
}
