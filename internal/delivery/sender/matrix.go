package sender

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"keeptime/internal/base/secret"
	"keeptime/internal/base/web"
)

// matrix is a session with a homeserver. It logs in once, and joins each room once.
type matrix struct {
	api            string
	user, password string
	device         string
	token          string
	roomIDs        map[string]string // of the rooms that it is in, by the name that the address gives them
	secrets        secret.List
}

// matrixAnswer has the fields of all the answers that are used.
type matrixAnswer struct {
	Token       string   `json:"access_token"`
	RoomID      string   `json:"room_id"`
	JoinedRooms []string `json:"joined_rooms"`
	WaitMillis  float64  `json:"retry_after_ms"`
}

// openMatrix takes a user and a password, or a token alone. With no rooms, it sends to all that the account is in.
func openMatrix(a *serviceURL) route {
	a.ignore("title")
	m := &matrix{
		api: a.endpoint(a.flag(false, "disabletls"), "/_matrix/client/v3/"), user: a.User.Username(), password: a.token(a.password()),
		roomIDs: map[string]string{}, secrets: a.secrets,
	}
	if m.user == "" {
		m.token = m.password
	}
	given := a.take("rooms", "room")
	if len(given) == 0 {
		m.device = matrixDevice("")
		return route{connect: m.joinedRooms, send: m.send}
	}
	rooms := strings.Split(strings.Join(given, ","), ",")
	for i, room := range rooms {
		if a.need(room, "room") != "" && !strings.ContainsAny(room[:1], "#!") {
			rooms[i] = "#" + room
		}
	}
	m.device = matrixDevice(strings.Join(rooms, ","))
	return route{connect: func(ctx context.Context) ([]string, error) { return rooms, m.logIn(ctx) }, send: m.send}
}

// matrixDevice is the same for each login of a channel, so that the account does not collect devices. It differs
// between channels and machines, since a login may end the device's earlier session.
func matrixDevice(rooms string) string {
	machine, _ := os.Hostname()
	return fmt.Sprintf("keeptime-%.4x", sha256.Sum256([]byte(machine+" "+rooms)))
}

func (m *matrix) joinedRooms(ctx context.Context) ([]string, error) {
	if err := m.logIn(ctx); err != nil {
		return nil, err
	}
	answer, err := m.call(ctx, http.MethodGet, "joined_rooms", nil, "joined_rooms")
	if err == nil && len(answer.JoinedRooms) == 0 {
		err = errors.New("the Matrix account is in no room; name one in the address, with ?rooms=ROOM")
	}
	for _, id := range answer.JoinedRooms {
		m.roomIDs[id] = id
	}
	return answer.JoinedRooms, err
}

func (m *matrix) send(ctx context.Context, room string, part Part) error {
	if m.roomIDs[room] == "" {
		answer, err := m.call(ctx, http.MethodPost, "join/"+url.PathEscape(room), object{}, "room_id")
		if err != nil {
			return aboutDestination(err)
		}
		m.roomIDs[room] = answer.RoomID
	}
	// An empty m.mentions keeps a name in the text from notifying its bearer.
	event := object{"msgtype": encode("m.text"), "body": encode(part.Text), "m.mentions": encode(object{})}
	_, err := m.call(ctx, http.MethodPut, "rooms/"+url.PathEscape(m.roomIDs[room])+"/send/m.room.message/"+part.ID, event, "event_id")
	return err
}

func (m *matrix) logIn(ctx context.Context) error {
	if m.token != "" {
		return nil
	}
	login := object{}.text("type", "m.login.password").text("password", m.password).text("device_id", m.device).
		with("identifier", encode(object{}.text("type", "m.id.user").text("user", m.user)))
	answer, err := m.call(ctx, http.MethodPost, "login", login, "access_token")
	m.token, m.secrets = answer.Token, append(m.secrets, answer.Token)
	return err
}

// call fails unless the answer has the wanted field.
func (m *matrix) call(ctx context.Context, method, path string, body object, wanted string) (answer matrixAnswer, err error) {
	request := web.Request{URL: m.api + path}
	if body != nil {
		request = jsonRequest(request.URL, nil, body)
	}
	request.Method = method
	if m.token != "" {
		request.Header = authorization("Bearer", m.token)
	}
	reply, err := ask(ctx, request)
	if err != nil {
		return answer, err
	}
	decodeErr := json.Unmarshal(reply.Body, &answer)
	reply.RetryAfter = max(reply.RetryAfter, web.RetryAfter(fmt.Sprint(answer.WaitMillis/1000)))
	return answer, judge("the server", reply, func(body []byte) bool { return decodeErr == nil && objectIn(body)[wanted] != nil }, m.secrets)
}
