"""Checks request bodies, one a line, against the types of Langfuse's client, and prints each trace's faithfulness."""

import json
import sys

from langfuse.api.core.jsonable_encoder import jsonable_encoder
from langfuse.api.core.pydantic_utilities import parse_obj_as
from langfuse.api.core.serialization import convert_and_respect_annotation_metadata
from langfuse.api.scores import CreateScoresRequest

faithfulness = {}
for body in map(json.loads, sys.stdin):
    scores = parse_obj_as(CreateScoresRequest, body)
    assert not any(score.model_extra for score in scores), scores
    # What the client itself would send for these scores.
    own = convert_and_respect_annotation_metadata(object_=scores, annotation=CreateScoresRequest, direction="write")
    assert jsonable_encoder(own) == body, (own, body)
    faithfulness |= {score.trace_id: score.value for score in scores if score.name == "faithfulness"}
print(json.dumps(faithfulness))
