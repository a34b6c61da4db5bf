package results

import (
	"fmt"
	"strings"

	"nsx/internal/table"
)

// Advice words a refusal of a total over the result id, with the command that
// gives the right figure. A reader with no shell is pointed to the gateway's tool.
func Advice(id string, refusal *table.Refusal, noShell bool) string {
	return advice(id, []string{refusal.Column}, refusal, noShell)
}

// advice covers several columns that are refused alike.
func advice(id string, columns []string, refusal *table.Refusal, noShell bool) string {
	const listed = 4
	text := fmt.Sprintf("The total of %s is n/a: %s.", table.List(columns, listed), refusal.Reason)
	switch {
	case refusal.IsLocal() && noShell:
		return fmt.Sprintf("%s To get one, aggregate %s with the nsx_results tool and %s.", text, id, refusal.WayOut())
	case refusal.IsLocal():
		return fmt.Sprintf("%s Use `%s`.", text, aggregateCommand(id, columns[0], refusal))
	case refusal.Requery != "":
		return fmt.Sprintf("%s To get one, %s.", text, refusal.Requery)
	}
	return text
}

func aggregateCommand(id, column string, refusal *table.Refusal) string {
	words := []string{"nsx results agg", id}
	for _, keep := range refusal.Keep {
		words = append(words, "--where", ShellWord(keep.Column+"="+keep.Value))
	}
	for _, by := range refusal.GroupBy {
		words = append(words, "--by", ShellWord(by))
	}
	words = append(words, "--sum", ShellWord(column))
	if len(refusal.OncePer) > 0 {
		words = append(words, "--once")
	}
	return strings.Join(words, " ")
}

// ShellWord returns untrusted text as one word of a command that an agent may run.
func ShellWord(text string) string {
	const width = 200
	text = table.Line(text, width)
	if text != "" && strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789_=.-") == "" {
		return text
	}
	// A backtick would end the span that the command is cited in, and the rest would read as prose.
	return "'" + strings.NewReplacer("'", `'\''`, "`", `\x60`).Replace(text) + "'"
}
