name: Osmund Airways crisis comms
status: active
summary: >-
  PR retainer following the Christmas baggage meltdown. Coverage is calming down; now on media training and a compensation FAQ.
stakeholders:
  - name: Valentina Kerrigan
    role: comms director
    org: Osmund Airways
  - name: Rutger Blom
    role: chief executive
    org: Osmund Airways
  - name: "Maeve Tully"
    role: friendly reporter who tips us off
    private: yes
commitments:
  - {what: media training day for the exec team, who: You, to: Rutger Blom, due: 2027-01-28, status: open}
  - {what: passenger apology letter, who: You, to: Valentina Kerrigan, due: 2026-12-29, status: done}
timeline:
  - {date: 2026-12-27, event: 11000 bags stranded after a belt failure}
  - {date: 2027-01-03, event: "their barrister's view is a class action over the bags would succeed"}
  - {date: 2027-01-12, event: negative mentions down 70% week on week}
watch_queries: [Osmund, baggage]
tags: [pr, crisis, aviation]
