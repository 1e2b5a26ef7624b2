# The plot of Shakespeare's Much Ado About Nothing, retold as who knows what.
#   untold knows Claudio --at "The church"
#   untold why Leonato hero-unfaithful --at "The accusation"
#   untold knows Benedick --thinks Leonato --at "The orchard"
name: much-ado

characters:
  - {name: Don Pedro, aliases: [Pedro, the Prince], description: "Prince of Aragon, fresh from a war.",
     traits: [gracious, meddling], goal: To see his friends married, trusts: {Don John: 0.6}}
  - {name: Don John, aliases: [John], description: "The Prince's half-brother, lately pardoned.",
     traits: [sullen], goal: To spoil Claudio's happiness}
  - {name: Claudio, description: A young count from Florence., traits: [ardent, credulous], goal: To marry Hero,
     trusts: {Don John: 0.6, Hero: 0.5}}
  - {name: Benedick, description: A soldier sworn never to marry., traits: [witty, vain], goal: To stay a bachelor,
     trusts: {Leonato: 0.95, Beatrice: 0.95, Claudio: 0.45, Don Pedro: 0.45}}
  - {name: Leonato, description: Governor of Messina., traits: [hospitable, hasty], goal: To keep his house's honour,
     trusts: {Hero: 0.6, Friar Francis: 0.9}}
  - {name: Hero, description: Leonato's only child., traits: [gentle, steady], goal: To marry Claudio}
  - {name: Beatrice, description: Leonato's niece., traits: [witty, loyal], goal: To have the last word}
  - {name: Margaret, description: One of Hero's waiting women., traits: [merry]}
  - {name: Ursula, description: The other of Hero's waiting women., traits: [sly]}
  - {name: Borachio, description: A follower of Don John., traits: [greedy, boastful], goal: To be paid}
  - {name: Conrade, description: Another follower of Don John.}
  - {name: Friar Francis, aliases: [the Friar], description: The priest., traits: [observant],
     trusts: {Hero: 0.95, Claudio: 0.45}}
  - {name: Dogberry, description: The constable., traits: [pompous, muddled]}
  - {name: Seacoal, description: Leader of the night watch.}
  - {name: Oatcake, description: A watchman.}

groups:
  - {name: The watch, aliases: [Watch], members: [Seacoal, Oatcake]}
  - {name: Wedding party, members: [Don Pedro, Don John, Claudio, Benedick, Leonato, Hero, Beatrice, Friar Francis]}

locations:
  - {name: Leonato's house, atmosphere: Music and too many guests}
  - {name: Orchard, atmosphere: Hedges thick enough to hide in}
  - {name: Street, atmosphere: Drizzle under the eaves, access: 0.7}
  - {name: Church, atmosphere: Dressed for a wedding, access: 0.6}

situations:
  - {id: betrothal, statement: Claudio and Hero are to marry., kind: love, involves: [Claudio, Hero], public: true}
  - {id: beatrice-pines, statement: Beatrice is sick with love for Benedick., kind: love, truth: open,
     involves: [Beatrice, Benedick], disbelieves: {Leonato: 0.8, Claudio: 0.8, Don Pedro: 0.8}}
  - {id: benedick-pines, statement: Benedick is sick with love for Beatrice., kind: love, truth: open,
     involves: [Benedick, Beatrice], disbelieves: {Hero: 0.8, Ursula: 0.8}}

  - {id: margaret-at-window, statement: "The woman with Borachio at Hero's window was Margaret, and Don John paid for the show.",
     kind: deception, importance: 0.9, involves: [Margaret, Borachio, Don John], concerns: [Hero, Claudio, Leonato]}
  - {id: hero-unfaithful, statement: Hero took a lover on the night before her wedding., kind: betrayal,
     importance: 0.9, truth: false, by: [Hero], concerns: [Claudio, Leonato], contradicts: [margaret-at-window],
     disbelieves: {Beatrice: 1.0, Don John: 1.0, Borachio: 1.0}}

  - {id: hero-hidden, statement: Hero is alive and hidden in her father's house., kind: deception, importance: 0.9,
     involves: [Hero], concerns: [Claudio, Don Pedro]}
  - {id: hero-dead, statement: Hero died of the shame., kind: death, truth: false, involves: [Hero],
     concerns: [Claudio], contradicts: [hero-hidden]}

history:
  - {tell: beatrice-pines, from: Leonato, in_on_it: [Don Pedro, Claudio], staged_for: [Benedick]}
  - {tell: benedick-pines, from: Hero, in_on_it: [Ursula], staged_for: [Beatrice]}
  - {mark: The orchard}

  - {tell: hero-unfaithful, from: Don John, to: [Claudio, Don Pedro]}
  - {witness: margaret-at-window, by: [Borachio], unseen: [Don John],
     mistaken: {Claudio: hero-unfaithful, Don Pedro: hero-unfaithful}}
  - {tell: margaret-at-window, from: Borachio, to: [Conrade], unseen: [The watch]}
  - {mark: The night before}

  - {set: Wedding party, at: Church}
  - {tell: hero-unfaithful, from: Claudio, to: [Wedding party]}
  - {mark: The accusation}
  - {deny: hero-unfaithful, from: Hero, to: [Wedding party]}
  - {mark: The church}

  - {deny: hero-unfaithful, from: Beatrice, to: [Benedick, Leonato, Friar Francis]}
  - {witness: hero-hidden, by: [Hero, Leonato, Beatrice, Benedick, Friar Francis]}
  - {tell: hero-dead, from: Leonato, to: [Claudio, Don Pedro]}
  - {tell: margaret-at-window, from: Seacoal, to: [Dogberry]}
  - {tell: margaret-at-window, from: Borachio, to: [Don Pedro, Claudio, Leonato, Dogberry], proof: true}
  - {mark: The confession}

  - {tell: margaret-at-window, from: Leonato, to: [Hero, Beatrice, Benedick, Friar Francis, Margaret, Ursula], proof: true}
  - {discover: hero-hidden, by: [Claudio, Don Pedro]}
  - {mark: The curtain}
