project: "Greystoke Distribution Logistics maintenance renewal"
involvement: lead
status: active
risk_level: high
summary: "Renewal of the five-year maintenance contract for six frozen distribution centres. The customer wants a two-hour call-out SLA and service credits for missed autumn responses."
last_verified: "2027-01-10"
stakeholders:
  - name: "Alan Prentice"
    role: "Operations director"
    org: "Greystoke Distribution Logistics"
  - name: "Siobhan Keane"
    role: "Category buyer"
    org: "Greystoke Distribution Logistics"
  - name: "Rob Tennant"
    role: "Key account manager"
    org: "Verrin Cooling"
  - name: "Carol Dempsey"
    role: "Service manager"
    org: "Verrin Cooling"
commitments:
  - what: "Send best and final offer"
    who: "Rob Tennant"
    to: "Siobhan Keane"
    due: "2027-01-15"
    status: "open"
  - what: "Calculate service credits owed"
    who: "Carol Dempsey"
    to: "Alan Prentice"
    due: "2027-01-08"
    status: "done"
timeline:
  - date: "2026-12-10"
    event: "Quarterly review, seven SLA misses raised"
    source: "meeting"
  - date: "2026-12-21"
    event: "Proposed 6 percent uplift rejected"
    source: "email"
  - date: "2027-01-07"
    event: "Current contract extended to end of February"
    source: "email"
tags: ["maintenance", "contract", "renewal"]
watch_queries: ["Greystoke", "GDL renewal"]
notes: "Our largest service account. A competitor has surveyed two of the sites."
updated_at: "2027-01-10T16:54:00Z"
