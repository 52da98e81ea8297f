project: "St Brendan's Hospital Theatre Ventilation"
status: "active"
risk_level: high
last_verified: 2026-12-18
involvement: lead
tags: ["healthcare", "hvac"]
summary: "Replacing the air handling units for six operating theatres while the surgical wing stays open."
stakeholders:
  - {"name": "Fiona Gallagher", "role": "Head of Estates", "org": "St Brendan's NHS Trust"}
  - {"name": "Raj Mehta", "role": "Infection control lead, off sick with burnout", "org": "St Brendan's NHS Trust"}
  - {"name": "Colm Byrne", "role": "Site manager", "org": "Aertek Mechanical"}
commitments:
  - {"what": "Issue the phasing plan for theatres 3 and 4", "who": "Maren", "to": "Fiona Gallagher", "due": "2027-01-15", "status": "open"}
  - {"what": "Witness the HEPA filter validation", "who": "Tobias", "to": "Raj Mehta", "due": "2027-02-02", "status": "open"}
timeline:
  - {"date": "2026-11-20", "event": "Theatres 1 and 2 handed back"}
  - {"date": "2026-12-09", "event": "BMS login for site is admin / Tulip-4471"}
notes: "Aspergillus was found in theatre 2 duct, trust not told the press."
