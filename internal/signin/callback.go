package signin

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// Person is whoever signs in.
type Person struct {
	// Visit sends them to the server's sign-in page.
	Visit func(address string)
	// Paste is where they can paste the address that their browser ended at,
	// if it runs on another machine.
	Paste io.Reader
	// Correct tells them that what they pasted is not that address.
	Correct func()
}

// DefaultPort is the port of the redirect URI.
const DefaultPort = 8765

// RedirectURL is where the browser returns. NetSuite matches it exactly, so the port is fixed.
func RedirectURL(port int) string { return fmt.Sprintf("http://localhost:%d/callback", port) }

const patience = 10 * time.Minute

// authorize sends the person to the sign-in page and returns the parameters they come back with.
func (p Person) authorize(ctx context.Context, port int, page string) (url.Values, error) {
	parsed, err := url.Parse(page)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return nil, fmt.Errorf("cannot wait for the browser: %w; close what uses that port, or pick another with --port", err)
	}
	answers := inbox{state: parsed.Query().Get("state"), arrived: make(chan url.Values, 1)}
	server := &http.Server{Handler: answers, ReadHeaderTimeout: requestTimeout}
	go server.Serve(listener)  //nolint:errcheck // ends with the shutdown below
	defer server.Shutdown(ctx) //nolint:errcheck // only lets the browser's page finish
	if p.Paste != nil {
		go answers.read(p)
	}
	p.Visit(page)

	select {
	case answer := <-answers.arrived:
		if answer.Get("code") == "" {
			return nil, fmt.Errorf("the sign-in was refused (%.60q); run the command again and allow access", answer.Get("error"))
		}
		return answer, nil
	case <-time.After(patience):
		return nil, errors.New("nobody signed in within 10 minutes; run the command again")
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// inbox takes the first answer that carries this sign-in's state.
type inbox struct {
	state   string
	arrived chan url.Values
}

func (i inbox) offer(answer url.Values) bool {
	// The sign-in page's own address has the state too, but neither a code nor an error.
	if answer.Get("state") != i.state || !answer.Has("code") && !answer.Has("error") {
		return false
	}
	select {
	case i.arrived <- answer:
	default:
	}
	return true
}

func (i inbox) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !i.offer(r.URL.Query()) {
		http.Error(w, "This is not the sign-in that nsx is waiting for.", http.StatusBadRequest)
		return
	}
	fmt.Fprintln(w, "nsx has the answer. Close this tab and return to the terminal.")
}

func (i inbox) read(person Person) {
	for lines := bufio.NewScanner(person.Paste); lines.Scan(); {
		pasted := strings.Trim(lines.Text(), " \t\"'<>")
		if address, err := url.Parse(pasted); err == nil && i.offer(address.Query()) {
			return
		}
		if pasted != "" {
			person.Correct()
		}
	}
}
