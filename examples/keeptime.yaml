version: 1
agent: main
host: crontab
timezone: Europe/Berlin

jobs:
  stamp:
    cron: "30 2 * * mon-fri"
    timezone: America/New_York
    command: [date, "+Stamped on %F"]
    catch_up: 6h
