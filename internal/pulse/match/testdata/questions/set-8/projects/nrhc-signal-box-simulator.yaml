project: "National Railway Heritage Centre signal box simulator"
involvement: contributor
status: blocked
risk_level: medium
summary: "Hands-on interactive in which visitors route trains using an original lever frame. Work has stopped since asbestos was found in the frame's lagging."
last_verified: "2027-01-05"
stakeholders:
  - name: "Howard Binns"
    role: "Collections manager"
    org: "National Railway Heritage Centre"
  - name: "Aisha Noor"
    role: "Learning officer"
    org: "National Railway Heritage Centre"
  - name: "Felix Grant"
    role: "Interactive developer"
    org: "Studio Ferrule"
commitments:
  - what: "Obtain asbestos clearance certificate"
    who: "Howard Binns"
    to: "Felix Grant"
    due: "2027-01-22"
    status: "open"
  - what: "Run playtest with a school group"
    who: "Felix Grant"
    to: "Aisha Noor"
    due: "2027-01-29"
    status: "open"
timeline:
  - date: "2026-12-03"
    event: "Software beta demonstrated"
    source: "meeting"
  - date: "2026-12-14"
    event: "Asbestos confirmed, frame quarantined"
    source: "lab report"
tags: ["interactive", "railway", "heritage"]
watch_queries: ["NRHC", "signal box"]
notes: "The playtest can use a plywood mock-up if necessary."
updated_at: "2027-01-05T10:28:00Z"
