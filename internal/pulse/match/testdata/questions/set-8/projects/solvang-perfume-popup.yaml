project: "Solvang & Daughters perfume pop-up"
involvement: contributor
status: active
risk_level: medium
summary: "Valentine's pop-up shop for a fragrance house in the Regent Arcade, with six scent booths. The landlord has refused the dried flower ceiling without a fire certificate."
last_verified: "2027-01-11"
stakeholders:
  - name: "Camille Aubert"
    role: "Brand director"
    org: "Solvang & Daughters"
  - name: "Derek Moss"
    role: "Centre manager"
    org: "Regent Arcade"
  - name: "Yuki Tanabe"
    role: "Retail designer"
    org: "Studio Ferrule"
commitments:
  - what: "Provide fire certificate for dried flowers"
    who: "Yuki Tanabe"
    to: "Derek Moss"
    due: "2027-01-15"
    status: "open"
  - what: "Pay second instalment"
    who: "Camille Aubert"
    to: "Yuki Tanabe"
    due: "2027-01-08"
    status: "overdue"
  - what: "Complete overnight install"
    who: "Marco Bellini"
    to: "Camille Aubert"
    due: "2027-01-31"
    status: "open"
timeline:
  - date: "2026-12-10"
    event: "Scent booth prototype reviewed"
    source: "meeting"
  - date: "2027-01-04"
    event: "Landlord rejected the ceiling"
    source: "email"
tags: ["retail", "pop-up", "fragrance"]
watch_queries: ["Solvang", "Regent Arcade"]
notes: "Scents bleed between booths unless extraction runs all the time."
updated_at: "2027-01-11T14:48:00Z"
