package state

import (
	"bytes"
	"encoding/json"
	"maps"
)

// Place is one scheduler, and the keys that are ours on it.
type Place struct {
	Host        string            `json:"host"` // the name of its kind
	Settings    map[string]string `json:"-"`    // as in keeptime.yaml
	Prefix      string            `json:"prefix"`
	TokenDigest string            `json:"token_digest,omitempty"` // of the token that reached the host
	// ByFlag marks a file named by --crontab-file. It is used in addition to the declared crontab, not instead of it.
	ByFlag bool `json:"by_flag,omitempty"`

	// stored is the place as it was read from installed.json. It is written back unchanged, so that nothing is lost of
	// a host that only a later release understands.
	stored json.RawMessage
}

// Equal reports whether two places agree in everything.
func (p Place) Equal(other Place) bool {
	return p.Host == other.Host && maps.Equal(p.Settings, other.Settings) && p.Prefix == other.Prefix &&
		p.TokenDigest == other.TokenDigest && p.ByFlag == other.ByFlag && bytes.Equal(p.stored, other.stored)
}

// WithTokenDigest returns the place as an apply records it.
func (p Place) WithTokenDigest(digest string) Place {
	p.TokenDigest, p.stored = digest, nil
	return p
}

// In installed.json, a host's settings stand under its name. A setting called "file" stands beside the name instead,
// because that is where format 1 has it.
const topLevelSetting = "file"

// placeFields is Place without its JSON methods.
type placeFields Place

// MarshalJSON implements json.Marshaler.
func (p Place) MarshalJSON() ([]byte, error) {
	if p.stored != nil {
		return p.stored, nil
	}
	var object map[string]any
	fields, err := json.Marshal(placeFields(p))
	if err == nil {
		err = json.Unmarshal(fields, &object)
	}
	if err != nil {
		return nil, err
	}
	settings := maps.Clone(p.Settings)
	if value, ok := settings[topLevelSetting]; ok {
		object[topLevelSetting] = value
		delete(settings, topLevelSetting)
	}
	if len(settings) > 0 {
		object[p.Host] = settings
	}
	return json.Marshal(object)
}

// UnmarshalJSON implements json.Unmarshaler.
func (p *Place) UnmarshalJSON(data []byte) error {
	var object map[string]any
	if err := json.Unmarshal(data, &object); err != nil {
		return err
	}
	if err := json.Unmarshal(data, (*placeFields)(p)); err != nil {
		return err
	}
	p.Settings, p.stored = map[string]string{}, bytes.Clone(data)
	settings, _ := object[p.Host].(map[string]any)
	for key, value := range settings {
		p.Settings[key], _ = value.(string)
	}
	if value, ok := object[topLevelSetting].(string); ok {
		p.Settings[topLevelSetting] = value
	}
	return nil
}
