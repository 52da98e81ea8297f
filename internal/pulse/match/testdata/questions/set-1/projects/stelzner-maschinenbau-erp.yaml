name: Stelzner Maschinenbau ERP
status: active
summary: ERP upgrade across three plants of Stelzner Maschinenbau. Go-live at the Kassel plant is on 1 March.
stakeholders:
  - {name: Jürgen Haubold, role: CFO, org: Stelzner Maschinenbau GmbH}
  - {name: Wiebke Ostermann, role: Plant Manager, org: Stelzner Maschinenbau GmbH}
commitments:
  - {what: Run key user training, who: You, to: Wiebke Ostermann, due: 2027-02-08, status: open}
  - {what: Send the licence overview, who: You, to: Jürgen Haubold, due: 2027-01-15, status: open}
timeline:
  - {date: 2026-12-02, event: Works council agreed to the shift planning module}
  - {date: 2026-12-21, event: "Jürgen's bonus of 40k hangs on the go-live"}
  - {date: 2027-01-12, event: "Sat down with Lars about how he spoke to the trainees", tags: [hr]}
watch_queries: [Stelzner, Kassel]
tags: [erp, manufacturing]
