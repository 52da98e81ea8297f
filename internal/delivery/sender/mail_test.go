package sender

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"io"
	"net"
	"net/http/httptest"
	"net/textproto"
	"slices"
	"strings"
	"testing"

	"keeptime/internal/testhost"
)

func TestMail(t *testing.T) {
	server := testhost.StartMailpit(t)
	channels := declareURL(t, server.URL("ann+jobs@example.org")+"&usehtml=yes")
	message := headerLike + "\n" + strings.Repeat("😀", 900)
	if err := channels.Send(t.Context(), toTeam, message); err != nil {
		t.Fatal(err)
	}
	mail := server.Latest(t)
	body, all := strings.TrimSpace(strings.ReplaceAll(mail.Text, "\r\n", "\n")), slices.Concat(mail.To, mail.Cc, mail.Bcc)
	if body != message || mail.Subject != "Keeptime" || mail.HTML != "" || len(all) != 1 || all[0].Address != "ann+jobs@example.org" {
		t.Errorf("got %+v", mail)
	}
	err := channels.Send(t.Context(), toTeam, strings.Repeat("a line\n", 200_000))
	if kindOf(err) != "maybe too long" || !strings.Contains(err.Error(), "552") {
		t.Errorf("a large mail is %s: %v", kindOf(err), err)
	}
	err = declareURL(t, server.URL("ann@example.com")).Send(t.Context(), toTeam, "hello")
	if kindOf(err) != "down" || FailsAll(err) || !strings.Contains(err.Error(), "mailbox unavailable") {
		t.Errorf("a wrong recipient is %s: %v", kindOf(err), err)
	}
}

// mailServer is a stand-in that offers only AUTH LOGIN, as Microsoft 365 does, and hangs up at QUIT.
type mailServer struct {
	tls      string        // "starttls", "implicit" or ""
	atTheEnd func() string // the answer to the text
}

// start returns the server's address, and a function that waits for all that one client said.
func (s mailServer) start(t *testing.T) (string, func() string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	withCertificate := httptest.NewTLSServer(nil)
	withCertificate.Close()
	heard := make(chan string, 1)
	go func() {
		if connection, err := listener.Accept(); err == nil {
			defer connection.Close()
			heard <- s.talk(connection, &tls.Config{Certificates: withCertificate.TLS.Certificates})
		}
	}()
	return listener.Addr().String(), func() string { return <-heard }
}

func (s mailServer) talk(connection net.Conn, config *tls.Config) (heard string) {
	if s.tls == "implicit" {
		connection = tls.Server(connection, config)
	}
	wire := textproto.NewConn(connection)
	ask := func(answer string) string {
		_ = wire.PrintfLine("%s", answer)
		line, _ := wire.ReadLine()
		return line
	}
	for line := ask("220 ready"); line != "" && line != "QUIT"; {
		heard += line + "\n"
		switch verb, _, _ := strings.Cut(line, " "); verb {
		case "EHLO":
			line = ask("250-hello\r\n" + map[string]string{"starttls": "250-STARTTLS\r\n"}[s.tls] + "250 AUTH LOGIN XOAUTH2")
		case "STARTTLS":
			_ = wire.PrintfLine("220 go ahead")
			wire = textproto.NewConn(tls.Server(connection, config))
			line, _ = wire.ReadLine()
		case "AUTH":
			for _, prompt := range []string{"334 VXNlcm5hbWU6", "334 UGFzc3dvcmQ6"} {
				said, _ := base64.StdEncoding.DecodeString(ask(prompt))
				heard += string(said) + "\n"
			}
			line = ask("235 welcome")
		case "DATA":
			_ = wire.PrintfLine("354 go ahead")
			letter, _ := io.ReadAll(wire.DotReader())
			heard += string(letter)
			line = ask(s.atTheEnd())
		default:
			line = ask("250 ok")
		}
	}
	return heard
}

func TestMailAgainstEveryAnswer(t *testing.T) {
	for _, c := range []struct{ tls, options, answer, want string }{
		{want: "accepted"},
		{tls: "starttls", options: "&skiptlsverify=yes&requirestarttls=yes", want: "accepted"},
		{tls: "implicit", options: "&skiptlsverify=yes&encryption=ImplicitTLS", want: "accepted"},
		{tls: "starttls", want: "down"}, // an unknown certificate
		{options: "&requirestarttls=yes", want: "down"},
		{options: "&requirestarttls=yes&starttls=no", want: "down"},
		{answer: "451 later", want: "down"},
		{answer: "554 spam", want: "refused"},
		{answer: "552 too large", want: "maybe too long"},
	} {
		address, heard := mailServer{c.tls, func() string { return cmp.Or(c.answer, "250 queued") }}.start(t)
		err := declareURL(t, "smtp://ann:pa#ss@"+address+"/?from=jobs@example.org&to=root"+c.options).Send(t.Context(), toTeam, "é")
		if beforeTheMail := err != nil && c.answer == ""; kindOf(err) != c.want || FailsAll(err) != beforeTheMail {
			t.Errorf("%+v is %s: %v", c, kindOf(err), err)
		}
		said := heard()
		for _, want := range []string{"AUTH LOGIN\nann\npa#ss\n", "FROM:<jobs@example.org>", "TO:<root>", "\nTo: <root>\n", "\nMessage-ID: <", "\nDate: ", "Encoding: quoted-printable", "=C3=A9"} {
			if err == nil && !strings.Contains(said, want) {
				t.Errorf("no %q in %s", want, said)
			}
		}
	}
}

func TestMailKeepsItsIDAndAddsNoDomain(t *testing.T) {
	address, heard := mailServer{atTheEnd: func() string { return "250 queued" }}.start(t)
	channel, err := declareURL(t, "smtp://"+address+"/?from=keeptime&fromname=Jobs&to=root").Open("team")
	if err != nil {
		t.Fatal(err)
	}
	recipients, _ := channel.Recipients(t.Context())
	if err := recipients[0].Send(t.Context(), toTeam, Part{Text: "hello", ID: "part"}); err != nil {
		t.Fatal(err)
	}
	said := heard()
	for _, want := range []string{"MAIL FROM:<keeptime>", "From: \"Jobs\" <keeptime>\n", "Message-ID: <part" + recipients[0].ID() + "@localhost>"} {
		if !strings.Contains(said, want) {
			t.Errorf("no %q in %s", want, said)
		}
	}
}

func TestMailKeepsAnOAuthTokenOffAnOpenLine(t *testing.T) {
	address, heard := mailServer{}.start(t)
	_, port, _ := net.SplitHostPort(address)
	// This spelling of the loopback address does not count as this machine.
	err := declareURL(t, "smtp://ann:token@[::ffff:127.0.0.1]:"+port+"/?from=a@example.org&to=b@example.org&auth=oauth2").Send(t.Context(), toTeam, "hello")
	if err == nil || !strings.Contains(err.Error(), "STARTTLS") {
		t.Fatalf("got %v", err)
	}
	if said := heard(); strings.Contains(said, "AUTH") {
		t.Errorf("said %s", said)
	}
}

func TestMailHidesALoginThatTheServerRepeats(t *testing.T) {
	address, _ := mailServer{atTheEnd: func() string { return "554 no: AGFubgBwYXNzd29yZA== cGFzc3dvcmQ=" }}.start(t)
	err := declareURL(t, "smtp://ann:password@"+address+"/?from=a@example.org&to=b@example.org").Send(t.Context(), toTeam, "hello")
	if err == nil || !strings.Contains(err.Error(), "no: [hidden] [hidden]") {
		t.Errorf("got %v", err)
	}
}

func TestMailGivesUpOnAServerThatHangs(t *testing.T) {
	ctx, giveUp := context.WithCancel(t.Context())
	address, _ := mailServer{atTheEnd: func() string {
		giveUp()
		<-t.Context().Done()
		return ""
	}}.start(t)
	if err := declareURL(t, "smtp://"+address+"/?from=a@example.org&to=b@example.org").Send(ctx, toTeam, "hello"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
