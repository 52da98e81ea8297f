package pulse

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/pulse/match"
	"keeptime/internal/pulse/project"
	"keeptime/internal/pulse/shared"
)

// ingest takes in a teammate's answer. It is recorded in its project, or kept as an orphan if the owner has no such
// project, and in any case shown to the owner. Each step before the mark is safe to repeat.
func (x *exchange) ingest(ctx context.Context, m Message) (err error) {
	e := x.eventFor(AnswerShown, m)
	e.Question, e.Project = x.recallQuestion(m)
	switch pr := x.projects.ByID(e.Project); {
	case e.Project == "":
	case pr == nil:
		e.Kind, err = AnswerOrphaned, x.keepOrphan(m)
	case pr.Err != nil || pr.EditErr != nil:
		x.postpone(m, cmp.Or(pr.Err, pr.EditErr))
		return nil
	default:
		e.Project, e.Insight = pr.Slug, x.insightOf(m, pr, e.Question)
		e.Kind, err = x.record(m, pr, e.Insight)
	}
	if err != nil {
		return err
	}
	if err := x.announce(ctx, m.key(), e); err != nil {
		return err
	}
	if err := x.remember("done", m.key(), ""); err != nil {
		return err
	}
	x.Processed++
	return x.file(m)
}

func (x *exchange) insightOf(m Message, pr *project.Project, question string) project.Insight {
	switch {
	case m.Status == shared.Declined:
		return project.NoInsight(strings.TrimSuffix("Declined to share: "+text.Shorten(text.OneLine(m.Result), 200), ": "))
	case m.Status == shared.NoContext && m.knowsProject:
		return project.NoInsight("Knows the project, but not what was asked")
	case m.Status == shared.NoContext:
		return project.NoInsight("No active work on this")
	}
	return pr.Summarize(m.Result, question, x.handle, m.From)
}

// record puts an answer into the project's file. That has only the day of each entry, so the time at which the answer
// was written is kept under latest/.
func (x *exchange) record(m Message, pr *project.Project, insight project.Insight) (EventKind, error) {
	latest := keyOf(lower(pr.Slug), match.Fold(m.From))
	answer := project.Answer{
		Insight: insight, From: text.OneLine(m.From), Source: "pulse:" + m.key()[:12],
		Written: m.written(), Previous: project.DateOf(x.recall("latest", latest)),
	}
	if answer.Written.IsZero() || answer.Written.After(x.now().Add(text.Day)) { // a date far ahead would shut out every later answer
		answer.Written = x.now()
	}
	recorded, err := x.editor().Record(pr, answer)
	if err != nil || !recorded {
		return AnswerOutranked, err
	}
	return AnswerRecorded, x.remember("latest", latest, answer.Written.Format(time.RFC3339))
}

func (x *exchange) keepOrphan(m Message) error {
	original, err := safefile.Read(m.path, messageLimit)
	if err != nil || x.DryRun {
		return err
	}
	return keepCopy(x.orphans(), unreserved(fileSafe(m.RequestID, 100))+".yaml", original)
}

// adoptOrphans ingests each orphan whose project has appeared.
func (x *exchange) adoptOrphans(ctx context.Context) (err error) {
	for _, m := range readMessages(x.orphans()) {
		if _, slug := x.recallQuestion(m); m.Type == typeResponse && x.projects.ByID(slug) != nil {
			err = errors.Join(err, x.ingest(ctx, m))
		}
	}
	return err
}
