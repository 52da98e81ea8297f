package secret

import (
	"net/url"
	"slices"
	"strings"
)

const (
	shortestPart = 8
	shortestHost = 16
)

// InURL lists an address and those of its parts that may be a token, as a server might repeat them. Short parts are
// ordinary words, such as "api". A long host name counts too: Pushbullet and IFTTT have their token there.
func InURL(address string) List {
	secrets := List{address}
	u, err := url.Parse(address)
	if err != nil {
		return secrets
	}
	parts := append(strings.Split(u.Path, "/"), u.User.Username(), u.Fragment)
	for key, values := range u.Query() {
		parts = append(parts, values...)
		if slices.Contains(values, "") { // a key alone may be a value whose name was left out
			parts = append(parts, key)
		}
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return len(part) < shortestPart })
	if host := u.Hostname(); len(host) >= shortestHost && host != u.Scheme {
		parts = append(parts, host)
	}
	if len(u.Path) > 1 {
		parts = append(parts, u.Path)
	}
	password, _ := u.User.Password()
	for _, part := range append(parts, password) {
		secrets = append(secrets, part, url.QueryEscape(part), url.PathEscape(part))
	}
	return secrets
}
