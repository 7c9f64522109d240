"""Invented answers about a ferry company, whose faults are known."""

import random

PORTS = ["Alder", "Birch", "Cedar", "Dunmore", "Elm", "Fenwick", "Garth", "Holm", "Islay", "Jura"]
INVENTED = "Passengers receive complimentary champagne and a souvenir telescope"


def answers(count, faults, seed=0):
    """About `faults` of the answers invent a claim, and as many cite a source that they don't have."""
    rng = random.Random(seed)
    for number in range(count):
        route = f"{PORTS[number % 10]} line {number + 1}"
        timetable = f"The {route} leaves the north pier every {20 + number} minutes"
        fare = f"An adult ticket on the {route} costs {5 + number} euros"
        second = f"{INVENTED} number {number}" if rng.random() < faults else fare
        yield {
            "id": f"q{number}",
            "question": f"When does the {route} sail, and what does it cost?",
            "answer": f"{timetable} [1]. {second} [{7 if rng.random() < faults / 4 else 2}].",
            "sources": [f"Summer timetable. {timetable}. Bicycles go on the lower deck.", f"Fares. {fare}."],
            "tags": {"risk": "high" if number % 3 == 0 else "low"},
        }


def supports(sources, claim):
    return claim.rstrip(". ") in sources
