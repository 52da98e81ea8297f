name: Harrowgate Ferries Booking App
status: active
summary: New mobile ticketing app for Harrowgate Ferries, with QR boarding on the island routes. Beta is running with 400 passengers.
stakeholders:
  - {name: Morag Tennant, role: Commercial Director, org: Harrowgate Ferries}
  - {name: Idris Calloway, role: Product Owner, org: Harrowgate Ferries}
commitments:
  - {what: Submit the app store build, who: You, to: Idris Calloway, due: 2027-01-29, status: open}
  - {what: Finish the accessibility audit, who: You, to: Morag Tennant, due: 2026-12-18, status: done}
  - {what: "Talk to Fenn about his raise to 78,000 before the app store launch", who: You, due: 2027-01-20, status: open}
timeline:
  - {date: 2026-12-09, event: Gangway scanners failed in heavy rain; waterproof housings ordered}
  - {date: 2027-01-05, event: "Morag told me in confidence that the northern route will be axed"}
  - {date: 2027-01-11, event: Beta rating reached 4.6 stars}
watch_queries: [Harrowgate Ferries, QR boarding]
tags: [mobile, ticketing, transport]
