project: "Oakfield Primary School"
status: "active"
risk_level: low
last_verified: 2026-12-18
involvement: lead
tags: ["education", "passivhaus"]
summary: "A new Passivhaus school for 420 pupils, now at RIBA stage 4."
stakeholders:
  - {"name": "Helen Marsh", "role": "Head teacher", "org": "Oakfield Academy Trust"}
  - {"name": "Tom Becker", "role": "Project architect, private mobile 07700 900412", "org": "Studio Lindqvist"}
commitments:
  - {"what": "Send the overheating assessment", "who": "Maren", "to": "Tom Becker", "due": "2027-01-08", "status": "open"}
  - {"what": "Size the kitchen extract", "who": "Leo", "to": "Tom Becker", "due": "2026-11-30", "status": "done"}
timeline:
  - {"date": "2026-12-01", "event": "Planning permission granted"}
notes: "Helen is retiring early because of a cancer diagnosis."
