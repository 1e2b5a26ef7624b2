name: ferry
characters:
  - {name: Odile Garrity, aliases: [Odile, Mrs Garrity, Aunt Odile], description: "A widow of sixty who owns the steam ferry at Sallow Crossing, in 1924.", at: Ferry house}
  - {name: Nell Garrity, aliases: [Nell, Miss Garrity], description: "Her niece, twenty-two, who sells the tickets.", at: Ticket office}
  - {name: Tobias Renn, aliases: [Tobias, Renn, Captain Renn, the skipper], description: "The ferry's skipper, a grey and silent man.", at: Ferry deck}
  - {name: Isaac Pruitt, aliases: [Isaac, Pruitt, Mr Pruitt, the clerk], description: "The company's clerk, a neat man of fifty.", at: Ticket office}
  - {name: Davy Okell, aliases: [Davy, Okell, the deckhand], description: "The deckhand, a young man who came to the crossing this spring.", at: Landing}
  - {name: Miriam Sayle, aliases: [Miriam, Dr Sayle, the doctor], description: "A brisk woman of forty-five who attends the sick on both banks.", at: Surgery}
  - {name: Conrad Garrity, aliases: [Conrad, Mr Garrity, Uncle Conrad], description: "Odile's husband. He drowned in the river two years ago.", status: dead}
locations:
  - {name: Ferry house, atmosphere: Damp wallpaper and a loud clock}
  - {name: Ticket office, atmosphere: A brass grille and a paraffin stove}
  - {name: Ferry deck, atmosphere: Coal smoke and wet rope}
  - {name: Landing, atmosphere: Green steps and stacked crates}
  - {name: Surgery, atmosphere: Carbolic and brown bottles}
objects:
  - {name: The boiler}
situations:
  - {id: bridge-gone, statement: "The town's only bridge was swept away in last year's flood and has not been rebuilt.", kind: observation, public: true}
  - {id: renn-one-arm, statement: Renn has only one arm., kind: observation, involves: [Renn], public: true}
  - {id: no-sundays, statement: The ferry never runs on Sundays., kind: observation, public: true}
  - {id: sale, statement: Odile has agreed to sell the ferry to the railway company., kind: plan, importance: 0.7, involves: [Odile], concerns: [Renn, Nell, Davy], knows: [Odile, Pruitt]}
  - {id: fares, statement: Pruitt has been stealing from the fare box., kind: crime, importance: 0.7, involves: [Pruitt], concerns: [Odile], knows: [Pruitt, Davy]}
  - {id: pushed, statement: Renn killed Conrad by pushing him into the river., kind: crime, importance: 0.9, involves: [Renn, Conrad], concerns: [Odile, Nell], knows: [Renn, Miriam]}
  - {id: fell, statement: Conrad fell into the river by accident while drunk., kind: observation, importance: 0.4, involves: [Conrad], truth: false, contradicts: [pushed], believes: {Odile: 0.8, Nell: 0.8}}
  - {id: married, statement: Nell and Davy are secretly married., kind: kinship, importance: 0.7, involves: [Nell, Davy], concerns: [Odile], knows: [Nell, Davy]}
  - {id: boiler-cracked, statement: "The ferry's boiler is cracked and could explode.", kind: danger, importance: 0.8, involves: [The boiler], concerns: [Odile, Davy], knows: [Renn]}
  - {id: heart, statement: Odile is dying of heart disease., kind: danger, importance: 0.8, involves: [Odile], concerns: [Nell], knows: [Odile, Miriam]}
  - {id: unqualified, statement: Miriam never qualified as a doctor., kind: crime, importance: 0.7, involves: [Miriam], concerns: [Odile], knows: [Miriam, Renn]}
