package netsuite

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/table"
)

// accountBrief returns what the cache knows of an account, in at most room
// characters. The subsidiaries get what the other lines leave. A gateway fetches
// what a look-up needs, so its client is not told what the cache lacks.
func accountBrief(ctx context.Context, request *guard.Request, isGateway bool, room int) ([]string, error) {
	cache := catalog.For(request)
	status, err := cache.Status(ctx)
	if err != nil {
		return nil, err
	}
	lookUp := "For anything else, look up " + cache.HowToLookUp(catalog.Key{Section: catalog.Reports}) + ", or searches, tables, accounts, fields or profile."
	switch isEmpty := !slices.ContainsFunc(status, catalog.Standing.Cached); {
	case isEmpty && isGateway:
		return nil, nil // the tool list has the look-ups
	case isEmpty:
		return []string{fmt.Sprintf("Nothing is cached about the account yet. Before you write SuiteQL, make the calls that %s prints.", cache.HowToPlan())}, nil
	}
	due := ""
	if !isGateway {
		due = dueLine(status, cache)
	}
	profile, err := cache.Profile(ctx)
	if err != nil {
		return nil, err
	}
	var lines []string
	for _, line := range []string{
		lookUp, limitsLine(status), due,
		calendarLine(profile.Calendar, cache), booksLine(profile), identityLine(profile.Identity),
	} {
		// Of lines that do not all fit, the subsidiaries' count is the last to go.
		const keptForSubsidiaries = 80
		if line != "" && len(line)+1 <= room-keptForSubsidiaries {
			lines, room = append(lines, line), room-utf8.RuneCountInString(line)-1
		}
	}
	if line := subsidiariesLine(profile.Subsidiaries, room); line != "" {
		lines = append(lines, line)
	}
	return lines, nil
}

func dueLine(status []catalog.Standing, cache catalog.Cache) string {
	var stale, missing []string
	for _, standing := range status {
		switch section := standing.Section; {
		case !standing.Due():
		case standing.State == catalog.Stale:
			stale = append(stale, string(section))
		case !section.Optional() && !section.PerSubject():
			missing = append(missing, string(section))
		}
	}
	var parts []string
	if stale != nil {
		parts = append(parts, "Stale: "+strings.Join(slices.Compact(stale), ", ")+".")
	}
	if missing != nil {
		parts = append(parts, "Not cached: "+strings.Join(missing, ", ")+".")
	}
	if parts == nil {
		return ""
	}
	return fmt.Sprintf("%s %s gives the calls.", strings.Join(parts, " "), cache.HowToPlan())
}

// limitsLine names what the role lacks of the two tables that most questions need.
func limitsLine(status []catalog.Standing) string {
	var limits []string
	for _, standing := range status {
		if standing.Limit != "" && (standing.Section == catalog.Periods || standing.Section == catalog.BaseCurrencies) {
			limits = append(limits, standing.Limit)
		}
	}
	return strings.Join(limits, " ")
}

func identityLine(identity catalog.Identity) string {
	const width = 20
	if identity.AccountID == "" {
		return ""
	}
	line := "Signed in to account " + table.Quote(identity.AccountID, width)
	if identity.Environment != "" {
		line += ", " + table.Quote(identity.Environment, width)
	}
	return line + "."
}

// briefedWidth is the most characters of one of the account's names in a briefing.
const briefedWidth = 40

func calendarLine(calendar catalog.Calendar, cache catalog.Cache) string {
	const listed, width = 2, 20
	if calendar.Inferred() {
		return fmt.Sprintf("%s has periods inferred from postings; which are closed is unknown.", cache.HowToLookUp(calendar.Key))
	}
	var parts []string
	if starts := calendar.FiscalYearStarts(time.Now()); starts != nil {
		parts = append(parts, "Fiscal year from "+table.List(starts, listed)+".")
	}
	switch open := calendar.Open(); {
	case len(open) == 1:
		parts = append(parts, "Open period: "+table.Quote(open[0].Name, width)+".")
	case len(open) > 1:
		parts = append(parts, fmt.Sprintf("Open periods: %s to %s (%d).", table.Quote(open[0].Name, width), table.Quote(open[len(open)-1].Name, width), len(open)))
	case calendar.Cached():
		parts = append(parts, "No period is open.")
	}
	locked := calendar.Locked()
	for _, period := range locked[max(len(locked)-listed, 0):] {
		parts = append(parts, fmt.Sprintf("Locked in %s: %s.", table.Quote(period.Name, width), period.Locks))
	}
	return strings.Join(parts, " ")
}

func booksLine(profile catalog.Profile) string {
	const listed = 4
	var parts []string
	if count := len(profile.Books); count > 1 {
		parts = append(parts, fmt.Sprintf("%d accounting books: pin one in ledger queries.", count))
	} else if count == 1 {
		parts = append(parts, "One accounting book.")
	}
	if count := len(profile.BudgetCategories); count > 1 {
		parts = append(parts, fmt.Sprintf("%d rival budget categories: pin one.", count))
	}
	if types := profile.WithApprovals(); types != nil {
		parts = append(parts, "Approvals (inferred): "+table.List(types, listed)+".")
	}
	return strings.Join(parts, " ")
}

// subsidiariesLine names as many as fit, the consolidated views first.
func subsidiariesLine(all []catalog.Subsidiary, room int) string {
	if len(all) == 0 {
		return ""
	}
	const firstViews, currencyWidth = 2, 16
	var views, others []string
	for _, s := range all {
		named := table.Cell(s.ID, currencyWidth) + " " + table.Quote(s.Name, briefedWidth)
		if s.Currency != "" && s.Kind != catalog.Consolidated {
			named += " " + currencyOf(s, currencyWidth)
		}
		if s.Kind == catalog.Elimination && s.KindBasis == catalog.Known {
			named += " (elimination)"
		}
		if s.Kind == catalog.Consolidated && len(views) < firstViews {
			views = append(views, named)
		} else {
			others = append(others, named)
		}
	}
	names := slices.Concat(views, others)
	line, shown := "Subsidiaries:", 0
	const longestEnding = len(" and 1000000 more.")
	for ; shown < len(names) && utf8.RuneCountInString(line+names[shown])+len(" ,")+longestEnding <= room; shown++ {
		line += " " + names[shown] + ","
	}
	line = strings.TrimSuffix(line, ",")
	switch shown {
	case 0:
		return fmt.Sprintf("%s %d.", line, len(names))
	case len(names):
		return line + "."
	}
	return fmt.Sprintf("%s and %d more.", line, len(names)-shown)
}

// currencyOf leaves only a code unquoted, since a currency's name is free text.
func currencyOf(s catalog.Subsidiary, width int) string {
	name := s.Currency
	if len(name) != len("USD") || strings.ContainsFunc(name, func(r rune) bool { return r < 'A' || r > 'Z' }) {
		name = table.Quote(name, width)
	}
	if s.CurrencyBasis == catalog.Inferred {
		name += " (inferred)"
	}
	return name
}
