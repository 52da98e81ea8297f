package reconcile

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"

	"keeptime/adapters"
)

var errPlanChanged = errors.New("nothing was changed: the plan is not the one with that digest; look at `reconcile plan` again, for the same jobs")

// Digest changes with anything that an apply would write or remove, even with a secret that the plan does not show.
func (p *Plan) Digest() string {
	type step struct {
		Host string
		adapters.Change
		Old, New adapters.Job
	}
	var steps []step
	for _, host := range append([]OldHost{{Label: p.Host, Changes: p.Changes}}, p.OldHosts...) {
		for _, c := range host.Changes {
			steps = append(steps, step{host.Label, c, c.Old.Job, c.New})
		}
	}
	encoded, _ := json.Marshal(steps) // a job holds nothing that JSON lacks
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:8])
}

// requireDigest has to be called under the lock, so that no other apply comes between it and the changes.
func (r *Reconciler) requireDigest(ctx context.Context, scope Scope) error {
	if scope.Digest == "" {
		return nil
	}
	plan, err := r.Plan(ctx, scope)
	if err == nil && plan.Digest() != scope.Digest {
		return errPlanChanged
	}
	return err
}
