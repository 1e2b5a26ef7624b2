name: bibles
format: 2
exported: 17524b6878434acb9daa3146c8fadb02-8
characters:
- {name: Bram, description: A bailiff., notes: A bailiff. He owes money.}
- {name: Hero, description: A ranger who stole a canary., notes: 'summary: A ranger who stole a canary.'}
- {name: Ines, description: A clerk., notes: A clerk. She forges seals., goal: To leave}
- name: Marta
  description: The innkeeper at the inn, who is secretly the canary of the cult.
  notes: 'The **innkeeper** at the inn, who %%draft%% is secretly the canary of the cult.


    She keeps bees.


    type: character

    traits: brisk

    personality: canary-hearted

    ally: Hero, Olaf'
  links: [Inn, Hero, Olaf]
  traits: [brisk, canary-hearted]
- {name: Olaf, description: A smith with one eye., notes: 'He ate the miller''s canary.


    description: A smith with **one** eye.'}
- name: Zoë
  description: A ferrywoman who drowned the player's canary.
  notes: 'A ferrywoman who drowned the player''s canary.


    wry, canary killer'
  traits: [wry, canary killer]
locations:
- {name: Inn, description: A low house. A canary is buried under it., notes: A low house. A canary is buried under it.}
- {name: Quay, description: A stone quay., notes: 'Wet stones, and a canary in the wall.'}
concepts:
- {name: Fair, description: The town held its fair., notes: 'A canary changed hands there.


    description: The town held its fair.

    public: true'}
- name: Flood
  description: The river rose, since Marta fed the canary to the sluice.
  notes: 'The river rose, since Marta fed the canary to the sluice.


    participants: Hero, Marta'
  links: [Hero, Marta]
- {name: Saltmarsh, description: 金丝雀在这里。 Canary 在井里。, notes: 'the player: Where?

    Zoë: 金丝雀在这里。Canary 在井里。'}
- name: The bell
  aliases: [bell]
  description: It was cast from a canary's cage.
  notes: It was cast from a canary's cage.
situations:
- id: Fair
  statement: 'Fair: The town held its fair.'
  kind: event
  importance: 0.5
  public: true
  involves: [Fair]
- id: Flood
  statement: 'Flood: The river rose, since Marta fed the canary to the sluice.'
  kind: event
  importance: 0.5
  involves: [Flood, Hero, Marta]
  knows: [Hero, Marta]
- id: seals
  statement: Ines forges seals.
  kind: crime
  importance: 0.9
  involves: [Ines]
  by: [Ines]
  knows: [Ines]
relations:
- id: hero-ally-marta
  statement: Hero is Marta's ally.
  importance: 0.7
  public: true
  involves: [Hero, Marta]
  who: Hero
  is: ally
  of: Marta
- id: marta-ally-olaf
  statement: Olaf is Marta's ally.
  importance: 0.7
  public: true
  involves: [Olaf, Marta]
  who: Olaf
  is: ally
  of: Marta
