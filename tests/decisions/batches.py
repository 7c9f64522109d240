def batch(size, miscited=0, **tags):
    """Answers of two statements, of which the first `miscited` have their markers swapped."""
    return [
        {
            "id": f"q{number}",
            "question": f"When does ferry {number} sail?",
            "answer": f"Ferry {number} leaves the north pier at dawn [{1 + (number < miscited)}]. "
            f"Bicycles travel free on weekdays [{2 - (number < miscited)}].",
            "sources": [f"Ferry {number} leaves the north pier at dawn.", "Bicycles travel free on weekdays."],
            "tags": {"difficulty": "hard" if number % 4 == 0 else "easy", **tags},
        }
        for number in range(size)
    ]


def run_of(api, items, **options):
    return api.score(items, **options)["run"]["id"]
