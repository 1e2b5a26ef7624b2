name: orchard
characters:
  - {name: Hester Crane, aliases: [Hester, Mrs Crane], description: "A widow who owns the cider orchard at Low Farthing.", at: Kitchen}
  - {name: Walter Crane, aliases: [Walter], description: "Her son, a restless man of thirty.", at: Press house}
  - {name: Lottie Marsh, aliases: [Lottie, the maid], description: "The maid, a girl of seventeen.", at: Kitchen}
  - {name: Abel Finch, aliases: [Abel, Finch, the foreman], description: "The foreman, a slow-spoken man.", at: Press house}
  - {name: Judith Orme, aliases: [Judith, Miss Orme, the schoolmistress], description: "The village schoolmistress, a woman of forty.", at: Lane}
  - {name: Samuel Crane, aliases: [Samuel, the old master], description: "Hester's husband. He drowned last winter.", status: dead}
locations:
  - {name: Kitchen, atmosphere: A black range and drying herbs}
  - {name: Press house, atmosphere: Wet straw and wasps}
  - {name: Lane, atmosphere: High hedges}
objects:
  - {name: The well}
situations:
  - {id: mill-burned, statement: The village mill burned down in the spring., kind: observation, public: true}
  - {id: hester-blind, statement: Hester has been blind since childhood., kind: observation, involves: [Hester], public: true}
  - {id: mortgage, statement: Hester has mortgaged the orchard to the bank., kind: possession, importance: 0.8, involves: [Hester], concerns: [Walter, Abel], knows: [Hester]}
  - {id: arson, statement: Walter set fire to the mill., kind: crime, importance: 0.9, involves: [Walter], concerns: [Hester], knows: [Walter, Abel]}
  - {id: tinkers, statement: Tinkers set fire to the mill., kind: crime, importance: 0.4, truth: false, contradicts: [arson], believes: {Hester: 0.7}}
  - {id: daughter, statement: Lottie is Judith's daughter., kind: kinship, importance: 0.8, involves: [Lottie, Judith], concerns: [Lottie], knows: [Judith, Hester]}
  - {id: watered, statement: Abel has been watering down the cider., kind: crime, importance: 0.6, involves: [Abel], concerns: [Hester], knows: [Abel, Lottie]}
  - {id: canada, statement: Walter plans to emigrate to Canada., kind: plan, importance: 0.6, involves: [Walter], concerns: [Hester], knows: [Walter]}
  - {id: well-foul, statement: The well is poisoned with lead., kind: danger, importance: 0.8, involves: [The well], concerns: [Hester], knows: [Judith]}
  - {id: samuel-debts, statement: Samuel gambled away the family's savings., kind: betrayal, importance: 0.7, involves: [Samuel], concerns: [Walter], knows: [Hester, Abel]}
