package connector

import (
	"fmt"
	"slices"

	"nsx/internal/demo/company"
)

type session struct {
	Account  sessionAccount `json:"account"`
	Features []string       `json:"features"`
}

type sessionAccount struct {
	ID          string `json:"accountId"`
	Environment string `json:"environmentType"`
	Version     string `json:"version"`
}

func sessionInfo(c *company.Company) any {
	id := fmt.Sprintf("%07d_SB1", 1+slices.Index(company.Names(), c.Name))
	info := session{Account: sessionAccount{ID: id, Environment: "SANDBOX", Version: "2026.2"}}
	if c.OneWorld {
		info.Features = append(info.Features, "SUBSIDIARIES")
	}
	if len(c.Currencies) > 1 {
		info.Features = append(info.Features, "MULTICURRENCY")
	}
	if len(c.Books) > 1 {
		info.Features = append(info.Features, "MULTIBOOK")
	}
	return info
}
