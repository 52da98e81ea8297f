package hosttest

import (
	"cmp"
	"os"
	"reflect"
	"slices"
	"strconv"
	"testing"
	"time"

	"keeptime/adapters"
)

// keepsEveryField fails if a field of adapters.Job has no sample, or does not come back from List as Normalize left
// it. It updates the two installed jobs, because some hosts limit the rate of writes.
func (s *suite) keepsEveryField(t *testing.T) {
	first, second := s.jobs[0], s.jobs[1]

	// It takes several samples: a job has a command or a prompt, a time limit or none, and so on.
	command := adapters.Job{
		Key: first.Key, Workspace: "/srv/sample", Cron: "15 4 2 3 *", Zone: "Asia/Tokyo",
		Command: []string{"/bin/echo", "sample"}, Dir: "/var/tmp", Env: map[string]string{"SAMPLE": "1"},
		Timeout: 7 * time.Minute, CatchUp: 3 * time.Hour, Disabled: true,
		Delivery: adapters.Delivery{
			Channel: cmp.Or(s.Delivery.Channel, "sample"),
			To:      cmp.Or(s.Delivery.To, "12345"),
			Account: cmp.Or(s.Delivery.Account, "sample"),
		},
	}
	prompt := command
	prompt.Key, prompt.Command, prompt.Prompt, prompt.Model = second.Key, nil, "Summarise the news.", "sample/model"
	prompt.Delivery.Owner = true
	noPrompt := command
	noPrompt.Key, noPrompt.Delivery = prompt.Key, prompt.Delivery

	supervised := command
	supervised.Description, supervised.Stdin = "A \"sample\".", "50% of\nthe input\n"
	supervised.Timeout, supervised.Unlimited, supervised.Jitter, supervised.Offset = 0, true, 10*time.Minute, 4*time.Minute
	supervised.Supervision = adapters.Supervision{
		Alert: command.Delivery, AlertAfter: 2, Retries: 3, RetryWait: 45 * time.Second,
		PingURL: "https://ping.example/a?b=50%25", PingURLFile: "/srv/ping", KeepBackground: true,
		EnvFiles: []string{"/srv/a.env", "/srv/b c.env"}, KillAfter: 20 * time.Second, OKExit: []int{1, 24},
		AlertOthers: []adapters.Delivery{{Channel: "other", To: "50% \"of\" us"}},
		Expect:      adapters.Expect{MinDuration: time.Second, MaxDuration: time.Hour, Output: `^\d+% done$`},
	}
	mailed := noPrompt
	mailed.Alert, mailed.MailOutput = adapters.Delivery{Owner: true}, true
	mailed.EarlierDefaults, noPrompt.NoAlert = true, true
	alerted := prompt
	alerted.Alert, alerted.AlertOthers = mailed.Alert, supervised.AlertOthers
	unmailed := mailed
	unmailed.MailOutput = false
	native := nativeSamples(prompt)

	contained := supervised
	contained.KeepBackground = false
	contained.Container = adapters.Container{
		Image: "registry.example/sample:1", ServiceAccount: "sample", Secrets: []string{"first", "second"},
		User: strconv.Itoa(os.Geteuid()), Writable: true,
		Requests: map[string]string{"cpu": "0.5"}, Limits: map[string]string{"cpu": "1000m", "memory": "1024Mi"},
	}

	samples := append([]adapters.Job{command, prompt, supervised, noPrompt, mailed, contained}, native...)
	fillNewSettings(&supervised.Supervision, samples)
	samples = append(samples, supervised)
	for _, field := range unsetFields(reflect.ValueOf(command), "Job") {
		if !isSampled(field, samples) {
			t.Errorf("%s has no sample; give it one in hosttest, so that every host is checked for it", field)
		}
	}

	// A host may refuse what it cannot do. It then gets the next best sample.
	roundTrip := func(firstJob, secondJob adapters.Job) {
		s.apply(t, s.update(t, s.jobs[0], firstJob), s.update(t, s.jobs[1], secondJob))
		s.expect(t, firstJob, secondJob)
	}
	if s.Containers {
		simple := command
		simple.Container = contained.Container
		roundTrip(s.firstAccepted(t, contained, simple), s.firstAccepted(t, mailed, noPrompt))
	}
	if !s.Supervises {
		roundTrip(s.firstAccepted(t, command), s.firstAccepted(t, prompt, noPrompt))
		return
	}
	roundTrip(s.firstAccepted(t, command), s.firstAccepted(t, mailed, alerted, unmailed))
	for _, sample := range native {
		roundTrip(s.firstAccepted(t, supervised), s.firstAccepted(t, sample, noPrompt))
	}
}

func isSampled(field string, samples []adapters.Job) bool {
	return slices.ContainsFunc(samples, func(job adapters.Job) bool { return !slices.Contains(unsetFields(reflect.ValueOf(job), "Job"), field) })
}

// fillNewSettings gives a value to each plain setting that no sample has, so that a new one is checked from the start.
func fillNewSettings(settings *adapters.Supervision, samples []adapters.Job) {
	plain := map[reflect.Type]any{}
	for _, value := range []any{"sample", 2, true, time.Minute, []string{"first", "second"}} {
		plain[reflect.TypeOf(value)] = value
	}
	for field, place := range reflect.ValueOf(settings).Elem().Fields() {
		if value, ok := plain[field.Type]; ok && !isSampled("Job.Supervision."+field.Name, samples) {
			place.Set(reflect.ValueOf(value))
		}
	}
}

// firstAccepted returns the first job that Normalize accepts, with its own delivery or else with the subject's.
func (s *suite) firstAccepted(t *testing.T, jobs ...adapters.Job) adapters.Job {
	t.Helper()
	for _, job := range jobs {
		for _, delivery := range []adapters.Delivery{job.Delivery, s.Delivery} {
			job.Delivery = delivery
			_, err := s.Host.Normalize(job)
			if err == nil {
				return job
			}
			t.Logf("the host refuses a sample: %v", err)
		}
	}
	t.Fatal("the host accepts no form of the sample")
	return adapters.Job{}
}

// unsetFields returns the paths of the fields that have their zero value, such as "Job.Delivery.To".
func unsetFields(value reflect.Value, path string) []string {
	if value.Kind() == reflect.Pointer && !value.IsNil() {
		value = value.Elem()
	}
	if value.Kind() != reflect.Struct || value.Type() == reflect.TypeFor[time.Time]() {
		if value.IsZero() {
			return []string{path}
		}
		return nil
	}
	var unset []string
	for i := range value.NumField() {
		unset = append(unset, unsetFields(value.Field(i), path+"."+value.Type().Field(i).Name)...)
	}
	return unset
}
