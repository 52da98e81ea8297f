package args

import (
	"strconv"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/schedule"
)

// field is a setting that is written only when it is used. One of its pointers is set, and leads into a job.
type field struct {
	name     string
	word     *string
	count    *int
	counts   *[]int
	duration *time.Duration
	on       *bool
	keyword  string // the value that stands for on
}

// optionalFields lists them in the order in which they are written.
func optionalFields(job *adapters.Job) [22]field {
	return [...]field{
		{name: "catch_up", duration: &job.CatchUp},
		{name: "deliver", on: &job.Delivery.Owner, keyword: "owner"},
		{name: "channel", word: &job.Delivery.Channel},
		{name: "to", word: &job.Delivery.To},
		{name: "account", word: &job.Delivery.Account},
		{name: "alert", on: &job.Alert.Owner, keyword: "owner"},
		{name: "alert", on: &job.NoAlert, keyword: "none"},
		{name: "alert_channel", word: &job.Alert.Channel},
		{name: "alert_to", word: &job.Alert.To},
		{name: "alert_account", word: &job.Alert.Account},
		{name: "alert_after", count: &job.AlertAfter},
		{name: "retries", count: &job.Retries},
		{name: "retry_wait", duration: &job.RetryWait},
		{name: "ping_url", word: &job.PingURL},
		{name: "ping_url_file", word: &job.PingURLFile},
		{name: "background", on: &job.KeepBackground, keyword: "keep"},
		{name: "kill_after", duration: &job.KillAfter},
		{name: "ok_exit", counts: &job.OKExit},
		{name: "mail", on: &job.MailOutput, keyword: "output"},
		{name: "offset", duration: &job.Offset},
		{name: "stdin", word: &job.Stdin},
		{name: "inherit", on: &job.Native.Inherit, keyword: "yes"},
	}
}

// get returns the value as text, or "" if the setting is not used.
func (f field) get() string {
	switch {
	case f.word != nil:
		return *f.word
	case f.count != nil && *f.count != 0:
		return strconv.Itoa(*f.count)
	case f.counts != nil:
		return schedule.List(*f.counts)
	case f.duration != nil && *f.duration > 0:
		return text.Duration(*f.duration)
	case f.on != nil && *f.on:
		return f.keyword
	}
	return ""
}

func (f field) set(value string) (err error) {
	switch {
	case f.word != nil:
		*f.word = value
	case f.count != nil:
		*f.count, err = text.ParseCount(value)
	case f.counts != nil:
		for item := range strings.SplitSeq(value, ",") {
			n, err := text.ParseCount(item)
			if err != nil {
				return err
			}
			*f.counts = append(*f.counts, n)
		}
	case f.duration != nil:
		*f.duration, err = text.ParseDuration(value)
	case f.on != nil:
		*f.on = true
	}
	return err
}
