package openclaw

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/titanous/json5"

	"keeptime/internal/base/envfile"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
)

const (
	portVariable = "OPENCLAW_GATEWAY_PORT"
	defaultPort  = 18789
	configLimit  = 4 << 20
)

// checkAddress refuses an address to which the token would be sent unencrypted. Its errors leave out the full URL,
// which may contain a secret.
func checkAddress(address string) error {
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Hostname() == "" || u.Scheme != "ws" && u.Scheme != "wss":
		return errors.New("the gateway's address must be a URL that starts with ws:// or wss://")
	case u.Scheme == "ws" && !isLoopback(u.Hostname()):
		return fmt.Errorf("ws:// would carry the token in clear to %s; set openclaw.url to a wss:// address, "+
			"or to an SSH tunnel on 127.0.0.1", u.Hostname())
	}
	return nil
}

func isLoopback(host string) bool {
	ip, _ := netip.ParseAddr(host)
	return ip.IsLoopback() || strings.EqualFold(host, "localhost")
}

// mayBeElsewhere reports whether the gateway may be on another machine. A URL on loopback may lead into a tunnel, so it
// counts as this machine only if OpenClaw is set up here to serve its port. The answer decides how jobs are stored, so
// a file that is not plain JSON keeps counting as a doubt: or else installed jobs would turn into drift.
func mayBeElsewhere(address string) bool {
	config, _ := readGatewayConfig() // one that cannot be read has no mode
	if address == "" {
		return config.Mode == "remote"
	}
	given, err := url.Parse(address)
	local, _ := localAddress()
	return err != nil || config.Mode != "local" || !json.Valid([]byte(config.source)) || !isLoopback(given.Hostname()) || local != "ws://127.0.0.1:"+given.Port()
}

// localAddress returns the address of the gateway that the CLI would use. If that is uncertain it returns a
// needsCLIError, because a wrong guess could put jobs on another gateway.
func localAddress() (string, error) {
	useCLI := func(reason string) error { return needsCLIError(reason + "; set openclaw.url in keeptime.yaml") }
	config, err := readGatewayConfig()
	if err != nil {
		// The port variable does not help here: the configuration may name a remote gateway, or turn on TLS.
		return "", useCLI("the gateway's port is unknown: " + err.Error())
	}
	if config.Mode == "remote" && config.Remote.URL != "" {
		if err := checkAddress(config.Remote.URL); err != nil {
			return "", err
		}
	}
	if config.Mode == "remote" || config.TLS.Enabled {
		return "", useCLI("OpenClaw's configuration names a remote gateway or one with TLS")
	}
	port := cmp.Or(config.Port, defaultPort)
	value, err := portSetting()
	if err != nil {
		return "", useCLI("the gateway's port is unknown: " + err.Error())
	}
	if value != "" {
		number, err := strconv.ParseUint(value, 10, 16)
		if err != nil || number == 0 {
			return "", useCLI(portVariable + " is not a port number")
		}
		port = uint16(number)
	}
	return fmt.Sprintf("ws://127.0.0.1:%d", port), nil
}

// gatewayConfig is the part of openclaw.json that says where the gateway is.
type gatewayConfig struct {
	Mode   string
	Port   uint16
	Remote struct{ URL string }
	TLS    struct{ Enabled bool }

	source string // the whole file
}

// readGatewayConfig reads openclaw.json, which is JSON5. A missing file gives the defaults. OpenClaw also accepts
// includes and variables; those are errors here, and are left to the CLI.
func readGatewayConfig() (gatewayConfig, error) {
	if profile := os.Getenv("OPENCLAW_PROFILE"); profile != "" && !strings.EqualFold(profile, "default") {
		return gatewayConfig{}, errors.New("OPENCLAW_PROFILE is set")
	}
	if os.Getenv("OPENCLAW_CONTAINER") != "" {
		return gatewayConfig{}, errors.New("OPENCLAW_CONTAINER is set")
	}
	path := findFiles().config
	data, err := safefile.ReadOptional(path, configLimit)
	if err != nil || data == nil {
		return gatewayConfig{}, err
	}
	var config struct{ Gateway gatewayConfig }
	source, _, err := text.Decode(data)
	if err == nil {
		err = json5.Unmarshal([]byte(source), &config)
	}
	mayBeIncluded := config.Gateway.Port == 0 && strings.Contains(source, "$include")
	if err != nil || mayBeIncluded {
		// The parser's error is left out because it could quote a secret.
		return gatewayConfig{}, fmt.Errorf("%s does not spell it out", path)
	}
	if strings.Contains(source, portVariable) && os.Getenv(portVariable) == "" {
		return gatewayConfig{}, fmt.Errorf("%s mentions %s", path, portVariable)
	}
	config.Gateway.source = source
	return config.Gateway, nil
}

// portSetting returns the port variable as the CLI sees it: from the environment, or else from OpenClaw's .env files.
// A file that moves the gateway in another way is an error, and is left to the CLI.
func portSetting() (string, error) {
	port := strings.TrimSpace(os.Getenv(portVariable))
	for _, path := range findFiles().dotenvs {
		data, err := safefile.ReadOptional(path, configLimit)
		if err != nil {
			return "", err
		}
		variables, err := envfile.Parse(data, nil)
		if err != nil {
			return "", fmt.Errorf("%s: %w", path, err)
		}
		for _, name := range []string{urlVariable, "OPENCLAW_HOME", "OPENCLAW_STATE_DIR", "OPENCLAW_CONFIG_PATH", "OPENCLAW_PROFILE"} {
			if variables[name] != "" && os.Getenv(name) == "" {
				return "", fmt.Errorf("%s sets %s", path, name)
			}
		}
		port = cmp.Or(port, strings.TrimSpace(variables[portVariable]))
	}
	return port, nil
}

// files are the paths of OpenClaw's settings.
type files struct {
	config  string
	dotenvs []string // the first to set a variable wins
}

// findFiles follows the same variables as the CLI.
func findFiles() files {
	home, _ := os.UserHomeDir()
	variable := func(name string) string {
		value := strings.TrimSpace(os.Getenv(name))
		if rest, ok := strings.CutPrefix(value, "~"); ok {
			return filepath.Join(home, rest)
		}
		return value
	}
	home = cmp.Or(variable("OPENCLAW_HOME"), home)
	state := cmp.Or(variable("OPENCLAW_STATE_DIR"), filepath.Join(home, ".openclaw"))
	config := cmp.Or(variable("OPENCLAW_CONFIG_PATH"), filepath.Join(state, "openclaw.json"))
	found := files{config: config, dotenvs: []string{filepath.Join(state, ".env")}}
	if variable("OPENCLAW_STATE_DIR") == "" {
		found.dotenvs = []string{filepath.Join(filepath.Dir(config), ".env")}
	}
	if state == filepath.Join(home, ".openclaw") {
		found.dotenvs = append(found.dotenvs, filepath.Join(home, ".config", "openclaw", "gateway.env"))
	}
	return found
}
