project: "Vogelsang Maschinenbau"
status: active
risk_level: low
summary: "Predictive maintenance with vibration sensors on the CNC milling line in Ulm."
last_verified: 2027-01-11
tags: ["iot", "manufacturing"]
watch_queries: ["Vogelsang", "vibration sensors"]
stakeholders:
  - name: "J\u00fcrgen H\u00e4berle"
    role: "Plant manager"
    org: "Vogelsang Maschinenbau"
  - name: "Sina Kraft"
    role: "Works council chair"
    org: "Vogelsang Maschinenbau"
commitments:
  - what: "Send the offer for the second production hall"
    who: "You"
    to: "J\u00fcrgen H\u00e4berle"
    due: 2027-01-25
    due_confidence: explicit
    status: open
  - what: "Translate the operator manual into German"
    who: "You"
    to: "Sina Kraft"
    due: 2026-12-15
    due_confidence: explicit
    status: done
timeline:
  - date: 2026-12-04
    event: "Works council signed off the sensor rollout"
  - date: 2027-01-08
    event: "First spindle bearing failure predicted nine days ahead"
  - date: 2027-01-10
    event: "J\u00fcrgen ist bis M\u00e4rz krankgeschrieben"
  - date: 2027-01-11
    event: "Margin on hall two is 46 percent"
    tags: [confidential]
