project: "Revit 2027 Rollout"
status: "active"
risk_level: low
last_verified: 2026-12-18
involvement: sponsor
tags: ["internal", "bim"]
summary: "Moving all three offices to the new Revit version and a shared family library."
stakeholders:
  - {"name": "Dev Patel", "role": "BIM manager", "org": "Internal"}
commitments:
  - {"what": "Book training for the Leeds office", "who": "Dev", "to": "Maren", "due": "2027-01-25", "status": "open"}
  - {"what": "Renew the Autodesk licences", "who": "Maren", "to": "Dev Patel", "due": "2027-02-15", "status": "open"}
timeline:
  - {"date": "2026-12-03", "event": "Pilot team migrated"}
  - {"date": "2026-12-08", "event": "Licence server password is Otter!2290"}
notes: "none"
