name: Lantern
status: on-hold
summary: Contact centre chatbot for a hotel group. Paused until the customer's new budget is released in March.
stakeholders:
  - {name: Celeste Abernathy, role: VP Guest Services, org: Marlowe & Pike Hotels}
  - {name: Joaquin Ferreby, role: Procurement Manager, org: Marlowe & Pike Hotels}
commitments:
  - {what: Send a revised statement of work, who: You, to: Joaquin Ferreby, due: 2027-02-19, status: open}
  - {what: "Decide whether to write off the November hours", who: You, due: 2027-01-29, status: open, private: true}
timeline:
  - {date: 2026-11-24, event: Prototype resolved 61 percent of guest queries without an agent}
  - {date: 2026-12-15, event: Work paused because of a spending freeze}
  - {date: 2026-12-16, event: "Celeste is pregnant and has not told her team"}
watch_queries: [Lantern, Marlowe Pike, guest chatbot]
tags: [chatbot, hospitality]
