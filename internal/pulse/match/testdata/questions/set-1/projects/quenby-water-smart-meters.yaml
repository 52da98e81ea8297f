name: Quenby Water Smart Meters
status: active
summary: Telemetry platform for 90,000 smart meters, with leak detection. Phase one is live in two districts.
stakeholders:
  - {name: Oyelaran Fisk, role: Head of Operations, org: Quenby Water}
  - {name: Beatrix Lund, role: Field Engineer, org: Aquatrace Devices}
commitments:
  - {what: Prepare the QBR slides, who: You, to: Oyelaran Fisk, due: 2027-01-19, status: open}
  - {what: Ship the firmware fix for battery drain, who: Beatrix Lund, to: You, due: 2027-01-31, status: open}
  - {what: Hand over the leak alert dashboard, who: You, to: Oyelaran Fisk, due: 2026-12-04, status: done}
timeline:
  - {date: 2026-12-10, event: "Privileged: the solicitor says not to admit fault for the battery drain"}
  - {date: 2027-01-06, event: Burst main in Elder Street found within 20 minutes}
  - {date: 2027-01-09, event: "Keep this between us, Oyelaran is interviewing elsewhere"}
watch_queries: [Quenby, LoRaWAN, leak detection]
tags: [iot, utilities]
