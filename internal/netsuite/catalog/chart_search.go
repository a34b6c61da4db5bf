package catalog

import (
	"slices"
	"strings"

	"nsx/internal/netsuite/model"
)

// searchAccounts takes words as numbers, types or a whole name before it tries
// synonyms, which suit reports better: they lead from "retained earnings" to every asset.
func (l List) searchAccounts(words string, most int) Matches {
	accounts := l.Entries()
	found := byNumber(accounts, words)
	if len(found) == 0 {
		found = byTypeOrName(accounts, words)
	}
	if len(found) == 0 {
		return l.rank(words, most)
	}
	return Matches{Best: found[:min(most, len(found))], Count: len(found)}
}

// byTypeOrName returns the accounts with just that name and those of that type,
// and if there are any, also those that have the words in their full names.
func byTypeOrName(accounts []Entry, words string) []Entry {
	spaced := func(text string) string { return " " + strings.Join(wordsOf(strings.ToLower(text)), " ") + " " }
	phrase, types := spaced(words), model.AccountTypesNamed(words)
	var named, retired, typed, mentioning []Entry
	for _, account := range accounts {
		switch isNamed := spaced(account.Name) == phrase; {
		case isNamed && account.Is(Inactive):
			retired = append(retired, account)
		case isNamed:
			named = append(named, account)
		case slices.Contains(types, AccountType(account.Type)):
			typed = append(typed, account)
		case strings.Contains(spaced(account.attribute("full_name")), phrase):
			mentioning = append(mentioning, account)
		}
	}
	if len(named)+len(retired)+len(typed) == 0 {
		return nil
	}
	return slices.Concat(named, retired, typed, mentioning)
}

// byNumber returns the accounts that words such as "6100", "61xx", "4000, 4100",
// "6000-6999" or "id 212" name, and none for other words.
func byNumber(accounts []Entry, words string) []Entry {
	where := func(wanted func(id, number string) bool) []Entry {
		return slices.DeleteFunc(slices.Clone(accounts), func(e Entry) bool { return !wanted(e.ID, strings.ToLower(e.attribute("acctnumber"))) })
	}
	words = strings.ToLower(strings.TrimSpace(words))
	if wanted, ok := strings.CutPrefix(words, "id"); ok && isNumbered(strings.TrimLeft(wanted, " :=")) {
		return where(func(id, _ string) bool { return id == strings.TrimLeft(wanted, " :=") })
	}
	// A number may have a dash in it, so that reading comes before a range's.
	if found := where(func(_, number string) bool { return numberStarts(number, words) }); len(found) > 0 && isNumbered(words) {
		return found
	}
	for _, between := range []string{" to ", "..", "–", "-"} {
		first, last, _ := strings.Cut(words, between)
		first, last = strings.TrimSpace(first), strings.TrimSpace(last)
		if isNumbered(first) && isNumbered(last) {
			return where(func(_, number string) bool { return numberedBetween(number, first, last) })
		}
	}
	several := strings.Fields(strings.ReplaceAll(words, ",", " "))
	if slices.ContainsFunc(several, func(word string) bool { return !isNumbered(word) }) {
		return nil
	}
	return where(func(_, number string) bool {
		return slices.ContainsFunc(several, func(word string) bool { return numberStarts(number, word) })
	})
}

func isNumbered(word string) bool {
	digits, _ := cutDigits(word)
	return digits != "" && !strings.Contains(word, " ")
}

func numberStarts(number, word string) bool {
	return strings.HasPrefix(number, strings.TrimRight(word, "x*"))
}
