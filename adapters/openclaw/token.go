package openclaw

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/titanous/json5"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
)

// whereTokenIs tells people how to give Keeptime the gateway's token or password.
const whereTokenIs = "set openclaw.token_file in keeptime.yaml to ~/.openclaw/openclaw.json, or to a file that holds the gateway's token or password alone"

// localToken returns the secret in this machine's configuration of OpenClaw, which the CLI would use too, or "".
func localToken() string {
	token, _ := readToken(findFiles().config) // the CLI can read more kinds of secret, and says what is wrong with one
	return token
}

// readToken returns the secret by which the gateway is reached. The file holds it alone, or is OpenClaw's own
// configuration. The gateway takes a password wherever it takes a token.
func readToken(path string) (string, error) {
	data, err := safefile.Read(path, configLimit)
	if err != nil {
		return "", err
	}
	source, _, err := text.Decode(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	if !strings.EqualFold(filepath.Ext(path), ".json") {
		if token := strings.TrimSpace(source); token != "" && !strings.ContainsAny(token, "\r\n") {
			return token, nil
		}
		return "", fmt.Errorf("%s must hold the secret alone, on one line", path)
	}
	var config struct {
		Gateway struct {
			Auth struct {
				Mode            string
				Token, Password any // text, or an object that says where the secret is kept
			}
		}
	}
	if json5.Unmarshal([]byte(source), &config) != nil { // its error could quote a secret
		return "", fmt.Errorf("%s is not an OpenClaw configuration in valid JSON5", path)
	}
	auth := config.Gateway.Auth
	chosen := auth.Token
	if auth.Mode == "password" || auth.Mode == "" && (chosen == nil || chosen == "") {
		chosen = auth.Password
	}
	token, _ := chosen.(string)
	if token == "" || strings.Contains(token, "${") {
		return "", fmt.Errorf("%s does not spell out gateway.auth.token or gateway.auth.password; "+
			"name a file that holds it alone, or take token_file out and set %s", path, tokenVariable)
	}
	return token, nil
}
