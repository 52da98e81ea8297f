name: Ashcombe Playhouse season launch
status: active
summary: >-
  Posters, radio and a gala for the theatre's 60th season. Tickets go on sale 15 February.
stakeholders:
  - name: Lucan Fairweather
    role: artistic director
    org: Ashcombe Playhouse
  - name: Nadira Hossain
    role: box office manager
    org: Ashcombe Playhouse
commitments:
  - {what: poster proofs for sign-off, who: You, to: Lucan Fairweather, due: 2027-01-20, status: open}
  - {what: gala guest list, who: Nadira Hossain, to: You, due: 2027-02-01, due_confidence: inferred, status: open}
timeline:
  - {date: 2026-12-12, event: radio spots recorded with the original 1967 cast}
  - {date: 2027-01-06, event: "Lucan suspended pending a bullying complaint, board handling it"}
  - {date: 2027-01-10, event: "gala donor Lady Verrin may pull her gift", shared: false}
watch_queries: [Ashcombe Playhouse, 60th season]
tags: [theatre, arts, outdoor-advertising]
