version: 1
agent: main
host: crontab
timezone: Europe/Berlin

jobs:
  heartbeat: {run: heartbeat, every: 2h}
  stamp:
    cron: "30 2 * * mon-fri"
    timezone: America/New_York
    command: [date, "+Stamped on %F"]
    catch_up: 6h

channels:
  desk: {type: command, command: 'cat >>"$HOME/messages"'}
