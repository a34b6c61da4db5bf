package sheet

import (
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"
)

// monthNames are those of German, French, Spanish, Italian, Portuguese, Dutch,
// Swedish, Danish, Polish, Turkish and Russian, a month to a line.
const monthNames = `januar jänner janvier enero gennaio janeiro januari stycznia ocak января
februar février fevrier febrero febbraio fevereiro februari lutego şubat февраля
märz mrz mars marzo março maart mrt marts marca mart марта
april avril abril aprile kwietnia nisan апреля
mai mayo maggio maio mei maj maja mayıs мая
juni juin junio giugno junho czerwca haziran июня
juli juillet julio luglio julho lipca temmuz июля
august août aout agosto augustus augusti sierpnia ağustos августа
september septembre septiembre settembre setembro września eylül сентября
oktober octobre octubre ottobre outubro października ekim октября
november novembre noviembre novembro listopada kasım ноября
dezember décembre diciembre dicembre dezembro grudnia aralık декабря`

// timeStamp parts a day from its clock, the clock's offset, a zone's name, and a year that comes last.
var timeStamp = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(.+?)(?:T|,? |, | - | at )(\d\d?:\d\d(?::\d\d(?:\.\d+)?)?)( ?[AaPp][Mm])?` +
		` ?(?:UTC|GMT)?(?:([+-]\d\d):?(\d\d)?|[+-]\d)? ?(\(?[A-Z]{1,5}\)?|Uhr|\[?\w+/\w+\]?)?( \d{4})?$`)
})

// plainDate respells 2019.04.19., 2026年3月4日, 4 de março de 2026 and a time stamp with a zone as [table.ReadDate] reads them.
func plainDate(text string) string {
	clock := ""
	if strings.Contains(text, ":") {
		parts := timeStamp().FindStringSubmatch(text)
		if parts == nil {
			return ""
		}
		day, clockTime, half, hours, minutes, zone, year := parts[1], parts[2], parts[3], parts[4], parts[5], parts[6], parts[7]
		switch {
		case half != "":
			clock = " " + clockTime + half
		case hours != "":
			clock = " " + clockTime + hours + ":" + (minutes + "00")[:2]
		case zone == "Z" || strings.HasSuffix(text, "UTC"):
			clock = " " + clockTime + "Z"
		default:
			clock = " " + clockTime
		}
		text = day + year
		if compact, ok := compactDate(text); ok {
			text = compact
		}
	}
	var plain strings.Builder
	for text != "" {
		isLetter := unicode.IsLetter([]rune(text)[0])
		end := strings.IndexFunc(text, func(r rune) bool { return unicode.IsLetter(r) != isLetter })
		if end < 0 {
			end = len(text)
		}
		if isLetter {
			plain.WriteString(plainWord(strings.ToLower(text[:end])))
		} else {
			plain.WriteString(text[:end])
		}
		text = text[end:]
	}
	return strings.TrimRight(plain.String(), ".-, ") + clock
}

func plainWord(word string) string {
	switch word {
	case "年", "月", "日", "년", "월", "일":
		return "-"
	case "de", "of", "st", "nd", "rd", "th", "er", "г", "r":
		return " "
	}
	const shortest = 3
	if len([]rune(word)) < shortest {
		return word
	}
	month := time.January
	for line := range strings.Lines(monthNames) {
		if strings.HasPrefix(line, word) || strings.Contains(line, " "+word) {
			return month.String()
		}
		month++
	}
	return word
}

// mayBeDate spares most text the work of respelling.
func mayBeDate(text string) bool {
	const shortest, longest, fewestDigits = 6, 50, 3
	if len(text) < shortest || len(text) > longest {
		return false
	}
	digits, runs := 0, 0
	for i := range len(text) {
		if isDigit(rune(text[i])) {
			digits++
			if i == 0 || !isDigit(rune(text[i-1])) {
				runs++
			}
		}
	}
	return digits >= fewestDigits && (runs > 2 || runs == 2 && strings.ContainsFunc(text, unicode.IsLetter))
}
