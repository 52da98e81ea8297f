package reconcile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"keeptime/internal/base/safefile"
	"keeptime/internal/cli"
	"keeptime/internal/owner"
	"keeptime/internal/workspace"
)

// Init makes a workspace. It adds the files that are missing, and changes nothing that the user wrote.
func Init(ctx context.Context, dir workspace.Dir, choices workspace.Choices, dryRun bool) (cli.Result, error) {
	draft, config, err := dir.Draft(choices)
	if err != nil {
		return cli.Result{}, err
	}
	existed := safefile.Exists(dir.ConfigFile())
	if !existed && dryRun {
		return cli.Result{Details: []string{string(draft)}, Summary: "Would write this to " + dir.ConfigFile() + "."}, nil
	}
	if !existed {
		if err := dir.Create(draft); errors.Is(err, fs.ErrExist) {
			existed = true
		} else if err != nil {
			return cli.Result{}, err
		}
	}
	result := cli.Result{Summary: fmt.Sprintf("Wrote %s (host %s, zone %s). Declare your jobs there, then run `reconcile plan`.", dir.ConfigFile(), config.Host, config.Zone)}
	if choices.Zone == "" && workspace.LocalZone() == "" {
		result.Warnings = []string{"this machine does not name its time zone, so it is UTC; set `timezone:` if that is wrong"}
	}
	if existed {
		wanted := config
		if config, err = dir.Load(); err != nil {
			return cli.Result{}, err
		}
		result = cli.Result{Summary: dir.ConfigFile() + " is already there, and was left as it is.", Warnings: ignoredChoices(choices, wanted, config)}
	}
	if config.Host == workspace.OpenClaw && config.OpenClaw.TokenFile == "" {
		result.Details = []string{"For a direct line to OpenClaw, much faster than its CLI: save the token that " +
			"`openclaw gateway auth-token --show` prints in a private file, and name it as openclaw.token_file in keeptime.yaml."}
	}
	_, err = owner.EditProfile(ctx, config, dryRun, func(*owner.Profile) error { return nil })
	if errors.Is(err, owner.ErrForeign) {
		result.Warnings, err = append(result.Warnings, err.Error()), nil
	}
	return result, err
}

func ignoredChoices(choices workspace.Choices, wanted, kept *workspace.Config) []string {
	var flags []string
	note := func(flag, given string, differs bool) {
		if given != "" && differs {
			flags = append(flags, flag)
		}
	}
	note("--host", choices.Host, wanted.Host != kept.Host)
	note("--agent", choices.Agent, wanted.Agent != kept.Agent)
	note("--timezone", choices.Zone, wanted.Zone.String() != kept.Zone.String())
	note("--crontab-file", choices.CrontabFile, wanted.CrontabFile != kept.CrontabFile)
	if len(flags) == 0 {
		return nil
	}
	return []string{"keeptime.yaml says otherwise than " + strings.Join(flags, ", ") + "; edit the file to change it"}
}
