project: Project Obsidian
confidential: yes
status: active
summary: Buying the consultancy Farrow Analytics.
stakeholders:
  - {name: Leopold Farrow, role: founder, org: Farrow Analytics}
commitments:
  - {what: Finish the due diligence, who: You, due: 2027-02-01}
share: false
