package sender

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
)

// shortestHiddenPart keeps a part such as "a" from being hidden inside every word of an error.
const shortestHiddenPart = 4

// addressError marks an address that does not parse, which is wrong on any machine.
type addressError struct{ error }

// badAddress says where an address that does not parse is: in a file, or else under `url`.
func badAddress(file string, reason error) error {
	if file == "" {
		return addressError{fmt.Errorf("its url is not valid: %w", reason)}
	}
	return addressError{fmt.Errorf("the address in %s is not valid: %w", file, reason)}
}

// urlOrFile returns the URL, or else the one that the file holds.
func urlOrFile(address, file string) (string, error) {
	if address != "" {
		return address, nil
	}
	address, err := safefile.ReadSecret(file)
	if _, unread := errors.AsType[*fs.PathError](err); err != nil && !unread {
		return "", addressError{err}
	}
	return address, err
}

// checkServer refuses a URL that leads nowhere. One with a path may leave the server to its service's default.
func checkServer(address *url.URL) error {
	if address.Hostname() == "" && strings.Trim(address.Path, "/") == "" {
		return errors.New("it names no server")
	}
	if _, err := strconv.ParseUint(address.Port(), 10, 16); err != nil && address.Port() != "" {
		return errors.New("its port is above 65535")
	}
	return nil
}

// withoutParts hides every part of an address in an error. In a mistyped address, the secret may be anywhere.
func withoutParts(err error, address *url.URL) error {
	password, _ := address.User.Password()
	parts := append(strings.Split(address.Path, "/"), address.User.Username(), password, address.Fragment)
	if address.Hostname() != address.Scheme {
		parts = append(parts, address.Hostname())
	}
	for key, values := range address.Query() {
		if slices.Contains(values, "") { // a key alone may be a value whose name was left out
			parts = append(parts, key)
		}
		parts = append(parts, values...)
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return len(part) < shortestHiddenPart })
	slices.SortFunc(parts, func(a, b string) int { return len(b) - len(a) })
	return errors.New(text.Shorten(text.Hide(anyURL().ReplaceAllString(err.Error(), text.Hidden), parts...), 400))
}
