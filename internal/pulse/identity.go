package pulse

import (
	"context"
	"errors"
	"strings"

	"keeptime/internal/base/child"
	"keeptime/internal/base/text"
	"keeptime/internal/pulse/match"
)

// chooseHandle takes the first name from an email address, unless the handle has been given or is remembered.
func (p *Pulse) chooseHandle(ctx context.Context, email string) (err error) {
	if p.Settings.Handle != "" || email == "" && p.handle != "" {
		return nil
	}
	if email == "" {
		email = gitSetting(ctx, "user.email")
	}
	parts := emailWords(email)
	if len(parts) == 0 {
		return errors.New("a handle is needed; give --handle NAME or --email ADDRESS, or set git's user.email")
	}
	p.handle, err = parseHandle(parts[0])
	return err
}

// chooseName returns the owner's full name, or "". A name from an address or from git counts only if it starts with
// the handle.
func (p *Pulse) chooseName(ctx context.Context, options SetupOptions) string {
	if options.Name != "" {
		return text.Shorten(text.OneLine(options.Name), 45) // a message allows 200 bytes
	}
	if p.state.Name != "" && p.state.Handle == p.handle {
		return p.state.Name
	}
	fromEmail := func(email string) string {
		local, _, _ := strings.Cut(email, "+")
		words := emailWords(local + "@")
		for i, word := range words {
			words[i] = capitalised(strings.TrimRight(word, "0123456789"))
		}
		return strings.Join(words, " ")
	}
	for _, name := range []string{fromEmail(options.Email), naturalOrder(gitSetting(ctx, "user.name")), fromEmail(gitSetting(ctx, "user.email"))} {
		if match.Equal(firstName(name), p.handle) && len(surnames(name)) > 0 && len(name) <= 200 {
			return name
		}
	}
	return ""
}

func gitSetting(ctx context.Context, key string) string {
	out, _ := child.Output(ctx, child.Command{Argv: []string{"git", "config", key}})
	return strings.TrimSpace(string(out))
}

// emailWords returns the words before the @ of an address, without a leading title.
func emailWords(email string) []string {
	local, _, isAddress := strings.Cut(email, "@")
	if !isAddress {
		return nil
	}
	words := strings.FieldsFunc(strings.TrimLeft(local, "0123456789"), func(r rune) bool { return strings.ContainsRune("._+", r) })
	for len(words) > 1 && isTitle(words[0]) {
		words = words[1:]
	}
	return words
}
