project: "Orrery Insurance Chatbot"
status: active
risk_level: medium
summary: "Customer service assistant for motor policies. Launch is set for 1 March. Between us, their sponsor is about to be pushed out."
last_verified: 2027-01-11
tags: ["ai", "insurance"]
watch_queries: ["Orrery Insurance"]
stakeholders:
  - name: "Felix Armitage"
    role: "Product owner"
    org: "Orrery Insurance"
  - name: "Noor Haddad"
    role: "Compliance officer"
    org: "Orrery Insurance"
  - name: "Kit Lowry"
    role: "Tester, on a final written warning"
    org: "Us"
commitments:
  - what: "Fix the findings of the penetration test"
    who: "You"
    to: "Noor Haddad"
    due: 2027-01-18
    due_confidence: explicit
    status: open
  - what: "Provide 500 anonymised call transcripts"
    who: "Felix Armitage"
    to: "You"
    due: 2027-01-15
    due_confidence: inferred
    status: open
timeline:
  - date: 2026-12-12
    event: "Contract signed for twelve months"
  - date: 2027-01-06
    event: "Penetration test found two medium issues"
  - date: 2027-01-12
    event: "If Felix pushes back we can throw in support for free, but don't offer it first"
