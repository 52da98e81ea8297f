package openclaw

import (
	"crypto/ed25519"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestRunsThatStartTogetherShareOnePrivateIdentity(t *testing.T) {
	path := filepath.Join(t.TempDir(), "agent-state", "device.json")
	var keys [8]ed25519.PrivateKey
	var runs sync.WaitGroup
	for i := range keys {
		runs.Go(func() { keys[i], _ = deviceKey(t.Context(), path) })
	}
	runs.Wait()
	for _, key := range keys {
		if key == nil || !key.Equal(keys[0]) {
			t.Fatal("the runs got different keys")
		}
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the file is %v, %v", info, err)
	}
}

func TestAnUnreadableIdentityIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "device.json")
	for content, want := range map[string]string{"{": "damaged", `{"version": 1, "ed25519_seed": "AAAA"}`: "damaged", `{"version": 99}`: "newer"} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := deviceKey(t.Context(), path)
		if kept, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), want) || string(kept) != content {
			t.Errorf("%s gave %v, and became %s", content, err, kept)
		}
	}
}

func TestAnIdentityThatCannotBeStoredLeavesItToTheCLI(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "device.lock"), 0o700); err != nil { // this stops root too
		t.Fatal(err)
	}
	_, err := deviceKey(t.Context(), filepath.Join(dir, "device.json"))
	if _, ok := errors.AsType[needsCLIError](err); !ok {
		t.Errorf("got %v", err)
	}
}
