project: "Mühlbach Brauerei Heat Recovery"
status: "active"
risk_level: medium
last_verified: 2026-12-18
involvement: lead
tags: ["industrial"]
summary: "Recovering waste heat from the wort boiler and replacing the steam plant. Our margin is 38 percent."
stakeholders:
  - {"name": "Jürgen Weiß", "role": "Technical director", "org": "Mühlbach Brauerei GmbH"}
commitments:
  - {"what": "Deliver the pinch analysis", "who": "Maren", "to": "Jürgen Weiß", "due": "2027-01-22", "status": "open"}
timeline:
  - {"date": "2026-11-17", "event": "Site survey in Bamberg"}
  - {"date": "2026-12-14", "event": "Family plans to close the Coburg plant in June"}
notes: "J\u00fcrgen wants a job with us."
