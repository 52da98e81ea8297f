package lint

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"keeptime/adapters"
	"keeptime/internal/base/text"
)

const (
	// neverFail are commands whose failure nobody needs to hear of, or which "fail" when they find nothing.
	neverFail = "echo printf true yes date grep egrep fgrep"
	// stopReading may end before their input does. What feeds them then dies of SIGPIPE, though nothing is wrong.
	stopReading = "head read"
)

// Suggestions returns what would make a job safer, though it is no mistake to do without. Each text follows a subject,
// such as "it".
func Suggestions(job adapters.Job) []string {
	script, _ := parseScript(job.Command)
	if script == nil || job.Pipefail || strings.Contains(job.Command[2], "pipefail") || strings.Contains(job.Command[2], "PIPESTATUS") {
		return nil
	}
	hidden, wouldMisfire := "", false
	syntax.Walk(script, func(node syntax.Node) bool {
		if pipe, ok := node.(*syntax.BinaryCmd); ok && isPipe(pipe) {
			writer, reader := programOf(pipe.X), programOf(pipe.Y)
			if !isIn(neverFail, writer) {
				hidden = writer // the last that is visited stands first in its pipeline
			}
			wouldMisfire = wouldMisfire || isIn(stopReading, reader) || strings.HasSuffix(reader, "grep") && stopsAtMatch(pipe.Y)
		}
		return true
	})
	if hidden == "" || wouldMisfire {
		return nil
	}
	return []string{"succeeds even if " + hidden + " fails, since only the end of a pipeline counts; `pipefail: true` makes that a failure"}
}

func isPipe(command *syntax.BinaryCmd) bool {
	return command.Op == syntax.Pipe || command.Op == syntax.PipeAll
}

// programOf names the program of one part of a pipeline, or of the last of several.
func programOf(part *syntax.Stmt) string {
	switch command := part.Cmd.(type) {
	case *syntax.BinaryCmd:
		return programOf(command.Y)
	case *syntax.CallExpr:
		if len(command.Args) > 0 && command.Args[0].Lit() != "" {
			return text.OneLine(path.Base(command.Args[0].Lit()))
		}
	}
	return "an earlier command"
}

// stopsAtMatch reports whether a grep has -q or -m.
func stopsAtMatch(grep *syntax.Stmt) bool {
	call, ok := grep.Cmd.(*syntax.CallExpr)
	return ok && slices.ContainsFunc(call.Args, func(word *syntax.Word) bool {
		return strings.HasPrefix(word.Lit(), "-") && strings.ContainsAny(word.Lit(), "qm")
	})
}
