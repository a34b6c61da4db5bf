package policy

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Named returns policies that are being added under names that take no other's place. Where a name
// is a bundled policy's or another file's, the folders above go in front: hubspot-redact-pii.
// A policy that is in force keeps its name. The notes say what was chosen.
func Named(inForce, added []Entry) (named []Entry, notes []string) {
	for _, entry := range added {
		names := namesFor(entry)
		heldBy := func(isSame func(Entry) bool) int {
			return slices.IndexFunc(names, func(name string) bool {
				at := Index(inForce, name)
				return at >= 0 && Index(named, name) < 0 && isSame(inForce[at])
			})
		}
		at := heldBy(func(other Entry) bool { return other.File == entry.File })
		if at < 0 {
			at = heldBy(func(other Entry) bool { return other.movedTo(entry, added) })
		}
		if at >= 0 {
			entry.Name = names[at]
			named = append(named, entry)
			continue
		}
		isFree := func(name string) bool {
			isShared := slices.ContainsFunc(added, func(other Entry) bool { return other.File != entry.File && strings.EqualFold(other.Name, name) })
			return !isBundled(name) && !isShared && Index(inForce, name) < 0 && Index(named, name) < 0
		}
		name := names[len(names)-1]
		if at := slices.IndexFunc(names, isFree); at >= 0 {
			name = names[at]
		}
		if other := Index(inForce, entry.Name); isBundled(entry.Name) {
			notes = append(notes, fmt.Sprintf("%s is a bundled policy's name, so this one is %s.", entry.Name, name))
		} else if other >= 0 {
			notes = append(notes, fmt.Sprintf("Another policy is named %[1]s and stays in force, so this one is %[2]s. To replace that one, remove %[2]s and add it with --name %[1]s.", entry.Name, name))
		}
		entry.Name = name
		named = append(named, entry)
	}
	return named, notes
}

// namesFor lists a policy's possible names, the best first. They outnumber the policies that can be in force.
func namesFor(entry Entry) []string {
	const mostFolders = 3
	names, dir := []string{entry.Name}, filepath.Dir(entry.File)
	if filepath.Base(dir) == entry.Name {
		dir = filepath.Dir(dir)
	}
	for ; dir != filepath.Dir(dir) && len(names) <= mostFolders; dir = filepath.Dir(dir) {
		names = append(names, filepath.Base(dir)+"-"+names[len(names)-1])
	}
	for number := 2; number <= 2*maxPolicies+2; number++ {
		names = append(names, fmt.Sprintf("%s-%d", entry.Name, number))
	}
	return names
}

// movedTo reports whether one of the added policies is this one, from another place.
func (e Entry) movedTo(entry Entry, added []Entry) bool {
	isAddedToo := slices.ContainsFunc(added, func(other Entry) bool { return other.File == e.File })
	return !isAddedToo && e.loosenedBy(entry) == ""
}

func isBundled(name string) bool {
	_, err := FindBundle(name)
	return err == nil
}
