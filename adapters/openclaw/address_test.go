package openclaw

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheTokenTravelsInClearOnlyToLoopback(t *testing.T) {
	for address, allowed := range map[string]bool{
		"ws://127.0.0.1:1": true, "ws://127.8.9.1": true, "ws://[::1]:1/path": true, "ws://LocalHost:1": true,
		"wss://gateway.example": true, "wss://192.0.2.1": true,
		"ws://gateway.example/secret": false, "WS://gateway.example": false, "ws://192.0.2.1:1": false, "ws://0.0.0.0": false,
		"ws://[2001:db8::1]": false, "ws://127.0.0.1.example": false, "ws://localhost.example": false,
		"ws://127.0.0.1:secret@gateway.example": false, `ws://gateway.example\@127.0.0.1`: false,
		"http://127.0.0.1": false, "127.0.0.1:1": false, "ws://:1": false, "": false,
	} {
		if err := checkAddress(address); (err == nil) != allowed || err != nil && strings.Contains(err.Error(), "secret") {
			t.Errorf("%q gave %v", address, err)
		}
	}
	if onlyLoopback("tcp", "[::1]:1", nil) != nil || onlyLoopback("tcp", "192.0.2.1:1", nil) == nil {
		t.Error("a resolved address is misjudged")
	}
}

// There is no such program, so nothing could be reached even without the guard.
func TestTheCLIHasTheSameGuard(t *testing.T) {
	t.Setenv(urlVariable, "ws://gateway.example")
	_, err := New(Options{Command: filepath.Join(t.TempDir(), "absent")}).List(t.Context(), "k:")
	if err == nil || !strings.Contains(err.Error(), "in clear") {
		t.Errorf("got %v", err)
	}
}

func TestAReaderAsksOnlyToRead(t *testing.T) {
	if got := (Options{ReadOnly: true}).scopeFor("cron.list"); got != readScope {
		t.Errorf("got %s", got)
	}
}

func TestThePortMayBeInADotenvFile(t *testing.T) {
	const first, second = ".openclaw/.env", ".config/openclaw/gateway.env"
	for _, c := range []struct {
		port  string
		files map[string]string
		want  string
	}{
		{"", map[string]string{first: "# mine\r\nexport OPENCLAW_GATEWAY_PORT=\"4100\" # moved\r\n"}, ":4100"},
		{"", map[string]string{first: "OPENCLAW_GATEWAY_PORT=4100", second: "OPENCLAW_GATEWAY_PORT=4200"}, ":4100"},
		{"", map[string]string{first: "A=b", second: "OPENCLAW_GATEWAY_PORT=4200"}, ":4200"},
		{"5000", map[string]string{first: "OPENCLAW_GATEWAY_PORT=4100"}, ":5000"},
		{"", map[string]string{first: "OPENCLAW_GATEWAY_URL=wss://gateway.example"}, "sets OPENCLAW_GATEWAY_URL"},
		{"", map[string]string{first: "A='unclosed"}, "port is unknown"},
		{"", map[string]string{".openclaw/openclaw.json": `{"env": {"vars": {"OPENCLAW_GATEWAY_PORT": "4300"}}}`}, "port is unknown"},
	} {
		home := t.TempDir()
		for _, name := range []string{"OPENCLAW_STATE_DIR", "OPENCLAW_CONFIG_PATH", "OPENCLAW_PROFILE", urlVariable} {
			t.Setenv(name, "")
		}
		t.Setenv("OPENCLAW_HOME", home)
		t.Setenv(portVariable, c.port)
		for name, content := range c.files {
			path := filepath.Join(home, name)
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
				t.Fatal(err)
			}
		}
		got, err := localAddress()
		if reason, usesCLI := errors.AsType[needsCLIError](err); usesCLI {
			got = string(reason)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v gave %q, %v", c, got, err)
		}
	}
}

func TestTheLocalGatewayIsFoundAsTheCLIFindsIt(t *testing.T) {
	const json5 = "// port: 1\n{ui:{port:2, url:'http://a/*'},\r\n\tgateway: {/* port: 3 */ port:4000, // it's mine\n},}"
	for _, c := range []struct{ port, config, want string }{
		{"", "", "ws://127.0.0.1:18789"},
		{"", `{"gateway": {"mode": "local"}}`, "ws://127.0.0.1:18789"},
		{"", "\uFEFF" + `{"gateway": {"port": 4000}}`, "ws://127.0.0.1:4000"},
		{" 5000", "", "ws://127.0.0.1:5000"},
		{"5000", `{"gateway": {"port": 4000}}`, "ws://127.0.0.1:5000"},
		{"", json5, "ws://127.0.0.1:4000"},
		{"5000", `{gateway: {mode: 'remote', remote: {url: 'wss://gateway.example'}}}`, "remote"},
		// A file that cannot be read may name a remote gateway, whatever the port variable says.
		{"5000", `{"gateway": {"$include": "./gateway.json5"}}`, "port is unknown"},
		{"5000", "{", "port is unknown"},
		{"70000", "", "not a port number"},
		{"", "{", "port is unknown"},
		{"", `{"gateway": {"port": "${PORT}"}}`, "port is unknown"},
		{"", `{gateway: {$include: "./gateway.json5"}}`, "port is unknown"},
		{"5000", `{"gateway": {"tls": {"enabled": true}}}`, "TLS"},
		{"", `{"gateway": {"mode": "remote", "remote": {"url": "wss://gateway.example"}}}`, "remote"},
		{"", `{"gateway": {"mode": "remote", "remote": {"url": "ws://gateway.example"}}}`, "in clear"},
	} {
		state := t.TempDir()
		t.Setenv("OPENCLAW_STATE_DIR", state)
		t.Setenv("OPENCLAW_CONFIG_PATH", "")
		t.Setenv("OPENCLAW_PROFILE", "")
		t.Setenv(portVariable, c.port)
		if c.config != "" {
			if err := os.WriteFile(filepath.Join(state, "openclaw.json"), []byte(c.config), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		got, err := localAddress()
		if err != nil {
			got = err.Error()
			_, usesCLI := errors.AsType[needsCLIError](err)
			if refused := c.want == "in clear"; usesCLI == refused {
				t.Errorf("%+v falls back on the CLI: %t", c, usesCLI)
			}
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v gave %q", c, got)
		}
	}
}

func TestOnlyAGatewayThatIsSetUpHereCountsAsHere(t *testing.T) {
	const local, remote = `{"gateway": {"mode": "local", "port": 7}}`, `{"gateway": {"mode": "remote"}}`
	for _, c := range []struct {
		config, url string
		elsewhere   bool
	}{
		{local, "", false}, {"{}", "", false}, {local, "ws://localhost:7", false},
		{"{gateway: {mode: 'remote'}}", "", true}, {"{gateway: {mode: 'local', port: 7}}", "ws://localhost:7", true},
		{remote, "", true}, {local, "wss://gateway.example:7", true}, {local, "ws://127.0.0.1:8", true}, {"{}", "ws://127.0.0.1:18789", true},
	} {
		path := filepath.Join(t.TempDir(), "openclaw.json")
		if err := os.WriteFile(path, []byte(c.config), 0o600); err != nil {
			t.Fatal(err)
		}
		t.Setenv("OPENCLAW_CONFIG_PATH", path)
		t.Setenv("OPENCLAW_STATE_DIR", filepath.Dir(path))
		t.Setenv("OPENCLAW_PROFILE", "")
		t.Setenv(portVariable, "")
		if got := mayBeElsewhere(c.url); got != c.elsewhere {
			t.Errorf("%q with %s: elsewhere is %v", c.url, c.config, got)
		}
	}
}

func TestTheDotenvFileIsInTheStateFolderOrElseBesideTheConfiguration(t *testing.T) {
	t.Setenv("OPENCLAW_CONFIG_PATH", filepath.Join("config", "openclaw.json"))
	for state, want := range map[string]string{"": "config", "state": "state"} {
		t.Setenv("OPENCLAW_STATE_DIR", state)
		if got := findFiles().dotenvs[0]; got != filepath.Join(want, ".env") {
			t.Errorf("with the state in %q, got %s", state, got)
		}
	}
}
