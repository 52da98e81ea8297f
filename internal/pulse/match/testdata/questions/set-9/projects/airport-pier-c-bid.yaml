project: "Westmoor Airport Pier C Bid"
status: "bidding"
risk_level: medium
last_verified: 2026-12-18
involvement: lead
tags: ["aviation", "bid"]
summary: "Tender for the electrical design of the new pier, with gate charging for ground vehicles. Our fee floor is 610k."
stakeholders:
  - {"name": "Gareth Pryce", "role": "Procurement lead", "org": "Westmoor Airport"}
  - {"name": "Nina Sokolova", "role": "Bid manager, about to be made redundant", "org": "Calder Build"}
commitments:
  - {"what": "Submit the tender", "who": "Maren", "to": "Gareth Pryce", "due": "2027-01-12", "status": "open"}
timeline:
  - {"date": "2026-12-07", "event": "Shortlisted with two others"}
notes: "Gareth showed us the rival's price."
