package crontab

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"keeptime/internal/base/safefile"
)

// file is a crontab in a plain file, for containers and CI. A missing file is an empty crontab.
type file string

func (f file) name() string { return string(f) }

func (f file) read(context.Context) (string, error) {
	if isSystemCrontab(string(f)) {
		return "", fmt.Errorf("%s is %s", f, userCrontabsOnly)
	}
	data, err := safefile.ReadOptional(string(f), sizeLimit)
	if err != nil {
		return "", fmt.Errorf("cannot read the crontab file: %w", err)
	}
	return f.text(data)
}

func (f file) text(data []byte) (string, error) {
	if bytes.IndexByte(data, 0) >= 0 {
		return "", fmt.Errorf("%s holds NUL bytes, so it is not a crontab; if it is UTF-16, save it as UTF-8", f)
	}
	return string(data), nil
}

func (f file) lock(ctx context.Context) (func(), error) {
	path := string(f)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	return safefile.LockFolder(ctx, filepath.Dir(path))
}

func (f file) edit(_ context.Context, change func(string) (string, error)) error {
	return safefile.Edit(string(f), sizeLimit, func(data []byte) ([]byte, error) {
		content, err := f.text(data)
		if err == nil {
			content, err = change(content)
		}
		return []byte(content), err
	})
}
