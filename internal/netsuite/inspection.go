package netsuite

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"nsx/internal/guard"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/table"
)

// inspection gathers what is wrong with a call to a report, a saved search or
// a record. It repairs what is certain, so that later checks see the repair.
type inspection struct {
	args  guard.Args
	cache catalog.Cache
	// load reads one list of the cache. A list that cannot be read is empty, and err says why.
	load func(catalog.Key) catalog.List
	err  error

	repairs, warnings, faults, rules []string
}

// citedWidth is the most characters of the agent's or the account's text in a message.
const citedWidth = 60

func cite(text string) string { return table.Quote(text, citedWidth) }

func inspect(ctx context.Context, request *guard.Request, args guard.Args) *inspection {
	in := &inspection{args: maps.Clone(args), cache: catalog.For(request)}
	in.load = func(key catalog.Key) catalog.List {
		list, err := catalog.For(request).Get(ctx, key)
		if err != nil {
			in.err = err
		}
		return list
	}
	return in
}

func (in *inspection) section(section catalog.Section) catalog.List {
	return in.load(catalog.Key{Section: section})
}

// given reports whether an argument has a value. Agents send "" for none.
func (in *inspection) given(name string) bool {
	return in.args.Has(name) && (in.args[name].Kind() != '"' || in.text(name) != "")
}

func (in *inspection) text(name string) string { return strings.TrimSpace(in.args.Text(name)) }

func (in *inspection) fired(rule string) {
	if !slices.Contains(in.rules, rule) {
		in.rules = append(in.rules, rule)
	}
}

func (in *inspection) warn(rule, format string, args ...any) {
	in.fired(rule)
	in.warnings = append(in.warnings, fmt.Sprintf("Warning (%s): ", rule)+fmt.Sprintf(format, args...))
}

func (in *inspection) deny(rule, format string, args ...any) {
	in.fired(rule)
	in.faults = append(in.faults, fmt.Sprintf(format, args...))
}

// denyBy denies on the word of a list if that is fresh, and otherwise warns.
func (in *inspection) denyBy(list catalog.List, rule, format string, args ...any) {
	if list.Fresh() {
		in.deny(rule, format, args...)
		return
	}
	in.warn(rule, "%s The cached %s that say so are stale.", fmt.Sprintf(format, args...), list.Noun())
}

// repair takes the arguments with one changed, unless it is as it was.
func (in *inspection) repair(name string, repaired guard.Args, why string) {
	was := string(in.args[name])
	if in.args[name].Kind() == repaired[name].Kind() && in.args.Text(name) == repaired.Text(name) {
		return
	}
	in.fired("repaired-argument")
	change := fmt.Sprintf("Changed %s from %s to", name, table.Line(was, citedWidth))
	if was == "" {
		change = "Added " + name
	}
	in.repairs = append(in.repairs, fmt.Sprintf("%s %s: %s.", change, table.Line(string(repaired[name]), citedWidth), why))
	in.args = repaired
}

func (in *inspection) repairText(name, text, why string) {
	in.repair(name, in.args.WithText(name, text), why)
}

// respell renames an argument that differs from a real one only in case or
// underscores, and warns of any other, which the connector would ignore.
func (in *inspection) respell(names ...string) {
	var unknown []string
	for _, given := range slices.Sorted(maps.Keys(in.args)) {
		if slices.Contains(names, given) || given == "description" {
			continue
		}
		at := slices.IndexFunc(names, func(name string) bool { return catalog.Fold(name) == catalog.Fold(given) })
		if at < 0 || in.args.Has(names[at]) {
			unknown = append(unknown, given)
			continue
		}
		in.args[names[at]] = in.args[given]
		delete(in.args, given)
		in.fired("repaired-argument")
		in.repairs = append(in.repairs, fmt.Sprintf("Renamed the argument %s to %s.", cite(given), names[at]))
	}
	if unknown != nil {
		const listed = 5
		in.warn("unknown-argument", "NetSuite may ignore %s: the tool takes %s.", table.List(unknown, listed), strings.Join(names, ", "))
	}
}

func (in *inspection) require(name, kind string) bool {
	if !in.given(name) {
		in.deny("missing-argument", "%s (%s) is required.", name, kind)
	}
	return in.given(name)
}

// wantNumber turns "2" into 2, and reports whether the argument is now a whole number.
func (in *inspection) wantNumber(name string) bool {
	number, ok := in.args.Int(name)
	if ok && in.args[name].Kind() == '"' {
		in.repair(name, in.args.WithInt(name, number), "the tool takes a number")
	}
	return ok
}

// wantText turns 2 into "2" and trims it, and reports whether the argument is now a string.
func (in *inspection) wantText(name string) bool {
	if in.text(name) == "" {
		in.deny("argument-type", "%s must be a string.", name)
		return false
	}
	in.repairText(name, in.text(name), "the tool takes a plain string")
	return true
}

// suggest names the entries nearest to some words, or else the first few.
func (in *inspection) suggest(list catalog.List, words string) string {
	const listed = 6
	hits := list.Search(words, listed).Best
	if len(hits) == 0 && list.Count <= listed {
		hits = list.Entries()
	}
	var named []string
	for _, hit := range hits {
		named = append(named, table.Cell(hit.ID, citedWidth)+" "+cite(hit.Name))
	}
	switch {
	case !list.Cached():
		return fmt.Sprintf("For the ids, %s.", in.cache.HowToFetch(list.Key))
	case named == nil:
		return fmt.Sprintf("Find one with %s.", in.cache.HowToLookUp(list.Key))
	}
	return fmt.Sprintf("Choose from %s, or see %s.", strings.Join(named, ", "), in.cache.HowToLookUp(list.Key))
}

func (in *inspection) decision() (guard.Decision, error) {
	decision := guard.Decision{Rules: in.rules, Notes: slices.Concat(in.repairs, in.warnings)}
	switch {
	case in.faults != nil:
		decision.Verdict, decision.Notes = guard.Deny, in.warnings
		decision.Reason = "Denied, and nothing was sent. " + strings.Join(in.faults, " ")
	case in.repairs != nil:
		decision.Input = in.args.JSON()
	}
	return decision, in.err
}
