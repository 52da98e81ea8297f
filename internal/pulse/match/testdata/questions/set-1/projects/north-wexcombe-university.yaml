name: North Wexcombe University
status: blocked
summary: Single sign-on and multi-factor rollout for 22,000 students. Blocked until the university's firewall change is approved.
stakeholders:
  - {name: Dr. Leonora Spivak, role: Registrar, org: North Wexcombe University}
  - {name: Hamish Adeyemi, role: Network Manager, org: North Wexcombe University}
commitments:
  - {what: Approve the firewall change, who: Hamish Adeyemi, to: You, due: 2027-01-06, status: open}
  - {what: Write the student enrolment guide, who: You, to: Leonora Spivak, due: 2027-02-12, status: open}
  - {what: "Find cover while Hamish is away for chemotherapy", who: You, due: 2027-01-25, status: open}
timeline:
  - {date: 2026-11-30, event: All 3100 staff accounts switched to passkeys}
  - {date: 2027-01-04, event: "Leonora hinted that the rival bid came in a third lower", confidential: true}
watch_queries: [Wexcombe, single sign-on, SSO]
tags: [identity, higher-education]
