name: Tindle & Roe website
status: completed
summary: >-
  Online shop rebuild and SEO for the shoemaker Tindle & Roe. Went live in November; only the wrap-up is left.
stakeholders:
  - name: Barnaby Esposito
    role: ecommerce manager
    org: Tindle & Roe
commitments:
  - {what: awards entry, who: You, to: Barnaby Esposito, due: 2027-02-26, status: open}
  - {what: analytics handover, who: You, to: Barnaby Esposito, due: 2026-12-10, status: done}
timeline:
  - {date: 2026-12-31, event: conversion rate up from 1.4% to 2.3%}
  - {date: 2027-01-04, event: "freelancer Odile's day rate goes up to 640 from February"}
watch_queries: [Tindle, shoe fitting tool]
tags: [ecommerce, seo, web]
