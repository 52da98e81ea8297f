project: "Glenarrow Distillery visitor centre pitch"
involvement: lead
status: proposal
risk_level: low
summary: "Paid competition for a whisky visitor experience with a tasting room and a cask warehouse tour. We are bidding jointly with Muir Tait Architects."
last_verified: "2027-01-09"
stakeholders:
  - name: "Eilidh Munro"
    role: "Brand home manager"
    org: "Glenarrow Distillery"
  - name: "Fraser Tait"
    role: "Partner"
    org: "Muir Tait Architects"
  - name: "Olivia Stern"
    role: "New business director"
    org: "Studio Ferrule"
commitments:
  - what: "Submit concept boards and fee proposal"
    who: "Olivia Stern"
    to: "Eilidh Munro"
    due: "2027-01-19"
    status: "open"
  - what: "Provide renders of the tasting room"
    who: "Fraser Tait"
    to: "Olivia Stern"
    due: "2027-01-14"
    status: "open"
timeline:
  - date: "2026-12-07"
    event: "Brief received"
    source: "email"
  - date: "2026-12-15"
    event: "Island site visit"
    source: "site visit"
  - date: "2027-01-08"
    event: "Interview fixed for 27 January"
    source: "email"
tags: ["pitch", "whisky", "visitor centre"]
watch_queries: ["Glenarrow", "Muir Tait"]
notes: "Four teams invited. The honorarium barely covers travel."
updated_at: "2027-01-09T09:25:00Z"
