package ledger

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode"

	"nsx/internal/netsuite/ledger/resolve"
	"nsx/internal/table"
)

// numbered resolves a condition on documents, by their numbers or their internal ids.
func (l *Ledger) numbered(ctx context.Context, c resolve.Condition) (resolve.Filter, error) {
	var tests []string
	for _, value := range c.Values {
		for _, words := range resolve.Readings(value) {
			if resolve.IsID(words) {
				tests = append(tests, oneOf("t.id", []string{resolve.SearchFor(words).ID}))
			} else if isDocumentNumber(words) {
				tests = append(tests, fmt.Sprintf("UPPER(t.tranid) = '%[1]s' OR UPPER(t.transactionnumber) = '%[1]s'", strings.ToUpper(words)))
			}
		}
	}
	read := l.ask(query{
		purpose: "document numbers", tables: []string{"transaction"}, from: "transaction t", where: []string{"(" + anyOf(tests...) + ")"},
		keys: []field{{"t.id", "id"}, {"t.tranid", "tranid"}, {"t.transactionnumber", "transactionnumber"}, {"t.type", "type"}, {"BUILTIN.DF(t.entity)", "party"}},
	})
	if err := l.fetch(ctx); err != nil {
		return resolve.Filter{}, err
	}
	if read.err != nil {
		return resolve.Filter{}, read.err
	}
	matching := func(words string) (choices []resolve.Choice) {
		for row := range read.records {
			number := cmp.Or(row.text("tranid"), row.text("transactionnumber"))
			isMeant := strings.EqualFold(words, number) || strings.EqualFold(words, row.text("transactionnumber"))
			if isMeant || resolve.IsID(words) && resolve.SearchFor(words).ID == row.text("id") {
				meaning := strings.TrimSpace(typeTitle(row.text("type")) + " " + number + " " + row.text("party"))
				choices = append(choices, resolve.Choice{Words: "id " + row.text("id"), Meaning: meaning})
			}
		}
		return choices
	}
	return c.Filter(func(words string) bool { return matching(words) != nil }, func(words string) (resolve.Value, error) {
		found, quoted := matching(words), table.Quote(words, nameWidth)
		switch len(found) {
		case 0:
			return resolve.Value{}, &resolve.Error{Problem: "no document has the number " + quoted, Hint: `Give its whole number, or its internal id as in "id 12"`}
		case 1:
			return resolve.Value{Name: words, IDs: []string{strings.TrimPrefix(found[0].Words, "id ")}}, nil
		}
		return resolve.Value{}, &resolve.Error{Problem: "several documents have the number " + quoted, Choices: found}
	})
}

// isDocumentNumber allows only what can stand in a query's string as it is.
func isDocumentNumber(words string) bool {
	return words != "" && !strings.ContainsFunc(words, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" -_./#:", r)
	})
}
