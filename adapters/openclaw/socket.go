package openclaw

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"syscall"

	"github.com/coder/websocket"

	"keeptime/internal/base/fault"
	"keeptime/internal/base/text"
	"keeptime/internal/base/web"
)

const challengeEvent = "connect.challenge"

// frame is a message from the gateway.
type frame struct {
	Type, ID, Event string
	OK              bool
	Payload         json.RawMessage
	Error           refusal
}

// socket is one WebSocket connection, which carries one request at a time.
type socket struct {
	conn     *websocket.Conn
	scope    scope // set once it has logged in
	requests int
	frames   chan frame
	ended    context.Context // its cause says why the connection is over
	end      context.CancelCauseFunc
}

// dial opens a connection. The caller has already validated the address with checkAddress.
func dial(ctx context.Context, address string) (*socket, error) {
	route := &http.Transport{Proxy: http.ProxyFromEnvironment}
	if !strings.HasPrefix(strings.ToLower(address), "wss:") {
		route = &http.Transport{DialContext: (&net.Dialer{Control: onlyLoopback}).DialContext}
	}
	conn, _, err := websocket.Dial(ctx, address, &websocket.DialOptions{HTTPClient: web.Client(route)}) //nolint:bodyclose // Dial closes the body
	if err != nil {
		return nil, web.WithoutURL(err)
	}
	conn.SetReadLimit(listingLimit)
	s := &socket{conn: conn, frames: make(chan frame)}
	s.ended, s.end = context.WithCancelCause(context.Background())
	go func() { s.drop(s.listen()) }()
	return s, nil
}

// onlyLoopback checks the resolved address, in case a resolver maps "localhost" to another machine.
func onlyLoopback(_, address string, _ syscall.RawConn) error { return checkAddress("ws://" + address) }

// listen reads frames until the connection ends. It also reads between requests, so that pings are answered and
// events do not pile up.
func (s *socket) listen() (err error) {
	defer fault.Recover(&err)
	for {
		_, data, err := s.conn.Read(context.Background())
		if errors.Is(err, websocket.ErrMessageTooBig) {
			return fmt.Errorf("the gateway sent more than %s at once", text.Size(listingLimit))
		}
		if err != nil {
			return fmt.Errorf("the connection to the gateway was lost: %w", err)
		}
		var f frame
		if err := json.Unmarshal(data, &f); err != nil {
			return fmt.Errorf("the gateway sent something unreadable: %w", err)
		}
		if f.Type == "res" || f.Event == challengeEvent {
			select {
			case s.frames <- f:
			case <-s.ended.Done():
			}
		}
	}
}

// await returns the next frame that is wanted, and discards the others.
func (s *socket) await(ctx context.Context, wanted func(frame) bool) (frame, error) {
	for {
		select {
		case f := <-s.frames:
			if wanted(f) {
				return f, nil
			}
		case <-s.ended.Done():
			return frame{}, context.Cause(s.ended)
		case <-ctx.Done():
			s.drop(context.Cause(ctx))
		}
	}
}

func (s *socket) request(ctx context.Context, method string, params json.RawMessage) (json.RawMessage, error) {
	s.requests++
	id := strconv.Itoa(s.requests)
	message := fmt.Appendf(nil, `{"type":"req","id":%q,"method":%q,"params":%s}`, id, method, params)
	if err := s.conn.Write(ctx, websocket.MessageText, message); err != nil {
		s.drop(fmt.Errorf("the connection to the gateway was lost: %w", err))
	}
	reply, err := s.await(ctx, func(f frame) bool { return f.ID == id })
	if err != nil {
		return nil, err
	}
	if !reply.OK {
		return nil, &reply.Error
	}
	return reply.Payload, nil
}

// serves reports whether the connection is open, and has this scope.
func (s *socket) serves(needed scope) bool {
	return s != nil && s.ended.Err() == nil && (s.scope == needed || s.scope == adminScope)
}

// drop closes the connection at once. It skips the closing handshake, which is slow on a busy gateway.
func (s *socket) drop(why error) {
	if s != nil {
		s.end(why)
		_ = s.conn.CloseNow()
	}
}
