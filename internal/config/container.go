package config

import (
	"keeptime/adapters"
	"keeptime/internal/base/yamlfile"
)

// containerKeys are the keys of a job that runs in a container. Its host judges their values.
var containerKeys = []string{"image", "service_account", "secrets", "resources"}

func readContainer(m yamlfile.Mapping) adapters.Container {
	resources := m.Get("resources").Mapping("requests", "limits")
	container := adapters.Container{
		Image:          m.Get("image").Text(),
		ServiceAccount: m.Get("service_account").Text(),
		Requests:       readAmounts(resources.Get("requests")),
		Limits:         readAmounts(resources.Get("limits")),
	}
	for _, secret := range m.Get("secrets").List() {
		container.Secrets = append(container.Secrets, secret.Text())
	}
	return container
}

func readAmounts(v yamlfile.Value) map[string]string {
	if v.Missing() {
		return nil
	}
	amounts := map[string]string{}
	for resource, amount := range v.Mapping().All {
		amounts[resource] = amount.Text()
	}
	return amounts
}
