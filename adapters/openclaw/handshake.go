package openclaw

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"strings"
)

const (
	protocolVersion = 4
	// The id and mode that OpenClaw documents for outside clients.
	clientKind = "cli"
	// When the gateway approves a local device, it removes other devices with the same name. Without a name of its
	// own, Keeptime would displace the user's CLI.
	clientName = "Keeptime"
	clientRole = "operator"
)

// scope is what a connection may do. Each includes those before it.
type scope string

const (
	readScope  scope = "operator.read"
	sendScope  scope = "operator.write"
	adminScope scope = "operator.admin" // needed to change or run a job
)

// credentials are what a connection is opened with.
type credentials struct {
	protocol int
	token    string
	scope    scope
	key      ed25519.PrivateKey
}

type challenge struct {
	Nonce string `json:"nonce"`
	TS    int64  `json:"ts"`
}

type connectRequest struct {
	MinProtocol int               `json:"minProtocol"`
	MaxProtocol int               `json:"maxProtocol"`
	Client      map[string]string `json:"client"`
	Role        string            `json:"role"`
	Scopes      []scope           `json:"scopes"`
	Auth        map[string]string `json:"auth"`
	Device      deviceProof       `json:"device"`
}

type deviceProof struct {
	ID        string `json:"id"`
	PublicKey string `json:"publicKey"`
	Signature string `json:"signature"`
	SignedAt  int64  `json:"signedAt"`
	Nonce     string `json:"nonce"`
}

// signChallenge builds the connect request, which proves that this client holds the device's key.
func (c credentials) signChallenge(asked challenge) connectRequest {
	public := c.key.Public().(ed25519.PublicKey)
	id := fmt.Sprintf("%x", sha256.Sum256(public))
	signed := fmt.Appendf(nil, "v3|%s|%s|%s|%s|%s|%d|%s|%s|%s|",
		id, clientKind, clientKind, clientRole, c.scope, asked.TS, c.token, asked.Nonce, runtime.GOOS)
	encode := base64.RawURLEncoding.EncodeToString
	return connectRequest{
		MinProtocol: c.protocol, MaxProtocol: c.protocol, Role: clientRole, Scopes: []scope{c.scope},
		Client: map[string]string{"id": clientKind, "mode": clientKind, "displayName": clientName, "version": "1", "platform": runtime.GOOS},
		Auth:   map[string]string{"token": c.token},
		Device: deviceProof{id, encode(public), encode(ed25519.Sign(c.key, signed)), asked.TS, asked.Nonce},
	}
}

// handshake logs in: it waits for the gateway's challenge, signs it, and checks the versions in the reply.
func (c credentials) handshake(ctx context.Context, s *socket) error {
	first, err := s.await(ctx, func(f frame) bool { return f.Event == challengeEvent })
	if err != nil {
		return err
	}
	var asked challenge
	if json.Unmarshal(first.Payload, &asked) != nil || asked.Nonce == "" {
		return c.protocolMismatch()
	}
	params, err := json.Marshal(c.signChallenge(asked))
	if err != nil {
		return err
	}
	reply, err := s.request(ctx, "connect", params)
	if refused, ok := errors.AsType[*refusal](err); ok {
		return c.explain(refused)
	}
	if err != nil {
		return err
	}
	var hello struct {
		Protocol int `json:"protocol"`
		Server   struct {
			Version string `json:"version"`
		} `json:"server"`
	}
	if json.Unmarshal(reply, &hello) != nil || hello.Protocol != c.protocol {
		return c.protocolMismatch()
	}
	return checkVersion(hello.Server.Version)
}

func (c credentials) protocolMismatch() error {
	return needsCLIError(fmt.Sprintf("the gateway does not speak protocol %d; upgrade the older of Keeptime and OpenClaw", c.protocol))
}

// explain turns a refused login into an error with advice. It does not wrap a permanent refusal: that would match
// adapters.ErrRejected, and the job being written would get the blame.
func (c credentials) explain(refused *refusal) error {
	switch code := refused.Details.Code; {
	case code == "PROTOCOL_MISMATCH":
		return c.protocolMismatch()
	case code == "PAIRING_REQUIRED":
		return fmt.Errorf("the gateway has not approved this device for %s; on its machine, run `openclaw devices approve %s`",
			c.scope, cmp.Or(refused.Details.RequestID, "REQUEST_ID"))
	case code == "AUTH_RATE_LIMITED":
		return errors.New("the gateway has seen too many wrong tokens; check openclaw.token_file, and try again later")
	case strings.HasPrefix(code, "AUTH_"):
		return fmt.Errorf("the gateway refused the token; put the one that `openclaw gateway auth-token --show` prints "+
			"into openclaw.token_file or %s", tokenVariable)
	case refused.Retryable: // the gateway is still starting
		return refused
	}
	return fmt.Errorf("the gateway refused the connection: %s", refused.Error())
}
