project: "Royal Lyceum Theatre Refurbishment"
status: "active"
risk_level: medium
last_verified: 2026-12-18
involvement: lead
tags: ["heritage"]
summary: "New stage lighting power, smoke control and quiet ventilation in a Grade II listed auditorium."
stakeholders:
  - {"name": "Beatrice Cole", "role": "General manager", "org": "Lyceum Trust"}
  - {"name": "Tom Hardcastle", "role": "Conservation officer", "org": "Portmere City Council"}
commitments:
  - {"what": "Agree the duct routes with conservation", "who": "Maren", "to": "Tom Hardcastle", "due": "2027-01-19", "status": "open"}
  - {"what": "Run the acoustic tests", "who": "Yusuf", "to": "Beatrice Cole", "due": "2027-03-01", "status": "open"}
timeline:
  - {"date": "2026-12-04", "event": "Asbestos found above the upper circle"}
  - {"date": "2026-12-10", "event": "Stage door keypad code is 8812"}
notes: "Anonymous donor is Lord Averill."
