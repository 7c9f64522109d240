"""Running the models of the `local` judge and of answer relevance."""

import os

# Both libraries report usage to their makers unless these are set before they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
