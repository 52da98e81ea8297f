package sender

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/config"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// Channels are the entries under `channels:`.
type Channels struct {
	config *config.Config
	byName map[string]declaration
}

// declaration is one entry under `channels:`.
type declaration struct {
	Type      string `json:"type"`
	MaxLength int    `json:"max_length"` // 0 if the channel sets none
	sender    sender
	err       error // why a stored channel cannot be used
}

// ReadChannels reads `channels:`.
func ReadChannels(file *config.File, cfg *config.Config) Channels {
	channels := Channels{cfg, map[string]declaration{}}
	names := slices.Sorted(maps.Keys(types))
	for name, declared := range file.Section("channels").Mapping().All {
		_, err := config.ParseName(name)
		declared.Check(err)
		typeName := yamlfile.Choose(declared.Apart().Mapping().Get("type"), "", names...)
		if typeName == "" {
			declared.Failf("needs a type: one of %s", strings.Join(names, ", "))
			continue
		}
		c, m := declaration{Type: typeName, sender: types[typeName]()}, declared.Mapping()
		m.Only(append(c.sender.read(file.Dir, m), "type", "max_length")...)
		c.MaxLength = m.Get("max_length").Int(0)
		if m.Get("max_length").Apart().Int(1) == 0 {
			m.Get("max_length").Failf("must be at least 1; for no limit, remove this key")
		}
		channels.byName[strings.ToLower(name)] = c
	}
	return channels
}

// Recorded returns the channels of the last apply.
func Recorded(dir workspace.Dir) Channels {
	record := state.LastApply(dir)
	channels := Channels{&config.Config{Dir: dir, Path: record.Path}, map[string]declaration{}}
	for name, stored := range record.Channels {
		channels.byName[name] = decode(stored)
	}
	return channels
}

// WithRecorded adds the channels of the last apply that are no longer declared, since messages may still wait for them.
func (c Channels) WithRecorded() Channels {
	all := Recorded(c.config.Dir)
	all.config = c.config
	maps.Copy(all.byName, c.byName)
	return all
}

func decode(stored json.RawMessage) declaration {
	var c declaration
	c.err = json.Unmarshal(stored, &c)
	if empty, known := types[c.Type]; known {
		c.sender = empty()
		c.err = json.Unmarshal(stored, c.sender)
	} else if c.err == nil {
		c.err = fmt.Errorf("this release of Keeptime does not know the type %q; upgrade it", text.Shorten(c.Type, 60))
	}
	return c
}

// encode gives one object, with the type beside the sender's settings.
func (c declaration) encode() json.RawMessage {
	var object map[string]any
	settings, _ := json.Marshal(c.sender) // a struct of strings and numbers always encodes
	_ = json.Unmarshal(settings, &object)
	object["type"] = c.Type
	if c.MaxLength > 0 {
		object["max_length"] = c.MaxLength
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false) // keeps a shell command readable
	_ = encoder.Encode(object)
	return out.Bytes()
}

// Record copies the channels into the record of an apply. A recorded channel that is no longer declared stays there
// if it is among those still needed, or of an unknown type.
func (c Channels) Record(record *state.Installed, needed []string) {
	stored := map[string]json.RawMessage{}
	for name, old := range record.Channels {
		if decode(old).sender == nil || slices.Contains(needed, name) {
			stored[name] = old
		}
	}
	for name, channel := range c.byName {
		stored[name] = channel.encode()
	}
	record.Channels = stored
}

// Unknown returns an error for each recorded channel that this release cannot use, and that is not declared again.
func (c Channels) Unknown(record state.Installed) (problems []error) {
	for _, name := range slices.Sorted(maps.Keys(record.Channels)) {
		if stored := decode(record.Channels[name]); stored.sender == nil && !c.Has(name) {
			problems = append(problems, fmt.Errorf("channel %s: %w", name, stored.err))
		}
	}
	return problems
}

// Names returns the declared channels, in order.
func (c Channels) Names() []string { return slices.Sorted(maps.Keys(c.byName)) }

// Has reports whether a channel is declared.
func (c Channels) Has(name string) bool {
	_, declared := c.byName[name]
	return declared
}

// Open readies a channel for sending, or says what it lacks. It sends nothing, and several goroutines may call it.
func (c Channels) Open(name string) (Channel, error) {
	channel, declared := c.byName[name]
	if !declared {
		return Channel{}, fmt.Errorf("there is no sender for the channel %q; declare one under `channels:` in keeptime.yaml", name)
	}
	err := channel.err
	if err == nil {
		channel = decode(channel.encode()) // a copy, since prepare writes to the sender
		err = channel.sender.prepare(c.config)
	}
	if err != nil {
		return Channel{}, fmt.Errorf("channel %s: %w", name, err)
	}
	format := channel.sender.format()
	format.maxLength = tighter(format.maxLength, max(0, channel.MaxLength))
	return Channel{name, channel.sender, format}, nil
}

// CheckAddresses returns an error for each channel whose address does not parse. It says nothing of what this machine
// lacks, such as a secret's file.
func (c Channels) CheckAddresses() error {
	var problems []error
	for _, name := range c.Names() {
		if _, err := c.Open(name); errors.As(err, new(addressError)) {
			problems = append(problems, err)
		}
	}
	return errors.Join(problems...)
}

// Send implements adapters.Sender. It sends the message at once, and does not keep it.
func (c Channels) Send(ctx context.Context, to adapters.Delivery, message string) error {
	channel, err := c.Open(to.Channel)
	if err != nil {
		return err
	}
	recipients, err := channel.Recipients(ctx)
	for _, recipient := range recipients {
		var failure error
		for rest := message; failure == nil && rest != ""; {
			part := Part{ID: rand.Text()}
			part.Text, rest = recipient.Cut(rest)
			failure = recipient.Send(ctx, to, part)
		}
		err = errors.Join(err, failure)
		if FailsAll(failure) {
			break
		}
	}
	return err
}
