package testhost

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"keeptime/internal/base/child"
)

const (
	gatewayToken    = "test-gateway-token"
	gatewayStartup  = 3 * time.Minute
	gatewayLifetime = time.Hour
)

// gatewayConfig turns off all that would reach beyond loopback, and every plugin that only slows the start. The
// gateway's own heartbeat and skill review are model turns that start at a random time, so they are off too; for a
// test that turns the heartbeat on, the model is a closed port.
const gatewayConfig = `{
  "gateway": {"mode": "local", "bind": "loopback", "port": %d, "auth": {"mode": %q, %q: %q},
              "controlUi": {"enabled": false}},
  "commands": {"ownerAllowFrom": ["telegram:12345"]}, "update": {"checkOnStart": false}, "telemetry": {"enabled": false}, "discovery": {"mdns": {"mode": "off"}},
  "agents": {"defaults": {"heartbeat": {"every": "0m"}, "model": {"primary": "nowhere/none"}}%s}%s,
  "models": {"catalogRefresh": {"enabled": false}, "providers": {"nowhere": {"baseUrl": "http://127.0.0.1:1/v1",
             "api": "openai-completions", "apiKey": "none", "models": [{"id": "none", "name": "None"}]}}},
  "skills": {"workshop": {"autonomous": {"mode": "off"}}}, "browser": {"enabled": false},
  "plugins": {"allow": ["telegram"], "slots": {"memory": "none"}}, "logging": {"file": %q},
  "channels": {"telegram": {"enabled": true, "botToken": "111:test", "apiRoot": %q,
                            "dmPolicy": "allowlist", "allowFrom": ["12345"]}}
}`

// Gateway is a real OpenClaw gateway with a home and a port of its own. Its one agent is "main", and its Telegram
// channel knows the chat 12345.
type Gateway struct {
	// Env makes the openclaw CLI reach this gateway and no other, alone or on top of another environment.
	Env      []string
	Bin      string // the folder of the CLI and its node
	Home     string // the HOME of the jobs that it runs
	URL      string
	Token    string
	Telegram *Telegram

	program string
}

// StartGateway returns once the gateway is ready, and stops it when the test ends.
func StartGateway(t testing.TB) *Gateway {
	t.Helper()
	return startGateway(t, "token", gatewayToken, "", "")
}

// StartFleet is StartGateway with the agents "main" and "ops", neither of which is the default. Telegram is main's.
// Its Token is a password.
func StartFleet(t testing.TB) *Gateway {
	t.Helper()
	return startGateway(t, "password", "a pass phrase", `, "ownership": "explicit", "entries": {"main": {}, "ops": {}}`,
		`, "bindings": [{"agentId": "main", "match": {"channel": "telegram", "accountId": "*"}}]`)
}

// startGateway takes the sort of secret and its value, and more settings for inside "agents" and for after it.
func startGateway(t testing.TB, mode, secret, agents, bindings string) *Gateway {
	t.Helper()
	program, home, port := OpenClaw(t), t.TempDir(), FreePort(t)
	state := filepath.Join(home, ".openclaw")
	configPath := filepath.Join(state, "openclaw.json")
	gateway := &Gateway{
		URL: fmt.Sprintf("ws://127.0.0.1:%d", port), Token: secret, Telegram: StartTelegram(t),
		Bin: filepath.Dir(program), Home: home, program: program,
		Env: []string{
			"HOME=" + home,
			"PATH=" + filepath.Dir(program) + string(filepath.ListSeparator) + os.Getenv("PATH"),
			"OPENCLAW_HOME=" + home, "OPENCLAW_STATE_DIR=" + state, "OPENCLAW_CONFIG_PATH=" + configPath,
			fmt.Sprintf("OPENCLAW_GATEWAY_PORT=%d", port),
			"OPENCLAW_GATEWAY_URL=", "OPENCLAW_GATEWAY_TOKEN=", "OPENCLAW_PROFILE=", "OPENCLAW_CONTAINER=",
			// One node process for each call in place of three, and code that is compiled once for all tests.
			"OPENCLAW_NO_RESPAWN=1", "OPENCLAW_PACKAGED_COMPILE_CACHE_RESPAWNED=1",
			"NODE_COMPILE_CACHE=" + filepath.Join(cacheDir(), "node-compile-cache"),
		},
	}
	config := fmt.Sprintf(gatewayConfig, port, mode, mode, secret, agents, bindings, filepath.Join(home, "gateway.log"), gateway.Telegram.URL)
	if err := os.Mkdir(state, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(configPath, []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	gateway.run(t, home, fmt.Sprintf("http://127.0.0.1:%d/readyz", port))
	return gateway
}

// CLI runs openclaw, which must succeed, and returns its stdout.
func (g *Gateway) CLI(t testing.TB, args ...string) []byte {
	t.Helper()
	result, err := child.Run(t.Context(), child.Command{Argv: append([]string{g.program}, args...), Env: g.Env})
	if err != nil {
		t.Fatalf("openclaw %s: %v\n%s", strings.Join(args, " "), err, result.Tail)
	}
	return result.Stdout
}

func (g *Gateway) run(t testing.TB, home, readyURL string) {
	t.Helper()
	var result child.Result
	var err error
	ctx, stop := context.WithCancel(context.Background())
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		result, err = child.Run(ctx, child.Command{
			Argv: []string{g.program, "gateway", "run"}, Dir: home, Env: g.Env, Timeout: gatewayLifetime,
		})
	}()
	t.Cleanup(func() {
		stop()
		<-exited
		if t.Failed() {
			t.Logf("the gateway's last output:\n%s", result.Tail)
		}
	})
	for deadline := time.After(gatewayStartup); !answers(t.Context(), readyURL); {
		select {
		case <-exited:
			t.Fatalf("the gateway ended before it was ready: %v", err)
		case <-deadline:
			t.Fatalf("the gateway was not ready after %s", gatewayStartup)
		case <-time.After(200 * time.Millisecond):
		}
	}
}

func answers(ctx context.Context, url string) bool {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return false
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return false
	}
	_ = response.Body.Close()
	return response.StatusCode == http.StatusOK
}

func cacheDir() string {
	cache, _ := os.UserCacheDir()
	return filepath.Join(cache, "keeptime-test")
}

// OpenClaw returns the real CLI, or ends the test. $KEEPTIME_TEST_OPENCLAW may name the program or its folder.
func OpenClaw(t testing.TB) string {
	t.Helper()
	NotShort(t)
	chosen := os.Getenv("KEEPTIME_TEST_OPENCLAW")
	if info, err := os.Stat(chosen); err == nil && !info.IsDir() {
		return chosen
	}
	folders := []string{
		chosen, filepath.Join(cacheDir(), "node", "bin"), filepath.Join(os.Getenv("HOME"), ".cache", "keeptime-test", "node", "bin"),
	}
	program := child.LookIn(append(folders, filepath.SplitList(os.Getenv("PATH"))...), "openclaw")
	if program == "" {
		Missing(t, "OpenClaw", "run scripts/install-openclaw")
	}
	return program
}

// FreePort is a loopback port on which nothing listens.
func FreePort(t testing.TB) int {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	return listener.Addr().(*net.TCPAddr).Port
}

// Disable switches off the job with a key, as a person would.
func (g *Gateway) Disable(t testing.TB, key string) { g.CLI(t, "cron", "disable", g.JobID(t, key)) }

// JobID returns the gateway's id of the job with a key.
func (g *Gateway) JobID(t testing.TB, key string) string {
	t.Helper()
	var listing struct {
		Jobs []struct{ ID, DeclarationKey string }
	}
	err := json.Unmarshal(g.CLI(t, "cron", "list", "--all", "--json"), &listing)
	for _, job := range listing.Jobs {
		if job.DeclarationKey == key {
			return job.ID
		}
	}
	t.Fatalf("the gateway has no job %s: %v", key, err)
	return ""
}
