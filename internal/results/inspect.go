package results

import (
	"context"
	"errors"

	"nsx/internal/store"
)

// Inspected is a saved result, with what is wrong with its files.
type Inspected struct {
	ID     string
	Hashes Hashes
	// Problem is "" if the files are as the index says.
	Problem string
}

// Inspect checks the files of every caller's results that have not expired, oldest first. It deletes nothing.
func Inspect(ctx context.Context, data *store.Store) ([]Inspected, error) {
	owners, err := ownersIn(ctx, data)
	if err != nil {
		return nil, err
	}
	var all []Inspected
	for _, kept := range owners {
		entries, err := kept.query(ctx, "state = 'saved' AND role = ? ORDER BY seq", kept.Role)
		if err != nil {
			return nil, err
		}
		check := kept.newFileCheck()
		for _, e := range entries {
			err := check.all(ctx, e.Result)
			if err != nil {
				if _, isExpired := errors.AsType[*ExpiredError](kept.findError(ctx, e.ID)); isExpired {
					continue // while it was being checked
				}
			}
			all = append(all, Inspected{ID: e.ID, Hashes: e.Hashes, Problem: problemOf(err)})
		}
	}
	return all, context.Cause(ctx)
}

func (s *Store) findError(ctx context.Context, id string) error {
	_, err := s.Find(ctx, id)
	return err
}

func problemOf(err error) string {
	if err != nil {
		return err.Error()
	}
	return ""
}

// ownersIn returns the results of each caller and role that has any.
func ownersIn(ctx context.Context, data *store.Store) (owners []*Store, err error) {
	if !data.Exists(store.State) {
		return nil, nil
	}
	db, err := data.Open(ctx, schema())
	if err != nil {
		return nil, err
	}
	rows, err := db.QueryContext(ctx, "SELECT DISTINCT caller, role FROM results WHERE state = 'saved' ORDER BY caller, role")
	if err != nil {
		return nil, data.Explain(store.State, err)
	}
	defer rows.Close()
	for rows.Next() {
		owner := Open(data, "", nil)
		if err := rows.Scan(&owner.caller, &owner.Role); err != nil {
			return nil, err
		}
		owners = append(owners, owner)
	}
	return owners, data.Explain(store.State, rows.Err())
}

// Received is what one call gave.
type Received struct {
	Result
	Payload string
}

// Received returns the calls behind a result, in the order that they were made: its own, after any pages that it joined.
func (s *Store) Received(ctx context.Context, id string) ([]Received, error) {
	result, err := s.Find(ctx, id)
	if err != nil {
		return nil, err
	}
	run, err := s.joinedBy(ctx, result)
	if err != nil {
		return nil, unreadable(result, err)
	}
	received := make([]Received, len(run))
	for i, page := range run {
		received[i].Result = page.Result
		if received[i].Payload, err = s.readPayload(ctx, page.Result); err != nil {
			return nil, unreadable(result, err)
		}
	}
	return received, nil
}
