package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

const readableFormats = "download the same data as CSV, xlsx, OFX, CAMT.053, MT940 or BAI2"

func notATable(what string) error { return fmt.Errorf("this is %s; %s", what, readableFormats) }

// refuseBinary names the files that people take for a statement, and that hold no text.
func refuseBinary(data []byte) error {
	starts := func(signatures ...string) bool {
		return slices.ContainsFunc(signatures, func(signature string) bool { return bytes.HasPrefix(data, []byte(signature)) })
	}
	switch {
	case starts("\xD0\xCF\x11\xE0"):
		return errors.New("this is an old .xls or a workbook with a password; save it as a plain .xlsx or as CSV")
	case starts("%PDF"):
		return notATable("a PDF")
	case starts("\x89PNG", "\xFF\xD8\xFF", "GIF8"):
		return notATable("a picture")
	case starts("\x1F\x8B", "7z\xBC\xAF", "Rar!"):
		return errors.New("this is an archive; unpack it, and import the file inside")
	}
	return nil
}

// refuseOtherText names the formats whose lines would otherwise pass for rows.
func refuseOtherText(text string) error {
	const headBytes = 1024
	text = strings.TrimSpace(text)
	head := strings.ToLower(text[:min(len(text), headBytes)])
	firstLine, _, _ := strings.Cut(text, "\n")
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(head, prefix) })
	}
	isMarkup := starts("<?", "<!") || starts("<") && (strings.Contains(head, "</") || strings.Contains(head, "xmlns"))
	switch {
	case 20*strings.Count(head, "\x00") > len(head):
		return errors.New("this is not text, or it is UTF-16 with no byte-order mark; if so, use --encoding utf-16le")
	case starts("mime-version:"), starts("<") && (strings.Contains(head, "<html") || strings.Contains(head, "<table")):
		return errors.New("this is a web page, whatever its name; if it shows a table, open it in a spreadsheet and save it as .xlsx or CSV")
	case isMarkup:
		return notATable("XML of a kind that nsx does not read")
	case starts("{", "[") && (gjson.Valid(text) || gjson.Valid(firstLine)), starts(`{"`, `[{`, "{\n", "[\n"):
		return notATable("JSON")
	case starts("!type:", "!account", "!option:"):
		return notATable("QIF, which nsx does not read")
	case starts("!trns", "!hdr", "!accnt"):
		return notATable("IIF, which nsx does not read")
	case starts("{1:", ":20:"):
		return notATable("a SWIFT message, but no MT940 statement")
	case starts("una:", "unb+", "isa*"):
		return notATable("an EDI message")
	case starts(`{\rtf`):
		return notATable("a text document")
	}
	return nil
}

// refuseProse stops lines of text from becoming a table, unless the user has said how to read them.
func (b body) refuseProse(options Options) error {
	if !b.delimited || options.Delimiter != 0 || options.HeaderRow > 0 || options.NoHeader {
		return nil
	}
	sample := b.rows[:min(len(b.rows), headerSearchRows)]
	valued, ragged, lines := 0, 0, 0
	for _, r := range sample {
		if !r.allLabels() {
			valued++
		}
		if r.width != b.header.width {
			ragged++
		}
		if isLineOfText(r.at(0).text) {
			lines++
		}
	}
	const longestName = 6
	isSentence := func(c cell) bool {
		words := len(strings.Fields(c.text))
		return words > longestName || words > 2 && strings.HasSuffix(c.text, ".")
	}
	isProse := false
	switch {
	case len(b.names) == 1:
		isProse = len(sample) == 0 || 2*valued <= len(sample) && (2*lines >= len(sample) || isLineOfText(b.names[0]))
	case 2*valued <= len(sample):
		isProse = 3*ragged > len(sample) || valued == 0 && len(b.names) <= 3 && slices.ContainsFunc(b.header.cells, isSentence)
	}
	if isProse {
		return errors.New("this is text, not rows under column names; if it is a table, use --delimiter or --header-row, or else " + readableFormats)
	}
	return nil
}

// isLineOfText tells a sentence, a record of fixed width or a line of code from a name or an id.
func isLineOfText(text string) bool {
	const mostWords, longest = 5, 60
	words := strings.Fields(text)
	hasFigure := len(words) > 1 && slices.ContainsFunc(words, func(word string) bool { return strings.ContainsAny(word, ".,/-") && isValue(cell{text: word}) })
	startsWithMark := strings.IndexFunc(text, func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) }) == 0
	return len(words) > mostWords || len(text) > longest || hasFigure || startsWithMark ||
		strings.Contains(text, "  ") || strings.Contains(text, ": ") || strings.ContainsAny(text, "={}<>")
}
