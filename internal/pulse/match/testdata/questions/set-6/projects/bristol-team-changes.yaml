project: Bristol Team Changes
tags: HR
status: active
summary: Four roles in the Bristol studio will go in March.
stakeholders:
  - {name: Carys Bevan, role: people partner}
share: false
