package config

import (
	"fmt"
	"strconv"
	"strings"
)

// NamesPerson reports whether an admin's word names the person whose id is ACCOUNT:ENTITY:
// by all of it, or by the entity alone. A name never counts, since people can change theirs.
func NamesPerson(word, id string) bool {
	account, entity := splitPerson(id)
	namedAccount, namedEntity := splitPerson(word)
	return entity != "" && namedEntity == entity && (namedAccount == "" || foldAccount(namedAccount) == foldAccount(account))
}

func splitPerson(word string) (account, entity string) {
	word = strings.TrimSpace(word)
	if account, entity, hasAccount := strings.Cut(word, ":"); hasAccount {
		return account, entity
	}
	return "", word
}

// CheckPersonIDs refuses a name or an address, which would match nobody.
func CheckPersonIDs(ids []string) error {
	for _, id := range ids {
		_, entity := splitPerson(id)
		if _, err := strconv.Atoi(entity); err != nil {
			return fmt.Errorf("%q is not a person's id; give the one on their home page of the gateway, such as 1234567:12, or only its last part", id)
		}
	}
	return nil
}
