package catalog

import "strings"

// levelSeparator stands between the levels of a full name: "Expenses : Rent".
const levelSeparator = " : "

// LastLevel returns a full name without its parents.
func LastLevel(fullName string) string {
	if at := strings.LastIndex(fullName, levelSeparator); at >= 0 {
		return fullName[at+len(levelSeparator):]
	}
	return fullName
}

// subtree returns the item with an id, then those below it, level by level.
func subtree[T any](items []T, root string, ids func(T) (id, parent string)) []T {
	var found []T
	children := map[string][]T{}
	for _, item := range items {
		// The root is nobody's child, so a loop of parents cannot be followed forever.
		if id, parent := ids(item); id == root {
			found = append(found, item)
		} else {
			children[parent] = append(children[parent], item)
		}
	}
	for at := 0; at < len(found); at++ {
		id, _ := ids(found[at])
		found = append(found, children[id]...)
		delete(children, id)
	}
	return found
}
