package openclaw

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"fmt"

	"keeptime/internal/base/safefile"
)

// device is the identity by which a gateway knows this workspace.
type device struct {
	Seed []byte `json:"ed25519_seed"`
}

// deviceKey returns the device's private key, and creates it on first use. That is the one write of a command that
// only reads, or of a dry run.
func deviceKey(ctx context.Context, path string) (ed25519.PrivateKey, error) {
	store := safefile.Store[device]{Path: path}
	known, err := store.Load()
	if err != nil {
		return nil, err
	}
	if known.Seed == nil {
		err := store.Update(ctx, func(d *device) error {
			if d.Seed == nil { // another process may have created it since the Load
				d.Seed = make([]byte, ed25519.SeedSize)
				_, _ = rand.Read(d.Seed) // it never fails
			}
			known = *d
			return nil
		})
		if err != nil { // the CLI needs no key, so it works in a read-only workspace
			return nil, needsCLIError("the device identity cannot be stored: " + err.Error())
		}
	}
	if len(known.Seed) != ed25519.SeedSize {
		return nil, fmt.Errorf("%s is damaged: its key has the wrong length; move it aside", path)
	}
	return ed25519.NewKeyFromSeed(known.Seed), nil
}
