# untold import examples/lighthouse.yaml, then untold gaps, then untold write --scenes 8
name: lighthouse

characters:
  - name: Maren Ostby
    aliases: [Maren]
    description: An inspector for the Lights Board, sent to Skerry Rock for three days.
    traits: [dry, stubborn, seasick]
    goal: To learn why the Petrel struck the reef
    at: Landing
    trusts: {Corwin: 0.6}
  - name: Corwin Dace
    aliases: [Corwin, the keeper]
    description: Principal keeper for thirty years, who speaks in weather reports.
    traits: [exact, proud]
    goal: To reach his pension with a clean log
    at: Lamp room
  - name: Isolde Dace
    aliases: [Isolde]
    description: The keeper's daughter, who has never spent a winter ashore.
    traits: [quick, watchful]
    goal: To keep her father in his post
    at: Kitchen
  - name: Pell Harker
    aliases: [Pell]
    description: The assistant keeper, new this spring.
    traits: [talkative, eager to be liked]
    goal: To be sent anywhere else
    at: Oil store
  - name: Captain Rusk
    aliases: [Rusk]
    description: Master of the Petrel, laid up on the rock with a broken leg.
    traits: [bitter, funny]
    goal: To keep his master's ticket
    at: Kitchen

groups:
  - {name: Household, members: [Corwin, Isolde, Pell]}

locations:
  - {name: Lamp room, atmosphere: Hot brass and the tick of the clockwork, access: 0.7}
  - {name: Kitchen, atmosphere: Wet wool and onions, access: 1.0}
  - {name: Oil store, atmosphere: Drums in rows and no window, access: 0.6}
  - {name: Landing, atmosphere: Weed and a rusty crane, access: 0.8}

objects: [The log book, The spectacles, The cargo list, The oil measure, The letter]

situations:
  - {id: wreck, statement: The Petrel struck the reef on the ninth of November., kind: danger,
     involves: [Rusk], public: true}
  - {id: tender, statement: The tender comes on Friday to take Maren and her report ashore., kind: plan,
     involves: [Maren], public: true}

  - {id: light-out, statement: Corwin let the light go out for two hours on the night of the wreck., kind: crime,
     by: [Corwin], involves: [The log book], concerns: [Maren, Rusk], knows: [Isolde]}
  - {id: rusk-drunk, statement: Rusk was too drunk to see the light., kind: crime, importance: 0.7, truth: false,
     involves: [Rusk], contradicts: [light-out], disbelieves: {Rusk: 0.6}}

  - {id: going-blind, statement: Corwin is going blind., kind: health, importance: 0.8,
     involves: [Corwin, The spectacles], concerns: [Maren], knows: [Corwin, Isolde], suspects: {Pell: 0.4}}
  - {id: oil-sold, statement: Pell sells the Board's lamp oil to the fishing boats., kind: crime, importance: 0.6,
     by: [Pell], involves: [The oil measure], concerns: [Corwin, Maren]}
  - {id: empty-hold, statement: The Petrel's insured crates held nothing but sand., kind: crime, importance: 0.7,
     by: [Rusk], involves: [The cargo list], concerns: [Maren]}
  - {id: unsigned-letter, statement: Isolde wrote the unsigned letter that brought the inspector., kind: betrayal,
     importance: 0.7, by: [Isolde], involves: [The letter], concerns: [Corwin]}

  - {id: log-on-desk, statement: The log book is on the lamp room desk., slot: where the log is,
     involves: [The log book, Lamp room]}
  - {id: log-in-store, statement: The log book is behind the drums in the oil store., slot: where the log is,
     involves: [The log book, Oil store]}

history:
  - {witness: log-on-desk, by: [Household]}
  - {tell: rusk-drunk, from: Corwin, to: [Pell]}
  - {mark: Before the inspector}
  - {witness: log-in-store, by: [Isolde], unseen: [Pell]}
  - {tell: rusk-drunk, from: Pell, to: [Maren]}
