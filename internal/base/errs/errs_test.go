package errs

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"testing"
)

func TestMessages(t *testing.T) {
	a, b := errors.New("a"), errors.New("b")
	marked := Mark(errors.Join(a, b), io.EOF)
	got := Messages(errors.Join(marked, fmt.Errorf("c: %w", errors.Join(a, b)), fmt.Errorf("%w, %w", a, b)))
	if !slices.Equal(got, []string{"a", "b", "c: a\nb", "a, b"}) || Messages(nil) != nil {
		t.Errorf("got %q", got)
	}
	if !errors.Is(marked, io.EOF) || !errors.Is(marked, a) || errors.Is(marked, io.ErrClosedPipe) {
		t.Error("a marked error is not just its kind and its cause")
	}
}
