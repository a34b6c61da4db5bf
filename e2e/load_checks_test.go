//go:build unix

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/tidwall/gjson"

	"nsx/internal/demo/standin"
)

// checkAudit verifies the chain, and looks in it for all that a person was told and all that NetSuite got.
func (r *loadRun) checkAudit() {
	r.t.Log(r.fleet.admin("audit", "verify"))
	events := r.auditedFacts()
	need := func(fact ...string) {
		r.count("facts looked for in the audit log")
		if !events[strings.Join(fact, " ")] {
			r.violation("the audit log", "no event for %q", fact)
		}
	}
	for mark := range r.netSuite.calls {
		need(mark, "before")
	}
	for _, saved := range r.results {
		need(saved.mark, "after")
		if saved.id != "" {
			need(saved.mark, "saved", saved.id)
		}
	}
	for _, file := range r.files {
		need("export", file.source)
	}
	for _, write := range r.writes {
		if write.isApproved {
			need(write.mark, "approval", "approved")
		}
		if r.netSuite.writes[write.mark] > 0 {
			need(write.mark, "sent")
		}
	}
}

// auditedFacts also checks that each event with a mark is under its owner's name.
func (r *loadRun) auditedFacts() map[string]bool {
	facts, marks := map[string]bool{}, map[string]string{}
	for line := range strings.Lines(r.fleet.admin("audit", "export", "--jsonl", "--out", "-")) {
		event := gjson.Parse(line)
		kind, call := event.Get("kind").Str, event.Get("call_id").Str
		for _, source := range event.Get("sources").Array() {
			facts[kind+" "+source.Str] = true
		}
		if mark := markPattern.FindString(event.Get("arguments").Raw); mark != "" {
			marks[call] = mark
		}
		mark := marks[call]
		if mark == "" {
			continue
		}
		if !strings.HasSuffix(event.Get("scope.caller").Str, fmt.Sprint(":", standin.ExtraPerson(ownerOf(mark)))) {
			r.violation("isolation", "an event of %s is under another's name: %s", mark, line)
		}
		facts[mark+" "+kind] = true
		facts[mark+" "+kind+" "+event.Get("outcome").Str] = true
		facts[mark+" saved "+event.Get("result_id").Str] = true
	}
	return facts
}

// checkWrites counts what arrived, since NetSuite's own refusal of a second externalId would hide a repeat.
func (r *loadRun) checkWrites() {
	for _, write := range r.writes {
		switch arrived := r.netSuite.writes[write.mark]; {
		case arrived > 1:
			r.violation("writes", "%s reached NetSuite %d times on one approval", write.mark, arrived)
		case arrived == 1 && !write.isClicked:
			r.violation("writes", "%s reached NetSuite without its person's approval", write.mark)
		case arrived == 0 && write.isDone:
			r.violation("writes", "%s was called done, and never reached NetSuite", write.mark)
		case arrived == 1:
			r.count("writes that reached NetSuite, each once")
		}
	}
	if made := r.netSuite.Counts().Writes; made == 0 || made != len(r.netSuite.writes) {
		r.violation("writes", "NetSuite made %d records of %d writes", made, len(r.netSuite.writes))
	}
}

// checkSignIns allows one reason to sign in again: a public record's tokens were being renewed by a replica that was killed.
func (r *loadRun) checkSignIns() {
	counts := r.netSuite.Counts()
	r.t.Logf("NetSuite renewed %d tokens, and saw %d refresh tokens replayed", counts.Refreshes, counts.Replays)
	if counts.Replays > 0 || counts.Refreshes == 0 {
		r.violation("refresh tokens", "%d were replayed in %d renewals", counts.Replays, counts.Refreshes)
	}
	ended := map[int]int{}
	for _, signIn := range gjson.Get(r.fleet.admin("signins", "list", "--all", "--json"), "sign_ins").Array() {
		reason := signIn.Get("ended").Str
		if reason == "" {
			continue
		}
		ended[int(signIn.Get("person.entity").Int())-standin.ExtraPerson(0)]++
		r.count("sign-ins ended: " + reason)
		if *loadSecret != "" || !strings.Contains(reason, "a renewal got no answer") {
			r.violation("sign-ins", "one ended needlessly: %s", signIn.Raw)
		}
	}
	r.t.Logf("%d people had to sign in again", len(ended))
	for _, w := range r.workers {
		if w.reconnects > ended[w.person] {
			r.violation("sign-ins", "a client of person %d was signed out %d times, and their sign-in ended %d times", w.person, w.reconnects, ended[w.person])
		}
	}
}

// checkSlots allows for calls whose slots a fault has freed while NetSuite still works on them.
func (r *loadRun) checkSlots() {
	calm, all := r.netSuite.calm.most, r.netSuite.all.most
	r.t.Logf("with --max-in-flight %d, NetSuite had at most %d calls at once, and %d around a fault", *loadSlots, calm, all)
	if calm > *loadSlots || all > 2**loadSlots {
		r.violation("the slots", "NetSuite had %d calls at once, and %d around a fault", calm, all)
	}
}

// checkTokens searches the replicas' logs and the whole database. The proxy has searched each answer.
func (r *loadRun) checkTokens() {
	for _, replica := range r.fleet.replicas {
		for _, path := range replica.logs {
			log, err := os.ReadFile(path)
			if err != nil {
				r.t.Fatal(err)
			}
			r.netSuite.checkNoToken(path, string(log))
			if at := strings.Index(string(log), "panic"); at >= 0 {
				r.violation("recovery", "%s", log[at:])
			}
		}
	}
	dump, err := exec.Command(r.fleet.database.Program("pg_dump"), r.fleet.database.URL).Output()
	if err != nil {
		r.t.Fatal(err)
	}
	r.netSuite.checkNoToken("the database", string(dump))
}
