package catalog

import (
	"fmt"

	"nsx/internal/advice"
)

// HowToLookUp says how to search a list.
func (c Cache) HowToLookUp(key Key) string {
	section := string(key.Section)
	switch key.Section {
	case Reports, Searches, Tables:
		return c.wording.Of(advice.Suggest(section+" search").With("words", "WORDS"))
	case Fields, RecordFields:
		return c.wording.Of(advice.Suggest("fields").With("what", section).With("table", key.shortSubject()).With("record", key.Section == RecordFields))
	case Subsidiaries, BaseCurrencies:
		return c.wording.Of(advice.Suggest("subsidiaries"))
	case Session:
		return c.wording.Of(advice.Suggest("profile"))
	case BookDetails:
		return c.HowToLookUp(Key{Section: Books})
	case Periods, Accounts:
		return c.wording.Of(advice.Suggest(section))
	}
	return c.wording.Of(advice.Suggest("cache show").With("what", section))
}

// HowToPlan says how to list the calls that are still to make.
func (c Cache) HowToPlan() string { return c.wording.Of(advice.Suggest("cache plan")) }

// HowToClear says how to forget a list.
func (c Cache) HowToClear(key Key) string {
	return c.wording.Of(advice.Suggest("cache clear").With("section", key.Section).With("table", key.shortSubject()))
}

// HowToFetch says how to fetch a list: by its call where that is short, else through the plan.
func (c Cache) HowToFetch(key Key) string {
	switch call := (role{prefix: c.prefix}).call(key); {
	case key.Section.isQueried():
		return "make the call that " + c.wording.Of(advice.Suggest("cache plan").With("section", key.Section)) + " prints"
	case key.Subject == "":
		return "call " + call.Name() + " with no arguments"
	default:
		return fmt.Sprintf("call %s with %s", call.Name(), call.Input)
	}
}

// HowToRetry says how to have the plan ask again for a list that was refused.
func (c Cache) HowToRetry(key Key) string {
	if key.Section.isQueried() {
		return fmt.Sprintf("%s, then make the calls that %s prints", c.HowToFetch(Key{Section: Tables}), c.HowToPlan())
	}
	return c.HowToFetch(key)
}

// shortSubject bounds the name, which an agent or an error message gave.
func (k Key) shortSubject() string { return fmt.Sprintf("%.60s", k.Subject) }
