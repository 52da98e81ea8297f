project: "Field service system migration"
involvement: observer
status: active
risk_level: low
summary: "Moving dispatch, job sheets and van stock from paper and spreadsheets to Jobwren on tablets. The northern depot is piloting it; offline sync still loses photos."
last_verified: "2027-01-05"
stakeholders:
  - name: "Carol Dempsey"
    role: "Service manager"
    org: "Verrin Cooling"
  - name: "Vikram Joshi"
    role: "IT lead"
    org: "Verrin Cooling"
  - name: "Abby Stroud"
    role: "Onboarding consultant"
    org: "Jobwren"
commitments:
  - what: "Fix offline photo sync"
    who: "Abby Stroud"
    to: "Vikram Joshi"
    due: "2027-01-18"
    status: "open"
  - what: "Train southern depot technicians"
    who: "Carol Dempsey"
    to: "Vikram Joshi"
    due: "2027-01-28"
    status: "open"
timeline:
  - date: "2026-12-07"
    event: "Pilot started with nine technicians"
    source: "chat"
  - date: "2027-01-04"
    event: "Asset register imported"
    source: "ticket"
tags: ["internal", "it", "fsm"]
watch_queries: ["Jobwren", "FSM migration"]
notes: "Paper job sheets end on 1 March if the pilot holds."
updated_at: "2027-01-05T16:40:00Z"
