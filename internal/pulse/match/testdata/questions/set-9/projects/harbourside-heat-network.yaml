project: "Harbourside District Heat Network"
status: "active"
risk_level: medium
last_verified: 2026-12-18
involvement: lead
tags: ["energy", "decarbonisation"]
summary: "Detailed design of a water source heat pump energy centre and 4 km of buried pipe for Portmere City Council."
stakeholders:
  - {"name": "Alan Whitcombe", "role": "Programme director, useless in meetings", "org": "Portmere City Council"}
  - {"name": "Sunita Rao", "role": "Permitting officer", "org": "Environment Agency"}
commitments:
  - {"what": "Submit the abstraction licence application", "who": "Maren", "to": "Sunita Rao", "due": "2027-01-29", "status": "open"}
  - {"what": "Price the thermal store options", "who": "Leo", "to": "Alan Whitcombe", "due": "2026-12-15 [inferred]", "status": "open"}
timeline:
  - {"date": "2026-10-12", "event": "Grant funding confirmed"}
  - {"date": "2026-12-02", "event": "Trial pits on Quay Street hit a Victorian sewer"}
notes: "We underbid by 140k."
