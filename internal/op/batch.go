package op

import (
	"context"

	"nsx/internal/run"
)

// Send has a person approve a batch of writes, and sends it. Where only the
// agent can reach the connector, isHandedOver says that the calls are now the agent's to make.
func (e *Env) Send(ctx context.Context, batch run.Batch) (isHandedOver bool, err error) {
	connected, err := e.Connect(batch.Whole.Connector)
	if err != nil {
		return false, err
	}
	runner := run.Runner{Guard: e.Guard}
	if connected != nil {
		runner = *connected
	}
	if e.Shell != nil {
		runner.Approve = e.Shell.Approve
	}
	if connected != nil {
		return false, runner.RunBatch(ctx, batch)
	}
	err = runner.HandOver(ctx, batch)
	return err == nil, err
}
