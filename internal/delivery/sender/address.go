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

// urlSetting is the pair of keys `url` and `url_file`, of which a channel has one.
type urlSetting struct {
	URL     string `json:"url,omitempty"`
	URLFile string `json:"url_file,omitempty"`
}

// readURL returns the URL, or else the one that the file holds.
func (u urlSetting) readURL() (string, error) {
	if u.URL != "" {
		return u.URL, nil
	}
	address, err := safefile.ReadSecret(u.URLFile)
	if _, unread := errors.AsType[*fs.PathError](err); err != nil && !unread {
		return "", addressError{err}
	}
	return address, err
}

// invalid says where the URL that does not parse is.
func (u urlSetting) invalid(reason error) error {
	if u.URLFile == "" {
		return addressError{fmt.Errorf("its url is not valid: %w", reason)}
	}
	return addressError{fmt.Errorf("the address in %s is not valid: %w", u.URLFile, reason)}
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
