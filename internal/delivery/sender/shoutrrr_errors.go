package sender

import (
	"crypto/tls"
	"errors"
	"net/http"
	"net/textproto"
	"strconv"
	"sync"

	"github.com/nicholas-fedor/shoutrrr/pkg/services/email/smtp"
	"github.com/nicholas-fedor/shoutrrr/pkg/services/standard"

	"keeptime/internal/base/secret"
	"keeptime/internal/base/text"
	"keeptime/internal/base/web"
)

const mailTooLarge = 552

// statusLine is the start of an HTTP status, such as "413 Request Entity Too Large".
var statusLine = text.Pattern(`\b([345]\d\d) [A-Z]`)

// answerError is an answer that is not 2xx. It carries the whole answer through the library, which keeps little of one.
type answerError struct {
	reply  web.Reply
	reason string
}

func (e answerError) Error() string { return "the server answered " + e.reason }

// watcher turns each answer that is not 2xx into an answerError. That also stops redirects, for the reasons that
// web.Client gives.
type watcher struct{ next http.RoundTripper }

func (w watcher) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := w.next.RoundTrip(request)
	if err != nil || response.StatusCode < http.StatusMultipleChoices {
		return response, err
	}
	defer response.Body.Close()
	reply, err := web.Read(response)
	if err != nil {
		return nil, err
	}
	return nil, answerError{reply, reply.Explain(secret.InURL(request.URL.String()))}
}

// watchDefaultClient reaches the services that offer no way to set their client. Keeptime's own requests never use
// the default client.
var watchDefaultClient = sync.OnceFunc(func() { http.DefaultClient.Transport = watcher{http.DefaultTransport} })

func watchedClient(trustAnyCertificate bool) *http.Client {
	transport := http.DefaultTransport
	if trustAnyCertificate {
		transport = &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	}
	return &http.Client{Transport: watcher{transport}, Timeout: shoutrrrTimeout}
}

// explain sorts an error of the library by its likely cause, and takes the secrets out of it.
func (s *shoutrrr) explain(err error) error {
	if err == nil {
		return nil
	}
	if answer, ok := errors.AsType[answerError](err); ok {
		return httpFailure(answer.reply, s.hide(answer.Error()))
	}
	message := s.hide(err.Error())
	if answer, ok := errors.AsType[*textproto.Error](err); ok {
		// Only an answer to the text itself concerns this one message.
		if answer.Code >= 500 && errors.Is(err, standard.Failure(smtp.FailCloseDataStream, nil)) {
			return RefusedError{errors.New(message), answer.Code == mailTooLarge}
		}
		return errors.New(message)
	}
	// Many services pass the status on only inside their message.
	var reply web.Reply
	if match := statusLine().FindStringSubmatch(message); match != nil {
		reply.Code, _ = strconv.Atoi(match[1])
	}
	return httpFailure(reply, message)
}

// hide also takes out every URL, since the library builds its own from the secrets.
func (s *shoutrrr) hide(message string) string {
	return append(secret.InURL(s.address), secret.URLsIn(message)...).Line(message)
}
