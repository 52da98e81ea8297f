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
	"regexp"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
)

const (
	portVariable = "OPENCLAW_GATEWAY_PORT"
	defaultPort  = 18789
	configLimit  = 4 << 20
)

// checkAddress refuses an address to which the token would travel in clear. It never repeats the whole URL, which can
// be a secret.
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

// localAddress finds the gateway that the CLI would use. Where that is in doubt it leaves the work to the CLI: a guess
// could put jobs on another gateway.
func localAddress() (string, error) {
	unsure := func(why string) error { return needsCLI(why + "; set openclaw.url in keeptime.yaml") }
	config, unreadable := readGatewayConfig()
	port := config.Port
	if config.Mode == "remote" && config.Remote.URL != "" {
		if err := checkAddress(config.Remote.URL); err != nil {
			return "", err
		}
	}
	switch given := strings.TrimSpace(os.Getenv(portVariable)); {
	case config.Mode == "remote" || config.TLS.Enabled:
		return "", unsure("OpenClaw's configuration names a remote gateway or one with TLS")
	case given != "":
		number, err := strconv.ParseUint(given, 10, 16)
		if port = uint16(number); err != nil || port == 0 {
			return "", unsure(portVariable + " is not a port number")
		}
	case unreadable != nil:
		return "", unsure("the gateway's port is unknown: " + unreadable.Error())
	}
	return fmt.Sprintf("ws://127.0.0.1:%d", cmp.Or(port, defaultPort)), nil
}

type gatewayConfig struct {
	Mode   string
	Port   uint16
	Remote struct{ URL string }
	TLS    struct{ Enabled bool }
}

func readGatewayConfig() (gatewayConfig, error) {
	var config struct{ Gateway gatewayConfig }
	if profile := os.Getenv("OPENCLAW_PROFILE"); profile != "" && !strings.EqualFold(profile, "default") {
		return config.Gateway, errors.New("OPENCLAW_PROFILE is set")
	}
	path := configPath()
	data, err := safefile.ReadOptional(path, configLimit)
	if err != nil || data == nil {
		return config.Gateway, err
	}
	source, _, err := text.Decode(data)
	if err == nil && json.Unmarshal([]byte(source), &config) != nil {
		err = yaml.Unmarshal([]byte(json5AsYAML(source)), &config)
	}
	// The parser's own words could quote a secret.
	if err != nil || config.Gateway.Port == 0 && strings.Contains(source, "$include") {
		return config.Gateway, fmt.Errorf("%s does not state it plainly", path)
	}
	return config.Gateway, nil
}

func configPath() string {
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
	return cmp.Or(variable("OPENCLAW_CONFIG_PATH"), filepath.Join(state, "openclaw.json"))
}

// json5AsYAML drops the comments and puts a space after each colon. YAML knows the rest: bare keys, single quotes and
// trailing commas.
func json5AsYAML(source string) string {
	tokens := regexp.MustCompile(`(?s)"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|//[^\n]*|/\*.*?\*/|:|\s+`)
	return tokens.ReplaceAllStringFunc(source, func(token string) string {
		switch token[0] {
		case '"', '\'':
			return token
		case ':':
			return ": "
		}
		return " "
	})
}
