package sender

import (
	"errors"
	"fmt"
	"maps"
	"strings"
)

// Address is a URL that stands for a channel, such as ntfy://ntfy.sh/TOPIC. It may hold a secret, so no error shows it.
type Address struct {
	Type    string // of the channel
	Service string // such as ntfy
	URL     string
}

// IsAddress tells a URL from the name of a channel.
func IsAddress(word string) bool { return strings.ContainsAny(word, ":/") }

// ParseAddress reads the URL of a webhook, or of one of the services.
func ParseAddress(url string) (Address, error) {
	if len(strings.Fields(url)) != 1 {
		return Address{}, errors.New("the address has a space in it; write that as %20")
	}
	if scheme, _, _ := strings.Cut(strings.ToLower(url), "://"); scheme == "http" || scheme == "https" {
		return Address{Type: "webhook", Service: "webhook", URL: url}, nil
	}
	scheme, err := schemeOf(url)
	if err != nil {
		return Address{}, fmt.Errorf("the address %w", err)
	}
	return Address{Type: "shoutrrr", Service: scheme, URL: url}, nil
}

// With returns the channels, and one more that sends to the address. It declares nothing.
func (c Channels) With(name string, address Address) Channels {
	added := declaration{Type: address.Type, sender: &shoutrrr{urlSetting: urlSetting{URL: address.URL}}}
	if address.Type == "webhook" {
		added.sender = &webhook{urlSetting: urlSetting{URL: address.URL}}
	}
	all := Channels{c.config, map[string]declaration{name: added}}
	maps.Copy(all.byName, c.byName)
	return all
}

// Find returns the name of a declared channel that sends to the address, or "".
func (c Channels) Find(address Address) string {
	for _, name := range c.Names() {
		if s, ok := c.byName[name].sender.(urlSender); ok {
			if url, _ := s.readURL(); url == address.URL { // a file that cannot be read matches nothing
				return name
			}
		}
	}
	return ""
}

// NeedsTo reports whether a message on the channel has to say whom it is for. Each of a host's own channels does.
func (c Channels) NeedsTo(name string) bool {
	declared, ok := c.byName[name]
	_, needsTo := declared.sender.(recipientSender)
	return !ok || needsTo
}
