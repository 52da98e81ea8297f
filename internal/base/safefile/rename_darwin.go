package safefile

import "golang.org/x/sys/unix"

func renameExclusive(from, to string) error {
	return exclusiveOrFallback(unix.RenamexNp(from, to, unix.RENAME_EXCL), from, to)
}
