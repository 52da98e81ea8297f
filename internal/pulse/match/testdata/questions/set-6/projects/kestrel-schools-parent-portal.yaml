project: Kestrel Schools Parent Portal
status: on hold
summary: A portal where parents pay for dinners and report absence.
stakeholders:
  - {name: Maureen Adeyemi, role: bursar, org: Kestrel Schools Trust}
commitments:
  - {what: Finish the accessibility audit, who: Lotte, due: 2027-03-01, status: open}
  - {what: Quote for the second phase, who: You, due: 2027-02-14, share: no}
timeline:
  - {date: 2026-12-18, event: Governors paused the work until the spring term}
  - {date: 2027-01-04, event: Maureen told me over a drink that the head is being pushed out}
