package connector

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"nsx/internal/demo/company"
)

type session struct {
	Account  sessionAccount `json:"account"`
	Features []string       `json:"features"`
	// The real tool is reported to name the role. The shape of these two is a guess.
	User sessionName `json:"user,omitzero"`
	Role sessionName `json:"role,omitzero"`
}

type sessionName struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
}

type sessionAccount struct {
	ID          string `json:"accountId"`
	Environment string `json:"environmentType"`
	Version     string `json:"version"`
}

// AccountID returns the id of the sample company's account.
func (c *Connector) AccountID() string {
	return fmt.Sprintf("%07d_SB1", 1+slices.Index(company.Names(), cmp.Or(c.options.Company, company.Halvermoor)))
}

func sessionInfo(_ context.Context, connector *Connector, _ []byte) (any, error) {
	c, user := connector.Company(), connector.user
	info := session{
		Account: sessionAccount{ID: connector.AccountID(), Environment: "SANDBOX", Version: "2026.2"},
		User:    sessionName{user.Entity, user.Name}, Role: sessionName{user.Role.ID, user.Role.Name},
	}
	if c.OneWorld {
		info.Features = append(info.Features, "SUBSIDIARIES")
	}
	if len(c.Currencies) > 1 {
		info.Features = append(info.Features, "MULTICURRENCY")
	}
	if len(c.Books) > 1 {
		info.Features = append(info.Features, "MULTIBOOK")
	}
	return info, nil
}
