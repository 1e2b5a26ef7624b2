name: meridian
characters:
  - {name: Noor Haddad, aliases: [Noor, Haddad, the director], description: "The woman who directs the Meridian Theatre.", at: Office}
  - {name: Felix Adeyemi, aliases: [Felix, Adeyemi], description: "The leading man.", at: Dressing room}
  - {name: Greta Lindqvist, aliases: [Greta, the stage manager], description: "The stage manager, a woman with a stopwatch.", at: Stage}
  - {name: Tomas Reyes, aliases: [Tomas, Reyes, the understudy], description: "The understudy, a young man.", at: Dressing room}
  - {name: Bea Whitlock, aliases: [Bea, the bookkeeper], description: "The bookkeeper, a woman near retirement.", at: Office}
  - {name: Lionel Voss, aliases: [Lionel, Voss, the founder], description: "The theatre's founder. He died in March.", status: dead}
locations:
  - {name: Office, atmosphere: Old posters and box files}
  - {name: Dressing room, atmosphere: Bulbs and cold cream}
  - {name: Stage, atmosphere: Dust in the work lights}
objects:
  - {name: The chandelier}
situations:
  - {id: hamlet, statement: The company is rehearsing Hamlet., kind: observation, public: true}
  - {id: greta-chair, statement: Greta cannot walk and uses a wheelchair., kind: observation, involves: [Greta], public: true}
  - {id: deaf, statement: Felix is losing his hearing., kind: health, importance: 0.7, involves: [Felix], concerns: [Noor], knows: [Felix, Greta]}
  - {id: review, statement: Tomas wrote the anonymous review that attacked Felix., kind: betrayal, importance: 0.7, involves: [Tomas, Felix], concerns: [Felix], knows: [Tomas]}
  - {id: forged, statement: Noor forged Lionel's will., kind: crime, importance: 0.9, involves: [Noor, Lionel], concerns: [Greta], knows: [Noor, Bea]}
  - {id: uninsured, statement: The theatre's insurance has lapsed., kind: danger, importance: 0.7, concerns: [Noor, Greta], knows: [Bea]}
  - {id: married, statement: Greta and Tomas are secretly married., kind: love, importance: 0.6, involves: [Greta, Tomas], knows: [Greta, Tomas]}
  - {id: rope-cut, statement: Someone cut the chandelier's rope on purpose., kind: crime, importance: 0.9, involves: [The chandelier], concerns: [Felix], knows: [Greta]}
  - {id: rope-rotten, statement: The chandelier fell because its rope was rotten., kind: observation, importance: 0.4, truth: false, involves: [The chandelier], contradicts: [rope-cut], believes: {Noor: 0.7}}
  - {id: closing, statement: The theatre will close at Christmas., kind: plan, importance: 0.8, concerns: [Felix, Greta, Tomas], knows: [Noor, Bea]}
