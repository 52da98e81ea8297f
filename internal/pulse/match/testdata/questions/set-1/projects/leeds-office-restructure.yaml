name: Leeds Office Restructure
status: active
summary: "Plan to remove seven roles in Leeds by April."
stakeholders:
  - {name: Dermot Quayle, role: "People partner for the consultation", org: Internal}
commitments:
  - {what: "Draft the selection criteria", who: You, to: Dermot Quayle, due: 2027-01-18, status: open}
timeline:
  - {date: 2027-01-07, event: "Shortlist of affected desks agreed"}
watch_queries: [Leeds restructure]
tags: [hr, internal]
share: false
