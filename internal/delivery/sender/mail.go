package sender

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wneessen/go-mail"

	"keeptime/internal/base/secret"
	"keeptime/internal/base/web"
)

const (
	implicitTLSPort = 465
	mailTooLarge    = 552
	// goodbyeWait is how long a server has to answer QUIT, when it already has the mail.
	goodbyeWait = 2 * time.Second
)

// mailer sends each recipient a mail of their own, in plain text.
type mailer struct {
	host        string
	port        int
	options     []mail.Option
	tls         *tls.Config
	implicitTLS bool // the connection has TLS from its start, and not after STARTTLS
	from        *netmail.Address
	subject     string
	secrets     secret.List
}

func openMail(a *serviceURL) route {
	a.ignore("usehtml", "timeout")
	port, _ := strconv.Atoi(cmp.Or(a.Port(), "25"))
	encryption := a.choice("encryption", "auto", "none", "explicittls", "implicittls")
	m := mailer{
		host: a.need(a.Hostname(), "server"), port: port, from: mailbox(a, a.option("from", "fromaddress"), "from"),
		secrets: slices.Concat(a.secrets, asSentInLogin(a.User.Username(), a.password())),
		subject: cmp.Or(a.option("subject", "title"), defaultTitle), implicitTLS: encryption == "implicittls" || encryption == "auto" && port == implicitTLSPort,
		tls: &tls.Config{ServerName: a.Hostname(), InsecureSkipVerify: a.flag(false, "skiptlsverify")},
	}
	m.from.Name = cmp.Or(a.option("fromname"), m.from.Name)
	auth := a.choice("auth", "auto", "none", "plain", "login", "crammd5", "oauth2", "unknown")
	// The library keeps a password off an open line, but not an OAuth token.
	required := a.flag(false, "requirestarttls") || auth == "oauth2" && !slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, m.host)
	policy := mail.TLSOpportunistic
	switch wanted := a.flag(true, "starttls", "usestarttls"); {
	case required && !m.implicitTLS:
		policy = mail.TLSMandatory
	case m.implicitTLS || !wanted:
		policy = mail.NoTLS
	}
	name := cmp.Or(a.option("clienthost"), "localhost")
	if name == "auto" {
		name, _ = os.Hostname()
	}
	m.options = []mail.Option{
		mail.WithPort(port), mail.WithTLSPolicy(policy), mail.WithTLSConfig(m.tls), mail.WithHELO(cmp.Or(name, "localhost")),
		mail.WithUsername(a.User.Username()), mail.WithPassword(a.password()), mailLogin(a, auth),
		mail.WithTimeout(web.Timeout), mail.WithoutNoop(), mail.WithoutRset(),
	}
	recipients := a.needList("to", "toaddresses")
	for i, to := range recipients {
		recipients[i] = mailbox(a, to, "to").String()
	}
	return route{recipients: recipients, send: m.send}
}

// mailbox reads a mail address. A name alone is a user of the mail server's machine.
func mailbox(a *serviceURL, written, option string) *netmail.Address {
	if !strings.Contains(written, "<") {
		written = strings.ReplaceAll(strings.TrimSpace(written), " ", "+") // a query turns ann+jobs into "ann jobs"
	}
	if !strings.Contains(written, "@") {
		written += "@localhost"
	}
	address, err := netmail.ParseAddress(written)
	a.require(err == nil, "its "+option+" must be a mail address")
	return cmp.Or(address, &netmail.Address{})
}

// mailLogin uses what the server offers, unless the address says. The library sends a password as it is only over
// TLS or to this machine.
func mailLogin(a *serviceURL, choice string) mail.Option {
	named := map[string]mail.SMTPAuthType{"plain": mail.SMTPAuthPlain, "login": mail.SMTPAuthLogin, "crammd5": mail.SMTPAuthCramMD5, "oauth2": mail.SMTPAuthXOAUTH2}
	switch {
	case named[choice] != "":
		return mail.WithSMTPAuth(named[choice])
	case choice == "none" || a.User.Username() == "":
		return mail.WithSMTPAuth(mail.SMTPAuthNoAuth)
	}
	return mail.WithOpportunisticSMTPAuth(mail.SMTPAuthPlain, mail.SMTPAuthLogin, mail.SMTPAuthCramMD5)
}

// asSentInLogin lists the forms that a password takes in LOGIN, PLAIN and XOAUTH2. A server may repeat a command that it
// turns down.
func asSentInLogin(user, password string) (forms secret.List) {
	for _, form := range []string{password, "\x00" + user + "\x00" + password, "user=" + user + "\x01auth=Bearer " + password + "\x01\x01"} {
		forms = append(forms, base64.StdEncoding.EncodeToString([]byte(form)))
	}
	return forms
}

func (m mailer) send(ctx context.Context, to, message string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, web.Timeout, fmt.Errorf("no answer in %s", web.Timeout))
	defer cancel()
	letter := mail.NewMsg(mail.WithNoDefaultUserAgent())
	letter.Subject(m.subject)
	letter.SetMessageIDWithValue(rand.Text() + m.from.Address[strings.LastIndexByte(m.from.Address, '@'):])
	letter.SetGenHeader("Auto-Submitted", "auto-generated") // so that no out-of-office reply comes back
	letter.SetBodyString(mail.TypeTextPlain, message)
	dial := mail.WithDialContextFunc(func(_ context.Context, network, _ string) (net.Conn, error) {
		return m.dial(ctx, network, net.JoinHostPort(m.host, strconv.Itoa(m.port))) // the library leaves an IPv6 address without brackets
	})
	client, err := mail.NewClient(m.host, append(slices.Clip(m.options), dial)...)
	if err := errors.Join(err, letter.From(m.from.String()), letter.To(to)); err != nil {
		return m.explain(err)
	}
	if err = client.DialWithContext(ctx); err == nil {
		err = client.Send(letter)
		defer time.AfterFunc(goodbyeWait, cancel).Stop()
		defer client.Close() //nolint:errcheck // how the server says goodbye changes nothing
	}
	if letter.IsDelivered() {
		return nil
	}
	return cmp.Or(context.Cause(ctx), m.explain(err))
}

// dial returns a connection that ends with the context. The library itself heeds a context only while it connects.
func (m mailer) dial(ctx context.Context, network, address string) (net.Conn, error) {
	connection, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = connection.Close() })
	if m.implicitTLS {
		return tls.Client(connection, m.tls), nil
	}
	return connection, nil
}

// explain takes the secrets out of an error. Only a lasting refusal of the text itself concerns this one message.
func (m mailer) explain(err error) error {
	reason, _, _ := strings.Cut(err.Error(), ", affected ") // the library adds the recipient and the Message-ID
	shown := errors.New(m.secrets.Line(reason))
	if failure, ok := errors.AsType[*mail.SendError](err); ok && failure.Reason == mail.ErrSMTPDataClose && failure.ErrorCode() >= 500 {
		return RefusedError{shown, failure.ErrorCode() == mailTooLarge}
	}
	return shown
}
