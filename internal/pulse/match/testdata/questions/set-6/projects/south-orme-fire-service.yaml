project: South Orme Fire Service
status: at risk
risk_level: high
summary: Replacing the crew rostering system before the old one loses support.
stakeholders:
  - {name: Dr. Callum Reith, role: assistant chief, org: South Orme Fire Service}
commitments:
  - {what: Submit the penetration test report, who: You, to: Callum Reith, due: 2027-01-20, status: open}
  - {what: Migrate the leave calendar, who: Hana, due: 2027-02-28, status: open}
timeline:
  - {date: 2027-01-03, event: The union approved the new shift pattern}
  - {date: 2027-01-10, event: Our solicitor thinks clause 14 will not stand up in court}
  - {date: 2027-01-11, event: Hana has an offer from a competitor and has not told her team}
