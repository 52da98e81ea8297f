package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/pulse"
	"keeptime/internal/pulse/shared"
)

// fromTeammate is a question or an answer. Whoever can write to the inbox chooses every field of a message.
type fromTeammate struct {
	ID       untrusted `json:"id,omitzero"`
	From     untrusted `json:"from"`
	Written  untrusted `json:"written,omitzero"`
	Project  untrusted `json:"project,omitzero"`
	Question untrusted `json:"question,omitzero"`
	Status   untrusted `json:"status,omitzero"`
	Answer   untrusted `json:"answer,omitzero"`
}

type draft struct {
	ID       untrusted `json:"id"`
	To       untrusted `json:"to,omitzero"` // every teammate, if it is left out
	Question untrusted `json:"question,omitzero"`
	Text     untrusted `json:"text"`
	Code     string    `json:"code"`
}

type mail struct {
	Answers   []fromTeammate `json:"answers"`
	Questions []fromTeammate `json:"questions,omitempty"`
	Drafts    []draft        `json:"drafts,omitempty"`
	Teammates []untrusted    `json:"teammates,omitempty"` // the handles of those who can be asked
	Problems  untrusted      `json:"problems,omitzero"`   // they quote the files that cannot be read
}

func readAnswers(ctx context.Context, s server, in limit) (r result[mail], err error) {
	count, err := in.count()
	if err != nil {
		return r, err
	}
	p, err := s.Pulse()
	if err != nil {
		return r, err
	}
	p.DryRun = true
	inbox, err := p.Inbox(ctx)
	if err != nil {
		return r, err
	}
	answers, err := p.Answers()
	questions := slices.DeleteFunc(inbox.Messages, pulse.Message.IsAnswer)
	r.Data = mail{Answers: []fromTeammate{}, Problems: quote(strings.Join(inbox.Warnings, "\n"))}
	for _, a := range newestFirst(answers, count) {
		r.Data.Answers = append(r.Data.Answers, fromTeammate{
			From: quote(a.From), Written: quote(a.CreatedAt), Project: quote(a.Project), Question: quote(a.Question), Status: quote(string(a.Status)), Answer: quote(a.Result),
		})
	}
	for _, q := range newestFirst(questions, count) {
		r.Data.Questions = append(r.Data.Questions, fromTeammate{
			ID: quote(q.RequestID), From: quote(q.From), Written: quote(q.CreatedAt), Project: quote(q.ProjectID), Question: quote(q.Task),
		})
	}
	for _, d := range newestFirst(inbox.Drafts, count) {
		whole := untrusted{text.Inert(d.Text)} // the owner approves every word
		r.Data.Drafts = append(r.Data.Drafts, draft{quote(d.ID), quote(d.From), quote(d.Question), whole, d.Code()})
	}
	team, _ := p.Teammates() // the inbox's warnings have said why there are none
	for _, mate := range team.Members {
		r.Data.Teammates = append(r.Data.Teammates, quote(mate.Handle))
	}
	if inbox.Incomplete > 0 {
		r.Warnings = []string{"not listed, because still syncing or damaged: " + text.Count(inbox.Incomplete, "file") + " in the inbox"}
	}
	r.Summary = fmt.Sprintf("%s, %s and %s in all. %s reachable.", text.Count(len(answers), "answer"), text.Count(len(questions), "waiting question"),
		text.Count(len(inbox.Drafts), "draft"), text.Count(len(team.Members), "teammate"))
	return r, err
}

type askRequest struct {
	pulse.Question
	All bool `json:"all,omitempty" jsonschema:"ask every teammate, in place of to"`
}

func askTeammate(ctx context.Context, s server, in askRequest) (r result[pulse.Asked], err error) {
	if in.To = strings.TrimSpace(in.To); (in.To != "") == in.All {
		return r, errors.New("give either `to` or `all`")
	}
	p, err := s.Pulse()
	if err != nil {
		return r, err
	}
	asked, err := p.Ask(ctx, in.Question)
	r.Warnings = slices.Concat(asked.Warnings, asked.Notes)
	if len(asked.SentTo) > 0 {
		r.Summary, r.Data = "Asked "+text.Count(len(asked.SentTo), "teammate")+".", asked
	}
	return r, err
}

type replyRequest struct {
	pulse.Ref
	Result string `json:"result,omitempty" jsonschema:"the owner's answer"`
	Status string `json:"status,omitempty" jsonschema:"answered (default), no_context or declined"`
	Code   string `json:"code,omitempty" jsonschema:"in place of result: send the draft with this code, which the owner has seen and approved"`
}

func answerTeammate(ctx context.Context, s server, in replyRequest) (r result[untrusted], err error) {
	if isOwn := in.Result+in.Status != ""; isOwn == (in.Code != "") {
		return r, errors.New("give either `result` or `status`, or a draft's `code`")
	}
	p, err := s.Pulse()
	if err != nil {
		return r, err
	}
	var done pulse.Report
	if in.Code != "" {
		done, err = p.Approve(ctx, in.Ref, in.Code)
	} else {
		done, err = p.Reply(ctx, in.Ref, shared.Answer{Status: cmp.Or(shared.Status(in.Status), shared.Answered), Result: in.Result})
	}
	shown, err := p.Renderer().Reply(done, err)
	return result[untrusted]{Warnings: shown.Warnings, Data: untrusted{text.Inert(shown.Summary)}}, err
}
