name: Pellam County Archives
status: completed
summary: Digitised 1.2 million parish records with handwriting recognition. The public search portal opened in December.
stakeholders:
  - {name: Winifred Achebe, role: County Archivist, org: Pellam County Council}
commitments:
  - {what: Write the case study, who: You, to: Winifred Achebe, due: 2027-01-27, status: open}
  - {what: Send the final invoice, who: You, to: Winifred Achebe, due: 2026-12-20, status: done}
timeline:
  - {date: 2026-12-01, event: Portal opened with 9000 visitors on the first day}
  - {date: 2026-12-22, event: "Not for sharing: our margin ended at 6 percent"}
watch_queries: [Pellam, OCR, parish records]
tags: [digitisation, public-sector]
