package delivery

import (
	"context"
	"errors"
	"io/fs"

	"keeptime/adapters"
	"keeptime/internal/language"
	"keeptime/internal/owner"
	"keeptime/internal/state"
)

const damagedEnding = ".damaged"

var saySetAside = language.NewPhrase(
	"A waiting message is damaged or cannot be read, so it has not been sent. Its file is set aside as %s",
	"Ожидавшее сообщение повреждено или не читается, поэтому не было отправлено. Его файл сохранён как %s")

// damagedError is the error of one file that cannot be read.
type damagedError struct {
	error
	file  state.File
	aside state.File // where it is to be kept
}

// isLasting is false for a fault of the moment, such as too many open files, which says nothing about the message.
func (d damagedError) isLasting() bool {
	return !errors.As(d.error, new(*fs.PathError)) || errors.Is(d.error, fs.ErrPermission)
}

// SetAsideDamaged takes out of the queue what cannot be read, if there is an owner to tell of that. Otherwise the files
// stay until a Flush, whose error tells of them.
func (q Queue) SetAsideDamaged(ctx context.Context) {
	if _, problems := q.load(ctx); len(problems) > 0 && q.loadOwner().confirmed != nil {
		q.setAside(ctx, problems) // whoever reads the queue next reports what is left
	}
}

// setAside moves each damaged file out of the queue, and leaves the owner a notice in its place. It returns the words
// of those notices, and the problems that remain.
func (q Queue) setAside(ctx context.Context, problems []error) (moved, remaining []error) {
	for _, problem := range problems {
		if damaged, ok := errors.AsType[damagedError](problem); ok && damaged.isLasting() && q.replaceWithNotice(ctx, damaged) {
			moved = append(moved, errors.New(language.English.Say(saySetAside, damaged.aside.Path())))
		} else {
			remaining = append(remaining, problem)
		}
	}
	return moved, remaining
}

func (q Queue) replaceWithNotice(ctx context.Context, damaged damagedError) (done bool) {
	aside := damaged.aside.Path()
	kept, _ := q.keep(ctx, 0, Message{
		Kind: KindNotice, Key: "damaged/" + aside, Source: "the queue", Queued: q.now(),
		Delivery: adapters.Delivery{Owner: true}, Text: noticeText(owner.Language(q.Dir).Say(saySetAside, aside)),
	})
	return kept && q.locked(ctx, func() error { return damaged.file.Rename(damaged.aside) }) == nil
}
