package audit

import (
	"context"
	"database/sql"
	"sync"

	"nsx/internal/store"
)

// batches has, for each shared store that is being written, the appends that
// wait. They go in one transaction, since all replicas wait for its commit.
var batches struct {
	sync.Mutex
	waiting map[*store.Store][]*appending
}

// appendInBatch returns once the events are committed, or have failed.
func (l Log) appendInBatch(own *appending) {
	own.done = make(chan struct{})
	batches.Lock()
	if batches.waiting == nil {
		batches.waiting = map[*store.Store][]*appending{}
	}
	queue, isRunning := batches.waiting[l.store]
	batches.waiting[l.store] = append(queue, own)
	batches.Unlock()
	if !isRunning {
		go l.writeBatches()
	}
	<-own.done
}

// writeBatches takes no caller's context, since a batch is not one caller's to cancel.
func (l Log) writeBatches() {
	ctx := context.Background()
	for batch := l.nextBatch(); len(batch) > 0; batch = l.nextBatch() {
		err := l.store.UpdateDurably(ctx, schema, func(tx *sql.Tx) error { return extend(ctx, tx, batch...) })
		for _, one := range batch {
			if one.err == nil {
				one.err = err
			}
			close(one.done)
		}
	}
}

func (l Log) nextBatch() []*appending {
	batches.Lock()
	defer batches.Unlock()

	batch := batches.waiting[l.store]
	batches.waiting[l.store] = nil
	if len(batch) == 0 {
		delete(batches.waiting, l.store)
	}
	return batch
}
