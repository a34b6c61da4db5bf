package policy

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// Named returns policies that are being added under names that take no other's place. Where a name
// is a bundled policy's or another file's, the folders above go in front: hubspot-redact-pii.
// A policy that is in force keeps its name. The notes say what was chosen.
func Named(inForce, added []Entry) (named []Entry, notes []string) {
	for _, entry := range added {
		// A name that this call has given out is not given again.
		others := slices.DeleteFunc(slices.Clone(inForce), func(other Entry) bool { return Index(named, other.Name) >= 0 })
		name, isInForce := heldName(entry, others, added)
		if !isInForce {
			name = freeName(entry, slices.Concat(inForce, named), added)
			switch {
			case isBundled(entry.Name):
				notes = append(notes, fmt.Sprintf("%s is a bundled policy's name, so this one is %s.", entry.Name, name))
			case Index(inForce, entry.Name) >= 0:
				notes = append(notes, fmt.Sprintf("Another policy is named %[1]s and stays in force, so this one is %[2]s. To replace that one, remove %[2]s and add it with --name %[1]s.", entry.Name, name))
			}
		}
		entry.Name = name
		named = append(named, entry)
	}
	return named, notes
}

// heldName returns the name under which the entry's file is in force, or else the same policy from another place.
func heldName(entry Entry, inForce, added []Entry) (name string, found bool) {
	isSameFile := func(other Entry) bool { return other.File == entry.File }
	hasMoved := func(other Entry) bool { return other.movedTo(entry, added) }
	for _, isSame := range []func(Entry) bool{isSameFile, hasMoved} {
		for _, name := range namesFor(entry) {
			if at := Index(inForce, name); at >= 0 && isSame(inForce[at]) {
				return name, true
			}
		}
	}
	return "", false
}

// freeName returns the best name that no other policy has. Of two namesakes that are added together, neither gets the plain one.
func freeName(entry Entry, taken, added []Entry) string {
	names := namesFor(entry)
	for _, name := range names {
		isShared := slices.ContainsFunc(added, func(other Entry) bool { return other.File != entry.File && strings.EqualFold(other.Name, name) })
		if !isBundled(name) && !isShared && Index(taken, name) < 0 {
			return name
		}
	}
	return names[len(names)-1] // there are too many policies, which Put refuses
}

// namesFor lists a policy's possible names, the best first. They outnumber the policies that can be in force.
func namesFor(entry Entry) []string {
	const mostFolders = 3
	names, dir := []string{entry.Name}, filepath.Dir(entry.File)
	if filepath.Base(dir) == entry.Name {
		dir = filepath.Dir(dir)
	}
	for ; dir != filepath.Dir(dir) && len(names) <= mostFolders; dir = filepath.Dir(dir) {
		// Without a folder's spaces and signs, a name can be typed unquoted.
		words := strings.FieldsFunc(filepath.Base(dir), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
		names = append(names, strings.Join(append(words, names[len(names)-1]), "-"))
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
