package resolve

import (
	"fmt"
	"strings"

	"nsx/internal/netsuite/catalog"
)

// countries has, on each line, an ISO code and what people call a company there.
const countries = `US|USA|United States|America|American
GB|UK|United Kingdom|Britain|Great Britain|British|England
DE|Germany|German|Deutschland
FR|France|French
NL|Netherlands|Holland|Dutch|Nederland
ES|Spain|Spanish|España
IT|Italy|Italian|Italia
IE|Ireland|Irish
CH|Switzerland|Swiss|Schweiz
SE|Sweden|Swedish|Sverige
DK|Denmark|Danish
NO|Norway|Norwegian
BE|Belgium|Belgian
PL|Poland|Polish|Polska
CA|Canada|Canadian
MX|Mexico|Mexican
BR|Brazil|Brazilian|Brasil
AU|Australia|Australian
NZ|New Zealand
JP|Japan|Japanese
CN|China|Chinese
HK|Hong Kong
SG|Singapore
IN|India|Indian
IL|Israel|Israeli
AE|UAE|United Arab Emirates
ZA|South Africa`

// inCountry returns the subsidiaries that words place in a country, by their address or by another word for it in their name.
func (g group) inCountry(words string) (found []catalog.Subsidiary, notes []string) {
	names := []string{strings.TrimSpace(words)}
	for line := range strings.SplitSeq(countries, "\n") {
		if isOneOf(words, line) {
			names = strings.Split(line, "|")
		}
	}
	found = filter(g.items, func(s catalog.Subsidiary) bool {
		for _, name := range names[1:] {
			if hasAllWords(fold(catalog.LastLevel(s.Name)), fold(name)) {
				return true
			}
		}
		return s.Country != "" && strings.EqualFold(s.Country, names[0])
	})
	found = filter(found, func(s catalog.Subsidiary) bool { return s.Kind != catalog.Elimination })
	active := filter(found, func(s catalog.Subsidiary) bool { return !s.Inactive })
	if len(active) == 1 && len(found) > 1 {
		return active, []string{fmt.Sprintf("%s is its one active company; inactive ones are left out.", quote(words))}
	}
	return found, nil
}
