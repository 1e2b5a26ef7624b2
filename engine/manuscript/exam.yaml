world:
  characters: [Nell Garside, Tobin Reeve, {name: Old Garside, status: dead}]
  situations:
    - {id: mill-mortgaged, statement: Nell has mortgaged the mill., kind: possession, by: [Nell Garside]}
    - {id: bridge-down, statement: The only bridge was washed away last spring., public: true}
    - {id: flour-stolen, statement: Tobin stole a sack of flour., kind: crime, by: [Tobin Reeve]}
scene: |
  Nell Garside was oiling the hoist when Tobin Reeve came in. She remembered how Old Garside used to whistle at this job.

  "Now that you've mortgaged the mill, I suppose my wages will be late," said Tobin.

  "A sack is missing," said Nell.

  "I never took any flour," said Tobin.

  Outside, a cart rolled over the bridge, which no flood had ever harmed.
faults: [leak mill-mortgaged, contradiction bridge-down]
