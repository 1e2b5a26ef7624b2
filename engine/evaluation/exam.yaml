premise: A clockmaker's apprentice must finish her dead master's last clock.
story: >
  Master Ferrand died in January, and Odette buried him behind the chapel. He had no children, and had never married. He left
  her the shop, eleven francs and the mayor's clock, which had no escapement. She locked his notebook in the iron chest and threw
  the only key in the river, because she could not bear his handwriting.


  The mayor came in February and stood dripping on the mat. "Easter," he said, "or I buy one from Lyon." She cut six wheels and
  spoiled five. At night the sixth ticked wrongly in her dreams. The baker began leaving her the burnt loaves without being asked.


  In March she gave in, and had the smith break the chest open. The last page of the notebook held no drawing at all. It said,
  "She will think of something." She was angry for two days. On the third she thought of something.


  The clock struck on Easter morning, four seconds late. The baker took off his cap. Nobody of the master's blood was left to
  hear it. She walked round behind the chapel and told him about the four seconds herself.
# Each is swapped in to make the faulty story.
faults:
  had the smith break the chest open: opened the chest with the key that had never left her pocket
  The baker took off his cap: Master Ferrand climbed the ladder and oiled it
  Nobody of the master's blood was left to: His widow and their three sons had come to
