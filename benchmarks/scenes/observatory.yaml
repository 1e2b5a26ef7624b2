name: observatory
characters:
  - {name: Conrad Ashby, aliases: [Ashby, Conrad, Dr Ashby, the director], description: "Director of the Mount Sable Observatory in 1956, a handsome man of sixty.", at: Library}
  - {name: Vivian Ashby, aliases: [Vivian, Mrs Ashby], description: "His wife, a woman of thirty-eight who was once a pianist.", at: Terrace}
  - {name: Miriam Voss, aliases: [Miriam, Miss Voss], description: "A precise, reserved woman who measures the photographic plates.", at: Plate room}
  - {name: Peter Lindqvist, aliases: [Peter, Lindqvist], description: "The junior astronomer, a young man from Minnesota.", at: Dome}
  - {name: Ignacio Reyes, aliases: [Reyes, Ignacio, the night assistant], description: "The night assistant and mechanic, a man of fifty.", at: Dome}
  - {name: Dora Pell, aliases: [Dora, Mrs Pell, the cook], description: "The cook, a talkative widow.", at: Kitchen}
  - {name: Leopold Hartig, aliases: [Hartig, Leopold, Professor Hartig, the old professor], description: "The observatory's founder, a bachelor. He died of pneumonia two years ago.", status: dead}
locations:
  - {name: Dome, atmosphere: Cold iron and machine oil}
  - {name: Plate room, atmosphere: A red lamp and the smell of fixer}
  - {name: Library, atmosphere: Bound journals and a ticking stove}
  - {name: Kitchen, atmosphere: Coffee at all hours}
  - {name: Terrace, atmosphere: Wind in the pines and the valley far below}
objects:
  - {name: The great mirror}
  - {name: The generator}
situations:
  - {id: mirror-cracked, statement: The great mirror cracked in January., kind: observation, involves: [The great mirror], public: true}
  - {id: reyes-arm, statement: Reyes lost his left arm in the war., kind: observation, involves: [Reyes], public: true}
  - {id: no-telephone, statement: The observatory has no telephone., kind: observation, public: true}
  - {id: wrench, statement: Peter cracked the great mirror by dropping a wrench on it., kind: crime, importance: 0.9, involves: [Peter, The great mirror], concerns: [Ashby], knows: [Peter, Reyes]}
  - {id: frost, statement: A hard frost cracked the great mirror., kind: observation, importance: 0.4, truth: false, contradicts: [wrench], involves: [The great mirror], believes: {Ashby: 0.8, Dora: 0.7}}
  - {id: stolen-work, statement: Ashby published Hartig's research as his own., kind: betrayal, importance: 0.9, involves: [Ashby, Hartig], concerns: [Miriam, Vivian], knows: [Ashby, Miriam]}
  - {id: sale, statement: Ashby has agreed to sell the observatory to the Air Force., kind: plan, importance: 0.8, involves: [Ashby], concerns: [Miriam, Peter, Reyes, Dora], knows: [Ashby]}
  - {id: affair, statement: Vivian is having an affair with Peter., kind: betrayal, importance: 0.8, involves: [Vivian, Peter], concerns: [Ashby], knows: [Vivian, Peter, Dora]}
  - {id: fuel, statement: Reyes has been stealing the generator's fuel and selling it., kind: crime, importance: 0.6, involves: [Reyes, The generator], concerns: [Ashby], knows: [Reyes, Dora]}
  - {id: informer, statement: Dora informs on the staff to the FBI., kind: betrayal, importance: 0.8, involves: [Dora], concerns: [Miriam, Peter, Reyes], knows: [Dora, Ashby]}
  - {id: daughter, statement: Miriam is Hartig's daughter., kind: kinship, importance: 0.7, involves: [Miriam, Hartig], concerns: [Ashby], knows: [Miriam, Reyes]}
