package gh

import (
	"errors"
	"net"
	"net/http"
	"os"
	"os/exec"
	"testing"

	"keeptime/internal/testhost"
)

func TestAFailureOfGhHasItsKind(t *testing.T) {
	testhost.NotShort(t)
	if _, err := exec.LookPath("gh"); err != nil {
		testhost.Missing(t, "gh", "sudo apt-get install gh")
	}
	// The real gh asks a GitHub that refuses its token. The socket's path is relative, because it has to be short.
	dir := t.TempDir()
	t.Chdir(dir)
	listener, err := net.Listen("unix", "socket")
	if err := errors.Join(err, os.WriteFile("config.yml", []byte("http_unix_socket: socket\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) })}
	go func() { _ = server.Serve(listener) }()
	defer server.Close()
	for name, value := range map[string]string{"HOME": dir, "GH_CONFIG_DIR": dir, "GH_HOST": "github.localhost", "GH_TOKEN": "dummy"} {
		t.Setenv(name, value)
	}

	_, err = Query{"pr", "view", "1", "--json", "state"}.Run(t.Context(), Checkout{Repo: "acme/app"}, os.Environ(), nil)
	if !errors.Is(err, ErrSignedOut) {
		t.Errorf("with a refused token: %v", err)
	}

	server.Close()
	_, err = Query{"pr", "view", "1", "--json", "state"}.Run(t.Context(), Checkout{Repo: "acme/app"}, os.Environ(), nil)
	if !errors.Is(err, ErrUnreachable) {
		t.Errorf("with no server: %v", err)
	}
}
