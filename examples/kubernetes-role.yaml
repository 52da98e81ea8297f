# The least that Keeptime needs in its namespace. Bind it to whoever runs reconcile.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: keeptime}
rules:
  # plan and check; the second tells an empty namespace from one that does not exist
  - {apiGroups: [batch], resources: [cronjobs], verbs: [list]}
  - {apiGroups: [""], resources: [namespaces], verbs: [get]}
  # apply, pause and remove; the second clears a Job that cannot start
  - {apiGroups: [batch], resources: [cronjobs], verbs: [get, create, update, delete]}
  - {apiGroups: [batch], resources: [jobs], verbs: [delete]}
  # status and the heartbeat
  - {apiGroups: [batch], resources: [jobs], verbs: [list]}
  - {apiGroups: [""], resources: [pods, events], verbs: [list]}
  # logs and run
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
  - {apiGroups: [batch], resources: [jobs], verbs: [get, create]}
