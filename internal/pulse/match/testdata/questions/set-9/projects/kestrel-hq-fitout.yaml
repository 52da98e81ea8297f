project: "Kestrel Headquarters Fit-out"
status: "closing"
risk_level: low
last_verified: 2026-12-18
involvement: lead
tags: ["commercial"]
summary: "Office fit-out over three floors in Reading, aiming for WELL Gold."
stakeholders:
  - {"name": "Sam Adeyemi", "role": "Workplace manager", "org": "Kestrel Digital"}
commitments:
  - {"what": "Hand over the O&M manuals", "who": "Leo", "to": "Sam Adeyemi", "due": "2027-01-06", "status": "open"}
timeline:
  - {"date": "2026-12-12", "event": "Practical completion certified"}
notes: "Snag list is longer than we told them."
