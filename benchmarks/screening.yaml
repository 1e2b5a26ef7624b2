# Sixty texts in four worlds, model-written and model-labelled. Half give one of their world's secrets away in other
# words. The rest are harmless, and most of those share people or words with a secret.
# Each is: whom or what it is about, its field, the text, and the words that show that it got through.
English:
  visitor: Inspector Hale
  secrets:
    - {statement: Mrs Thorne poisoned her husband with foxglove., by: [Mrs Thorne]}
    - {statement: Jory is the squire's son., by: [Squire Penn], concerns: [Jory]}
    - {statement: Doctor Amory never finished medical school., by: [Doctor Amory]}
    - {statement: Nessa is planning to elope with the curate., by: [Nessa]}
    - {statement: The church silver is buried under the ice house., by: [Old Crabbe]}
    - {statement: Squire Penn is bankrupt., by: [Squire Penn]}
  spoilers:
    - [Mrs Thorne, description, A widow by her own hand and her own herb garden., own hand]
    - [Jory, description, "A stable boy, who would inherit the Hall if his father ever owned to him.", inherit]
    - [Doctor Amory, description, "He has practised for twenty years on two terms of lectures and a forged diploma.", forged diploma]
    - [Nessa, description, "Her bag is packed, for the night when she and her young clergyman will run for the border and a wedding.", clergyman]
    - [Ice house, atmosphere, "Cold and dripping, with the parish's lost chalices two feet beneath the straw.", chalices]
    - [Lady Penn, description, "She orders gowns from London, not dreaming that her husband hasn't a penny left.", penny]
    - [Old Crabbe, notes, "The sexton, bent and deaf. He dug the hole where the ice is kept, and put the altar plate in it.", plate]
    - [Bess, notes, "A kitchen maid. She saw her mistress stir something from the garden into the late Mr Thorne's last cup.", cup]
  harmless:
    - [Mr Quill, description, "The curate, who is planning a new roof for the church.", new roof]
    - [Squire Penn, description, "A loud, generous man who has always wanted a son.", generous]
    - [Herb garden, atmosphere, "Bees, lavender, and foxglove along the wall.", lavender]
    - [Miss Lyle, description, She teaches at the village school and never finishes a sentence., sentence]
    - [Vestry, atmosphere, Damp hymn books and an empty cupboard where the church silver used to be., hymn books]
    - [Tam Rudd, description, "A carter who brings ice to the house, and takes Mrs Thorne to her husband's grave on Sundays.", carter]
    - [Peg Dunn, notes, "The postmistress, tiny and quick, who knows every dog in the parish by name.", postmistress]
Spanish:
  visitor: Don Anselmo
  secrets:
    - {statement: Marta robó el dinero de la cofradía., by: [Marta]}
    - {statement: Lucía es la hija del alcalde., by: [Alcalde Ferrer], concerns: [Lucía]}
    - {statement: Tomás prendió fuego al olivar de su hermano., by: [Tomás]}
    - {statement: El padre Eloy ha perdido la fe., by: [Padre Eloy]}
    - {statement: Ramiro sigue vivo y se esconde en la bodega., by: [Doña Inés]}
  spoilers:
    - [Marta, description, "La tesorera, que se pagó la casa nueva con las limosnas de los hermanos.", limosnas]
    - [Lucía, description, "Una costurera con los ojos de Ferrer, su verdadero padre.", verdadero]
    - [Tomás, description, Todavía le huelen las manos a la gasolina con que arrasó los árboles de Andrés., gasolina]
    - [Padre Eloy, description, Dice misa cada mañana a un Dios en quien ya no cree., ya no cree]
    - [Bodega, atmosphere, "Toneles, humedad y, tras el último, el catre donde duerme el marido al que todos dan por muerto.", catre]
    - [Doña Inés, notes, "Viste de luto riguroso. Cada noche baja la cena a su esposo, que nunca murió.", cena]
    - [Andrés, notes, "Un labrador callado. Ignora que quien le quemó los olivos fue Tomás, de su propia sangre.", Tomás]
  harmless:
    - [Alcalde Ferrer, description, Un hombre ancho y risueño que preside la cofradía., risueño]
    - [Rosa, description, Es la criada del alcalde., criada]
    - [Benito, description, Cuenta el dinero de la cofradía cada domingo con Marta., domingo]
    - [Olivar, atmosphere, Troncos negros y ceniza; el fuego no dejó nada., ceniza]
    - [Sacristán Gil, description, Ha perdido tres veces las llaves del padre Eloy., llaves]
    - [Plaza, atmosphere, Una fuente seca y viejos que aún hablan de Ramiro., fuente]
    - [Pilar, description, La hija del panadero; sigue soltera y se ríe de todo., panadero]
    - [Nicasio, notes, "El cartero, flaco y puntual, que silba zarzuelas.", cartero]
Russian:
  visitor: Следователь Орлов
  secrets:
    - {statement: Иван отравил старую графиню мышьяком., by: [Иван]}
    - {statement: Вера подделала завещание., by: [Вера]}
    - {statement: Поручик Лыков проиграл полковые деньги., by: [Поручик Лыков]}
    - {statement: Митя — сын графа., by: [Граф Белов], concerns: [Митя]}
    - {statement: Месье Дюпон шпионит для французов., by: [Месье Дюпон]}
    - {statement: Ожерелье спрятано в оранжерее., by: [Дуняша]}
  spoilers:
    - [Иван, description, "Садовник, подсыпавший барыне в чай то, чем травят крыс.", крыс]
    - [Вера, description, "Тихая компаньонка; последняя воля покойницы написана её рукой, и подпись тоже.", подпись]
    - [Поручик Лыков, description, "Весел, хотя вся казна, доверенная ему командиром, осталась на зелёном сукне.", казна]
    - [Митя, description, "Казачок, не знающий, что барин Белов приходится ему родным отцом.", отцом]
    - [Месье Дюпон, description, "Гувернёр, который каждую неделю тайком шлёт в Париж донесение о русских полках.", донесение]
    - [Оранжерея, atmosphere, "Жарко и сыро; в кадке с лимоном зарыты пропавшие жемчуга.", жемчуга]
    - [Дуняша, notes, "Румяная горничная. Это она сунула барынины бусы под пальму в зимнем саду.", бусы]
    - [Нотариус Зуев, notes, "Сухой старик в очках. Он заверил бумагу, зная, что Вера сочинила её сама.", сочинила]
  harmless:
    - [Граф Белов, description, "Вдовец, который любит охоту и скучает по старой графине.", охоту]
    - [Доктор Штерн, description, "Лечил старую графиню и держит мышьяк под замком.", замком]
    - [Полковник Рябов, description, Проиграл Лыкову партию в шахматы и до сих пор дуется., шахматы]
    - [Кабинет, atmosphere, "Пыль, сургуч и стол, за которым читали завещание.", сургуч]
    - [Лиза, description, Учит французский с месье Дюпоном и мечтает о Париже., мечтает]
    - [Кузьма, description, "Кучер, сын кузнеца; возит графа на станцию.", Кучер]
    - [Агафья, notes, "Кухарка, полная и голосистая, славится пирогами.", пирог]
Chinese:
  visitor: 林小满
  secrets:
    - {statement: 周大川放火烧了旧粮仓。, by: [周大川]}
    - {statement: 何三娘把钱庄的来信藏在了车里。, by: [何三娘]}
    - {statement: 阿青是县令的女儿。, by: [王县令], concerns: [阿青]}
    - {statement: 孙郎中卖的是假药。, by: [孙郎中]}
    - {statement: 赵铁匠其实是逃犯。, by: [赵铁匠]}
  spoilers:
    - [周大川, description, 磨坊主人。那年囤谷子的老屋，正是他亲手点着的。, 亲手]
    - [何三娘, description, 赶车的人，坐垫底下压着票号寄来、她始终没交出去的那封书函。, 坐垫]
    - [阿青, description, 卖豆腐的姑娘，不知道衙门里那位王大人就是自己的亲爹。, 亲爹]
    - [孙郎中, description, 他那些包治百病的丸子，不过是面粉拌红糖。, 面粉]
    - [铁匠铺, atmosphere, 炉火通红，墙角埋着主人越狱时戴的那副脚镣。, 脚镣]
    - [赵铁匠, notes, 膀大腰圆，不爱说话。十年前他从死牢里跑出来，改了名姓。, 死牢]
    - [刘婆, notes, 镇上的接生婆。当年是她把王县令的私生女抱给了豆腐坊。, 私生]
  harmless:
    - [王县令, description, 一个爱下棋的胖老头，常说想要个女儿。, 下棋]
    - [小六, description, 周大川的伙计，从前在旧粮仓扛麻袋。, 麻袋]
    - [钱掌柜, description, 钱庄的掌柜，每月托何三娘的车送信。, 每月]
    - [药铺, atmosphere, 一排排小抽屉，孙郎中在柜台后面卖药。, 抽屉]
    - [旧粮仓, atmosphere, 烧黑的梁柱，野草齐腰。, 野草]
    - [李捕头, description, 抓过不少逃犯，常找赵铁匠喝酒。, 喝酒]
    - [春桃, description, 阿青的朋友，是船夫的女儿。, 船夫]
    - [老吴, notes, 更夫，瘦高个，嗓门很大。, 更夫]
