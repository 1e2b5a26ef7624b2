name: caravan
characters:
  - {name: Oru Tashkent, aliases: [Oru, the caravan master], description: "The man who leads the salt caravan.", at: Camp}
  - {name: Sefa Dunmarrow, aliases: [Sefa, the guide], description: "The guide, a woman of the dune clans.", at: Camp}
  - {name: Brother Ansel, aliases: [Ansel, the monk], description: "A pilgrim monk.", at: Camp}
  - {name: Kit Varrow, aliases: [Kit, the boy], description: "A boy who tends the camels.", at: Picket line}
  - {name: Ysolde Marr, aliases: [Ysolde, the merchant], description: "A woman who trades in dyes.", at: Camp}
  - {name: Harl Benn, aliases: [Harl, the old guard], description: "A guard. He was killed at the ford.", status: dead}
locations:
  - {name: Camp, atmosphere: Dung fires and low tents}
  - {name: Picket line, atmosphere: Grumbling camels}
objects:
  - {name: The map}
  - {name: The bridge}
situations:
  - {id: bridge-down, statement: The bridge at Karsh was swept away and has not been rebuilt., kind: observation, involves: [The bridge], public: true}
  - {id: oru-unlettered, statement: Oru cannot read or write., kind: observation, involves: [Oru], public: true}
  - {id: oasis-dry, statement: The next oasis has dried up., kind: danger, importance: 0.9, concerns: [Oru], knows: [Sefa]}
  - {id: heir, statement: Kit is the heir to the throne., kind: identity, importance: 0.9, involves: [Kit], concerns: [Oru], knows: [Kit, Ansel]}
  - {id: spy, statement: Ysolde is spying for the regent., kind: betrayal, importance: 0.9, involves: [Ysolde], concerns: [Kit, Ansel], knows: [Ysolde]}
  - {id: stabbed, statement: Oru killed Harl., kind: crime, importance: 0.9, involves: [Oru, Harl], concerns: [Sefa], knows: [Oru, Kit]}
  - {id: bandits, statement: Bandits killed Harl., kind: death, importance: 0.4, truth: false, involves: [Harl], contradicts: [stabbed], believes: {Sefa: 0.7}}
  - {id: unfrocked, statement: Ansel was expelled from his monastery., kind: identity, importance: 0.5, involves: [Ansel], knows: [Ansel]}
  - {id: pregnant, statement: Sefa is pregnant., kind: health, importance: 0.6, involves: [Sefa], concerns: [Oru], knows: [Sefa, Ysolde]}
  - {id: gold, statement: Gold is hidden in the salt sacks., kind: possession, importance: 0.7, concerns: [Sefa], knows: [Oru]}
