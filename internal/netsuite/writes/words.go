package writes

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"nsx/internal/advice"
	"nsx/internal/guard"
	"nsx/internal/table"
)

// The room that a message gives to a name and to a value, and how many things it lists.
const (
	nameWidth  = 60
	valueWidth = 160
	mostListed = 10
)

// quote cites untrusted text. Beyond what [table.Quote] does, it breaks up runs
// of blanks, which could wrap the rest to the start of a terminal's next row.
func quote(text string, width int) string {
	var out strings.Builder
	blanks := 0
	for _, r := range table.Quote(text, width) {
		blanks++
		if !unicode.IsSpace(r) && r != '\u2800' {
			blanks = 0
		}
		if blanks > 2 {
			r = '␣'
		}
		out.WriteRune(r)
	}
	return out.String()
}

// plain cites a name, in quotes unless it is a single word.
func plain(text string) string {
	if len(text) <= nameWidth && isIdentifier(strings.ReplaceAll(text, "-", "_")) {
		return text
	}
	return quote(text, nameWidth)
}

// show words a value for one line of a message, and says so if it is cut.
func (n *node) show() string {
	switch lines, isList := n.lines(); {
	case n == nil:
		return "nothing"
	case isList:
		return "(" + table.Count(len(lines), "line") + ")"
	case n.is('0') && len(n.text) <= longestNumber:
		return n.text
	case n.isScalar():
		text := quote(n.text, valueWidth)
		if _, isNumber := n.numberText(); isNumber {
			text = quote(strings.TrimSpace(n.text), 0)
		}
		if !n.is('"') {
			text = table.Line(n.text, valueWidth)
		}
		if strings.HasSuffix(strings.TrimSuffix(text, `"`), "…") {
			text += fmt.Sprintf(" (cut from %s)", table.Count(utf8.RuneCountInString(n.text), "character"))
		}
		return text
	}
	if len(n.names) > 0 && !n.isReference() {
		return "(" + table.Count(len(n.names), "field") + ")"
	}
	var parts []string
	for _, name := range n.names {
		if name != "links" {
			parts = append(parts, name+": "+n.get(name).show())
		}
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// listed joins phrases that are safe for a line already, and counts those past most.
func listed(phrases []string, separator string, most int) string {
	if len(phrases) > most {
		return fmt.Sprintf("%s%sand %d more", strings.Join(phrases[:most], separator), separator, len(phrases)-most)
	}
	return strings.Join(phrases, separator)
}

// plainTool is [plain] for a tool, whose prefix may end in a dot.
func plainTool(name string) string {
	if word := strings.ReplaceAll(name, ".", "_"); plain(word) == word {
		return name
	}
	return plain(name)
}

// howToPreview is the step that every write begins with, in the terms of the agent's client.
func howToPreview(call guard.Call) string {
	preview := advice.Suggest("preview").With("tool", call.Name()).With("input", "INPUT").With("connector", call.Connector)
	return fmt.Sprintf("use %s, where INPUT is this call's input as JSON", call.Wording.Of(preview))
}

// howToSettle is the way out where no look-up can tell how a write ended.
func howToSettle(id string) string {
	return fmt.Sprintf("ask the user to check in NetSuite and to close it at a terminal with `nsx writes settle %s done` (or `refused`)", id)
}

// isMasked reports whether a policy has taken something out of a value.
func isMasked(n *node) bool { return n.is('"') && strings.Contains(n.text, "[REDACTED]") }
