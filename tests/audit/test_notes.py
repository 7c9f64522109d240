import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundscore_core.audit.checkpoints import Checkpoint, hand_over, open_checkpoint, trusted_keys
from groundscore_core.audit.notes import BadNote, PublicKey, SigningKey, open_note

FIRST, SECOND, THIRD = (SigningKey(bytes([number]) * 32) for number in range(3))
CHECKPOINT = Checkpoint("groundscore/p", 12, bytes(range(32)))
NOTE = CHECKPOINT.sign(FIRST)


def test_the_example_of_the_signed_note_specification_opens():
    key = PublicKey.parse("example.com/foo+530d903a+AekyeRrm56hApGFkyQR4ZCbV54Id2LKaANYcrnKv3U2k")
    signature = "Uw2QOkn8srV1yJGh2VYRlL1Tnagv1YEq6TfXppzi2ONncAlTgK7Ztg1ERYNZXsYjOBH3mFXmRKuwHjG1Yu72IneyaQM="
    note = f"This is an example message.\n\n— example.com/foo {signature}\n"
    assert open_note(note, [key]) == ("This is an example message.\n", key)


def test_keys_survive_being_written_down():
    assert PublicKey.parse(str(FIRST.public)) == SigningKey.parse(FIRST.secret()).public == FIRST.public
    with pytest.raises(BadNote):
        PublicKey.parse(FIRST.secret())


def test_a_checkpoint_opens_only_with_its_key_even_when_cosigned():
    cosigned = CHECKPOINT.sign(SECOND) + NOTE.splitlines(keepends=True)[-1]
    assert open_checkpoint(cosigned, [FIRST.public]) == CHECKPOINT
    with pytest.raises(BadNote, match="not a key that you gave"):
        open_checkpoint(cosigned, [THIRD.public])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.integers(0, len(NOTE) - 1), st.text("AZaz09+/= \n—é", max_size=2))
def test_any_edit_of_a_checkpoint_is_refused(at, replacement):
    edited = NOTE[:at] + replacement + NOTE[at + 1 :]
    if edited != NOTE:
        with pytest.raises(BadNote):
            open_checkpoint(edited, [FIRST.public])


def test_trust_passes_forward_through_handovers_and_never_back():
    handovers = [hand_over(FIRST, SECOND.public), hand_over(SECOND, THIRD.public)]
    assert trusted_keys([FIRST.public], handovers) == [FIRST.public, SECOND.public, THIRD.public]
    assert trusted_keys([SECOND.public], handovers) == [SECOND.public, THIRD.public]
    assert trusted_keys([FIRST.public], handovers[1:]) == [FIRST.public]
