package sender

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"net/textproto"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"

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
	implicitTLS bool   // the connection has TLS from its start, and not after STARTTLS
	from        string // as mailbox returns it
	domain      string // of each Message-ID
	subject     string
	secrets     secret.List
}

func openMail(a *serviceURL) route {
	a.ignore("usehtml", "timeout")
	port, _ := strconv.Atoi(cmp.Or(a.Port(), "25"))
	encryption := a.choice("encryption", "auto", "none", "explicittls", "implicittls")
	m := mailer{
		host: a.need(a.Hostname(), "server"), port: port, from: mailbox(a, a.option("from", "fromaddress"), a.option("fromname"), "from"),
		secrets: slices.Concat(a.secrets, asSentInLogin(a.User.Username(), a.password())),
		subject: cmp.Or(a.option("subject", "title"), defaultTitle), implicitTLS: encryption == "implicittls" || encryption == "auto" && port == implicitTLSPort,
		tls: &tls.Config{ServerName: a.Hostname(), InsecureSkipVerify: a.flag(false, "skiptlsverify")},
	}
	_, domain, _ := strings.Cut(strings.Trim(envelope(m.from), "<>"), "@")
	m.domain = cmp.Or(domain, "localhost")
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
		mail.WithTimeout(web.Timeout),
	}
	recipients := a.needList("to", "toaddresses")
	for i, to := range recipients {
		recipients[i] = mailbox(a, to, "", "to")
	}
	return route{recipients: recipients, send: m.send}
}

// mailbox reads a mail address, and returns it as a header has it: "Ann" <ann@example.org>. A user name alone stays
// without a domain, so that the server adds its own.
func mailbox(a *serviceURL, written, name, option string) string {
	if !strings.Contains(written, "<") {
		written = strings.ReplaceAll(strings.TrimSpace(written), " ", "+") // a query turns ann+jobs into "ann jobs"
	}
	const noDomain = "@none.invalid" // the parser wants one
	if !strings.Contains(written, "@") {
		written += noDomain
	}
	address, err := netmail.ParseAddress(written)
	if err != nil {
		a.require(false, "its "+option+" must be a mail address")
		return "<>"
	}
	address.Name = cmp.Or(name, address.Name)
	return strings.Replace(address.String(), noDomain+">", ">", 1)
}

// envelope takes the name off what mailbox returned.
func envelope(mailbox string) string { return mailbox[strings.LastIndexByte(mailbox, '<'):] }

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

func (m mailer) send(ctx context.Context, to string, part Part) error {
	ctx, cancel := context.WithTimeoutCause(ctx, web.Timeout, fmt.Errorf("no answer in %s", web.Timeout))
	defer cancel()
	dial := mail.WithDialContextFunc(func(_ context.Context, network, _ string) (net.Conn, error) {
		return m.dial(ctx, network, net.JoinHostPort(m.host, strconv.Itoa(m.port))) // the library leaves an IPv6 address without brackets
	})
	client, err := mail.NewClient(m.host, append(slices.Clip(m.options), dial)...)
	if err != nil {
		return m.explain(ctx, err)
	}
	session, err := client.DialToSMTPClientWithContext(ctx)
	if err != nil {
		return forAll(m.explain(ctx, err))
	}
	err = m.transfer(ctx, session, to, part)
	defer time.AfterFunc(goodbyeWait, cancel).Stop()
	_ = session.Quit() // how the server says goodbye changes nothing
	return err
}

// transfer gives the commands itself, since the library's Send cannot write an address that has no domain.
func (m mailer) transfer(ctx context.Context, session *smtp.Client, to string, part Part) error {
	if err := session.Mail(envelope(m.from)); err != nil {
		return forAll(m.explain(ctx, err))
	}
	if err := session.Rcpt(envelope(to)); err != nil {
		return m.explain(ctx, err)
	}
	data, err := session.Data()
	if err == nil {
		_, err = m.letter(to, part).WriteTo(data)
	}
	if err != nil {
		return m.explain(ctx, err)
	}
	err = data.Close()
	// Only a lasting refusal of the text itself concerns this one message.
	if answer, ok := errors.AsType[*textproto.Error](err); ok && answer.Code >= 500 {
		return RefusedError{m.explain(ctx, err), answer.Code == mailTooLarge}
	}
	return m.explain(ctx, err)
}

func (m mailer) letter(to string, part Part) *mail.Msg {
	letter := mail.NewMsg(mail.WithNoDefaultUserAgent())
	letter.SetGenHeaderPreformatted("From", m.from)
	letter.SetGenHeaderPreformatted("To", to)
	letter.Subject(m.subject)
	letter.SetMessageIDWithValue(part.ID + "@" + m.domain)
	letter.SetGenHeader("Auto-Submitted", "auto-generated") // so that no out-of-office reply comes back
	letter.SetBodyString(mail.TypeTextPlain, part.Text)
	return letter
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

// explain takes the secrets out of an error. One that is no answer of the server is a failure of the connection.
func (m mailer) explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	shown := errors.New(m.secrets.Line(err.Error()))
	if errors.As(err, new(*textproto.Error)) {
		return shown
	}
	return forAll(cmp.Or(context.Cause(ctx), shown))
}
