"""What transformers, PEFT and TRL say. Each line of input is a call, [name, arguments], and gets one line of JSON.

Tensors go through safetensors files. It is one process because importing these libraries takes many seconds.
"""

import json
import os
import sys

import torch
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict
from safetensors.torch import load_file, save_file
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer, Qwen2Tokenizer

CHAT_TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


def load(folder: str, dtype: torch.dtype | str = torch.float32):
    model, found = AutoModelForCausalLM.from_pretrained(folder, dtype=dtype, output_loading_info=True)
    assert not found["missing_keys"], found
    if side := getattr(model.config, "patch_size", None):
        projection = torch.nn.Linear(getattr(model.config, "num_channels", 1) * side * side, model.config.hidden_size, bias=False)
        projection.weight.data = load_file(f"{folder}/model.safetensors")["model.patch_proj.weight"]
        model.model.patch_proj = projection
    return model.eval()


def small_model(folder: str, texts: list[str], kind: str, changes: dict) -> None:
    """With grouped keys, and with every weight far enough from its default for a mistake to show."""
    tokenizer = Qwen2Tokenizer().train_new_from_iterator(texts, 400, new_special_tokens=["<|im_start|>", "<|im_end|>"])
    tokenizer.chat_template = CHAT_TEMPLATE
    tokenizer.save_pretrained(folder)
    shape = dict(
        vocab_size=len(tokenizer) + 5,
        hidden_size=64,
        intermediate_size=96,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        tie_word_embeddings=True,
        eos_token_id=tokenizer.eos_token_id,
    )
    model = AutoModelForCausalLM.from_config(AutoConfig.for_model(kind, **shape | changes))
    for name, weight in model.named_parameters():
        torch.nn.init.normal_(weight, mean=1.0 if "norm" in name else 0.0, std=0.2)
    model.save_pretrained(folder)


def tokenize(folder: str, texts: list[str], messages: list[dict]) -> dict:
    tokenizer = AutoTokenizer.from_pretrained(folder)
    chat = tokenizer.chat_template and tokenizer.apply_chat_template(messages, add_generation_prompt=True, tokenize=False)
    return {"tokens": [tokenizer.encode(text, add_special_tokens=False) for text in texts], "chat": chat}


def random_adapter(folder: str, out: str, dtype: str, options: dict) -> None:
    model = get_peft_model(load(folder), LoraConfig(task_type="CAUSAL_LM", **options))
    for name, weight in model.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(weight, std=0.02)
    model.to(getattr(torch, dtype)).save_pretrained(out)


def evaluate(
    folder: str,
    tokens: list[int],
    out: str,
    adapter: str | None = None,
    merged: bool = False,
    pixels: list[list[float]] | None = None,
    prompt: int = 1,
) -> None:
    """Writes the logits before each token after the prompt, and any adapter's gradient of their summed cross-entropy."""
    # A merged model must state its own precision.
    model = load(folder, "auto" if merged else torch.float32)
    decoder = model.base_model
    if adapter:
        model = PeftModel.from_pretrained(model, adapter, is_trainable=True).eval()
        assert get_peft_model_state_dict(model).keys() == load_file(f"{adapter}/adapter_model.safetensors").keys()
    ids = torch.tensor(tokens)
    with torch.set_grad_enabled(adapter is not None):
        if pixels:
            embedded = decoder.embed_tokens(ids) + decoder.patch_proj(torch.tensor(pixels, dtype=torch.float32))
            logits = model(inputs_embeds=embedded[None, :-1]).logits[0, prompt - 1 :]
        else:
            logits = model(ids[None, :-1]).logits[0, prompt - 1 :]
    tensors = {"logits": logits.detach()}
    if adapter:
        torch.nn.functional.cross_entropy(logits, ids[prompt:], reduction="sum").backward()
        trained = (each for each in model.named_parameters() if each[1].requires_grad)
        tensors |= {name.replace(".default", ""): weight.grad for name, weight in trained}
    save_file(tensors, out)


def dpo(folder: str, adapter: str, pairs: list[dict], beta: float, out: str) -> float:
    """Gives the loss of TRL's trainer on one batch of pairs, with the bare base as its reference, and writes the gradient."""
    from datasets import Dataset
    from trl import DPOConfig, DPOTrainer

    trainer = DPOTrainer(
        model=PeftModel.from_pretrained(load(folder), adapter, is_trainable=True),
        ref_model=load(folder),
        args=DPOConfig(os.path.dirname(out), beta=beta, use_cpu=True, bf16=False, gradient_checkpointing=False, report_to=[]),
        train_dataset=Dataset.from_list(pairs),
        processing_class=AutoTokenizer.from_pretrained(folder),
    )
    loss = trainer.compute_loss(trainer.model, trainer.data_collator(list(trainer.train_dataset)))
    loss.backward()
    trained = (each for each in trainer.model.named_parameters() if each[1].requires_grad)
    save_file({name.replace(".default", ""): weight.grad for name, weight in trained}, out)
    return loss.item()


if __name__ == "__main__":
    calls = {call.__name__: call for call in [small_model, tokenize, random_adapter, evaluate, dpo]}
    # The libraries print too, some of them from native code.
    answers = open(os.dup(1), "w")
    os.dup2(2, 1)
    for line in sys.stdin:
        name, arguments = json.loads(line)
        torch.manual_seed(1)
        try:
            answer = {"result": calls[name](**arguments)}
        except Exception as error:
            answer = {"error": repr(error)}
        print(json.dumps(answer), file=answers, flush=True)
