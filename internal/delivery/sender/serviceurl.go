package sender

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"keeptime/internal/base/secret"
)

// serviceURL is an address that a service is reading. It keeps the first fault, so that a reader needs no error
// checks. Any part may be a secret, so a fault never quotes one.
type serviceURL struct {
	*url.URL
	// carrier is the "https" of generic+https://, or "".
	carrier string
	// options is the part of the query that nothing has read yet. What is left at the end is a fault.
	options url.Values
	known   []string // the options that were asked for
	secrets secret.List
	// confirms is the service's, unless the address leads to something that answers in another way.
	confirms confirmation
	// trustAnyCertificate is set by a service whose address can ask for that.
	trustAnyCertificate bool
	fault               error
}

func openURL(raw string, s service) (route, error) {
	// People write a room as #room, and ntfy's actions with a semicolon between them.
	parsed, err := url.Parse(strings.NewReplacer("#", "%23", ";", "%3B").Replace(raw))
	if err != nil || parsed.Opaque != "" {
		return route{}, errors.New("it is not a URL")
	}
	a := &serviceURL{URL: parsed, confirms: s.confirms, secrets: append(secret.InURL(parsed.String()), raw)}
	if a.options, err = url.ParseQuery(parsed.RawQuery); err != nil {
		return route{}, errors.New("it has a % that is no escape; write that as %25")
	}
	_, a.carrier, _ = strings.Cut(parsed.Scheme, "+")
	a.require(a.carrier == "" || a.carrier == "http" || a.carrier == "https", "only http or https may follow the +")
	r := s.open(a)
	a.require(len(a.options) == 0, "it has an unknown option (known: "+cmp.Or(strings.Join(a.known, ", "), "none")+")")
	if a.fault == nil && a.Host != "" {
		a.fault = checkServer(parsed)
	}
	return r, a.fault
}

func (a *serviceURL) require(ok bool, fault string) {
	if !ok && a.fault == nil {
		a.fault = errors.New(fault)
	}
}

// need returns a part that must not be empty.
func (a *serviceURL) need(part, name string) string {
	a.require(part != "", "it names no "+name)
	return part
}

// token is need for a part that no error may repeat, however short it is.
func (a *serviceURL) token(part string) string {
	a.secrets = append(a.secrets, part)
	return a.need(part, "token or key")
}

func (a *serviceURL) password() string {
	password, _ := a.User.Password()
	return password
}

// segments are the parts of the path.
func (a *serviceURL) segments() []string {
	return strings.FieldsFunc(a.Path, func(r rune) bool { return r == '/' })
}

// segment returns one part of the path, or "".
func (a *serviceURL) segment(i int) string {
	if all := a.segments(); i < len(all) {
		return all[i]
	}
	return ""
}

// endpoint is the URL of a path on the address's own server.
func (a *serviceURL) endpoint(plainHTTP bool, path string) string {
	a.need(a.Hostname(), "server")
	endpoint := url.URL{Scheme: "https", Host: a.Host, Path: path}
	if plainHTTP || a.carrier == "http" {
		endpoint.Scheme = "http"
	}
	return endpoint.String()
}

// take returns every value of an option that has these names, in any case.
func (a *serviceURL) take(names ...string) (values []string) {
	a.known = append(a.known, names[0])
	for _, name := range names {
		for key, given := range a.options {
			if strings.EqualFold(key, name) {
				values = append(values, given...)
				delete(a.options, key)
			}
		}
	}
	return values
}

func (a *serviceURL) option(names ...string) string { return cmp.Or(a.take(names...)...) }

// ignore accepts options that have no effect.
func (a *serviceURL) ignore(names ...string) {
	a.take(names...)
	a.known = a.known[:len(a.known)-1]
}

// list reads an option whose values have commas between them.
func (a *serviceURL) list(names ...string) []string {
	return strings.FieldsFunc(strings.Join(a.take(names...), ","), func(r rune) bool { return r == ',' })
}

// needList is list for an option that must be there.
func (a *serviceURL) needList(names ...string) []string {
	values := a.list(names...)
	a.require(len(values) > 0, "it lacks the option "+names[0])
	return values
}

// choice reads an option in lower case. The first of the allowed values is the default.
func (a *serviceURL) choice(name string, allowed ...string) string {
	value := cmp.Or(strings.ToLower(a.option(name)), allowed[0])
	a.require(slices.Contains(allowed, value), "its "+name+" must be one of "+strings.Join(allowed, ", "))
	return value
}

func (a *serviceURL) flag(byDefault bool, names ...string) bool {
	switch strings.ToLower(a.option(names...)) {
	case "":
		return byDefault
	case "yes", "y", "true", "1":
		return true
	case "no", "n", "false", "0":
	default:
		a.require(false, "its "+names[0]+" must be yes or no")
	}
	return false
}

func (a *serviceURL) number(name string, byDefault, least, most int) int {
	value, err := strconv.Atoi(cmp.Or(a.option(name), strconv.Itoa(byDefault)))
	a.require(err == nil && least <= value && value <= most, fmt.Sprintf("its %s must be a number from %d to %d", name, least, most))
	return value
}

// jsonOption reads an option that holds JSON. It returns nil if there is none.
func (a *serviceURL) jsonOption(name string) json.RawMessage {
	value := a.option(name)
	if value == "" {
		return nil
	}
	a.require(json.Valid([]byte(value)), "its "+name+" must be JSON")
	return json.RawMessage(value)
}

// fields reads options that go into a request under their own names.
func (a *serviceURL) fields(names ...string) object {
	fields := object{}
	for _, name := range names {
		fields = fields.text(name, a.option(name))
	}
	return fields
}
