package workbook

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nsx/internal/results"
)

func capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// headingOf turns a column's name into words: variance_pct is "Variance %", and days_1_30 "1–30 days".
func headingOf(name string) string {
	if days, ok := strings.CutPrefix(name, "days_"); ok && strings.Trim(days, "0123456789_") == "" {
		return strings.ReplaceAll(days, "_", "–") + " days"
	}
	if name == "over_90" {
		return "Over 90 days"
	}
	if stem, ok := strings.CutSuffix(name, percentSuffix); ok {
		name = stem + " %"
	}
	if name == "id" {
		return "ID"
	}
	return capital(strings.ReplaceAll(name, "_", " "))
}

// forReader drops the sentences that tell the user of nsx what to run, which a workbook's reader cannot.
func forReader(text string) string {
	sentences := slices.DeleteFunc(strings.SplitAfter(text, ". "), func(sentence string) bool {
		return strings.Contains(sentence, "`") || strings.Contains(sentence, "fresh reads it again") || strings.Contains(sentence, "run it again")
	})
	return strings.TrimSpace(strings.Join(sentences, ""))
}

// citesResult is true of a note that points to another saved result, which a workbook's reader lacks.
func citesResult(note string) bool {
	return slices.ContainsFunc(strings.Fields(note), func(word string) bool { return results.IsID(strings.Trim(word, "().,:;")) })
}

// withoutScope shortens "Cash | UK | GBP is not reconciled" to "it is not reconciled", since the caption has the scope.
func withoutScope(text string) string {
	subject, rest, hasVerb := strings.Cut(text, " is ")
	first, _, hasScope := strings.Cut(subject, " | ")
	if !hasVerb || !hasScope {
		return text
	}
	if at := strings.LastIndex(first, ": "); at >= 0 {
		return first[:at] + ": it is " + rest
	}
	return "It is " + rest
}
