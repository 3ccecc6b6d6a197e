# Generates simple English in which the words of one kind share their contexts.
function kind(members, forms) {
  words[++kinds] = members
  patterns[kinds] = forms
}

function pick(list, separator,   items, count) {
  count = split(list, items, separator)
  return items[int(rand() * count) + 1]
}

BEGIN {
  kind("king queen prince princess duke duchess emperor empress baron countess sultan regent",
       "the %s ruled the land from an old castle|soldiers knelt before the throne of the %s|the %s wore a heavy crown")
  kind("violin cello flute harp piano trumpet oboe guitar organ horn viola clarinet",
       "she played a slow tune on the %s|the %s sounded above the orchestra|he tuned his %s before the concert")
  kind("copper iron tin silver gold lead zinc nickel brass bronze steel platinum",
       "the smith melted %s in the furnace|a bar of %s lay in the forge|they hammered the %s into thin sheets")
  kind("apple pear plum cherry peach apricot fig orange lemon melon mango quince",
       "a ripe %s fell in the orchard|he peeled a sweet %s for breakfast|we baked a pie with %s and sugar")
  kind("horse cow sheep goat pig donkey mule ox calf lamb pony bull",
       "the %s grazed in the meadow|the farmer led his %s to the barn|a hungry %s ate all the hay")
  kind("ship boat yacht ferry canoe barge schooner raft steamer frigate trawler sloop",
       "the %s sailed out of the harbour|waves broke over the deck of the %s|the crew moored their %s at the pier")
  kind("rain snow hail sleet fog mist drizzle thunder frost wind storm lightning",
       "dark clouds brought %s from the north|the forecast warned of %s tonight|we sheltered from the cold %s")
  times = "today|yesterday|at dawn|at noon|last week|in spring|in autumn|once more|long ago"

  srand(1)
  for (line = 0; line < 60000; line++) {
    chosen = int(rand() * kinds) + 1
    printf pick(patterns[chosen], "|") " %s\n", pick(words[chosen], " "), pick(times, "|")
  }
}
