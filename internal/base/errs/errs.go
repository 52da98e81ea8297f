// Package errs takes joined errors apart, so that each can be shown on a line of its own.
package errs

import "errors"

// Split returns each error that was joined into err, or nil for no error.
func Split(err error) []error {
	if err == nil {
		return nil
	}
	// An error that wraps a joined one adds words of its own, and so stays in one piece.
	var joined interface{ Unwrap() []error }
	if !errors.As(err, &joined) || errors.Join(joined.Unwrap()...).Error() != err.Error() {
		return []error{err}
	}
	var parts []error
	for _, part := range joined.Unwrap() {
		parts = append(parts, Split(part)...)
	}
	return parts
}

// Messages returns the text of each of those.
func Messages(err error) (messages []string) {
	for _, part := range Split(err) {
		messages = append(messages, part.Error())
	}
	return messages
}
