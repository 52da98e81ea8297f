package hosttest

import (
	"cmp"
	"reflect"
	"slices"
	"testing"
	"time"

	"keeptime/adapters"
)

// keepsEveryField fails if a field of adapters.Job has no sample, or does not come back from List as Normalize left
// it. It updates the two installed jobs, because some hosts limit the rate of writes.
func (s *suite) keepsEveryField(t *testing.T) {
	first, second := s.jobs[0], s.jobs[1]

	// It takes two samples: a job has a command or a prompt, and goes to a named destination or to the owner.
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
	command.Supervision = adapters.Supervision{
		Alert: command.Delivery, AlertAfter: 2, Retries: 3, RetryWait: 45 * time.Second,
		PingURL: "https://ping.example/a?b=50%25", PingURLFile: "/srv/ping", KeepBackground: true,
	}
	prompt := command
	prompt.Supervision = adapters.Supervision{Alert: adapters.Delivery{Owner: true}}
	prompt.Key = second.Key
	prompt.Command = nil
	prompt.Prompt = "Summarise the news."
	prompt.Model = "sample/model"
	prompt.Delivery.Owner = true
	for _, field := range unsetFields(reflect.ValueOf(command), "Job") {
		if slices.Contains(unsetFields(reflect.ValueOf(prompt), "Job"), field) {
			t.Errorf("%s has no sample; give it one in hosttest, so that every host is checked for it", field)
		}
	}

	if !s.Supervises {
		command.Supervision, prompt.Supervision = adapters.Supervision{}, adapters.Supervision{}
	}

	// A host may refuse what it cannot do. Each sample then gives up only the part that is refused.
	noPrompt := command
	noPrompt.Key = prompt.Key
	noPrompt.Delivery, noPrompt.Supervision = prompt.Delivery, prompt.Supervision
	firstJob := s.firstAccepted(t, command)
	secondJob := s.firstAccepted(t, prompt, noPrompt)
	s.apply(t, s.update(t, first, firstJob), s.update(t, second, secondJob))
	s.expect(t, firstJob, secondJob)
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
