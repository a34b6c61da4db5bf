package oauth

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"
)

// A refresh token that comes twice is either stolen, or its client never got
// the answer, because the replica was killed or the client gave up waiting. To
// tell these apart, a token counts as spent only once its answer has been sent.
// Until then it can be used again, which spends the successor that was lost.
//
// Or the client sent it twice at once, for two calls that both met an expired
// access token. Requests that arrive before the first is answered are twins, and
// each gets a successor. The first of those to be used spends the rest, so a
// thief's twin still ends the grant.

const (
	// deliveryWait is how long a replica that is alive may need to record that it has sent an answer.
	deliveryWait = 3 * time.Second
	deliveryPoll = 50 * time.Millisecond
	// twinWait is how far apart two requests may arrive and still be twins.
	twinWait = 250 * time.Millisecond
)

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

type deliveryKey struct{}

// delivery holds an answer back, so that it leaves whole and with its length.
type delivery struct {
	http.ResponseWriter
	status int
	body   bytes.Buffer
	// spends is the hash of the refresh token that the answer replaces.
	spends string
}

func (d *delivery) WriteHeader(status int)         { d.status = status }
func (d *delivery) Write(data []byte) (int, error) { return d.body.Write(data) }

func spendOnDelivery(ctx context.Context, t token) {
	ctx.Value(deliveryKey{}).(*delivery).spends = t.hash
}

func (s *Server) recordDelivery(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		d := &delivery{ResponseWriter: w}
		next.ServeHTTP(d, r.WithContext(context.WithValue(r.Context(), deliveryKey{}, d)))
		hungUp := r.Context().Err()
		w.Header().Set("Content-Length", strconv.Itoa(d.body.Len()))
		w.WriteHeader(cmp.Or(d.status, http.StatusOK))
		_, err := w.Write(d.body.Bytes())
		if d.spends == "" || cmp.Or(hungUp, err, http.NewResponseController(w).Flush()) != nil {
			return
		}
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), deliveryWait)
		defer cancel()
		if err := s.markSpent(ctx, d.spends); err != nil {
			s.log.Warn("a refresh token stays usable until its successor is used", "error", err)
		}
	})
}

// awaitDelivery gives the replica that is answering a token the time to record that it has.
func (s *Server) awaitDelivery(ctx context.Context, text string) error {
	for range s.deliveryWait / deliveryPoll {
		if err := pause(ctx, deliveryPoll); err != nil {
			return err
		}
		t, err := s.readToken(ctx, text)
		if errors.Is(err, errNotFound) {
			return nil
		}
		if err != nil || t.state != answering {
			return err
		}
	}
	return nil
}
