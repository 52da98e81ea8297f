package errs

// Mark returns err with its own words, but so that errors.Is also finds kind in it.
func Mark(err, kind error) error { return marked{err, kind} }

type marked struct {
	error
	kind error
}

func (m marked) Is(target error) bool { return target == m.kind }

func (m marked) Unwrap() error { return m.error }
