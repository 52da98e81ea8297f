name: Great Lorne Trust
status: at-risk
summary: >-
  Spring fundraising appeal for peat bog restoration, direct mail to 80k donors. At risk because the donor list is full of duplicates.
stakeholders:
  - name: Fergus Imrie
    role: head of fundraising
    org: Great Lorne Trust
  - name: Aoife Nakamura
    role: database officer
    org: Great Lorne Trust
    notes: "recently diagnosed with MS, mornings are best"
commitments:
  - {what: deduplicated donor list, who: Aoife Nakamura, to: You, due: 2027-01-05, status: open}
  - {what: appeal letter copy, who: You, to: Fergus Imrie, due: 2026-12-19, status: done}
  - {what: "ask counsel whether the mailing breached consent rules", who: You, due: 2027-01-19, status: open, tags: [legal]}
timeline:
  - {date: 2026-11-27, event: test mailing pulled a 7.2% response rate}
  - {date: 2027-01-11, event: mailing house slot booked for 3 March}
watch_queries: [Great Lorne, peat appeal]
tags: [charity, direct-mail, fundraising]
