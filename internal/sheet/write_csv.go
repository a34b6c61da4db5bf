package sheet

import (
	"bytes"
	"encoding/csv"
	"strings"
	"unicode"
	"unicode/utf8"

	"nsx/internal/table"
)

// CSV returns a table as comma-separated UTF-8. No cell of it opens as a formula.
func CSV(t *table.Table) ([]byte, error) {
	var out bytes.Buffer
	writer := csv.NewWriter(&out)
	fields := t.Names()
	for i, name := range fields {
		fields[i] = asText(name)
	}
	_ = writer.Write(fields) // Error reports it
	for row := range t.Len() {
		for i, c := range t.Columns {
			fields[i] = c.Text(row)
			if _, isNumber := c.Number(row); !isNumber {
				fields[i] = asText(fields[i])
			}
		}
		_ = writer.Write(fields) // Error reports it
	}
	writer.Flush()
	return out.Bytes(), writer.Error()
}

// ForExcel puts a byte-order mark before CSV that needs one: without it, Excel
// takes anything past ASCII for the machine's own encoding.
func ForExcel(csv []byte) []byte {
	if utf8.RuneCount(csv) == len(csv) {
		return csv
	}
	return append([]byte("\uFEFF"), csv...)
}

func asText(text string) string {
	if startsFormula(text) {
		return "'" + text
	}
	return text
}

func startsFormula(text string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, unicode.IsSpace))
	return strings.ContainsRune("=+-@＝＋－＠", first) || strings.HasPrefix(text, "\t") || strings.HasPrefix(text, "\r")
}
