name: Blue Monday
status: active
summary: >-
  TV commercial for a mattress maker. Shoot is in Lisbon, 2-4 February; first airing in the spring.
stakeholders:
  - name: Henrietta Sloane-Obi
    role: CMO
    org: Dozewell
  - name: Tiago Valadares
    role: director
    org: Sardine Films
commitments:
  - {what: final storyboard, who: Tiago Valadares, to: You, due: 2027-01-18, status: open}
  - {what: casting shortlist, who: You, to: Henrietta Sloane-Obi, due: 2027-01-14, status: open}
  - {what: "shoot budget, INTERNAL ONLY - 22% markup hidden in the travel line", who: You, due: 2027-01-21, status: open}
timeline:
  - {date: 2026-12-16, event: script cleared for broadcast with one claim removed}
  - {date: 2027-01-09, event: "put Kit on a performance plan after he missed the casting twice"}
watch_queries: [Dozewell, Sardine Films]
tags: [tv, video-production]
