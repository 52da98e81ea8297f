name: Ashcombe Cider rebrand
status: active
summary: >-
  New identity + cans for Ashcombe Cider. Route B ("the crooked tree") won, now in artwork. On shelf in May.
stakeholders:
  - name: Posy Wetherall
    role: marketing director
    org: Ashcombe Cider Co
  - name: Bram Oduya
    role: print manager
    org: Inkwell Canning
commitments:
  - {what: can artwork to the printer, who: You, to: Bram Oduya, due: 2027-01-22, status: open}
  - {what: "brand guidelines, first draft", who: You, to: Posy Wetherall, due: 2027-01-11, status: open}
  - {what: logo files in all formats, who: You, to: Posy Wetherall, due: 2026-12-15, status: done}
  - {what: "artwork fee - floor is 28k, open at 36k - don't tell the client", who: You, due: 2027-01-18, status: open}
timeline:
  - {date: 2026-12-03, event: focus groups in Bristol preferred route B by two to one}
  - {date: 2026-12-18, event: "lawyer reckons the tree logo is too close to a rival's mark"}
  - {date: 2027-01-08, event: "Posy out for a fortnight, hip operation on the 19th"}
watch_queries: [Ashcombe Cider, crooked tree]
tags: [branding, packaging, drinks]
