package delivery

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/language"
	"keeptime/internal/owner"
)

var saySetAside = language.NewPhrase(
	"A waiting message is damaged or cannot be read, so it has not been sent. Its file is set aside as %s",
	"Ожидавшее сообщение повреждено или не читается, поэтому не было отправлено. Его файл сохранён как %s")

// unreadable is the error of one file in the queue.
type unreadable struct {
	error
	path string
}

// isLasting is false for a fault of the moment, such as too many open files, which says nothing about the message.
func (u unreadable) isLasting() bool {
	return !errors.As(u.error, new(*fs.PathError)) || errors.Is(u.error, fs.ErrPermission)
}

// aside is where the file is kept. Its folder exists already, so the move works on a full disk.
func (u unreadable) aside() string {
	folder, name := filepath.Split(u.path)
	if filepath.Base(folder) == waitingFolder {
		folder = filepath.Join(folder, "..")
	}
	return filepath.Join(folder, name+".damaged")
}

// SetAsideDamaged takes out of the queue what cannot be read, if there is an owner to tell of that. Otherwise the files
// stay until a Flush, whose error tells of them.
func (q Queue) SetAsideDamaged(ctx context.Context) {
	if _, damage := q.load(ctx); damage != nil && q.loadOwner().confirmed != nil {
		_, _ = q.setAside(ctx, damage) // whoever reads the queue next reports what is left
	}
}

// setAside moves each file that damage names out of the queue, and leaves the owner a notice in its place. It returns
// the words of those notices, and the part of damage that remains.
func (q Queue) setAside(ctx context.Context, damage error) (moved, remains error) {
	if joined, ok := damage.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			partMoved, partRemains := q.setAside(ctx, part)
			moved, remains = errors.Join(moved, partMoved), errors.Join(remains, partRemains)
		}
		return moved, remains
	}
	file, ok := errors.AsType[unreadable](damage)
	if !ok || !file.isLasting() || checkWritable(filepath.Dir(file.path)) != nil {
		return nil, damage
	}
	aside := file.aside()
	notice := Message{
		Kind: KindNotice, Key: "damaged/" + aside, Source: "the queue", Queued: q.now(),
		Delivery: adapters.Delivery{Owner: true}, Text: noticeText(owner.Language(q.Dir).Say(saySetAside, aside)),
	}
	if kept, _ := q.keep(ctx, 0, notice); !kept {
		return nil, damage
	}
	switch err := safefile.Rename(file.path, aside); {
	case errors.Is(err, fs.ErrNotExist): // another process has just done it
		return nil, nil
	case err != nil:
		return nil, damage
	}
	return errors.New(language.English.Say(saySetAside, aside)), nil
}
