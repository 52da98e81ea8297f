package obligation

import (
	"errors"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"keeptime/internal/language"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/testhost"
)

func TestAFailureOfGhIsExplained(t *testing.T) {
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

	_, err = gh.Query{"pr", "view", "1", "--json", "state"}.Run(t.Context(), gh.Checkout{Repo: "acme/app"}, os.Environ())
	if err == nil {
		t.Fatal("gh answered with a refused token")
	}
	if _, said := explain(language.English, err); !strings.Contains(said, "--insecure-storage") {
		t.Errorf("the owner is told: %s", said)
	}

	server.Close()
	_, err = gh.Query{"pr", "view", "1", "--json", "state"}.Run(t.Context(), gh.Checkout{Repo: "acme/app"}, os.Environ())
	if _, said := explain(language.English, err); said != "GitHub is not answering" {
		t.Errorf("for %v, the owner is told: %s", err, said)
	}
}
