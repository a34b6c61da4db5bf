package config

import (
	"slices"
	"strings"
)

// NoteConfirmation keeps the unconfirmed setting true after assignments. The
// account and the environment tell an approver where a write goes, so a value
// that changed with no person at a terminal is unconfirmed until one sets it.
func (f *File) NoteConfirmation(before *File, connector string, assignments []Assignment, atTerminal bool) {
	was, now := before.For(connector), f.For(connector)
	unconfirmed := now.Unconfirmed
	for _, assignment := range assignments {
		setting := assignment.Setting
		if setting.Name != accountID.Name && setting.Name != environment.Name {
			continue
		}
		if atTerminal {
			unconfirmed = slices.DeleteFunc(unconfirmed, func(name string) bool { return name == setting.Name })
		} else if setting.Text(was) != setting.Text(now) {
			unconfirmed = append(unconfirmed, setting.Name)
		}
	}
	// The defaults claim nothing: they share no data, and assume production.
	isDefault := now.AccountID == "" && f.Source(connector, environment.Name) == "default"
	if isDefault || len(unconfirmed) == 0 {
		delete(f.layerOf(connector), "unconfirmed")
		return
	}
	slices.Sort(unconfirmed)
	f.layerOf(connector)["unconfirmed"] = strings.Join(slices.Compact(unconfirmed), ",")
}
