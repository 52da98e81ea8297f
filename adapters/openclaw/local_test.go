package openclaw

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"keeptime/adapters"
)

func configureLocally(t *testing.T, config string) {
	path := filepath.Join(t.TempDir(), "openclaw.json")
	if err := os.WriteFile(path, []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", t.TempDir())
	t.Setenv("OPENCLAW_CONFIG_PATH", path)
	for _, name := range []string{urlVariable, tokenVariable, portVariable, "OPENCLAW_PROFILE", "OPENCLAW_CONTAINER", "OPENCLAW_HOME", "OPENCLAW_STATE_DIR"} {
		t.Setenv(name, "")
	}
}

func TestTheOwnerIsWhomOpenClawNames(t *testing.T) {
	for config, want := range map[string]string{
		`{commands: {ownerAllowFrom: ['telegram:1', 'slack:U2']}, channels: {telegram: {allowFrom: [3]}}}`: "telegram:1 slack:U2",
		`{commands: {ownerAllowFrom: ['*', 5, 'telegram:${ME}', 'telegram:4']}} // a comment`:              "telegram:4",
		`{channels: {telegram: {allowFrom: [3]}}}`:                                                         "",
		`{$include: "more.json", commands: {ownerAllowFrom: ['telegram:1']}}`:                              "",
		`{commands: `: "",
	} {
		configureLocally(t, config)
		if got := findLocalAgent("main"); strings.Join(got.OwnerChats, " ") != want || got.IsSilent {
			t.Errorf("%s gives %+v", config, got)
		}
	}
	configureLocally(t, `{agents: {entries: {Main: {heartbeat: `+silentHeartbeat+`}, ops: {}}}}`)
	if !findLocalAgent("main").IsSilent || findLocalAgent("ops").IsSilent {
		t.Error("only main has a silent heartbeat")
	}
	if all := findLocalAgent("main").All; strings.Join(all, " ") != "Main ops" {
		t.Errorf("the agents are %q", all)
	}
}

func TestTheLocalTokenGoesOnlyToTheLocalGateway(t *testing.T) {
	configureLocally(t, `{gateway: {auth: {token: "abc"}}}`)
	transport := func(settings map[string]string) string {
		host, err := openFromSetup(adapters.Setup{Settings: settings, StateDir: t.TempDir()})
		if err != nil {
			t.Fatal(err)
		}
		return host.Info().Transport
	}
	if got := transport(nil); got != "direct" {
		t.Errorf("with no settings, the transport is %s", got)
	}
	for key, value := range map[string]string{"url": "ws://127.0.0.1:1", "command": "openclaw-over-ssh"} {
		if got := transport(map[string]string{key: value}); got != "cli" {
			t.Errorf("with %s, the transport is %s", key, got)
		}
	}
	if reader, _ := openFromSetup(adapters.Setup{StateDir: t.TempDir(), ReadOnly: true}); reader.Info().Transport != "cli" {
		t.Error("a command that only reads would create a key")
	}
	t.Setenv(urlVariable, "ws://127.0.0.1:1")
	if got := transport(nil); got != "cli" {
		t.Errorf("with %s, the transport is %s", urlVariable, got)
	}
}

func TestTheCLITakesOverIfTheLocalTokenDoesNotConnect(t *testing.T) {
	configureLocally(t, `{gateway: {port: 1}}`)
	host := New(Options{LocalToken: "abc", DeviceFile: filepath.Join(t.TempDir(), "device"), Command: "no-such-openclaw"})
	_, err := host.List(t.Context(), "keeptime:main:")
	if info := host.Info(); err == nil || !strings.Contains(err.Error(), "there is no no-such-openclaw command") || info.Transport != "cli" || info.Fallback == "" {
		t.Errorf("got %+v, %v", info, err)
	}
}
