package catalog

import (
	"fmt"
	"strings"

	"nsx/internal/guard"
	"nsx/internal/results"
)

// Voice words the ways into the cache for one reader: as commands, or for a
// client without a shell as calls to the gateway's look-up tool.
type Voice struct {
	NoShell bool
	// Prefix is what an aggregator puts before the connector's tools.
	Prefix string
}

// VoiceOf returns the voice for whoever made a request.
func VoiceOf(request *guard.Request) Voice {
	return Voice{NoShell: request.NoShell, Prefix: request.Prefix}
}

// Say returns the command, or the tool with these arguments, given as names and values in turn.
func (v Voice) Say(command string, arguments ...string) string {
	if !v.NoShell {
		return "`nsx " + command + "`"
	}
	var members []string
	for i := 0; i < len(arguments); i += 2 {
		if arguments[i+1] != "" {
			members = append(members, strings.Trim(string(guard.Args{}.WithText(arguments[i], arguments[i+1]).JSON()), "{}"))
		}
	}
	return "nsx_lookup {" + strings.Join(members, ",") + "}"
}

// LookUp says how to search a list.
func (v Voice) LookUp(key Key) string {
	section := string(key.Section)
	switch key.Section {
	case Reports, Searches, Tables:
		return v.Say(section+" search WORDS", "what", section, "words", "…")
	case Fields:
		return v.Say("fields "+subjectWord(key)+" [WORDS]", "what", section, "table", key.Subject)
	case RecordFields:
		return v.Say("fields --record "+subjectWord(key)+" [WORDS]", "what", section, "table", key.Subject)
	case Subsidiaries, BaseCurrencies:
		return v.Say("subsidiaries", "what", "subsidiaries")
	case Session:
		return v.Say("profile", "what", "profile")
	case BookDetails:
		return v.LookUp(Key{Section: Books})
	case Periods, Accounts:
		return v.Say(section, "what", section)
	}
	return v.Say("cache show "+section, "what", section)
}

// Plan says how to list the calls that are still to make.
func (v Voice) Plan() string { return v.Say("cache plan", "what", "plan") }

// Clear says how to forget a list.
func (v Voice) Clear(key Key) string {
	command := strings.TrimSpace(fmt.Sprintf("cache clear %s %s", key.Section, subjectWord(key)))
	return v.Say(command, "what", "clear", "section", string(key.Section), "table", key.Subject)
}

// Fetch says how to fetch a list: by its call where that is short, else through the plan.
func (v Voice) Fetch(key Key) string {
	section := string(key.Section)
	switch call := (role{prefix: v.Prefix}).call(key); {
	case key.Section.isQueried():
		return "make the call that " + v.Say("cache plan "+section, "what", "plan", "section", section) + " prints"
	case key.Subject == "":
		return "call " + call.Name() + " with no arguments"
	default:
		return fmt.Sprintf("call %s with %s", call.Name(), call.Input)
	}
}

// Retry says how to have the plan ask again for a list that was refused.
func (v Voice) Retry(key Key) string {
	if key.Section.isQueried() {
		return fmt.Sprintf("%s, then make the calls that %s prints", v.Fetch(Key{Section: Tables}), v.Plan())
	}
	return v.Fetch(key)
}

// subjectWord keeps the name, which an agent or an error message gave, to one word of a command.
func subjectWord(key Key) string {
	const longest = 60
	if key.Subject == "" {
		return ""
	}
	return results.ShellWord(fmt.Sprintf("%.*s", longest, key.Subject))
}
