"""The everyday requests. They are model-written, and the people in them are made up."""

import tomllib
from pathlib import Path

REQUESTS = {
    "note": (
        "Write a note asking my neighbour Tom to feed the cat from 12 to 19 June. The food is in the shed."
    ),
    "opinion": "Is it better to live in a city or in the country? Give your opinion.",
    "explain": "Explain why bread goes stale.",
    "story": "Tell about a time you missed a train.",
    "reply": "Reply to Dana: I can't come to Friday's meeting, but Monday at 10 would work.",
    "advice": "Give advice to a friend who is nervous about starting a new job.",
    "post": (
        "Write a short post from these notes: fixed my old bike, took 3 weekends, cost $40, rides fine now."
    ),
    "describe": "Describe a market on a rainy morning.",
}
LONG_REQUESTS = [
    "Write a long essay about learning to cook, and what it taught you.",
    "Write a long piece about the town where you grew up.",
]

MEANING = tomllib.loads((Path(__file__).parent.parent / "meaning" / "requests.toml").read_text("utf-8"))
THEIRS = " || "  # in a request, parts the user's notes from the message that they answer
