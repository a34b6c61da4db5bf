package table

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// nameWidth is the room that a message gives to a name or a value.
const nameWidth = 60

// Line makes untrusted text safe inside a line. Line breaks, control, bidi and
// invisible characters are escaped, and so is the tag that opens nsx's own
// lines. Text longer than width characters ends in "…"; width 0 keeps it all.
func Line(text string, width int) string { return escape(text, width, false) }

// Quote is [Line] in double quotes: the way to cite untrusted text in a message.
func Quote(text string, width int) string { return `"` + escape(text, width, true) + `"` }

// Cell is [Line] for text that cannot be misread, and [Quote] for any other.
func Cell(text string, width int) string {
	plain := escape(text, width, false)
	if strings.Count(plain, `\`) > strings.Count(text[:min(len(text), len(plain))], `\`) ||
		plain == NotAvailable || plain != strings.TrimSpace(plain) || strings.Contains(plain, "  ") ||
		strings.HasPrefix(plain, `"`) || strings.HasPrefix(plain, "[") {
		return Quote(text, width)
	}
	return plain
}

// List joins untrusted names for a message. It shows the first few and counts the rest.
func List(names []string, most int) string {
	var shown []string
	for _, name := range names[:min(len(names), most)] {
		shown = append(shown, Cell(name, nameWidth))
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-most)
	}
	return strings.Join(shown, ", ")
}

func escape(text string, width int, quoted bool) string {
	var out strings.Builder
	used, fits := 0, 0
	for i, r := range text {
		piece, size := string(r), 1
		switch {
		case r == '[' && opensTag(text[i+1:]):
			piece = `\u005b`
		case quoted && (r == '"' || r == '\\'):
			piece = `\` + piece
		case r < ' ' || r > '~' && isHidden(r):
			ascii := strconv.QuoteRuneToASCII(r)
			piece = ascii[1 : len(ascii)-1]
		}
		if piece[0] == '\\' {
			size = len(piece)
		}
		used += size
		if width > 0 && used > width {
			return out.String()[:fits] + "…"
		}
		out.WriteString(piece)
		if used < width {
			fits = out.Len()
		}
	}
	return out.String()
}

func opensTag(text string) bool {
	const name = "nsx"
	text = strings.TrimPrefix(text, " ")
	return len(text) >= len(name) && strings.EqualFold(text[:len(name)], name)
}

func isHidden(r rune) bool {
	return !unicode.IsGraphic(r) || unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// screenWidth returns the columns that safe text takes in a terminal.
func screenWidth(text string) int {
	for i := range len(text) {
		if text[i] > '~' {
			return uniseg.StringWidth(text)
		}
	}
	return len(text)
}
