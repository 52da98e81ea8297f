project: "Northgate Tower Expert Witness"
status: "active, we would settle at 275k"
risk_level: high
last_verified: 2026-12-18
involvement: lead
tags: ["forensic"]
summary: "Expert report on failed sprinkler pipework in a 31 storey residential block."
stakeholders:
  - {"name": "Claire Dunmore", "role": "Partner", "org": "Ashby Fenn Solicitors"}
commitments:
  - {"what": "Serve the expert report", "who": "Maren", "to": "Claire Dunmore", "due": "2027-02-26", "status": "open"}
timeline:
  - {"date": "2026-11-25", "event": "Lab results show microbial corrosion"}
notes: "Our own 2019 design may be at fault."
