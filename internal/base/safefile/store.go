package safefile

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"keeptime/internal/base/text"
)

// Version is the format version of every file that Keeptime defines.
const Version = 1

// versionPrefix is how every store's file starts.
var versionPrefix = "{\n  \"version\": " + strconv.Itoa(Version)

// CheckVersion refuses a format that a later release wrote.
func CheckVersion(version int) error {
	if version > Version {
		return fmt.Errorf("format version %d is newer than this release reads (%d); upgrade Keeptime", version, Version)
	}
	return nil
}

// Store is a private JSON file that holds one T, a struct, beside the format version.
type Store[T any] struct{ Path string }

// Load returns the zero T for a missing file, and an error for one that cannot be read.
func (s Store[T]) Load() (T, error) {
	value, _, err := s.Find()
	return value, err
}

// Find is Load that also reports whether it has read a value.
func (s Store[T]) Find() (value T, found bool, err error) {
	data, err := ReadOptional(s.Path, StoreLimit)
	if err != nil || data == nil {
		return value, false, err
	}
	value, err = s.decode(data)
	return value, err == nil, err
}

// Update changes the value under the store's lock. It writes only if the value changed.
func (s Store[T]) Update(ctx context.Context, change func(*T) error) error {
	unlock, err := Lock(ctx, strings.TrimSuffix(s.Path, ".json")+".lock", LockWait)
	if err != nil {
		return err
	}
	defer unlock()
	value, err := s.Load()
	if err != nil {
		return err
	}
	before, err := encode(value)
	if err != nil {
		return err
	}
	if err := change(&value); err != nil {
		return err
	}
	after, err := encode(value)
	if err != nil || bytes.Equal(before, after) {
		return err
	}
	return s.write(after)
}

// Save replaces the value. The caller holds a lock that covers the store.
func (s Store[T]) Save(value T) error {
	data, err := encode(value)
	if err != nil {
		return err
	}
	return s.write(data)
}

// Rewrite returns the content of the store's file as it would be after a change, and writes nothing.
func (s Store[T]) Rewrite(change func(*T)) ([]byte, error) {
	value, err := s.Load()
	if err != nil {
		return nil, err
	}
	change(&value)
	return encode(value)
}

func (s Store[T]) write(data []byte) error {
	if len(data) > StoreLimit {
		return fmt.Errorf("%s would grow %w of %s", s.Path, ErrTooLarge, text.Size(StoreLimit))
	}
	return Write(s.Path, data)
}

// decode checks the format version first, because a newer format may not fit T.
func (s Store[T]) decode(data []byte) (T, error) {
	var value T
	source, err := text.ToUTF8(data)
	if err != nil {
		return value, s.damaged(err)
	}
	version, err := versionOf(source)
	if err != nil {
		return value, s.damaged(err)
	}
	if err := CheckVersion(version); err != nil {
		return value, fmt.Errorf("%s: %w", s.Path, err)
	}
	if err := DecodeJSON(source, &value); err != nil {
		return value, s.damaged(err)
	}
	return value, nil
}

// versionOf returns a file's format version. It looks beyond the start only if the file is not as encode wrote it.
func versionOf(source []byte) (int, error) {
	if bytes.HasPrefix(source, []byte(versionPrefix+",")) {
		return Version, nil
	}
	var header struct {
		Version int `json:"version"`
	}
	err := DecodeJSON(source, &header)
	if err == nil && header.Version < 1 {
		err = errors.New("it has no format version")
	}
	return header.Version, err
}

// ErrDamaged marks the error of a store whose file could be read, and not understood.
var ErrDamaged = errors.New("is damaged")

func (s Store[T]) damaged(cause error) error {
	return fmt.Errorf("%s %w: %w; mend it or move it aside", s.Path, ErrDamaged, cause)
}

// DecodeJSON is json.Unmarshal with errors that name the line and field.
func DecodeJSON(source []byte, into any) error {
	err := json.Unmarshal(source, into)
	line := func(offset int64) int { return 1 + bytes.Count(source[:min(int(offset), len(source))], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", line(syntax.Offset), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %s: unexpected %s", line(mismatch.Offset), "."+mismatch.Field, mismatch.Value)
	}
	return err
}

// encode returns the value as indented JSON, with "version" as its first field.
func encode[T any](value T) ([]byte, error) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	if body.String() == "{}\n" {
		return []byte(versionPrefix + "\n}\n"), nil
	}
	return append([]byte(versionPrefix+","), body.Bytes()[1:]...), nil
}
