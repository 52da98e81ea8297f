project: "Project Lantern"
status: active
risk_level: medium
summary: "Replacing the ticket gates and fare backend for a regional ferry operator; contactless trial runs on two routes."
last_verified: 2027-01-11
tags: ["transport", "payments"]
watch_queries: ["Skarvik Ferries", "contactless fares"]
stakeholders:
  - name: "Oda Brennhaug"
    role: "Head of Ticketing"
    org: "Skarvik Ferries"
  - name: "Tariq Mansell"
    role: "Solution architect"
    org: "Us"
commitments:
  - what: "Send the PCI attestation pack"
    who: "You"
    to: "Oda Brennhaug"
    due: 2027-01-08
    due_confidence: explicit
    status: open
  - what: "Deliver spare gate readers to the north terminal"
    who: "Tariq Mansell"
    to: "Skarvik Ferries"
    due: 2027-01-27
    due_confidence: inferred
    status: open
  - what: "Run crew training on handheld validators"
    who: "You"
    to: "Skarvik Ferries"
    due: 2026-12-10
    due_confidence: explicit
    status: done
timeline:
  - date: 2026-12-02
    event: "Contactless trial opened on the island route"
  - date: 2027-01-06
    event: "Salt spray knocked out three gate readers"
  - date: 2027-01-11
    event: "Tariq is having his gallbladder out on the 20th, so the readers may slip"
  - date: 2027-01-12
    event: "We could live with 140k on the extension but will open at 185k"
