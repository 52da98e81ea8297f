// Package errs takes joined errors apart, so that each can be shown on a line of its own.
package errs

import "errors"

// Messages returns the text of each error that was joined into err, or nil for no error.
func Messages(err error) []string {
	if err == nil {
		return nil
	}
	// An error that wraps a joined one adds words of its own, and so stays in one piece.
	var joined interface{ Unwrap() []error }
	if !errors.As(err, &joined) || errors.Join(joined.Unwrap()...).Error() != err.Error() {
		return []string{err.Error()}
	}
	var messages []string
	for _, part := range joined.Unwrap() {
		messages = append(messages, Messages(part)...)
	}
	return messages
}
