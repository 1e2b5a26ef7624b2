bible:
  - Nell Garside has mortgaged the mill. When the book begins, only Nell Garside knows it.
  - Tobin Reeve stole a sack of flour. When the book begins, only Tobin Reeve knows it.
  - The only bridge was washed away last spring. Everyone knows it.
  - Old Garside is dead.
scene: |
  Nell Garside was oiling the hoist, one-handed, for her left arm had been in a sling since Sunday. She remembered how Old Garside used to whistle at this job.

  Tobin Reeve came in, and she had told him nothing.

  "Now that you've mortgaged the mill, I suppose my wages will be late," said Tobin.

  "A sack is missing," said Nell.

  "I never took any flour," said Tobin.

  Outside, a cart rolled over the bridge, which no flood had ever harmed. Nell set both fists to the rope and hauled.
faults: [my wages will be late, a cart rolled over, both fists]
