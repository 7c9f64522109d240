"""What transformers makes of each adapter, kept for the test that holds the product's own graph to it."""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch.nn import functional
from transformers import AutoModelForSequenceClassification

from groundscore_core.builtin_judges import ENGLISH_MODEL, adapter_path
from groundscore_core.entailment.encoding import encode_prompt
from groundscore_core.entailment.inference import EntailmentPrompt
from groundscore_workers.models.files import obtain
from training.judge.samples import tokenizer_of

OUTPUTS = Path(__file__).parents[2] / "tests" / "local" / "reference_outputs.json"

# The passages are long enough for tokens to fall into the shared buckets of far positions.
_PROMPTS = {
    "en": EntailmentPrompt(
        "The ferry leaves Orvane at nine and takes two hours. Bicycles travel free, but dogs cost $4. " * 8,
        "Can I bring a dog?",
        ("Yes, for $4.", "The crossing takes three hours.", "Fares > Bicycles cost nothing", "Any crossing is calm."),
    ),
    "zh": EntailmentPrompt(
        "渡轮每天九点从青石镇出发，全程两小时。自行车免费，带狗须付4元。" * 8,
        "可以带狗吗？",
        ("可以，收4元。", "全程需要三小时。", "票价 > 自行车不收钱", "船上需要穿救生衣。"),
    ),
}


@torch.no_grad()
def write_reference(model: str) -> None:
    adapter = {name: value.float() for name, value in load_file(adapter_path(model)).items()}
    network = AutoModelForSequenceClassification.from_pretrained(obtain(model), dtype=torch.float32).eval()
    for name, weight in network.named_parameters():
        if (own := name.removeprefix("deberta.")) + ".up" in adapter:
            weight += adapter[f"{own}.up"] @ adapter[f"{own}.down"]
    language = "en" if model == ENGLISH_MODEL else "zh"
    ids, features, hidden, statements = encode_prompt(tokenizer_of(model), _PROMPTS[language])
    *before_layers, before_head = torch.tensor(features) @ adapter["by_feature"]
    for layer, added in zip(network.deberta.encoder.layer[-len(before_layers) :], before_layers, strict=True):
        layer.register_forward_pre_hook(lambda _, inputs, added=added: (inputs[0] + added, *inputs[1:]))
    embedded = network.deberta.embeddings(torch.tensor([ids]))
    states = network.deberta.encoder(embedded, torch.tensor(~hidden)[None].long()).last_hidden_state[0] + before_head
    wanted = states[[at for statement in statements for at in statement.positions]]
    logits = functional.linear(
        functional.gelu(network.pooler.dense(wanted)), adapter["head.weight"], adapter["head.bias"]
    )
    outputs = json.loads(OUTPUTS.read_text(encoding="utf-8")) if OUTPUTS.exists() else {}
    outputs[language] = _PROMPTS[language]._asdict() | {
        "unsupported": [round(each, 2) for each in logits[:, 0].tolist()]
    }
    OUTPUTS.write_text(json.dumps(outputs, ensure_ascii=False) + "\n", encoding="utf-8")
