"""The transformers that training starts from: shipped, named by the user, or new."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl
import transformers
from safetensors import SafetensorError
from tokenizers import Tokenizer
from tokenizers.processors import TemplateProcessing
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForMaskedLM, AutoTokenizer

from yeoron.errors import YeoronError
from yeoron.model_folder import MANIFEST, open_model
from yeoron.sentiment.model import open_tone_model
from yeoron.training.export import exported_weights
from yeoron.training.vocabulary import learn_tokenizer

# Its reports of unused heads and its bars would bury our own notes.
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

KIND = "base"
SCRATCH = "scratch"
# Attention written as plain products trains about twice as fast on a processor, and exports.
_PLAIN: dict[str, Any] = {"attn_implementation": "eager"}


@dataclass(frozen=True)
class Base:
    model: Any
    """A `transformers` language model, with its head."""
    tokenizer: Tokenizer

    @property
    def is_causal(self) -> bool:
        return _is_causal(self.model.config)

    @property
    def learning_rate(self) -> float:
        """BERT's usual rate, and more for a narrower network."""
        return min(2e-3, 5e-5 * (768 / self.model.config.hidden_size) ** 1.5)

    def read_at_most(self, tokens: int) -> None:
        config = self.model.config
        positions = getattr(config, "max_position_embeddings", tokens)
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(min(tokens, positions - 2))  # RoBERTa skips two.


def _is_causal(config: Any) -> bool:
    return type(config) not in transformers.MODEL_FOR_MASKED_LM_MAPPING


def shipped_base(language: str) -> Base:
    folder = open_tone_model()
    part = next(part for part in folder.settings["parts"] if part["name"] == language)
    model = AutoModelForMaskedLM.from_config(AutoConfig.for_model(**part["network"]), **_PLAIN)
    weights = exported_weights(folder.path / f"{language}.onnx", "body.model.")
    model.base_model.load_state_dict(weights)
    return Base(model, Tokenizer.from_file(str(folder.path / f"{language}.tokenizer.json")))


def new_base(texts: pl.Series, causal: bool, max_tokens: int) -> Base:
    """Two untrained layers of width 128."""
    tokenizer = learn_tokenizer(texts, 8_000)
    size = {
        "vocab_size": tokenizer.get_vocab_size(),
        "hidden_size": 128,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "max_position_embeddings": max_tokens + 2,
    }
    if causal:
        calm = dict.fromkeys(["resid_pdrop", "embd_pdrop", "attn_pdrop"], 0.0)
        config = AutoConfig.for_model("gpt2", **size, **calm, bos_token_id=0, eos_token_id=0)
        return Base(AutoModelForCausalLM.from_config(config, **_PLAIN), tokenizer)
    calm = dict.fromkeys(["hidden_dropout_prob", "attention_probs_dropout_prob"], 0.0)
    config = AutoConfig.for_model("bert", **size, **calm, intermediate_size=512)
    tokenizer.add_special_tokens(["[CLS]"])
    first = ("[CLS]", tokenizer.token_to_id("[CLS]"))
    tokenizer.post_processor = TemplateProcessing("[CLS] $A", special_tokens=[first])
    config.vocab_size = tokenizer.get_vocab_size()
    return Base(AutoModelForMaskedLM.from_config(config, **_PLAIN), tokenizer)


def named_base(name: str | Path) -> Base:
    """Load a folder, or fetch a model that the user names on the Hugging Face hub."""
    ours = Path(name, MANIFEST).exists() and open_model(name, KIND)
    try:
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        loader = AutoModelForCausalLM if _is_causal(config) else AutoModelForMaskedLM
        model = loader.from_pretrained(name, use_safetensors=True, dtype="float32", **_PLAIN)
        if ours:
            return Base(model, Tokenizer.from_file(str(ours.path / "tokenizer.json")))
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False).backend_tokenizer
    except (OSError, ValueError, AttributeError, RuntimeError, SafetensorError) as error:
        raise YeoronError(
            f"--base {name} cannot be loaded ({str(error).splitlines()[0]}). Name a BERT- or "
            "GPT-family model with safetensors weights, by its folder or its name on the hub."
        ) from error
    if tokenizer.get_vocab_size() <= len(tokenizer.get_added_tokens_decoder()):
        raise YeoronError(f"--base {name} has no vocabulary. Save its tokenizer beside it.")
    return Base(model, tokenizer)
