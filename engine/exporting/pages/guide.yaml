# The pages of the guide for Neo4j Browser. One that is `about` something lists those to choose from, and asks each question of each.
# A question's `queries` are files in `cypher`, each of which works on the rows of the one before. `none` is what an empty answer means.
- title: The world
  questions:
    - {ask: Draw the six weightiest situations, queries: [guide/draw_world], draws: true, none: This world has no situations yet.}
    - {ask: "What is so, and who holds it?", queries: [guide/when, guide/moment], given: {subject: now}, none: This world has no situations yet.}
    - {ask: "Where is everyone, and who has died?", queries: [guide/people], none: "Nobody has been given a place, and nobody has died."}
    - {ask: "Who has each thing, and who would look elsewhere?", queries: [guide/things], none: Nothing says where any thing is.}
    - {ask: "Which details are fixed?", queries: [guide/details], none: "Nobody and nothing has a detail yet, such as an age."}
    - {ask: "Who is what to whom?", queries: [questions/relations, guide/relations], none: "This world has no relations, such as who is whose daughter."}
    - {ask: "Draw who trusts, has met or belongs with whom", queries: [guide/draw_circle], draws: true, none: "Nobody has a trust, a shared scene or a group."}
- title: One secret
  about: situations
  questions:
    - {ask: "Who knows this, and who has no idea?", queries: [guide/holders], none: There is nothing to show.}
    - {ask: "How did it travel?", queries: [guide/tellings], given: {only: situation}, none: "Nobody has told it, seen it or found it out since the opening."}
    - {ask: Draw it with its rivals, queries: [guide/draw_secret], draws: true, none: There is nothing to show.}
- title: One character
  about: characters
  questions:
    - {ask: "What do they know and believe?", queries: [questions/knowledge, guide/mind], none: They know nothing yet.}
    - {ask: "What do they get wrong?", queries: [questions/knowledge, guide/mind], given: {only_mistakes: true}, none: They get nothing wrong.}
    - {ask: "What have they said, seen and heard?", queries: [guide/tellings], given: {only: character}, none: "They have said, seen and heard nothing since the opening."}
    - {ask: Draw the twelve weightiest things in their head, queries: [guide/draw_mind], draws: true, none: They know nothing beyond common knowledge.}
- title: One moment
  about: moments
  questions:
    - {ask: "What was so, and who held it?", queries: [guide/when, guide/moment], none: "Nothing happens on that day any more, or the world had no situations then."}
- title: Where the stories are
  questions:
    - {ask: "Where does knowledge differ most?", queries: [questions/threads, guide/threads], none: "There are no gaps: everyone knows the same things."}
    - {ask: "Who has lied, and to whom?", queries: [guide/tellings], given: {only: lies}, none: Nobody has told a lie.}
    - {ask: "Who has overheard, or watched unseen?", queries: [guide/tellings], given: {only: overheard}, none: Nobody has overheard anything.}
    - {ask: "Who is sure of what is no longer so?", queries: [guide/stale], none: Nobody is behind the times.}
    - {ask: "What could a complication grow from?", queries: [questions/latent, guide/leads], none: "Nobody has a goal or a promise, and no thing or place is unused."}
- title: The story so far
  questions:
    - {ask: "What has come out, in order?", queries: [guide/tellings], none: "Nobody has told, seen or found out anything yet."}
    - {ask: "What came out in each scene?", queries: [guide/scenes], none: No scene has been written or read in yet.}
    - {ask: "What does the reader know, and a character not?", queries: [guide/irony], none: No reader knows anything that someone with a stake in it lacks.}
    - {ask: "What is still kept from every reader?", queries: [guide/mysteries], none: The readers know every secret that there is.}
    - {ask: "What has a story raised, and not brought out?", queries: [guide/loose_ends], none: No story has a secret left hanging.}
    - {ask: Draw the plan, queries: [guide/draw_plot], draws: true, none: No story has a plan.}
