project: "Graduate Intake 2027"
status: "active"
risk_level: low
last_verified: 2026-12-18
involvement: lead
tags: ["internal", "hiring"]
summary: "Recruiting four graduate engineers and two apprentices for September."
stakeholders:
  - {"name": "Olivia Chen", "role": "HR partner", "org": "Internal"}
commitments:
  - {"what": "Run the assessment day", "who": "Maren", "to": "Olivia Chen", "due": "2027-02-09", "status": "open"}
timeline:
  - {"date": "2026-12-15", "event": "212 applications received"}
  - {"date": "2026-12-16", "event": "Leo is on a performance plan so cannot mentor"}
notes: "Salary band tops out at 34k."
