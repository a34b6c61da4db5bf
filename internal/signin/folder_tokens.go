package signin

import (
	"context"
	"net/url"
	"sync"
	"time"
)

func (f folder) source(signIn SignIn) Source { return &folderSource{folder: f, signIn: signIn} }

// folderSource remembers the tokens, since the keyring is slow to ask.
type folderSource struct {
	folder folder
	signIn SignIn

	mu     sync.Mutex
	tokens Tokens
	// savedAt tells when the folder has moved on, as it does at a logout.
	savedAt time.Time
}

func (s *folderSource) IsFor(address *url.URL) bool {
	return sameOrigin(s.signIn.URL, address.String())
}

func (s *folderSource) Refused(context.Context, string) error {
	return s.signIn.expired(RefusedAnew)
}

func (s *folderSource) Access(ctx context.Context, rejected string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	savedAt := s.folder.changedAt(s.signIn.Name)
	if s.tokens.Access == "" || s.tokens.Access == rejected || !s.tokens.IsFresh() || !savedAt.Equal(s.savedAt) {
		tokens, err := s.folder.current(ctx, s.signIn, rejected)
		if err != nil {
			return "", err
		}
		s.tokens, s.savedAt = tokens, savedAt
	}
	return s.tokens.Access, nil
}

// current returns tokens that should work.
func (f folder) current(ctx context.Context, signIn SignIn, rejected string) (tokens Tokens, err error) {
	err = f.locked(ctx, signIn.Name, func() error {
		tokens, err = Renewer{Keeper: &fileKeeper{folder: f, signIn: signIn}}.Current(ctx, rejected)
		return err
	})
	return tokens, err
}

// fileKeeper is used under the sign-in's lock, so nothing changes but by its own hand.
type fileKeeper struct {
	folder folder
	signIn SignIn
}

func (k *fileKeeper) Load(context.Context) (Tokens, Client, error) {
	found, err := k.folder.load(k.signIn.Name)
	if err := found.usableAs(k.signIn, err); err != nil {
		return Tokens{}, Client{}, err
	}
	k.signIn = found.SignIn
	// Whoever began a renewal and no longer has the lock is gone.
	found.Secrets.Renewal = ""
	return found.Secrets, found.client(), nil
}

func (k *fileKeeper) Swap(_ context.Context, _, next Tokens, endReason string) (bool, error) {
	saved := record{SignIn: k.signIn, Secrets: next}
	saved.SignIn.Ended = endReason
	if next.Renewal != "" && next.Refresh == "" {
		saved.SignIn.Ended = lostRenewal
	}
	return true, k.folder.save(saved)
}
