package guard

import (
	"errors"
	"slices"

	"nsx/internal/config"
)

// Person is someone who signed in to a team's gateway as themselves. The zero
// value stands for anyone else, whom nsx cannot tell from another.
type Person struct {
	// ID is ACCOUNT:PERSON, and the same under each of their roles.
	ID string `json:"id"`
	// Name and RoleName are only for people to read, and may be empty.
	Name     string `json:"name,omitzero"`
	RoleName string `json:"role_name,omitzero"`
}

// NeedsSecondPerson reports whether another person than the one who asks must approve.
func (r *Request) NeedsSecondPerson() bool { return config.SecondPerson.In(r.Settings) }

// CheckAsker says why nobody could approve a call of this caller, or returns nil.
func (r *Request) CheckAsker() error {
	if !r.NeedsSecondPerson() || r.Person.ID != "" {
		return nil
	}
	return errors.New("the second_person setting is on, and nsx can tell two people apart only where both sign in to a team's gateway")
}

// CheckApprover says why someone's yes does not count for this call, or returns nil.
func (r *Request) CheckApprover(personID string) error {
	approvers := config.Approvers.In(r.Settings)
	switch {
	case !r.NeedsSecondPerson():
		return nil
	case personID == "" || r.Person.ID == "":
		return errors.New("the second_person setting is on, so only another person who is signed in to the gateway's pages can approve")
	case personID == r.Person.ID:
		return errors.New("the second_person setting is on, so the person who asked cannot approve")
	case len(approvers) > 0 && !slices.ContainsFunc(approvers, func(word string) bool { return config.NamesPerson(word, personID) }):
		return errors.New("the approvers setting does not name this person")
	}
	return nil
}

// SecondPersonRule is the rule under which the second_person setting denies a call.
const SecondPersonRule = "second-person"

// withKnownAsker denies a call that would be put to the person who asked, though another must approve it.
func withKnownAsker(request *Request, decision Decision) Decision {
	if err := request.CheckAsker(); err != nil && decision.Verdict == Ask {
		return decision.Then(Denied(SecondPersonRule, "Denied, and nothing was sent: "+err.Error()+". Do not look for another way to make the change: tell the user."))
	}
	return decision
}
