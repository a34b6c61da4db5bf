package workbook

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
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
		return strings.Contains(sentence, "`") || strings.Contains(sentence, "fresh reads it again")
	})
	return strings.TrimSpace(strings.Join(sentences, ""))
}
