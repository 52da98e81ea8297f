project: Ellery Wind Turbine Inspection
status: active
summary: Drones photograph turbine blades and software finds the cracks.
tags: [drones, computer vision]
stakeholders:
  - {name: Noor Haddad, role: asset manager, org: Ellery Wind}
commitments:
  - {what: Obtain the offshore flight permit, who: Tomas, due: 2027-02-15, status: open}
  - {what: Label 5000 blade images, who: You, due: 2027-01-30, status: open}
timeline:
  - {date: 2027-01-02, event: First flight at Scarra Head}
  - {date: 2027-01-05, event: Not for wider circulation - Ellery is about to be bought by Nordkraft}
  - {date: 2027-01-06, event: Tomas goes up to 74000 a year from April}
