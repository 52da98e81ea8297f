name: Marmalade
status: active
summary: >-
  Influencer launch for an electric cargo bike. 14 creators signed, goes out on TikTok first.
stakeholders:
  - name: Saskia Brandvold
    role: founder
    org: Veltra Cycles
  - name: Emeka Strand
    role: talent agent
    org: Loudmouth Talent
commitments:
  - {what: creator briefing pack, who: You, to: Emeka Strand, due: 2027-01-15, status: open}
  - {what: six demo bikes delivered to the studio, who: Saskia Brandvold, to: You, due: 2027-01-25, status: open}
timeline:
  - {date: 2026-12-08, event: launch date moved to 12 April because of a battery recall at a supplier}
  - {date: 2027-01-04, event: "off the record from Saskia - Veltra has cash for four months"}
  - {date: 2027-01-07, event: "Juno on our creator team earns 9k less than Theo and has found out"}
watch_queries: [Veltra, cargo bike]
tags: [influencers, social, product-launch]
