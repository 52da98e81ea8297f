package args

import (
	"strconv"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/schedule"
)

// field is a setting that is written only when it is used.
type field struct {
	name  string
	value interface {
		String() string // "" if it is not used
		Set(string) error
	}
}

// optionalFields lists them in the order in which they are written.
func optionalFields(job *adapters.Job) []field {
	return []field{
		{"catch_up", duration{&job.CatchUp}},
		{"deliver", keyword{&job.Delivery.Owner, "owner"}},
		{"channel", word{&job.Delivery.Channel}},
		{"to", word{&job.Delivery.To}},
		{"account", word{&job.Delivery.Account}},
		{"alert", keyword{&job.Alert.Owner, "owner"}},
		{"alert_channel", word{&job.Alert.Channel}},
		{"alert_to", word{&job.Alert.To}},
		{"alert_account", word{&job.Alert.Account}},
		{"alert_after", count{&job.AlertAfter}},
		{"retries", count{&job.Retries}},
		{"retry_wait", duration{&job.RetryWait}},
		{"ping_url", word{&job.PingURL}},
		{"ping_url_file", word{&job.PingURLFile}},
		{"background", keyword{&job.KeepBackground, "keep"}},
		{"kill_after", duration{&job.KillAfter}},
		{"ok_exit", counts{&job.OKExit}},
		{"mail", keyword{&job.MailOutput, "output"}},
		{"offset", duration{&job.Offset}},
		{"stdin", word{&job.Stdin}},
	}
}

type word struct{ field *string }

func (w word) String() string { return *w.field }

func (w word) Set(s string) error {
	*w.field = s
	return nil
}

// keyword is a switch that is written as one fixed word when it is on.
type keyword struct {
	field *bool
	on    string
}

func (k keyword) String() string {
	if *k.field {
		return k.on
	}
	return ""
}

func (k keyword) Set(s string) error {
	*k.field = s == k.on
	return nil
}

type count struct{ field *int }

func (c count) String() string {
	if *c.field == 0 {
		return ""
	}
	return strconv.Itoa(*c.field)
}

func (c count) Set(s string) (err error) {
	*c.field, err = text.ParseCount(s)
	return err
}

type counts struct{ field *[]int }

func (c counts) String() string { return schedule.List(*c.field) }

func (c counts) Set(s string) error {
	for item := range strings.SplitSeq(s, ",") {
		n, err := text.ParseCount(item)
		if err != nil {
			return err
		}
		*c.field = append(*c.field, n)
	}
	return nil
}

type duration struct{ field *time.Duration }

func (d duration) String() string {
	if *d.field <= 0 {
		return ""
	}
	return text.Duration(*d.field)
}

func (d duration) Set(s string) (err error) {
	*d.field, err = text.ParseDuration(s)
	return err
}
