"""The studies' built-in prompts. They are as many, and of the same kinds, as the papers' own."""

from pathlib import Path

from penname.corpus import read_text_file
from penname.errors import SettingError

# Narrative, dialogue, exposition and technical prose take turns, so that the first few cover all four.
OPENINGS = (
    "The ferry was already an hour late when the fog came down",
    '"You were told to leave the gate shut," said the older man',
    "Two things are usually forgotten when this question comes up.",
    "The procedure has four stages, which we describe in turn.",
    "Nobody in the village could say who had rung the bell",
    '"And what would you have done in my place?" she demanded',
    "It is tempting to blame the change on a single cause.",
    "We begin by fixing some notation.",
    "On the last morning of the harvest, my uncle failed to appear",
    '"Sit down, both of you, and let me finish,"',
    "Opinion on the matter has shifted a good deal in one generation.",
    "The design rests on the following assumptions:",
    "He had walked past that door for years without wondering about it",
    '"I never promised anything of the kind," they answered',
    "The usual account runs into trouble at one point:",
    "To measure the effect, we ran the same test under both conditions.",
    "When the letter finally came, the house had been sold",
    '"If it were as easy as that, somebody would have tried it,"',
    "For most people, the consequences are easy to describe.",
    "A small case shows where the simpler method fails:",
)

STORIES = (
    "A lighthouse keeper starts getting mail meant for the sea.",
    "The town's only clock runs backward for one afternoon.",
    "Two rival bakers are snowed in with a single sack of flour.",
    "A retired thief is hired to guard what she once failed to steal.",
    "Your dog comes home wearing a medal.",
    "The first colony on Mars holds its first trial, over a tomato.",
    "A ghost is served an eviction notice.",
    "Everyone in the city wakes up with a neighbour's memories.",
    "A knight finds that the dragon has been paying the kingdom's debts.",
    "The last bus of the night stops somewhere that is on no map.",
    "A child sells the moon to a travelling salesman.",
    "An old robot refuses to be replaced until it finishes a quilt.",
    "A river changes course and moves a farm into another country.",
    "You inherit a key, but no lock.",
    "The weather forecaster learns that the sky obeys him.",
    "A librarian finds tomorrow's newspaper in the returns box.",
    "Three sisters each claim to have been left the same piano.",
    "A spy has been undercover so long that both countries are gone.",
    "The bees go on strike and name their terms.",
    "A wedding goes ahead although neither family has come.",
    "A fisherman hauls up the bell of a drowned church.",
    "Death takes an apprentice who is always late.",
    "A mapmaker invents a village, and then gets a letter from its mayor.",
    "The elevator in your building has a new button.",
    "A king goes among his people in disguise and cannot get back in.",
    "Aliens land and ask only for directions.",
    "A woman grows a pumpkin that will not stop growing.",
    "The world's worst liar must keep a secret until Sunday.",
    "A soldier comes home to find his statue in the square.",
    "Your reflection asks for a day off.",
    "A circus leaves town and forgets the elephant.",
    "An astronaut hears someone knock.",
    "A tailor sews a coat that makes its wearer honest.",
    "The oldest tree in the county is called as a witness.",
    "A chess game played by post outlives both players.",
    "A witch opens a repair shop for other people's curses.",
    "The night shift at the museum counts one statue too many.",
    "A boy trades his shadow for a bicycle.",
    "Winter fails to arrive, and someone is sent to fetch it.",
    "A detective is hired to find out who hired her.",
    "The ship's cook is the only one aboard who can read the stars.",
    "A time traveller keeps coming back to the same dull Tuesday.",
    "Two strangers find that they have been dreaming of the same house.",
    "A goat is elected to the town council.",
    "The well behind the school begins to answer questions.",
    "A famous singer loses her voice, and a plumber finds it.",
    "A giant applies for an office job.",
    "The power fails, and the street meets for the first time.",
    "A gambler wins a mountain and has to take it home.",
    "On her hundredth birthday, a woman confesses to a very small crime.",
)


def read_prompts(path: Path) -> tuple[str, ...]:
    """One prompt a line."""
    prompts = tuple(line.strip() for line in read_text_file(path).splitlines() if line.strip())
    if not prompts:
        raise SettingError(f"{path} holds no prompts. Write one on each line.")
    return prompts
