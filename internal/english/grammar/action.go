package grammar

import "slices"

// Set is an assignment that an action can return.
func Set[T any](field *T, value T) bool {
	*field = value
	return true
}

// SetOnce is Set for what may be said only once.
func SetOnce[T comparable](field *T, value T) bool {
	var unsaid T
	return *field == unsaid && Set(field, value)
}

// Push adds to a list. It leaves the old one as it is, since other copies of the state share it.
func Push[T any](list *[]T, item T) bool { return Set(list, append(slices.Clip(*list), item)) }
