package sender

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"strconv"
	"strings"

	"keeptime/internal/base/safefile"
)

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
