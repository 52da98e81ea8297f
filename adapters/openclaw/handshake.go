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
	"strconv"
	"strings"
	"time"

	"keeptime/internal/base/jsontree"
)

const (
	protocolVersion = 4
	connectTimeout  = 30 * time.Second
	// The id and mode that OpenClaw documents for outside clients.
	clientKind = "cli"
	// When the gateway approves a local device, it removes other devices with the same name. Without a name of its
	// own, Keeptime would displace the user's CLI.
	clientName = "Keeptime"
	clientRole = "operator"
)

// scope is what a connection may do. Each includes those before it. On loopback the gateway approves a new device, and
// later a wider scope, by itself. A remote one, or one with gateway.nodes.pairing.autoApproveLocal off, asks its owner.
type scope string

const (
	readScope  scope = "operator.read"
	sendScope  scope = "operator.write"
	adminScope scope = "operator.admin" // needed to change or run a job
)

// scopeFor returns the scope to connect with. A client that may write asks for admin even to list, so that its
// writes can use the same connection.
func (o Options) scopeFor(method string) scope {
	switch {
	case o.ReadOnly:
		return readScope
	case method == "send":
		return sendScope
	}
	return adminScope
}

// connectOrGiveWay connects to the gateway. If the user gave no token, it tries the one in openclaw.json, but only
// briefly. Any failure is then a needsCLIError, since the CLI may know better how to reach the gateway.
func (o Options) connectOrGiveWay(ctx context.Context, needed scope) (*socket, error) {
	if o.Token != "" {
		return o.connect(ctx, needed)
	}
	ctx, cancel := withReplyLimit(ctx, 5*time.Second)
	defer cancel()
	s, err := o.connect(ctx, needed)
	if err != nil {
		return nil, needsCLIError(err.Error())
	}
	return s, nil
}

// connect opens a connection, and logs in.
func (o Options) connect(ctx context.Context, needed scope) (_ *socket, err error) {
	address := o.URL
	if address == "" {
		if address, err = localAddress(); err != nil {
			return nil, err
		}
	}
	if err := checkAddress(address); err != nil {
		return nil, err
	}
	key, err := deviceKey(ctx, o.DeviceFile)
	if err != nil {
		return nil, err
	}
	ctx, cancel := withReplyLimit(ctx, connectTimeout)
	defer cancel()
	s, err := dial(ctx, address)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the gateway: %w; %s", cmp.Or(context.Cause(ctx), err), startAdvice)
	}
	if err := (credentials{cmp.Or(o.Token, o.LocalToken), needed, key}).logIn(ctx, s); err != nil {
		s.drop(err)
		return nil, err
	}
	s.scope = needed
	return s, nil
}

// credentials are what a connection is opened with.
type credentials struct {
	token string
	scope scope
	key   ed25519.PrivateKey
}

type challenge struct {
	Nonce string
	TS    int64
}

// signChallenge builds the connect request, which proves that this client holds the device's key.
func (c credentials) signChallenge(asked challenge) ([]byte, error) {
	public := c.key.Public().(ed25519.PublicKey)
	id := fmt.Sprintf("%x", sha256.Sum256(public))
	signed := fmt.Appendf(nil, "v3|%s|%s|%s|%s|%s|%d|%s|%s|%s|",
		id, clientKind, clientKind, clientRole, c.scope, asked.TS, c.token, asked.Nonce, runtime.GOOS)
	encode := base64.RawURLEncoding.EncodeToString
	return json.Marshal(jsontree.Object{
		"minProtocol": protocolVersion, "maxProtocol": protocolVersion, "role": clientRole, "scopes": []scope{c.scope},
		"client": jsontree.Object{"id": clientKind, "mode": clientKind, "displayName": clientName, "version": "1", "platform": runtime.GOOS},
		"auth":   jsontree.Object{"token": c.token},
		"device": jsontree.Object{
			"id": id, "publicKey": encode(public), "signature": encode(ed25519.Sign(c.key, signed)), "signedAt": asked.TS, "nonce": asked.Nonce,
		},
	})
}

var errOtherProtocol = needsCLIError("the gateway does not speak protocol " + strconv.Itoa(protocolVersion) + "; upgrade the older of Keeptime and OpenClaw")

// logIn waits for the gateway's challenge, signs it, and checks the versions in the reply.
func (c credentials) logIn(ctx context.Context, s *socket) error {
	first, err := s.await(ctx, func(f frame) bool { return f.Event == challengeEvent })
	if err != nil {
		return err
	}
	var asked challenge
	if json.Unmarshal(first.Payload, &asked) != nil || asked.Nonce == "" {
		return errOtherProtocol
	}
	params, err := c.signChallenge(asked)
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
		Protocol int
		Server   struct{ Version string }
	}
	if json.Unmarshal(reply, &hello) != nil || hello.Protocol != protocolVersion {
		return errOtherProtocol
	}
	return checkVersion(hello.Server.Version)
}

// explain turns a refused login into an error with advice. It does not wrap a permanent refusal: that would match
// adapters.ErrRejected, and the job being written would get the blame.
func (c credentials) explain(refused *refusal) error {
	switch code := refused.Details.Code; {
	case code == "PROTOCOL_MISMATCH":
		return errOtherProtocol
	case code == "PAIRING_REQUIRED":
		return fmt.Errorf("the gateway has not approved this device for %s; on its machine, run `openclaw devices approve %s`",
			c.scope, cmp.Or(refused.Details.RequestID, "REQUEST_ID"))
	case code == "AUTH_RATE_LIMITED":
		return errors.New("the gateway has seen too many wrong tokens; check openclaw.token_file, and try again later")
	case strings.HasPrefix(code, "AUTH_"):
		return errors.New("the gateway refused the token; " + whereTokenIs)
	case refused.Retryable: // the gateway is still starting
		return refused
	}
	return fmt.Errorf("the gateway refused the connection: %s", refused.Error())
}
