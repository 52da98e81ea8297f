project: "Marlowe College Campus Wi-Fi"
status: active
risk_level: low
summary: "New wireless network across the library and six student halls, with eduroam."
last_verified: 2027-01-11
tags: ["network", "education"]
watch_queries: ["Marlowe College", "eduroam"]
stakeholders:
  - name: "Hettie Osgood"
    role: "IT director"
    org: "Marlowe College"
  - name: "Ravi Chandran"
    role: "Network engineer"
    org: "Us"
commitments:
  - what: "Complete the radio survey of the halls"
    who: "Ravi Chandran"
    to: "Hettie Osgood"
    due: 2027-01-19
    due_confidence: explicit
    status: open
  - what: "Quote for outdoor access points"
    who: "You"
    to: "Hettie Osgood"
    due: 2027-01-29
    due_confidence: inferred
    status: open
timeline:
  - date: 2026-12-18
    event: "Library went live with 44 access points"
  - date: 2027-01-05
    event: "Asbestos found in the ceiling of Birch Hall; cabling paused there"
  - date: 2027-01-09
    event: "Ravi wants 8k more a year or he takes the other offer"
