"""Who may see what."""

CANARIES = """
    characters:
      - {name: Ada, goal: To find Zyxada, at: Inn}
      - {name: Bram, goal: To hide Zyxbram, mood: Afraid of Zyxmood, at: Inn}
      - {name: Cleo, goal: To sell Zyxcleo, description: Famous for Zyxface., guises: [{name: The pedlar, known_to: [Bram]}]}
      - {name: Dov, goal: To win Zyxdov}
    locations: [Inn, Yard, Road]
    objects: [The cup]
    situations:
      - {id: a, statement: Bram poisoned the Zyxone well., kind: crime, by: [Bram], concerns: [Ada, Dov], involves: [The cup]}
      - {id: b, statement: Dov stole the Zyxtwo mule., kind: crime, importance: 0.7, by: [Dov], concerns: [Bram]}
      - {id: c, statement: Ada forged the Zyxthree map., kind: crime, importance: 0.7, by: [Ada], concerns: [Dov]}
      - {id: d, statement: Gold lies under the Zyxfour stone., importance: 0.7, concerns: [Bram]}
      - {id: e, statement: A drought ruined the water., truth: false, contradicts: [a], believes: {Ada: 0.6}}
"""
