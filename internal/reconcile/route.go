package reconcile

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/config"
	"keeptime/internal/delivery"
	"keeptime/internal/delivery/sender"
	"keeptime/internal/owner"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// This file is about the channel on which the owner is reached.

// checkRoute says what keeptime.yaml or the route lacks for a message to the owner.
func (r *Reconciler) checkRoute(route state.Route) error {
	if err := r.requireChannel(route.Channel); err != nil {
		return err
	}
	if route.To == "" && r.Channels.NeedsTo(route.Channel) {
		return fmt.Errorf("the channel %q needs the owner's address; run `reconcile alerts %[1]s --to ADDRESS`", route.Channel)
	}
	return nil
}

// relaysOn reports whether the host would deliver output itself, but the channel is a declared one. The courier then
// takes the output from the host's records, and sends it. A channel of the host that has the same name is not used.
func (r *Reconciler) relaysOn(channel string) bool {
	return r.hostDelivers() && r.Channels.Has(channel)
}

// relay keeps the host from delivering a job's output, if the courier is to do that.
func (r *Reconciler) relay(job *adapters.Job) {
	if channel := job.Delivery.Channel; r.relaysOn(channel) {
		job.Delivery, job.Env[workspace.EnvRelay] = adapters.Delivery{}, channel
	}
}

// noteDestination lets `reconcile exec` see whether a command's output goes where its alerts do. It is left out where
// the output cannot stand for an alert: in a thread, or when it is passed on as it is.
func (r *Reconciler) noteDestination(job *adapters.Job, declared config.Job) {
	asked := job.Supervision
	alertsThroughExec := r.hostDelivers() && len(declared.Command) > 0 && !asked.IsZero() && !asked.NoAlert
	if to := job.Delivery; alertsThroughExec && to.Channel != "" && job.Native.Thread == "" && !job.Native.Inherit {
		to.Owner = false
		job.Env[workspace.EnvDeliversTo] = delivery.Digest(to)
	}
}

// relays reports whether a declared job's output is delivered in that way.
func (r *Reconciler) relays(declared config.Job) bool {
	if !declared.Deliver.Owner {
		return r.relaysOn(declared.Deliver.Channel)
	}
	route, _ := owner.CurrentRoute(r.Config.Dir) // the heartbeat reports what cannot be read
	return route != nil && r.relaysOn(route.Channel)
}

// NameFor returns the name of the channel that sends to an address: the declared one, or else a name that is free.
func (r *Reconciler) NameFor(address sender.Address) string {
	name := r.Channels.Find(address)
	for n := 1; name == ""; n++ {
		free := numbered("my-"+address.Service, n)
		stored, _ := safefile.ReadSecret(r.addressFile(free))
		if !r.Channels.Has(free) && (stored == address.URL || !safefile.Exists(r.addressFile(free))) {
			name = free
		}
	}
	return name
}

func addressPath(channel string) string { return path.Join("secrets", channel+".url") }

func (r *Reconciler) addressFile(channel string) string {
	return filepath.Join(string(r.Config.Dir), addressPath(channel))
}

// DeclareChannel adds a channel to keeptime.yaml. Its address goes into a private file, which it returns.
func (r *Reconciler) DeclareChannel(name string, address sender.Address) (file string, err error) {
	file = r.addressFile(name)
	if err := IgnorePrivateFiles(r.Config.Dir); err != nil {
		return "", err
	}
	if err := safefile.Write(file, []byte(address.URL+"\n")); err != nil {
		return "", err
	}
	return file, config.Edit(r.Config.Dir, func(root yamlfile.Mapping) error {
		channels := root.Own("channels", yamlfile.Object()).Mapping()
		if channels.Has(name) {
			return fmt.Errorf("%s has just gained a channel called %s; try again", r.Config.Dir.ConfigFile(), name)
		}
		channels.Set(name, yamlfile.Flow(yamlfile.Object(
			yamlfile.Key("type", yamlfile.Word(address.Type)), yamlfile.Key("url_file", yamlfile.Word(addressPath(name))),
		)))
		return nil
	})
}

// JobsInSync names the jobs that the host holds as they are declared.
func (r *Reconciler) JobsInSync(ctx context.Context) (names []string, err error) {
	plan, err := r.Plan(ctx, Scope{})
	if err != nil {
		return nil, err
	}
	if plan.OtherWorkspace != "" {
		return nil, plan.Err()
	}
	for _, job := range plan.Installed {
		isPending := slices.ContainsFunc(plan.Changes, func(c adapters.Change) bool { return c.Key == job.Key })
		isBlocked := slices.ContainsFunc(plan.Blockers, func(b Blocker) bool { return b.Key == job.Key })
		if !isPending && !isBlocked {
			names = append(names, r.Name(job.Key))
		}
	}
	return names, nil
}
