package connector

import "nsx/internal/demo/company"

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
	info := session{Account: sessionAccount{ID: "0000001_SB1", Environment: "SANDBOX", Version: "2026.2"}}
	if len(c.Subsidiaries) > 1 {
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
