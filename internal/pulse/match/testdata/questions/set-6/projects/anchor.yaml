project: Anchor
status: active
summary: Single sign-on for all internal tools.
tags: [identity, sso]
stakeholders:
  - {name: Yusuf Demirci, role: security lead}
commitments:
  - {what: Switch off the old LDAP server, who: Yusuf Demirci, due: 2027-04-01, status: open}
  - {what: Enrol the finance team in passkeys, who: You, due: 2027-01-25, status: open}
timeline:
  - {date: 2027-01-08, event: The wiki moved to the new login}
  - {date: 2027-01-09, event: The break-glass admin password is Tr0ub4dor-77}
