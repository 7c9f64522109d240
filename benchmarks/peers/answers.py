"""The answer that every tool judges: 4 sentences, 6 citations and 5 sources of 100 words, all invented."""

QUESTION = "How has the harbour at {town} changed since it was rebuilt?"
ANSWER = (
    "The harbour at {town} reopened in 2019 after the old sea wall was replaced with a longer barrier of granite "
    "blocks [1][2]. The deeper channel now lets ferries dock at any tide, and the crossing to the islands runs six "
    "times a day in summer [3]. The fishing fleet has grown to forty boats, which land most of their catch at the new "
    "covered market [2][4]. The council expects to repay the whole cost of the work from mooring fees within a single "
    "decade [5]."
)
SOURCES = [
    "Gales in January 2014 breached, then undermined, the old sea wall and left the inner basin open to the waves. "
    "The town closed the port to large vessels while Halvorsen & Quayle, its engineers, costed three plans. The "
    "harbour at {town} reopened in 2019 after the old sea wall was replaced with a longer barrier of granite blocks. "
    "Most of the stone came by barge from Trevarrick quarry, 64 kilometres further north. Since then the basin has "
    "stayed calm in weather that would once have sent every boat to seek shelter elsewhere along the bay.",
    'The Maritime Institute\'s 2023 survey, "Smallports", devotes a full chapter to the harbour at {town}, which '
    "reopened in 2019. It notes that the old sea wall was replaced with a longer barrier, built after long debate "
    "from granite blocks. The fishing fleet has since grown to forty boats, which is twice the number of ten years "
    "ago. Their crews land most of the catch at the new covered market beside the north quay. The authors warn that "
    "housing near the water has become too costly for many of the young people who want to work at sea.",
    "For many years the ferry could only reach the pier for a few hours on each side of high water. Travellers often "
    "had to wait five or six hours, and freight was sent by road to another port. The deeper channel now lets ferries"
    " dock at any tide, and the crossing to the islands runs six times a day in summer. In winter there are two "
    "sailings on weekdays and one on Sundays, when the weather allows. Its operator, Skerryline, has ordered another "
    "catamaran, which will carry more cars and should enter service in the spring of next year at the latest.",
    "Buyers arrive before dawn to inspect the crates of langoustine, monkfish, pollack and mackerel laid out on ice. "
    "The fishing fleet has grown to forty boats, which land most of their catch at the new covered market. The "
    "building has cold rooms, an ice-making plant, an auction hall and a shop that is open to the public. Roughly 35%"
    " of 1,840 tonnes is sold to restaurants in the county, and the rest goes abroad by lorry. Managers say that "
    "prices have been higher since the auction began to take bids online from traders who live in other parts of the "
    "country.",
    "The council paid for the project with an £11.5 million grant and a £7.25 million loan. Its latest accounts show "
    "that the final bill was 21.4% higher than Halvorsen's original, pre-tender estimate. Income from visiting yachts"
    " has risen each year, although it still falls short of the interest on the debt. Members voted in March to keep "
    "parking charges as they are and to review them again next autumn. An outside auditor has asked for a clear plan "
    "to fund future repairs, since the channel will need to be dredged again every eight years or so.",
]


def answers(count, first=0):
    """Each has a town of its own, so that no cache can answer for another."""
    for number in range(first, first + count):
        town = f"Port {number}"
        yield {
            "id": str(number),
            "question": QUESTION.format(town=town),
            "answer": ANSWER.format(town=town),
            "sources": [source.format(town=town) for source in SOURCES],
        }
