package resolve_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
)

var today = day("2026-12-29")

func describe(span resolve.Span, err error) (string, error) {
	if span.ByDate {
		return span.Name + " by date", err
	}
	return fmt.Sprint(span.Name, " #", len(span.Periods)), err
}

func periodsOn(t *testing.T, calendar resolve.Calendar, cases string) {
	t.Helper()
	readings(t, cases, func(words string) (string, error) {
		if of, isPrior := strings.CutPrefix(words, "<"); isPrior {
			shift := calendar.Prior
			if of, isPrior = strings.CutPrefix(of, "<"); isPrior {
				shift = calendar.PriorYear
			}
			span, _ := calendar.Span(of)
			return describe(shift(span))
		}
		return describe(calendar.Span(words))
	})
}

// In these cases < is the prior span, and << that of the prior year.
func TestPeriodsOfACalendarYear(t *testing.T) {
	periodsOn(t, resolve.NewCalendar(learn(t, "halvermoor").Calendar, today), `
		2026-11 ¦ Nov 2026 ¦ november ¦ NOVEMBER 2026 ¦ 11/2026 ¦ 202611 ¦ Nov-26 ¦ Nov '26 ¦ Nov26 ¦ 2026 Nov ¦ Nov. 2026 ¦ 2026M11 => Nov 2026 #1
		last month ¦ prior period ¦ previous_month ¦ P11 ¦ period 11 2026 ¦ end of November ¦ for the month ended 30 November 2026 ¦ <Dec => Nov 2026 #1
		last closed ¦ last-closed ¦ latest closed period ¦ most recently closed month ¦ last_closed => Oct 2026 #1
		mtd ¦ this month ¦ current period ¦ December => Dec 2026 #1
		Q3 ¦ q3 2026 ¦ 2026-Q3 ¦ 3Q26 ¦ Q3'26 ¦ third quarter of 2026 ¦ Q3 FY26 ¦ FY2026 Q3 ¦ last quarter ¦ last closed quarter ¦ <Q4 => Q3 2026 (Jul to Sep 2026) #3
		quarter ended September 30, 2026 => Q3 2026 (Jul to Sep 2026) #3
		2026 ¦ FY2026 ¦ FY 26 ¦ fiscal year 2026 ¦ this year ¦ year ended 31 Dec 2026 => FY 2026 (Jan to Dec 2026) #12
		last year ¦ last closed year ¦ <2026 ¦ <<FY26 => FY 2025 (Jan to Dec 2025) #12
		ytd ¦ Year-to-date ¦ 2026 YTD ¦ calendar 2026 ¦ since January => Jan to Dec 2026 #12
		ytd Sep ¦ Sep 2026 ytd ¦ YTD through September 2026 ¦ ytd Q3 ¦ nine months ended 30 September 2026 ¦ Q1-Q3 ¦ Q1..Q3 2026 => Jan to Sep 2026 #9
		ytd last closed => Jan to Oct 2026 #10
		prior ytd ¦ <<ytd ¦ last year to date => Jan to Dec 2025 #12
		H1 ¦ 1H26 ¦ first half of 2026 => H1 FY 2026 (Jan to Jun 2026) #6
		2026-01..2026-03 ¦ Jan-Mar 2026 ¦ January to March ¦ Jan 2026 - Mar 2026 ¦ between Jan and Mar 2026 ¦ 2026-01/2026-03 ¦ 2026-01-2026-03 => Jan to Mar 2026 #3
		from Jan 2026 through Mar ¦ 2026-01:2026-03 ¦ Jan–Mar 2026 ¦ <Apr to Jun => Jan to Mar 2026 #3
		Nov to Feb 2026 ¦ Nov 2025 to Feb => Nov 2025 to Feb 2026 #4
		Mar to Jun 2025 ¦ <<Mar..Jun => Mar to Jun 2025 #4
		2025-2026 ¦ 2025..2026 ¦ all => Jan 2025 to Dec 2026 #24
		ttm ¦ last 12 months ¦ trailing twelve months ¦ 12 months to Nov 2026 => Dec 2025 to Nov 2026 #12
		last 2 quarters => Apr to Sep 2026 #6
		2026-11-30 ¦ 30 Nov 2026 ¦ November 30, 2026 ¦ as of Nov 30th ¦ 11/30/2026 ¦ 30/11/2026 ¦ 30.11.26 ¦ 20261130 ¦ 30-Nov-26 ¦ <2026-12-31 => 30 Nov 2026 by date
		2026-11-30T00:00:00Z ¦ Nov 30 => 30 Nov 2026 by date
		today => 29 Dec 2026 by date
		2026-11-01..2026-11-15 ¦ 1-15 Nov 2026 ¦ Nov 1 to Nov 15, 2026 ¦ 2026-11-01 - 2026-11-15 ¦ <2026-11-16..2026-11-30 => 1 Nov 2026 to 15 Nov 2026 by date
		<2026-03-01..2026-03-31 => 1 Feb 2026 to 28 Feb 2026 by date
		<<2025-02-28 => 29 Feb 2024 by date
		ytd 2026-06-15 => 1 Jan 2026 to 15 Jun 2026 by date
		3/4/2026 => !"2026-03-04"…"2026-04-03"
		Nov 26 => !"2026-11" for Nov 2026…"2026-11-26"
		2026-02-30 => !there is no day
		Q5 ¦ H3 => !a year has no
		2019 ¦ Jan 2031 ¦ <2025 ¦ <<Mar 2025 ¦ 2019-01..2026-01 ¦ id 99999 => !the calendar has no period…Jan 2025 to Dec 2026
		2026-06..2026-01 => !before it begins
		Novmber 2026 => !Nearest: "November 2026"
		∅ ¦ soon ¦ 2026-13 ¦ Oct, Nov ¦ 11 ¦ Q1, Q3 ¦ Q1 and Q3 2026 => !is not a period`)
}

func TestPeriodsOfAnAprilYear(t *testing.T) {
	calendar := resolve.NewCalendar(learn(t, "group").Calendar, today)
	periodsOn(t, calendar, `
		Q3 ¦ this quarter ¦ Q3 2027 ¦ Q3 FY27 ¦ Q3 2026/27 => Q3 FY2027 (Oct to Dec 2026) #3
		Q4 ¦ Q4 2026 ¦ <Q1 => Q4 FY2026 (Jan to Mar 2026) #4
		calendar Q4 2026 ¦ Q4 CY2026 ¦ calendar Q4 ¦ qtd => Oct to Dec 2026 #3
		FY2026 ¦ 2025/26 ¦ FY 2025-26 ¦ FY25/26 ¦ last year ¦ year ended 31 March 2026 ¦ <<FY27 => FY 2026 (Apr 2025 to Mar 2026) #13
		2025-04..2026-03 ¦ April 2025 to March 2026 => FY 2026 (Apr 2025 to Mar 2026) #13
		FY2026 P1..FY2026 P12 ¦ ytd Mar 2026 => Apr 2025 to Mar 2026 #12
		2026 ¦ 2026 ytd => !"FY2026" for Apr 2025 to Mar 2026…"calendar 2026" for Jan to Dec 2026
		calendar 2026 ¦ 2026-01..2026-12 ¦ calendar ytd ¦ calendar 2026 ytd => Jan to Dec 2026 #13
		ytd ¦ FY2027 ytd => Apr to Dec 2026 #9
		Mar 2026 ¦ <Apr 2026 ¦ <<Mar 2027 => Mar 2026 #1
		<<Apr 2027..Apr 2027 => !the calendar has no period
		Adjust 2026 ¦ P13 FY2026 => Adjust 2026 (31 Mar 2026) #1
		Feb..Apr 2026 => Feb to Apr 2026 #4
		<Apr..Jun 2026 => Jan to Mar 2026 #3
		Adjust 2026..Mar 2026 => !before it begins
		FY2025..FY2026 => Apr 2024 to Adjust 2026 (Apr 2024 to Mar 2026) #25`)

	march, _ := calendar.Span("2026-03")
	through := calendar.Through(march)
	if len(through) != 24 || through[0].Name != "Apr 2024" || !strings.Contains(fmt.Sprint(march.Notes), "Adjust 2026") {
		t.Errorf("through March come %d periods from %s, with the notes %q", len(through), through[0].Name, march.Notes)
	}
	if quarter, _ := calendar.Span("Q3"); quarter.State() != "Nov to Dec 2026 open" || !strings.Contains(fmt.Sprint(quarter.Notes), "fiscal") {
		t.Errorf("Q3 is %q, with the notes %q", quarter.State(), quarter.Notes)
	}
}

func TestInferredPeriodsSayWhatIsAssumed(t *testing.T) {
	calendar := resolve.NewCalendar(learn(t, "single").Calendar, today)
	periodsOn(t, calendar, `
		Q3 ¦ <Q4 2026 => Q3 2026 (Jul to Sep 2026) #3
		2026 => FY 2026 (Jan to Dec 2026) #12
		2024-06..2025-02 => Jan to Feb 2025 #2
		last closed => !cannot read which periods are closed…"last month" for Nov 2026
		2027-06 => !only those with postings`)
	if year, _ := calendar.Span("ytd"); year.State() != "state unknown" || !strings.Contains(fmt.Sprint(year.Notes), "taken to begin in January") {
		t.Errorf("ytd is %q, with the notes %q", year.State(), year.Notes)
	}
	calendar.FirstMonth = time.July
	periodsOn(t, calendar, `
		Q1 => Q1 FY2027 (Jul to Sep 2026) #3
		ytd => Jul to Dec 2026 #6`)
}

// yearsOf makes a calendar of years that follow each other, whose periods have so many days.
func yearsOf(start string, days []int, name func(year, nth int, middle time.Time) string) resolve.Calendar {
	var periods []catalog.Period
	from := day(start)
	for year := 2025; year <= 2026; year++ {
		id, at := fmt.Sprint(year), len(periods)
		periods = append(periods, catalog.Period{ID: id, Name: "FY" + id, Span: catalog.Year, From: from})
		for i, length := range days {
			to := from.AddDate(0, 0, length-1)
			periods = append(periods, catalog.Period{
				ID: fmt.Sprint(9000 - len(periods)), Name: name(year, i+1, from.AddDate(0, 0, length/2)), Span: catalog.Month, From: from, To: to, Year: id,
			})
			periods[at].To, from = to, to.AddDate(0, 0, 1)
		}
	}
	return resolve.NewCalendar(catalog.Calendar{Periods: periods}, day("2026-12-10"))
}

func TestYearsOfWholeWeeks(t *testing.T) {
	numbered := func(year, nth int, _ time.Time) string { return fmt.Sprintf("P%02d-%d", nth, year) }
	periodsOn(t, yearsOf("2024-12-30", []int{28, 28, 35, 28, 28, 35, 28, 28, 35, 28, 28, 35}, numbered), `
		2026-11 ¦ November ¦ P11 ¦ P11-2026 ¦ last month ¦ <P12 => P11-2026 (26 Oct 2026 to 22 Nov 2026) #1
		<<Nov 2026 => P11-2025 (27 Oct 2025 to 23 Nov 2025) #1
		2026 => FY2026 (29 Dec 2025 to 27 Dec 2026) #12
		Q1 2026 ¦ <Q2 => Q1 2026 (29 Dec 2025 to 29 Mar 2026) #3
		Q4 ¦ this quarter => Q4 2026 (28 Sep 2026 to 27 Dec 2026) #3
		<P03..P04 => P01-2026 to P02-2026 (29 Dec 2025 to 22 Feb 2026) #2`)
	periodsOn(t, yearsOf("2024-12-30", []int{28, 28, 28, 28, 28, 28, 28, 28, 28, 28, 28, 28, 28}, numbered), `
		P13 2025 => P13-2025 (1 Dec 2025 to 28 Dec 2025) #1
		2026-06 => !P06-2026…P07-2026…"2026-06-01..2026-06-30"`)
}

func TestAMonthNamedAfterItsFiscalYear(t *testing.T) {
	named := func(year, _ int, middle time.Time) string { return fmt.Sprint(middle.Format("Jan "), year) }
	periodsOn(t, yearsOf("2024-07-01", []int{31, 31, 30, 31, 30, 31, 31, 28, 31, 30, 31, 30}, named), `
		2025-11 => Nov 2026 (Nov 2025) #1
		Nov 2025 => !for Nov 2025 (Nov 2024)…for Nov 2026 (Nov 2025)
		Feb 2026 => Feb 2026 #1`)
}

func TestAnyWordsGiveASpanInOrderOrAnError(t *testing.T) {
	calendars := []resolve.Calendar{
		resolve.NewCalendar(learn(t, "group").Calendar, today), resolve.NewCalendar(learn(t, "single").Calendar, today), resolve.NewCalendar(catalog.Calendar{}, today),
	}
	parts := strings.Split("2026|2025|26|3|13|0|q|Q4|h|p|fy|Nov|Mar|Adjust 2026|ytd|qtd|last|next|closed|months|year|ended|since|calendar|id|all|to|..|-|/| | | |é|today", "|")
	rapid.Check(t, func(t *rapid.T) {
		calendar := rapid.SampledFrom(calendars).Draw(t, "calendar")
		for range 30 {
			words := strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 1, 5).Draw(t, "words"), rapid.SampledFrom([]string{"", " "}).Draw(t, "glue"))
			span, err := calendar.Span(words)
			if err != nil {
				continue
			}
			if span.To.Before(span.From) || span.From.IsZero() || span.Name == "" || !span.ByDate && len(span.Periods) == 0 {
				t.Fatalf("%q gives %+v", words, span)
			}
			for _, shift := range []func(resolve.Span) (resolve.Span, error){calendar.Prior, calendar.PriorYear} {
				if prior, err := shift(span); err == nil && !prior.To.Before(span.To) {
					t.Fatalf("before %q (%s) comes %s", words, span.Name, prior.Name)
				}
			}
		}
	})
}

func TestSeveralFiscalCalendars(t *testing.T) {
	calendar := yearsOf("2025-01-01", []int{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}, func(_, _ int, middle time.Time) string { return middle.Format("Jan 2006") })
	calendar.Periods = append(calendar.Periods, catalog.Period{ID: "7", Name: "FY2026", Span: catalog.Year, From: day("2025-07-01"), To: day("2026-06-30")})
	periodsOn(t, calendar, `
		FY2026 ¦ Q1 2026 => !"id 2026" for FY2026 (Jan to Dec 2026)…"id 7" for FY2026 (Jul 2025 to Jun 2026)
		id 7 => FY2026 (Jul 2025 to Jun 2026) #12`)
	if span, _ := calendar.Span("ytd Mar 2026"); !strings.Contains(fmt.Sprint(span.Notes), "several fiscal calendars") {
		t.Errorf("ytd does not say which calendar it goes by: %q", span.Notes)
	}
	calendar.FirstMonth = time.July
	periodsOn(t, calendar, `
		FY2026 => FY2026 (Jul 2025 to Jun 2026) #12
		Q1 2026 => Q1 FY2026 (Jul to Sep 2025) #3
		ytd Mar 2026 => Jul 2025 to Mar 2026 #9
		ytd => Jul to Dec 2026 #6`)
}
